package goodness

import (
	"context"
	"slices"
	"strings"

	"ergmlab/internal/analysis"
	"ergmlab/internal/analysis/kit/spec"
	"ergmlab/internal/common/badinput"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family"
	"ergmlab/internal/family/catalog"
	"ergmlab/internal/infer/gof"
)

// measured is all that is kept of one network.
type measured struct {
	profile *gof.Profile
	// own holds the model's statistics, and tried those of the terms to try.
	own, tried []float64
}

// A measurer takes a network with the model's own statistics of it.
type measurer func(ctx context.Context, net *network.Network, own []float64) (*measured, error)

func (c *check) measure(ctx context.Context, net *network.Network, own []float64) (*measured, error) {
	profile, err := c.shapeOf(ctx, net)
	if err != nil {
		return nil, err
	}
	if c.Parts != nil {
		profile.Parts = gof.TotalsOf(c.Split(net), c.Outcome != family.Ties)
	}
	if c.chosen != nil {
		counts, err := c.chosen.count(ctx, net)
		if err != nil {
			return nil, err
		}
		profile.Distributions = append(profile.Distributions, gof.Distribution{Measure: gof.Measure{ID: statisticsID, Title: "The chosen statistics", Names: c.chosen.names}, Counts: counts})
	}
	profile.Distributions = append(profile.Distributions, gof.Distribution{Measure: gof.Measure{ID: modelID, Title: "The model's own statistics", Names: c.Names}, Counts: own})
	m := &measured{profile: profile, own: own}
	if c.trial != nil {
		m.tried, err = c.trial.count(ctx, net)
	}
	return m, err
}

func (c *check) measureSimulated(ctx context.Context, net *network.Network, own []float64) (*measured, error) {
	if c.tallies != nil {
		for at, part := range c.Split(net) {
			c.tallies[at].Add(part)
		}
	}
	return c.measure(ctx, net, own)
}

// data is the networks that a model is of: a sample or, if that is nil, one network.
type data struct {
	sample *catalog.Sample
	net    *network.Network
}

// counter counts terms that lie outside a model on that model's draws.
type counter struct {
	family.Recounter
	description *family.Description
	// The terms' statistics are the recounter's from first on.
	first int
	names []string
}

// counterOf binds terms beside a model of these data.
func (d data) counterOf(model *spec.Model, fitted *family.Description, terms string) (*counter, error) {
	beside, c := spec.Model{Formula: terms, Base: model.Base}, new(counter)
	if catalog.KindOf(model.Base).OfQuantiles {
		return nil, badinput.Errorf("a GERGM's terms are counted on quantiles that move with its regression, so it takes no further statistics")
	}
	// Bound alone first, so that a fault points into the terms as they were typed.
	m, err := beside.BindEither(d.sample, d.net)
	if err != nil {
		return nil, err
	}
	count := len(m.Describe().Names())
	if d.sample != nil && d.sample.Series {
		// The model's own terms say which waves, and which of their nodes, are modelled.
		beside.Formula = analysis.Tidy(model.Formula) + " + " + analysis.Tidy(terms)
		if m, err = beside.BindEither(d.sample, d.net); err != nil {
			return nil, err
		}
	}
	c.first = len(m.Describe().Names()) - count
	if c.description = m.Describe(); !slices.Equal(c.description.Network.IDs, fitted.Network.IDs) {
		return nil, badinput.Errorf("these statistics look back at other waves than the model does, so they cannot be counted on its draws")
	}
	for _, name := range c.description.Names()[c.first:] {
		name, _, _ = strings.Cut(name, "#")
		c.names = append(c.names, name)
	}
	var counts bool
	if c.Recounter, counts = m.(family.Recounter); !counts {
		return nil, badinput.Errorf("this kind of model takes no further statistics")
	}
	return c, nil
}

func (c *counter) count(ctx context.Context, net *network.Network) ([]float64, error) {
	all, err := c.Recount(ctx, net)
	if err != nil {
		return nil, err
	}
	return all[c.first:][:len(c.names)], nil
}

func (c *counter) dependent(statistic int) bool {
	return c.description.Statistics[c.first+statistic].Dependent
}

// seconds forecasts one count, which adds each tie as a step of a chain would.
func (c *counter) seconds() float64 {
	return c.description.StepSeconds*c.description.Size + min(mostWalkSeconds(c.description.Network), walkSeconds(c.description.Network))
}

// bytes forecasts the counts of all chains at once. Half of a binary chain's memory serves its proposals.
func (c *counter) bytes() float64 {
	each := c.description.ChainBytes
	if c.description.Outcome == family.Ties {
		each /= 2
	}
	return c.description.SharedBytes + chains*each
}
