package mcmle

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"ergmlab/internal/common/numeric"
	"ergmlab/internal/family"
	"ergmlab/internal/mcmc"
)

// search finds the estimate on restrained chains, which cannot run away from a poor start.
// It then widens the restraint until it is slack, and finds the estimate without it.
// If it succeeds, the caller must close its chains.
func (e *Estimator) search(ctx context.Context, run *mcmc.Run, precision float64) (*solution, *plain, error) {
	run.Announce("Approaching the estimate")
	coefficients, centre, start, err := e.approach(ctx, run.Part("approach"))
	if err != nil {
		return nil, nil, err
	}
	run.Announce("Estimating")
	chains := run.Part("search").NewChains(e.Model, mcmc.Target{Coefficients: coefficients}, slices.Repeat([]family.Start{start}, searchChains)...)
	free, found := &plain{Estimator: e, chains: chains}, (*solution)(nil)
	if coefficients, err = e.widen(ctx, run, chains, centre); err == nil {
		// Chains that are pressed on to a face before they have settled can freeze beside it.
		free.near = e.latest != nil || e.Face != nil
		found, err = e.convergeFrom(ctx, run.Part("free"), free, coefficients, coefficientErrors(precision))
	}
	if err == nil {
		err = e.inspect(ctx, found, chains)
	}
	if err != nil {
		free.close(ctx)
	}
	return found, free, err
}

// widen solves the likelihood equations under ever wider restraints.
func (e *Estimator) widen(ctx context.Context, run *mcmc.Run, chains *mcmc.Chains, centre []float64) ([]float64, error) {
	coefficients, firstTime, solved := chains.Target.Coefficients, chains.Time, false
	for stage, tries := 0, 0; stage < mostStages; tries++ {
		restraint := e.restraint(centre, restraintWidth*math.Pow(wideningFactor, float64(stage)))
		// A taper, or the edge of the finite region, holds the chains already.
		if restraint == nil || e.description.Taper != nil || e.description.HasEdge {
			break
		}
		held := &plain{Estimator: e, chains: chains, restraint: restraint, near: solved, mayNarrow: !solved && stage > 1-mostStages && e.Face == nil}
		found, err := e.convergeFrom(ctx, run.Part("restrained", tries), held, coefficients, coefficientErrors(searchPrecision))
		if failure := mcmc.AsFailure(err); failure != nil && failure.Cause == mcmc.Unsettled && held.mayNarrow {
			stage, chains.Time = stage-1, firstTime
			continue
		}
		if err != nil {
			return nil, err
		}
		share, statistic := found.shareOfCurvature(restraint)
		if coefficients, solved = found.At, true; share < slackShare {
			break
		}
		// Draws that vary more than the restraint alone would let them lie in a trough.
		if noise := math.Sqrt(2 / chains.EffectiveSize()); share > 1+2*noise && (e.canEscalate() || e.OneMode) {
			return nil, &mcmc.Failure{Cause: mcmc.SeparateModes, Statistic: statistic, Coefficients: coefficients, Draws: chains.Trace()}
		}
		stage++
	}
	return coefficients, nil
}

// restraint holds the dependent statistics within about so many local standard deviations of
// a centre. It is nil if there are none.
func (e *Estimator) restraint(centre []float64, width float64) *family.Restraint {
	dependent := e.dependent()
	var cholesky mat.Cholesky
	if len(dependent) == 0 || !cholesky.Factorize(numeric.Invert(numeric.PickSquare(e.Information, dependent))) {
		return nil
	}
	var rows [][]float64
	for at := range dependent {
		rows = append(rows, numeric.Moved(make([]float64, len(centre)), dependent, 1/(math.Sqrt2*width), mat.Row(nil, at, cholesky.RawU())))
	}
	return family.NewRestraint(centre, rows...)
}

// shareOfCurvature is the largest share, in any direction, of the draws' precision that is due
// to the restraint. Without it their variance would be larger by 1/(1 − share).
func (s *solution) shareOfCurvature(restraint *family.Restraint) (share float64, statistic int) {
	rows := restraint.Rows()
	factor := mat.NewDense(len(rows), len(s.At), slices.Concat(rows...))
	var eigen mat.EigenSym
	eigen.Factorize(numeric.Sandwich(factor, s.spread), false)
	_, statistic = s.axis(s.At)
	return 2 * floats.Max(eigen.Values(nil)), statistic
}

// approach improves the start cheaply, by stochastic approximation with averaging. One restrained chain leaves from
// the observed network, and the coefficients move against the gap between its statistics and the data.
// It returns their average, the statistics to aim at, and where the chain ended.
func (e *Estimator) approach(ctx context.Context, run *mcmc.Run) (coefficients, centre []float64, end family.Start, err error) {
	end.Origin = family.Observed
	if e.report(e.Start, nil); len(e.Free) == 0 {
		return e.Start, e.Observed, end, nil
	}
	moving := e.unpinned()
	a := &approach{Estimator: e, moving: moving, coefficients: e.Start, centre: e.Observed}
	if len(moving) > 0 {
		a.gain = numeric.Invert(numeric.PickSquare(e.Information, moving))
	}
	if len(moving) > 0 && a.gain == nil {
		return nil, nil, end, &mcmc.Failure{Cause: mcmc.Unsettled, Statistic: moving[len(moving)-1], Coefficients: e.Start}
	}
	run.Forecast(100 * approachSweeps * float64(e.Model.Sweep()) * e.description.StepSeconds)
	target := mcmc.Target{Coefficients: e.Start}
	steer := func(completions *mcmc.Runner) error {
		return run.Walk(ctx, e.Model, end, target, func(chain *mcmc.Runner) error {
			err := a.steer(ctx, chain, completions)
			end.Saved = chain.Save()
			return err
		})
	}
	if conditional := e.Model.Conditional(); conditional != nil {
		err = run.Part("conditional").Walk(ctx, conditional, end, target, steer)
	} else {
		err = steer(nil)
	}
	if errors.Is(err, mcmc.ErrEscaped) || errors.Is(err, mcmc.ErrBudget) {
		return e.Start, e.Observed, family.Start{Origin: family.Observed}, nil
	}
	return a.coefficients, a.centre, end, err
}

// unpinned lists the free coefficients that do not start on the edge of the finite region.
func (e *Estimator) unpinned() []int {
	return slices.DeleteFunc(slices.Clone(e.Free), func(c int) bool {
		return numeric.OnEdge(e.Model.Finite, e.Start, c, 1e-6/math.Sqrt(e.Information.At(c, c)))
	})
}

type approach struct {
	*Estimator
	moving               []int
	gain                 *mat.SymDense
	coefficients, centre []float64
}

// steer runs the chain, and leaves the averages over the later half of the way.
func (a *approach) steer(ctx context.Context, chain, completions *mcmc.Runner) error {
	const moves = 2 * approachSweeps
	coefficients, centre := a.coefficients, a.centre
	a.coefficients, a.centre = make([]float64, len(centre)), make([]float64, len(centre))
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
		if err := chain.Advance(ctx, (a.Model.Sweep()+1)/2); err != nil {
			return err
		}
		coefficients = a.corrected(coefficients, numeric.Plus(numeric.Minus(centre, chain.Statistics()), 1, a.pull(coefficients)))
		chain.SetCoefficients(coefficients)
		if move >= moves/2 {
			floats.AddScaled(a.coefficients, 2.0/moves, coefficients)
			floats.AddScaled(a.centre, 2.0/moves, centre)
		}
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

// inspect fails if free chains show a shape that they cannot be trusted to measure.
func (e *Estimator) inspect(ctx context.Context, found *solution, chains *mcmc.Chains) error {
	if err := e.weighExtreme(ctx, found, math.NaN()); err != nil {
		return err
	}
	axis, leading := e.axis(found.At)
	if e.canEscalate() && chains.Time > longTailSweeps*float64(e.Model.Sweep()) && farFromNormal(slices.Concat(chains.Draws().Along(axis)...)) {
		return &mcmc.Failure{Cause: mcmc.TooSlow, Statistic: leading, Coefficients: found.At, Draws: chains.Trace()}
	}
	return nil
}

// farFromNormal reports a long tail, or a shape flatter than the uniform one by Sarle's coefficient, as two modes give.
func farFromNormal(values []float64) bool {
	skew := stat.Skew(values, nil)
	return math.Abs(skew) > longTailSkew || (skew*skew+1)/(stat.ExKurtosis(values, nil)+3) > 5.0/9
}
