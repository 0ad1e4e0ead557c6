// Package hypothesis words the questions that a network's data allow, each with the term that asks it.
package hypothesis

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"ergmlab/internal/data/network"
	"ergmlab/internal/family"
	"ergmlab/internal/family/binary/term"
	"ergmlab/internal/family/catalog"
)

// Hypothesis is a question about what shapes a network.
type Hypothesis struct {
	// Group is a heading, such as an attribute's name.
	Group, Question string
	// Hint says how to read the coefficient, unless a positive one simply means yes.
	Hint  string
	Motif term.Motif
	// Statistics counts the term's coefficients.
	Statistics int

	term string
	// operator is Form or Persist in a separable model of waves, and otherwise empty.
	operator string
	// kin lists other terms that ask the same, mostly less steadily.
	kin []string
	// baseline is set for what nearly every model needs.
	baseline bool
}

// Term is the summand that asks the question. It also tells a sheet's hypotheses apart.
func (h Hypothesis) Term() string {
	if h.operator == "" {
		return h.term
	}
	return h.operator + "(~" + h.term + ")"
}

// FullQuestion is the question as it reads away from its group.
func (h Hypothesis) FullQuestion() string {
	if h.operator == "" || h.baseline {
		return h.Question
	}
	return stages[h.operator].heading + ": " + h.Question
}

// Answer words what a coefficient of this sign says, if it is clearly not zero. Several coefficients have the sign 0.
func (h Hypothesis) Answer(sign int) string {
	switch {
	case h.baseline:
		return ""
	case h.Hint == againstFirst, (sign < 0) == (h.Hint == negativeMeansYes):
		return "yes"
	}
	return "the opposite"
}

var ofPaths = regexp.MustCompile(`^(gw\w*sp|b[12]nodematch|transitiveweights|cyclicalweights)\b`)

// WalksPaths reports whether counting the term takes a step for each two-path, where others take one for each tie.
func (h Hypothesis) WalksPaths() bool { return ofPaths.MatchString(h.term) }

// Data is what a model is of.
type Data struct {
	Networks []*network.Network
	Series   bool
	// Base is empty for a binary model.
	Base string
}

// DataOf takes a sample or, if that is nil, one network.
func DataOf(sample *catalog.Sample, net *network.Network, base string) Data {
	if sample == nil {
		return Data{Networks: []*network.Network{net}, Base: base}
	}
	return Data{Networks: sample.Networks, Series: sample.Series, Base: base}
}

// Sheet is the hypotheses of some data, and a formula that asks some of them.
type Sheet struct {
	Hypotheses []Hypothesis
	// LeftOut names the attributes that gave no question, each with the reason.
	LeftOut []string

	kind catalog.Kind
	// net holds all the networks side by side.
	net *network.Network
	draft
}

var separable = regexp.MustCompile(`\b(Form|Persist|Diss)\s*\(|^\s*$`)

// For lists the hypotheses. Waves get them twice, for forming and for lasting ties, unless
// the formula has begun to model them in another way.
func For(ctx context.Context, data Data, formula string) (*Sheet, error) {
	s := &Sheet{kind: catalog.KindOf(data.Base), net: data.Networks[0]}
	if len(data.Networks) > 1 {
		s.net = family.Union(data.Networks)
	}
	if s.kind.Weighted {
		s.net = s.net.Valued()
	}
	structure, err := s.structural(ctx, data.Base)
	if err != nil {
		return nil, err
	}
	first := slices.DeleteFunc(slices.Clone(structure), func(h Hypothesis) bool { return h.Group == finerGroup })
	// offer skips those that it has already, which leaves the finer patterns for last.
	for _, h := range slices.Concat(first, s.ofAttributes(), ofRelations(ctx, data.Networks), structure) {
		s.offer(h)
	}
	if data.Series && s.kind.TakesWaves {
		s.overTime(separable.MatchString(formula), len(data.Networks))
	}
	s.read(formula)
	return s, ctx.Err()
}

// offer keeps a hypothesis if this kind of model has its term for this kind of network.
func (s *Sheet) offer(h Hypothesis) {
	name, _, _ := strings.Cut(h.term, "(")
	pictured, isBinary := term.Lookup(name)
	h.term = s.kind.Spell(h.term)
	name, _, _ = strings.Cut(h.term, "(")
	d, found := s.kind.LookupTerm(name)
	if !found || !d.Suits.Network(s.net) || slices.ContainsFunc(s.Hypotheses, func(other Hypothesis) bool { return other.term == h.term }) {
		return
	}
	if !isBinary {
		pictured = d
	}
	if h.Motif.Nodes == nil {
		h.Motif = pictured.Motif
	}
	h.Statistics = max(1, h.Statistics)
	s.Hypotheses = append(s.Hypotheses, h)
}
