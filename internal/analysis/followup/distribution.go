// Package followup turns a model and coefficients, given or fitted, into a distribution to draw
// networks from, for the analyses that follow a fit.
package followup

import (
	"context"
	"math"
	"slices"
	"strings"

	"ergmlab/internal/analysis"
	"ergmlab/internal/analysis/kit/spec"
	"ergmlab/internal/common/badinput"
	"ergmlab/internal/family"
	"ergmlab/internal/mcmc"
	"ergmlab/internal/render/report"
)

// Distribution is a model of one network at fixed coefficients.
type Distribution struct {
	*family.Description
	Model        family.Model
	Coefficients []float64
	// Posterior, if set, holds draws of the coefficients, of which Coefficients is the mean.
	Posterior [][]float64
	// Names and Observed hold the statistics that are shown.
	Names    []string
	Observed []float64
	Notes    []string
	// Provenance states the model and the parameters at which it was taken.
	Provenance []report.Fact
}

// maxCoefficient keeps sums of coefficients times statistics finite.
const maxCoefficient = 1e100

// At binds a model to its network and parameters.
func At(ctx context.Context, env analysis.Env, s *spec.Model, parameters []float64, seed uint64) (*Distribution, error) {
	if slices.ContainsFunc(parameters, func(c float64) bool { return math.Abs(c) > maxCoefficient && !math.IsInf(c, 0) }) {
		return nil, badinput.Errorf("a coefficient may be at most %g in size, or else Inf or -Inf", maxCoefficient)
	}
	m, err := s.Load(ctx, env)
	if err == nil && s.Taper != 0 {
		m, err = family.Tapered(ctx, m, s.Taper)
	}
	if err != nil {
		return nil, err
	}
	d := new(Distribution)
	if d.Model, d.Coefficients, err = m.At(ctx, parameters); err != nil {
		return nil, err
	}
	d.Description = d.Model.Describe()
	d.Names, d.Notes = d.Description.Names(), slices.Clone(d.Description.Notes)
	for _, shape := range d.With(family.Shape) {
		d.Notes = append(d.Notes, "The statistic "+d.Names[shape]+" is the derivative of "+d.Names[d.Statistics[shape].Curve.Of]+" in its decay.")
	}
	items := make([]string, len(parameters))
	for at, parameter := range parameters {
		items[at] = d.Parameters[at] + " = " + short(parameter)
	}
	d.Provenance = append(s.Provenance(d.Description, seed), report.Fact{Label: "Coefficients", Value: strings.Join(items, ", ")})
	observed, err := d.Model.Observed(ctx)
	if err != nil {
		return nil, err
	}
	d.Observed = observed[:len(d.Names)]
	return d, nil
}

// averageOver takes draws of the parameters. A posterior has no curved ones, so each is a coefficient.
func (d *Distribution) averageOver(draws [][]float64) {
	for _, draw := range draws {
		coefficients := slices.Clone(d.Coefficients)
		for at, s := range d.With(family.Estimated, family.Offset) {
			if d.Statistics[s].Role == family.Estimated {
				coefficients[s] = draw[at]
			}
		}
		d.Posterior = append(d.Posterior, coefficients)
	}
}

// Cost forecasts a simulation of so many samples, of which so many values each are kept. Interval 0 is automatic.
func Cost(m family.Model, values, samples, interval int) analysis.Cost {
	const sweepsPerSample, pilotSweeps, chains = 10, 400, 4
	d, sweep := m.Describe(), float64(m.Sweep())
	if interval == 0 {
		interval = sweepsPerSample * m.Sweep()
	}
	cost := spec.Cost(d, pilotSweeps*sweep+float64(samples)*float64(interval), chains)
	cost.CPUSeconds += 2e-7 * float64(samples) * float64(values)
	// At given coefficients a chain may grow to a million ties.
	cost.Bytes += 1e7 + 200*max(0, min(float64(d.Network.Pairs()), 1e6)-d.Size) + 100*float64(samples)*float64(values)
	return cost
}

// NewRun returns a run that passes its progress on as the span [from, to] of the whole analysis's.
func NewRun(env analysis.Env, seed uint64, from, to float64) *mcmc.Run {
	return mcmc.NewRun(mcmc.Options{Seed: seed, Threads: env.Threads(), OnProgress: func(snapshot func() mcmc.Progress) {
		env.Progress(func() report.Progress {
			progress := snapshot()
			return report.Progress{Stage: progress.Stage, Fraction: from + (to-from)*progress.Fraction}
		})
	}})
}
