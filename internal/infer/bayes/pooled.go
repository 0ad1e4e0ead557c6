package bayes

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/infer/importance"
)

// pooled reweights all the simulated networks to any coefficients. It assumes nothing of the likelihood's shape.
type pooled struct {
	networks, completions *importance.Pool
	// The logs are those of the pools' normalisers. completions is nil if all pairs are observed.
	logNetworks, logCompletions *importance.Normalizer
}

func (d *design) pooled() *pooled {
	pool := func(sources ...importance.Source) *importance.Pool {
		for at, source := range sources {
			sources[at] = source.Sparser(0)
		}
		return importance.NewPool(d.data, sources...)
	}
	sources := slices.Clone(d.networks)
	// Behind a barrier, the mode's own chains mix less well than they seem to.
	if d.barriers == nil || sources == nil {
		sources = slices.Concat(d.mode.Sources, sources)
	}
	p := &pooled{networks: pool(sources...)}
	p.logNetworks = p.networks.Normalizer()
	if d.completions != nil {
		p.completions = pool(slices.Clone(d.completions)...)
		p.logCompletions = p.completions.Normalizer()
	}
	return p
}

func (p *pooled) log(coefficients []float64) float64 {
	return p.logCompletions.Log(coefficients) - p.logNetworks.Log(coefficients)
}

func (p *pooled) work() float64 { return p.logNetworks.Work() + p.logCompletions.Work() }

func (p *pooled) errors(points, contrasts [][]float64) []float64 {
	errors := make([]float64, len(contrasts))
	for _, pool := range []*importance.Pool{p.networks, p.completions} {
		if pool == nil {
			continue
		}
		terms := make([][]float64, len(contrasts))
		for at, point := range points {
			weights := pool.At(point).Weights
			for c, contrast := range contrasts {
				if at == 0 {
					terms[c] = make([]float64, len(weights))
				}
				floats.AddScaled(terms[c], contrast[at], weights)
			}
		}
		for c := range contrasts {
			errors[c] = math.Hypot(errors[c], pool.ErrorsOfSum(terms[c]).Ratio())
		}
	}
	return errors
}
