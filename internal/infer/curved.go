package infer

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"ergmlab/internal/common/numeric"
	"ergmlab/internal/family"
	"ergmlab/internal/infer/mcmle"
	"ergmlab/internal/mcmc"
)

// A curved parameter, such as a decay, is moved by Fisher scoring until its derivative's
// coefficient is small, and the last fit frees that coefficient (see family.Curve).
//
// The parameter vanishes if its statistic's coefficient is infinite at 0, as gwdegree's is without
// isolates, and the likelihood rises towards there. The derivative's coefficient, which is then
// the limit of the product of the two, stays free.
const (
	mostScoringRounds, mostFullFits = 30, 5
	// roughPrecision is that of the fits between scoring steps.
	roughPrecision = 0.15
	// Below smallShape the first two orders in the parameter describe its statistic well.
	smallShape = 0.2
)

// curved is the state of the scoring.
type curved struct {
	// shapes is keyed by the derivative's statistic.
	shapes map[int]*shapeState
	// moving is the shape that was last furthest from being near enough.
	moving int
	// latest is the last rough fit.
	latest *fitted
}

type shapeState struct {
	// pinned is set while the parameter rests at an end of its range.
	pinned bool
	// fallen is set once scoring has sent it to 0, and vanishing if its statistic's coefficient is infinite there.
	fallen, vanishing bool
	lastShift         float64
	// turns counts its changes of direction.
	turns int
}

func (f *fitter) curve(s int) *family.Curve { return f.model.Describe().Statistics[s].Curve }

// mute reports that a shape's statistic has no finite coefficient even while the shape is
// fixed, and so says nothing about it.
func (f *fitter) mute(s int) bool {
	return !slices.Contains(f.curved.latest.Free, f.curve(s).Of) && !f.curved.shapes[s].vanishing
}

// candidates lists the coefficients to estimate, with or without the shapes.
func (f *fitter) candidates(shapes bool) []int {
	return slices.DeleteFunc(f.model.Describe().With(family.Estimated, family.Shape), func(s int) bool {
		state := f.curved.shapes[s]
		return state != nil && (state.pinned || !state.vanishing && (!shapes || f.mute(s)))
	})
}

func (f *fitter) fitCurved(ctx context.Context) (*fitted, error) {
	shapes := f.model.Describe().With(family.Shape)
	f.curved.shapes = map[int]*shapeState{}
	for _, s := range shapes {
		f.curved.shapes[s], f.curved.moving = new(shapeState), s
	}
	scoring := f.run.Part("scoring").Within(f.settings().EstimateWork)
	for round, settled := 0, len(shapes) == 0; !settled; round++ {
		if round == mostScoringRounds {
			return nil, &mcmc.Failure{Cause: mcmc.Unsettled, Statistic: f.curved.moving}
		}
		var err error
		if f.curved.latest, err = f.fitOnce(ctx, scoring.Part(round), f.candidates(false), true); err != nil {
			return nil, err
		}
		if settled, err = f.score(ctx, shapes); err != nil {
			return nil, err
		}
	}
	for round := range mostFullFits {
		candidates := f.candidates(true)
		found, err := f.fitOnce(ctx, f.run.Part("fit", round), candidates, false)
		if err != nil {
			return nil, err
		}
		settled, err := f.moveShapes(ctx, shapes, found, found.At, found.Covariance, mcmle.Precision)
		if err != nil || settled && slices.Equal(candidates, f.candidates(true)) {
			return found, err
		}
	}
	return nil, &mcmc.Failure{Cause: mcmc.Unsettled, Statistic: f.curved.moving}
}

// score takes one scoring step on the shapes from the latest fit.
func (f *fitter) score(ctx context.Context, shapes []int) (settled bool, err error) {
	latest := f.curved.latest
	free := latest.Free
	shapes = slices.DeleteFunc(slices.Clone(shapes), func(s int) bool { return f.curved.shapes[s].vanishing })
	for _, s := range shapes {
		state, finite := f.curved.shapes[s], slices.Contains(free, f.curve(s).Of)
		if f.curve(s).Value == 0 && !finite {
			// Only the slope from just above 0 tells whether the parameter vanishes.
			if state.vanishing = state.fallen; !state.fallen {
				f.model, err = f.model.Reshaped(ctx, map[int]float64{s: smallShape / 2})
			}
			return false, err
		}
		// A shape that the draws cannot tell from the other statistics is left to the last fit.
		if wider := append(slices.Clone(free), s); finite && numeric.Invert(numeric.PickSquare(latest.Curvature, wider)) != nil {
			free = wider
		}
	}
	if len(free) == 0 {
		return true, nil
	}
	for s, state := range f.curved.shapes {
		// At its far end a shape's derivative can be lost in rounding, which is no reason to free it.
		state.pinned = f.curve(s).Value == f.curve(s).Max && slices.Contains(free, f.curve(s).Of) && !slices.Contains(free, s)
	}
	for {
		inverse := numeric.Embed(numeric.Invert(numeric.PickSquare(latest.Curvature, free)), free, len(latest.At))
		slopes := numeric.Times(inverse, latest.Gradient)
		at := slices.IndexFunc(shapes, func(s int) bool {
			return slices.Contains(free, s) && pushesOut(f.curve(s), slopes[s]*latest.At[f.curve(s).Of])
		})
		if at < 0 {
			return f.moveShapes(ctx, shapes, latest, slopes, inverse, roughPrecision)
		}
		// The other shapes' steps must not count on one that cannot be made.
		f.curved.shapes[shapes[at]].pinned, free = true, numeric.Without(free, shapes[at:at+1])
	}
}

// pushesOut reports whether a shift leads out of the range from one of its ends.
func pushesOut(curve *family.Curve, shift float64) bool {
	return curve.Value == curve.Min && shift < 0 || curve.Value == curve.Max && shift > 0
}

// moveShapes acts on the derivatives' coefficients, which are in slopes. It reports
// whether every shape is near enough already, or rests at an end of its range.
func (f *fitter) moveShapes(ctx context.Context, shapes []int, found *fitted, slopes []float64, covariance *mat.SymDense, precision float64) (settled bool, err error) {
	settled = true
	moved, furthest := map[int]float64{}, 0.0
	for _, s := range shapes {
		curve, state := f.curve(s), f.curved.shapes[s]
		scale := found.At[curve.Of]
		if slopes[s] == 0 || scale == 0 {
			continue
		}
		switch shift := slopes[s] / scale; {
		case pushesOut(curve, shift):
			state.pinned = true
		case state.vanishing:
		case curve.Value <= smallShape && shift < -curve.Value/2 && !state.fallen:
			// Where the parameter vanishes, scoring only ever goes part of the way, so try 0 itself.
			state.fallen, moved[s], settled = true, 0, false
		default:
			near := nearEnough(found, curve.Value, math.Sqrt(covariance.At(s, s))/math.Abs(scale), precision)
			settled = settled && math.Abs(shift) <= near && curve.Value+shift >= curve.Min
			if moved[s] = state.damped(curve, shift); math.Abs(shift)/near > furthest {
				f.curved.moving, furthest = s, math.Abs(shift)/near
			}
		}
	}
	if !settled {
		f.model, err = f.model.Reshaped(ctx, moved)
	}
	return settled, err
}

// nearEnough is the largest change of a shape that needs no further round: one that the
// first-order model follows well, or that is lost in the noise of a fit of this precision.
func nearEnough(found *fitted, value, stdError, precision float64) float64 {
	if found.Method == Pseudo {
		return 1e-6
	}
	if found.MCErrors == nil {
		return 0.03
	}
	return max(0.03, min(0.15*max(1, value), stdError/2), 2*precision*stdError)
}

// damped returns the shape's next value. Its steps shorten at each turn, since scoring can overshoot to and fro.
func (s *shapeState) damped(curve *family.Curve, shift float64) float64 {
	if shift*s.lastShift < 0 {
		s.turns++
	}
	s.lastShift = shift
	longest := max(0.4, curve.Value/2) / float64(1+s.turns)
	shift /= 1 + float64(min(s.turns, 4))/4
	return max(curve.Min, min(curve.Max, curve.Value+max(-longest, min(longest, shift))))
}
