package hypothesis

import (
	"cmp"
	"context"
	"slices"

	"ergmlab/internal/family/binary/term"
	"ergmlab/internal/family/catalog"
	"ergmlab/internal/family/weighted/base"
)

const (
	structureGroup = "The pattern of ties"
	// finerGroup holds the questions that few first models ask. It comes after the attributes.
	finerGroup = "Finer patterns"
	// A fixed, moderate decay keeps a geometrically weighted term steady.
	decay = "(0.5, fixed = TRUE)"
	// damped does the same for a GERGM.
	damped = "(alpha = 0.8)"

	negativeMeansYes = "A negative coefficient means yes."
	againstFirst     = "Each group is set against the first."
	needed           = "Nearly every model needs this baseline."
)

// structural lists the questions that need no attribute. Those of the wrong kind of network are still among them.
func (s *Sheet) structural(ctx context.Context, baseText string) (all []Hypothesis, _ error) {
	seen, err := s.configurations(ctx)
	if err != nil {
		return nil, err
	}
	ask := func(possible bool, h Hypothesis) {
		if h.Group = cmp.Or(h.Group, structureGroup); possible {
			all = append(all, h)
		}
	}
	switch {
	case !s.kind.Weighted:
		s.askOfTies(ask, seen)
	case s.kind.OfQuantiles:
		askOfQuantiles(ask)
	default:
		measure, err := base.Parse(baseText)
		if err != nil {
			return nil, err
		}
		s.askOfWeights(ask, seen, measure)
	}
	return all, nil
}

// configurations says which ones the network has. A term for one that it lacks has no finite coefficient.
func (s *Sheet) configurations(ctx context.Context) (map[string]bool, error) {
	text := "isolates + triangle"
	if s.net.TwoMode() {
		text = "isolates"
	} else if s.net.Directed {
		text = "isolates + mutual + asymmetric + ttriple + ctriple"
	}
	m, err := catalog.Bind(s.net, catalog.Spec{Formula: text})
	if err != nil {
		return nil, err
	}
	counts, err := m.Observed(ctx)
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for at, name := range m.Describe().Names() {
		seen[name] = counts[at] > 0
	}
	return seen, nil
}

func (s *Sheet) askOfTies(ask func(bool, Hypothesis), seen map[string]bool) {
	closure := []string{"triangle", "ttriple", "transitiveties", "esp(1)"}
	ask(true, Hypothesis{Question: "How common are ties?", Hint: needed, term: "edges", kin: []string{"density", "meandeg"}, baseline: true})
	ask(seen["mutual"] && seen["asymmetric"], Hypothesis{Question: "Are ties returned?", term: "mutual", kin: []string{"asymmetric"}})
	ask(seen["triangle"], Hypothesis{Question: "Do friends share friends?", term: "gwesp" + decay, kin: closure})
	ask(seen["ttriple"], Hypothesis{Question: "Do nodes choose their friends' friends?", term: "gwesp" + decay, kin: closure, Motif: motifOf("ttriple")})
	ask(seen["ctriple"], Hypothesis{
		Group: finerGroup, Question: "Do ties run in circles?", Hint: "A negative coefficient points to a hierarchy.", Motif: motifOf("ctriple"),
		term: `gwesp(0.5, fixed = TRUE, type = "ITP")`, kin: []string{"ctriple", "cyclicalties"},
	})
	for _, hubs := range [][3]string{
		{"Do a few nodes have most of the ties?", "gwdegree", "kstar"},
		{"Do a few popular nodes receive most of the ties?", "gwidegree", "istar"},
		{"Do a few active nodes send most of the ties?", "gwodegree", "ostar"},
		{"Do a few first-mode nodes have most of the ties?", "gwb1degree", "b1star"},
		{"Do a few second-mode nodes have most of the ties?", "gwb2degree", "b2star"},
	} {
		ask(true, Hypothesis{Question: hubs[0], Hint: negativeMeansYes, term: hubs[1] + decay, kin: []string{hubs[2] + "(2)"}})
	}
	ask(!s.net.TwoMode(), Hypothesis{Group: finerGroup, Question: "Do nodes act as go-betweens for others?", term: "gwdsp" + decay, kin: []string{"twopath", "dsp(1)"}})
	// These rise with hubs in the other mode, so their sign alone says nothing of repeated meetings.
	ask(true, Hypothesis{Group: finerGroup, Question: "Do many pairs of first-mode nodes have a partner in common?", term: "gwb1dsp" + decay, kin: []string{"b1dsp(1)"}})
	ask(true, Hypothesis{Group: finerGroup, Question: "Do many pairs of second-mode nodes have a partner in common?", term: "gwb2dsp" + decay, kin: []string{"b2dsp(1)"}})
	ask(seen["isolates"], Hypothesis{Group: finerGroup, Question: "Do some nodes keep out of the network altogether?", term: "isolates"})
}

func (s *Sheet) askOfWeights(ask func(bool, Hypothesis), seen map[string]bool, measure base.Measure) {
	support := measure.Support()
	// Square roots grow slowly enough to keep a model of counts finite.
	unsigned, spread := support.Low >= 0, `(center = TRUE, transform = "sqrt")`
	if !unsigned {
		spread = "(center = TRUE)"
	}
	someZero := int64(len(s.net.Ties)+len(s.net.Unobserved)) < s.net.Pairs()
	ask(true, Hypothesis{Question: "How strong are ties on average?", Hint: needed, term: "sum", kin: []string{"hom_edge"}, baseline: true})
	ask(support.Discrete && support.High > 1 && someZero, Hypothesis{
		Question: "Do more pairs have no tie at all than the average would suggest?", Hint: negativeMeansYes, term: "nonzero", kin: []string{"edges"},
	})
	ask(measure.Family == "poisson", Hypothesis{Question: "Do the counts vary more than Poisson counts do?", term: "CMP"})
	ask(!support.Discrete && measure.Family != "exponential", Hypothesis{Question: "Do the weights vary more than those of the base measure?", term: "sum(pow = 2)"})
	ask(seen["mutual"], Hypothesis{Question: "Are strong ties returned?", term: "mutual"})
	ask(unsigned && (seen["triangle"] || seen["ttriple"]), Hypothesis{
		Question: "Are ties stronger between nodes with a strong partner in common?", term: "transitiveweights", kin: []string{"transitiveties", "hom_triangle"},
	})
	ask(unsigned && seen["ctriple"], Hypothesis{Group: finerGroup, Question: "Do strong ties run in circles?", term: "cyclicalweights", kin: []string{"cyclicalties"}})
	ask(s.net.Size() > 2, Hypothesis{Question: "Do some nodes have stronger ties all round?", term: "nodecovar" + spread, Motif: motifOf("kstar")})
	ask(s.net.Size() > 2, Hypothesis{Question: "Do some nodes receive stronger ties all round?", term: "nodeicovar" + spread, Motif: motifOf("istar")})
	ask(s.net.Size() > 2, Hypothesis{Question: "Do some nodes send stronger ties all round?", term: "nodeocovar" + spread, Motif: motifOf("ostar")})
}

func askOfQuantiles(ask func(bool, Hypothesis)) {
	ask(true, Hypothesis{Question: "How strong are ties on average?", Hint: "Every GERGM has this baseline.", term: "edges", baseline: true})
	ask(true, Hypothesis{Question: "Are strong ties returned?", term: "mutual" + damped})
	ask(true, Hypothesis{Question: "Are ties stronger between nodes with strong partners in common?", term: "ttriads" + damped})
	ask(true, Hypothesis{Group: finerGroup, Question: "Do strong ties run in circles?", term: "ctriads" + damped})
	ask(true, Hypothesis{Question: "Do some nodes have stronger ties all round?", term: "twostars" + damped})
	ask(true, Hypothesis{Question: "Do some nodes receive stronger ties all round?", term: "in2stars" + damped})
	ask(true, Hypothesis{Question: "Do some nodes send stronger ties all round?", term: "out2stars" + damped})
}

// overTime adds the questions that only waves can answer.
func (s *Sheet) overTime(separable bool, waves int) {
	const group = "From one wave to the next"
	if separable {
		s.Hypotheses = slices.Concat(within("Form", s.Hypotheses), within("Persist", s.Hypotheses))
	} else {
		s.offer(Hypothesis{Group: group, Question: "Do ties last?", term: "memory"})
	}
	s.offer(Hypothesis{Group: group, Question: "Are ties returned a wave later?", term: "delrecip"})
	// A trend needs two waves besides the one that is looked back at.
	if waves > 2 {
		s.offer(Hypothesis{Group: group, Question: "Do ties grow more common with time?", term: "timecov"})
	}
}

// stages words the two halves of a separable model.
var stages = map[string]struct{ heading, baseline string }{
	"Form": {"New ties", "How often do new ties form?"}, "Persist": {"Lasting ties", "How often do ties last?"},
}

func within(operator string, hypotheses []Hypothesis) []Hypothesis {
	heading, baseline := stages[operator].heading, stages[operator].baseline
	hypotheses = slices.Clone(hypotheses)
	for at := range hypotheses {
		h := &hypotheses[at]
		if h.operator = operator; h.baseline {
			h.Question = baseline
		}
		if h.Group == structureGroup {
			h.Group = heading
		} else {
			h.Group = heading + ": " + h.Group
		}
	}
	return hypotheses
}

func motifOf(name string) term.Motif {
	d, _ := term.Lookup(name)
	return d.Motif
}
