package mcmle

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"ergmlab/internal/common/numeric"
	"ergmlab/internal/family"
	"ergmlab/internal/mcmc"
)

// outset is where the search begins.
type outset struct {
	// centre holds the statistics to aim at.
	coefficients, centre []float64
	end                  family.Start
	// time is a rough autocorrelation time in steps, or infinite if none was seen.
	time float64
}

// approach improves the start cheaply, by stochastic approximation with averaging. One restrained chain leaves from
// the observed network, and the coefficients move against the gap between its statistics and the data.
// The search begins at their average, where the chain ended.
func (e *Estimator) approach(ctx context.Context, run *mcmc.Run) (_ outset, err error) {
	unimproved := outset{e.Start, e.Observed, family.Start{Origin: family.Observed}, math.Inf(1)}
	if e.report(e.Start, nil); len(e.Free) == 0 {
		return unimproved, nil
	}
	moving := e.unpinned()
	a := &approach{Estimator: e, moving: moving, outset: unimproved}
	if len(moving) > 0 {
		a.gain = numeric.Invert(numeric.PickSquare(e.Information, moving))
	}
	if len(moving) > 0 && a.gain == nil {
		return unimproved, &mcmc.Failure{Cause: mcmc.Unsettled, Statistic: moving[len(moving)-1], Coefficients: e.Start}
	}
	run.Forecast(100 * approachSweeps * float64(e.Model.Sweep()) * e.description.StepSeconds)
	target := mcmc.Target{Coefficients: e.Start}
	steer := func(completions *mcmc.Runner) error {
		return run.Walk(ctx, e.Model, unimproved.end, target, func(chain *mcmc.Runner) error {
			err := a.steer(ctx, chain, completions)
			a.end.Saved = chain.Save()
			return err
		})
	}
	if conditional := e.Model.Conditional(); conditional != nil {
		err = run.Part("conditional").Walk(ctx, conditional, unimproved.end, target, steer)
	} else {
		err = steer(nil)
	}
	if errors.Is(err, mcmc.ErrEscaped) || errors.Is(err, mcmc.ErrBudget) {
		return unimproved, nil
	}
	return a.outset, err
}

// unpinned lists the free coefficients that do not start on the edge of the finite region.
func (e *Estimator) unpinned() []int {
	return slices.DeleteFunc(slices.Clone(e.Free), func(c int) bool {
		return numeric.OnEdge(e.Model.Finite, e.Start, c, 1e-6/math.Sqrt(e.Information.At(c, c)))
	})
}

type approach struct {
	*Estimator
	outset
	moving []int
	gain   *mat.SymDense
}

// steer runs the chain, and leaves the averages over the later half of the way.
func (a *approach) steer(ctx context.Context, chain, completions *mcmc.Runner) error {
	const moves = 2 * approachSweeps
	coefficients, centre := a.coefficients, a.centre
	a.coefficients, a.centre = make([]float64, len(centre)), make([]float64, len(centre))
	late := &mcmc.Draws{Dim: len(centre), Interval: (a.Model.Sweep() + 1) / 2, Chains: make([][]float64, 1)}
	chain.SetBias(a.bias(centre))
	chain.Adapt()
	for move := range moves {
		if completions != nil {
			completions.SetCoefficients(coefficients)
			if err := completions.Advance(ctx, a.Model.Conditional().Sweep()); err != nil {
				return err
			}
			centre = numeric.Between(centre, completions.Statistics(), max(approachGain, 1/float64(move+2)))
			chain.SetBias(a.bias(centre))
		}
		if err := chain.Advance(ctx, late.Interval); err != nil {
			return err
		}
		coefficients = a.corrected(coefficients, numeric.Plus(numeric.Minus(centre, chain.Statistics()), 1, a.pull(coefficients)))
		chain.SetCoefficients(coefficients)
		if move >= moves/2 {
			floats.AddScaled(a.coefficients, 2.0/moves, coefficients)
			floats.AddScaled(a.centre, 2.0/moves, centre)
			late.Chains[0] = append(late.Chains[0], chain.Statistics()...)
		}
	}
	// A chain that never moved looks quick.
	if _, spread := late.Moments(); !slices.ContainsFunc(a.Free, func(c int) bool { return spread.At(c, c) < a.Information.At(c, c)/4 }) {
		_, a.time = late.Slowest()
	}
	// The sums have rounded the coefficients that did not move.
	a.coefficients = numeric.Moved(a.Start, a.moving, 1, numeric.Pick(numeric.Minus(a.coefficients, a.Start), a.moving))
	return nil
}

func (a *approach) bias(centre []float64) family.Bias {
	if restraint := a.restraint(centre, restraintWidth); restraint != nil {
		return restraint
	}
	return nil
}

func (a *approach) corrected(coefficients, gap []float64) []float64 {
	// longestGap, in local standard deviations, keeps a statistic that swings wildly from taking the coefficients along.
	const longestGap = 8
	if len(a.moving) == 0 {
		return coefficients
	}
	step := numeric.Times(a.gain, numeric.Pick(gap, a.moving))
	length := math.Sqrt(floats.Dot(step, numeric.Pick(gap, a.moving)) / float64(len(step)))
	return numeric.Within(a.Model.Finite, coefficients, numeric.Moved(coefficients, a.moving, approachGain*min(1, longestGap/length), step))
}
