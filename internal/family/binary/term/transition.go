package term

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/data/network"
	"ergmlab/internal/family/binary/state"
)

// Past is the ties of an earlier wave, among a network's nodes.
type Past struct {
	net *network.Network
	// ties is only asked which pairs it has, so chains may share it.
	ties *state.Side
}

// NewPast takes the earlier wave on the later one's nodes.
func NewPast(net *network.Network) Past {
	g := state.New(net.Size(), net.Directed, len(net.Ties))
	for _, tie := range net.Ties {
		g.Add(tie.From, tie.To)
	}
	return Past{net, g.Out}
}

// exceptions lists the earlier wave's ties, or their reverses.
func (p Past) exceptions(reversed bool) func() []network.Tie {
	return func() []network.Tie {
		pairs := slices.Clone(p.net.Ties)
		for at := 0; reversed && at < len(pairs); at++ {
			pairs[at] = network.Tie{From: pairs[at].To, To: pairs[at].From}
		}
		return pairs
	}
}

// Transition says which network tergm's operators count their terms on, and with what sign.
type Transition struct {
	// old and fresh are 1 where that network follows this wave, -1 where it is the opposite, and
	// 0 where it stays as in the last wave. old is for pairs that were tied then, and fresh for the others.
	old, fresh int
	sign       float64
}

// Transitions holds the operators by name: the union of the two waves, their intersection, and their difference.
var Transitions = map[string]Transition{"Form": {0, 1, 1}, "Persist": {1, 0, 1}, "Diss": {1, 0, -1}, "Change": {-1, 1, 1}}

// Apply returns terms as counted on the derived network.
func (tr Transition) Apply(past Past, terms []Term) []Term {
	for at, t := range terms {
		terms[at] = t.mapped(func(inner Term) Term { return tr.apply(past, inner) })
	}
	// A derived network's count of ties must not pass for the wave's own.
	return relabelled(terms, func(_ int, name string) string { return "~" + name })
}

func (tr Transition) apply(past Past, inner Term) Term {
	t := inner
	t.Reach, t.Exceptions, t.Where, t.Baseline = Anywhere, nil, nil, ""
	start := tr.start(past)
	t.Empty = make([]float64, len(t.Names))
	copy(t.Empty, inner.Empty)
	if inner.Value != nil {
		change := make([]float64, len(t.Names))
		for _, tie := range start {
			inner.Value(tie.From, tie.To, change)
			floats.Add(t.Empty, change)
		}
		t.Value = func(i, j int32, dst []float64) {
			inner.Value(i, j, dst)
			floats.Scale(tr.sign*float64(tr.follows(past, i, j)), dst)
		}
		if inner.Exceptions != nil && tr.fresh != 0 {
			t.Exceptions = func() []network.Tie { return slices.Concat(past.net.Ties, inner.Exceptions()) }
		} else if inner.Reach != Anywhere || tr.fresh == 0 {
			t.Exceptions = past.exceptions(false)
		}
	} else {
		startAt(past.net, inner, start, t.Empty)
		if t.Reach, t.Derived = inner.Reach, (&Derived{tr, past}); tr.fresh == 0 {
			// Only the earlier wave's ties change anything.
			t.Reach = max(t.Reach, Neighbours)
		}
		t.NewEvaluator = func(*state.Graph) Evaluator {
			return &transitional{startAt(past.net, inner, start, make([]float64, len(t.Names))), tr, past}
		}
	}
	floats.Scale(tr.sign, t.Empty)
	return t
}

func (tr Transition) follows(past Past, i, j int32) int {
	if past.ties.Has(i, j) {
		return tr.old
	}
	return tr.fresh
}

// Derived is the network that an operator makes of any wave and the one before it.
type Derived struct {
	transition Transition
	past       Past
}

// Earlier lists the ties of the wave before.
func (d *Derived) Earlier() []network.Tie { return d.past.net.Ties }

// Degrees gives each node's ties out and in, in the network derived from a wave.
func (d *Derived) Degrees(wave *network.Network) (out, in []float64) {
	out, in = make([]float64, wave.Size()), make([]float64, wave.Size())
	if !wave.Directed {
		in = out
	}
	add := func(tie network.Tie, change int) {
		out[tie.From] += float64(change)
		in[tie.To] += float64(change)
	}
	for _, tie := range d.transition.start(d.past) {
		add(tie, 1)
	}
	for _, tie := range wave.Ties {
		add(tie, d.transition.follows(d.past, tie.From, tie.To))
	}
	return out, in
}

// start is the derived network of a wave without ties.
func (tr Transition) start(past Past) []network.Tie {
	if tr.old == 1 {
		return nil
	}
	return past.net.Ties
}

// startAt returns a term's evaluator on a graph of some ties, and adds their changes to the statistics.
func startAt(net *network.Network, t Term, ties []network.Tie, statistics []float64) subgraph {
	s, change := newSubgraph(state.New(net.Size(), net.Directed, len(ties)+len(net.Ties)), t), slices.Clone(statistics)
	for _, tie := range ties {
		s.inner.Change(tie.From, tie.To, 0, change)
		s.toggle(tie.From, tie.To, true)
		floats.Add(statistics, change)
	}
	return s
}

type transitional struct {
	subgraph
	Transition
	past Past
}

func (e *transitional) Change(i, j int32, tied int, dst []float64) {
	follows := e.follows(e.past, i, j)
	if follows == 0 {
		clear(dst)
		return
	} else if follows < 0 {
		tied = 1 - tied
	}
	e.inner.Change(i, j, tied, dst)
	for s := range dst {
		dst[s] *= e.sign * float64(follows)
	}
}

func (e *transitional) Toggled(i, j int32, added bool) {
	if follows := e.follows(e.past, i, j); follows != 0 {
		e.toggle(i, j, added == (follows > 0))
	}
}

// Lagged is the term whose value is tied for a pair that the earlier wave had, or whose reverse
// it had, and untied for any other.
func (p Past) Lagged(name string, reversed bool, tied, untied float64) Term {
	return Term{Names: []string{name}, Reach: Anywhere, Exceptions: p.exceptions(reversed), Value: func(i, j int32, dst []float64) {
		if reversed {
			i, j = j, i
		}
		if dst[0] = untied; p.ties.Has(i, j) {
			dst[0] = tied
		}
	}}
}
