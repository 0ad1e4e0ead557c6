package goodness

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ergmlab/internal/analysis"
	"ergmlab/internal/common/badinput"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family"
	"ergmlab/internal/family/catalog"
	"ergmlab/internal/infer/gof"
)

// plan is what to measure on each network. Whatever was not asked for is nil.
type plan struct {
	// shapeOf measures a network in ways that lie outside the model.
	shapeOf func(context.Context, *network.Network) (*gof.Profile, error)
	chosen  *counter
	trial   *trial
	// tallies has one for each of the model's networks.
	tallies []gof.Tally
	// omissions says what was left out, and why.
	omissions []string
}

func (r *Request) plan(ctx context.Context, env analysis.Env, d *family.Description) (_ *plan, err error) {
	choice := gof.Usual(d)
	if len(r.Measures) > 0 {
		choice = r.Measures
	}
	if err := choice.Check(d); err != nil {
		return nil, err
	}
	p := &plan{shapeOf: gof.Measures(d, slices.DeleteFunc(slices.Clone(choice), func(id string) bool { return id == curvesID }))}
	if r.wantsCurves(d) {
		p.tallies = make([]gof.Tally, len(d.Networks()))
	} else if len(r.Measures) == 0 && d.Outcome == family.Ties {
		p.omissions = append(p.omissions, fmt.Sprintf("ROC and precision-recall curves are left out of a network this large or sparse. "+
			"For those, choose the measure roc, with samples of at least %d.", max(r.Samples, samplesForCurves(d))))
	}
	var of data
	if of.sample, of.net, err = r.Sample(ctx, env.Network, r.Source, r.Formula); err != nil {
		return nil, err
	}
	if strings.TrimSpace(r.Statistics) != "" {
		if p.chosen, err = of.counterOf(&r.Model, d, r.Statistics); err != nil {
			return nil, fmt.Errorf("in the further statistics, %w", err)
		}
	}
	if !r.Suggest || catalog.KindOf(r.Base).OfQuantiles {
		return p, nil
	}
	trial, err := of.trialOf(ctx, &r.Model, d)
	// Terms that nobody asked for must not stop the check.
	if badinput.Is(err) {
		p.omissions = append(p.omissions, "No further terms were tested, since they cannot all be counted on these data.")
		return p, nil
	} else if err != nil {
		return nil, err
	}
	if trial.counter != nil {
		p.trial = trial
	}
	if trial.untried != nil {
		p.omissions = append(p.omissions, "These further terms were not tested, as they would take too long to count on every draw: "+listedFew(trial.untried)+".")
	}
	return p, nil
}

func (p *plan) counters() (all []*counter) {
	if p.chosen != nil {
		all = append(all, p.chosen)
	}
	if p.trial != nil {
		all = append(all, p.trial.counter)
	}
	return all
}
