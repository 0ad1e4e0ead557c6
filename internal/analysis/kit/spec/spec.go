// Package spec holds the parameters that name a model of a network, for the analyses
// that fit, simulate or judge one.
package spec

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"ergmlab/internal/analysis"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family"
	"ergmlab/internal/family/catalog"
	"ergmlab/internal/render/report"
)

// Model is embedded by requests.
type Model struct {
	analysis.Source
	analysis.List
	Formula     string         `json:"formula" required:"" widget:"formula" help:"The model's terms in ergm's syntax, such as edges + triangle."`
	K           analysis.Bound `json:"k" default:"auto" label:"Degeneracy bound k" help:"auto is the ordinary ERGM if that has an estimate, else the bounded one, else the tapered one. Or none, observed (the network's own degeneracy) or a number."`
	Base        string         `json:"base,omitempty" widget:"base" label:"Base measure" help:"Turns on a weighted model, such as poisson(1). Leave empty for a binary one."`
	Constraints string         `json:"constraints,omitempty" expert:"" help:"What to hold as observed, in ergm's syntax: edges, degrees, odegrees, idegrees, b1degrees, b2degrees, degreedist, bd(maxout = 4), or pairs, with blockdiag(\"room\"), blocks, Dyads, fixedas or fixallbut."`
	Taper       float64        `json:"taper,omitempty" expert:"" label:"Taper R" help:"Hold the statistics within about R standard deviations of the observed ones, as ergm.tapered does. 2 is usual."`
}

// Bind returns the model of a network, without its taper. The bound auto counts as none.
func (s *Model) Bind(net *network.Network) (family.Model, error) {
	return catalog.Bind(net, s.words())
}

// BindEither is Bind for a sample or, if that is nil, for one network.
func (s *Model) BindEither(sample *catalog.Sample, net *network.Network) (family.Model, error) {
	if sample == nil {
		return s.Bind(net)
	}
	return catalog.BindSample(sample, s.words())
}

func (s *Model) words() catalog.Spec {
	return catalog.Spec{Formula: s.Formula, Constraints: s.Constraints, Base: s.Base, K: string(s.K)}
}

// Load is Bind on the network, or the networks, that the request names.
func (s *Model) Load(ctx context.Context, env analysis.Env) (family.Model, error) {
	sample, net, err := s.Sample(ctx, env.Network, s.Source, s.Formula)
	if err != nil {
		return nil, err
	}
	return s.BindEither(sample, net)
}

// Count returns the observed statistics of the formula's terms.
func Count(ctx context.Context, m family.Model) (names []string, values []float64, _ error) {
	observed, err := m.Observed(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, s := range m.Describe().With(family.Estimated, family.Offset, family.Shape) {
		names, values = append(names, m.Describe().Statistics[s].Name), append(values, observed[s])
	}
	return names, values, nil
}

// Cost forecasts so many steps in all, with so many chains held at once.
func Cost(d *family.Description, steps, chains float64) analysis.Cost {
	return analysis.Cost{CPUSeconds: 0.01 + steps*d.StepSeconds, Bytes: 2e7 + d.SharedBytes + chains*d.ChainBytes}
}

// Support says which model a result is of. Results embed it.
type Support struct {
	// K is nil for a weighted model.
	K *analysis.Bound `json:"k"`
	// EachK is set where networks are bounded at their own degeneracies, and those differ. K is then the largest.
	EachK []int `json:"each_k,omitempty"`
	// Taper is the R of a tapered model.
	Taper float64 `json:"taper,omitempty"`
}

// SupportOf reads a model's description.
func SupportOf(d *family.Description) (s Support) {
	if d.K == family.OwnK {
		for _, part := range d.Parts {
			k, _ := analysis.Bound(part.Describe().K).Number()
			s.EachK = append(s.EachK, k)
		}
		s.K = new(analysis.BoundAt(slices.Max(s.EachK)))
	} else if d.K != "" {
		s.K = new(analysis.Bound(d.K))
	}
	if d.Taper != nil {
		s.Taper = d.Taper.R
	}
	return s
}

// Bound is the k with which a request asks for this support. It is empty for a weighted model.
func (s Support) Bound() analysis.Bound {
	switch {
	case s.EachK != nil:
		return analysis.ObservedBound
	case s.K == nil:
		return ""
	}
	return *s.K
}

// On returns the same model on the support of a result.
func (s *Model) On(support Support) *Model {
	other := *s
	other.K, other.Taper = cmp.Or(support.Bound(), s.K), support.Taper
	return &other
}

// Provenance states the model for a paper.
func (s *Model) Provenance(d *family.Description, seed uint64) []report.Fact {
	taper := ""
	if d.Taper != nil {
		taper = fmt.Sprint(d.Taper.R)
	}
	var facts []report.Fact
	for _, fact := range []report.Fact{
		{Label: "Formula", Value: s.Formula}, {Label: "k", Value: d.K}, {Label: "Taper R", Value: taper}, {Label: "Base measure", Value: s.Base},
		{Label: "Constraints", Value: s.Constraints}, {Label: "Seed", Value: fmt.Sprint(seed)}, {Label: "Data", Value: d.Network.Citation},
	} {
		if strings.TrimSpace(fact.Value) != "" {
			facts = append(facts, fact)
		}
	}
	return facts
}
