package mcmle

import (
	"context"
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
	a, err := e.approach(ctx, run.Part("approach"))
	if err != nil {
		return nil, nil, err
	}
	run.Announce("Estimating")
	chains := run.Part("search").NewChains(e.Model, mcmc.Target{Coefficients: a.coefficients}, slices.Repeat([]family.Start{a.end}, searchChains)...)
	// The approach's steering makes its chain look quicker than it is, and a run that is too short misses long tails.
	chains.Time = min(chains.Time, max(a.time, chains.Time/2))
	free, found := &plain{Estimator: e, chains: chains}, (*solution)(nil)
	coefficients, err := e.widen(ctx, run, chains, a.centre)
	if err == nil {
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
