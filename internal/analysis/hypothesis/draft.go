package hypothesis

import (
	"slices"
	"strings"

	"ergmlab/internal/data/formula"
)

// draft is a formula, read as far as hypotheses need.
type draft struct {
	text string
	// fault is set if the text is no formula.
	fault    error
	summands []*formula.Node
	places   []place
}

// place is where a term stands in the formula.
type place struct {
	node *formula.Node
	// outer is the summand that holds it: an operator, or the term itself.
	outer         *formula.Node
	operator, key string
}

// operators gives each operator of several networks the hypotheses that its terms ask.
var operators = map[string]string{"N": "", "Cross": "", "Form": "Form", "Persist": "Persist", "Diss": "Persist"}

// read forgives a plus sign at the end, which is only a term yet to come.
func (s *Sheet) read(text string) {
	s.draft = draft{text: text}
	if strings.TrimSpace(text) == "" {
		return
	}
	root, err := formula.Parse(text)
	if shorter, cut := strings.CutSuffix(strings.TrimSpace(text), "+"); err != nil && cut {
		root, err = formula.Parse(strings.TrimSpace(shorter))
	}
	if s.fault = err; err != nil {
		return
	}
	s.summands = root.Summands()
	for _, outer := range s.summands {
		operator, inner := "", []*formula.Node{outer}
		if scope, found := operators[outer.Text]; found && outer.Kind == formula.Call && len(outer.Args) > 0 {
			operator, inner = scope, outer.Args[0].Summands()
		}
		for _, node := range inner {
			s.places = append(s.places, place{node, outer, operator, s.keyOf(node)})
		}
	}
}

// keyOf is the same for all the ways to write a term, and for its variants that ask the same, such as other decays.
func (s *Sheet) keyOf(node *formula.Node) string {
	d, found := s.kind.LookupTerm(node.Text)
	if !found {
		return ""
	}
	args, err := formula.Match(node, d.Params)
	if err != nil {
		return ""
	}
	key, scope := d.Name, &formula.Scope{Network: s.net}
	for _, p := range d.Params {
		subject := slices.Contains([]string{"attr", "by", "same", "x"}, p.Name) || p.Name == "type" && d.Name != "memory" || p.Name == "pow" && d.Name == "sum"
		if given := args.Node(p.Name); subject && given != nil && !strings.EqualFold(given.String(), p.Default) {
			given = scope.Respelled(given.Bare())
			key += " " + strings.Trim(given.String(), "\"`")
		}
	}
	return key
}

// find lists the places that ask a hypothesis.
func (s *Sheet) find(h Hypothesis) (found []place) {
	keys := map[string]bool{}
	for _, text := range append([]string{h.term}, h.kin...) {
		if node, err := formula.Parse(text); err == nil {
			keys[s.keyOf(node)] = true
		}
	}
	for _, p := range s.places {
		if p.key != "" && keys[p.key] && p.operator == h.operator {
			found = append(found, p)
		}
	}
	return found
}

// Formula is the formula as it now stands.
func (s *Sheet) Formula() string { return s.text }

// Readable reports whether the formula parses. If not, it asks nothing and cannot be changed.
func (s *Sheet) Readable() bool { return s.fault == nil }

// Asked spells the terms of the formula that ask a hypothesis, or gives "" if none does.
func (s *Sheet) Asked(h Hypothesis) string {
	var terms []string
	for _, p := range s.find(h) {
		terms = append(terms, p.node.String())
	}
	if terms == nil {
		return ""
	}
	h.term = strings.Join(terms, " + ")
	return h.Term()
}

// With returns the formula with a hypothesis added: inside its operator, if the formula has a plain one.
func (s *Sheet) With(h Hypothesis) string {
	if len(s.summands) == 0 {
		return h.Term()
	}
	for _, p := range slices.Backward(s.places) {
		if h.operator != "" && p.outer.Text == h.operator && len(p.outer.Args) == 1 {
			return formula.Inserted(p.node, h.term)
		}
	}
	return formula.Inserted(s.summands[len(s.summands)-1], h.Term())
}

// Set makes the formula ask, or cease to ask, the hypothesis with this Term. An empty formula first gets its baseline.
func (s *Sheet) Set(term string, asked bool) {
	at := slices.IndexFunc(s.Hypotheses, func(h Hypothesis) bool { return h.Term() == term })
	if at < 0 || !s.Readable() {
		return
	}
	wanted := s.Hypotheses[at]
	if !asked {
		for found := s.find(wanted); len(found) > 0; found = s.find(wanted) {
			s.remove(found[0])
		}
		return
	}
	empty := len(s.summands) == 0
	for _, h := range s.Hypotheses {
		if (h.Term() == term || empty && h.baseline) && s.Asked(h) == "" {
			s.read(s.With(h))
		}
	}
}

// SwapBaseline gives this kind of model's baseline to a formula that is only another kind's. A model of counts
// would take edges for the number of ties, and so have no term for their size.
func (s *Sheet) SwapBaseline() {
	at := slices.IndexFunc(s.Hypotheses, func(h Hypothesis) bool { return h.baseline })
	if at >= 0 && slices.Contains([]string{"edges", "sum", "intercept"}, strings.TrimSpace(s.text)) && s.Asked(s.Hypotheses[at]) == "" {
		s.read(s.Hypotheses[at].Term())
	}
}

// remove takes out a term, with its operator if that has no other.
func (s *Sheet) remove(gone place) {
	if slices.ContainsFunc(s.places, func(p place) bool { return p.outer == gone.outer && p.node != gone.node }) {
		s.read(formula.Removed(gone.node))
	} else {
		s.read(formula.Removed(gone.outer))
	}
}
