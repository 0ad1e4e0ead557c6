// Package loglik measures normalising constants, which turn an estimate into a log-likelihood.
package loglik

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/common/logit"
	"ergmlab/internal/common/numeric"
	"ergmlab/internal/family"
	"ergmlab/internal/mcmc"
)

// Tolerance is the Monte Carlo error allowed in the log-likelihood of a network with so many ties.
func Tolerance(ties float64) float64 {
	if ties <= 50 {
		return 0.03
	}
	return 0.015 * math.Sqrt(ties)
}

// Remaining is what is left of a tolerance once an independent error is spent, but at least half.
func Remaining(tolerance, spent float64) float64 {
	return math.Sqrt(max(tolerance*tolerance-spent*spent, tolerance*tolerance/4))
}

// Normalizer is a measured log normaliser.
type Normalizer struct {
	mcmc.Measured
	// Relative is set if it is known only as a ratio to that of the uniform distribution.
	Relative bool
	// Uniform is the log normaliser with every coefficient zero, or NaN if it was not met.
	Uniform float64
}

// Measure integrates from the model's reference distribution to where some equilibrated chains are.
// free lists the coefficients that may be chosen so as to shorten the way. work is as in Path.
func Measure(ctx context.Context, run *mcmc.Run, m family.Model, end *mcmc.Chains, free []int, tolerance, work float64) (Normalizer, error) {
	d := m.Describe()
	path := Path{Family: m, To: end.Target.Coefficients, Bias: end.Target.Bias, End: end, Work: work}
	if d.Taper != nil {
		path.Family, path.Bias = d.Taper.Untapered, family.Stack(d.Taper.Restraint, path.Bias)
	}
	if d.HasEdge {
		path.Finite = m.Finite
	}
	reference, err := m.Reference(ctx, path.To, free)
	if err != nil {
		return Normalizer{}, err
	}
	total, start, err := atReference(ctx, run.Part("reference"), reference, tolerance/2)
	if err != nil {
		return total, err
	}
	if path.From, err = total.addInfiniteOffsets(ctx, run.Part("offsets"), m, path, start, reference.Covers, tolerance); err != nil {
		return total, err
	}
	if d.Pairs > 0 {
		path.Bend = slices.DeleteFunc(slices.Clone(free), func(c int) bool {
			return d.Statistics[c].Dependent && !slices.Contains(reference.Covers, c)
		})
	}
	path.Tolerance = Remaining(tolerance, total.Error)
	rest, err := path.Integrate(ctx, run.Part("path"))
	total.Add(rest)
	return total, err
}

// addInfiniteOffsets carries the start of a path out to those infinite offsets that the reference
// lacks. They do all their work in the first few units of the way.
func (n *Normalizer) addInfiniteOffsets(ctx context.Context, run *mcmc.Run, m family.Model, whole Path, start []float64, covered []int, tolerance float64) ([]float64, error) {
	const asGoodAsInfinite = 24
	near, far := slices.Clone(start), slices.Clone(start)
	for _, s := range numeric.Without(m.Describe().With(family.Offset), covered) {
		if math.Abs(whole.To[s]) >= logit.Forbidding {
			near[s], far[s] = whole.To[s]*asGoodAsInfinite/logit.Forbidding, whole.To[s]
		}
	}
	if floats.Equal(far, start) {
		return start, nil
	}
	observed, err := m.Observed(ctx)
	if err != nil {
		return nil, err
	}
	part, err := Path{Family: whole.Family, From: start, To: near, Tolerance: 0.65 * tolerance}.Integrate(ctx, run)
	part.Value += floats.Dot(numeric.Minus(far, near), observed)
	n.Add(part)
	return far, err
}

// atReference returns the normaliser at the reference, or at a sparser point near it.
func atReference(ctx context.Context, run *mcmc.Run, reference *family.Reference, tolerance float64) (Normalizer, []float64, error) {
	// The least chance of keeping the constraints that is measured, where it can be raised and where not.
	const cheapChance, feasibleChance = 0.75, 0.1
	n, coefficients := Normalizer{Uniform: math.NaN()}, reference.Coefficients
	for try := 0; reference.Relaxed != nil && !math.IsNaN(reference.LogNormalizer(coefficients)); try++ {
		least := cheapChance
		if reference.Sparser == nil {
			least = feasibleChance
		}
		var err error
		if n.Measured, err = logChanceWithin(ctx, run.Part(try), reference.Relaxed, coefficients, least, tolerance); err != nil {
			return n, nil, err
		}
		if !math.IsNaN(n.Value) || reference.Sparser == nil {
			break
		}
		coefficients = numeric.Plus(coefficients, 0.1*math.Pow(1.3, float64(try)), reference.Sparser)
	}
	if n.Value += reference.LogNormalizer(coefficients); math.IsNaN(n.Value) {
		n.Measured, n.Relative = mcmc.Measured{}, true
	} else if floats.Norm(coefficients, 1) == 0 {
		n.Uniform = n.Value
	}
	return n, coefficients, nil
}

// logChanceWithin measures how often a relaxed family's networks keep the constraints that it
// was freed of. It is NaN if a pilot finds less than the least chance.
func logChanceWithin(ctx context.Context, run *mcmc.Run, relaxed family.Family, coefficients []float64, least, tolerance float64) (logChance mcmc.Measured, err error) {
	const burnInSweeps, sweepsApart, pilotSuccesses = 16, 2, 12
	err = run.Walk(ctx, relaxed, family.Start{Origin: family.Observed}, mcmc.Target{Coefficients: coefficients}, func(chain *mcmc.Runner) error {
		chain.Adapt()
		err := mcmc.Advance(ctx, chain, burnInSweeps*relaxed.Sweep())
		draw := func(outcomes []float64, count int) mcmc.Series {
			for len(outcomes) < count && err == nil {
				if err = mcmc.Advance(ctx, chain, sweepsApart*relaxed.Sweep()); chain.Settle() {
					outcomes = append(outcomes, 1)
				} else {
					outcomes = append(outcomes, 0)
				}
			}
			return mcmc.Series{outcomes}
		}
		// The pilot's draws decide only whether to go on, so they do not bias the measurement.
		count := int(pilotSuccesses / least)
		if logChance.Value = math.NaN(); !(draw(nil, count).Mean() >= least) {
			return err
		}
		for series := draw(nil, count); err == nil; series = draw(series[0], series.Len()*3/2) {
			// Even a clean record leaves room for a chance of about 1 in its length.
			logChance = mcmc.Measured{Value: math.Log(series.Mean()), Error: math.Hypot(series.MeanError()/series.Mean(), 2/float64(series.Len()))}
			if logChance.Error <= tolerance {
				break
			}
		}
		return err
	})
	return logChance, err
}
