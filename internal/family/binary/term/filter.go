package term

import (
	"cmp"
	"slices"

	"ergmlab/internal/data/formula"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family/binary/state"
)

func init() {
	register(Definition{
		Name: "F", Example: `(~twopath, ~nodematch("group"))`, Family: operatorFamily, Suits: anyNetwork,
		Params: []formula.Param{
			formulaParam,
			{Name: "filter", Help: `A dyad-independent term of one statistic. Ties pass where it is not 0, or as in ~!nodematch("a") and ~absdiff("a") <= 2.`},
		},
		Motif: sketch(squareLayout, "aaba", "0-1* 1-3* 0-3* 1-2 2-3"), Citation: citeErgm4,
		Help: "Terms counted on only those ties that pass a filter.",
	})
	operators["F"] = func(c *call) []Term {
		terms, f := c.terms("formula"), c.filter()
		if c.Err() != nil {
			return nil
		}
		return c.operated(terms, "F("+c.Node("filter").Bare().Compact()+")", func(t Term) Term { return f.apply(c.net, t) })
	}
}

// filter chooses pairs, whatever the ties are.
type filter struct {
	// passes may use its one place of scratch.
	passes func(i, j int32, scratch []float64) bool
	keys   [][]float64
	// byKeys is set if the two nodes' keys decide.
	byKeys bool
}

func (c *call) filter() filter {
	node := c.Node("filter")
	if node == nil {
		c.Failf("filter", "F needs a filter")
		return filter{}
	}
	test, threshold := formula.Comparison("!="), 0.0
	switch node = node.Bare(); {
	case node.Is(formula.Prefix, "!"):
		node, test = node.Args[0], formula.Comparison("==")
	case node.Kind == formula.Infix && formula.Comparison(node.Text) != nil:
		v, err := formula.Evaluate(node.Args[1], nil)
		if err != nil || len(v.Numbers) != 1 || v.Missing(0) {
			c.Fail(node.Args[1].Errorf("a filter is compared with one number"))
			return filter{}
		}
		node, test, threshold = node.Args[0], formula.Comparison(node.Text), v.Numbers[0]
	}
	terms, err := BindNode(c.net, node)
	if err != nil || CountStatistics(terms) != 1 || terms[0].Value == nil {
		c.Fail(cmp.Or(err, node.Errorf(`a filter must be one dyad-independent statistic, such as nodematch("group")`)))
		return filter{}
	}
	value := terms[0].Value
	passes := func(i, j int32, scratch []float64) bool {
		value(i, j, scratch)
		return test(cmp.Compare(scratch[0], threshold))
	}
	return filter{passes, terms[0].NodeKeys, terms[0].Reach == Pair}
}

// apply returns the term as counted on the ties that pass.
func (f filter) apply(net *network.Network, inner Term) Term {
	t := inner
	t.NodeKeys, t.Where, t.Baseline = slices.Concat(inner.NodeKeys, f.keys), nil, ""
	// Degrees among the ties that pass are not the network's degrees.
	if t.Exceptions = nil; !f.byKeys || t.Reach.ReadsDegrees() {
		t.Reach = Anywhere
	}
	if value := inner.Value; value != nil {
		t.Value = func(i, j int32, dst []float64) {
			if f.passes(i, j, dst[:1]) {
				value(i, j, dst)
			} else {
				clear(dst)
			}
		}
		return t
	}
	t.NewEvaluator = func(g *state.Graph) Evaluator {
		return &filtered{subgraph: newSubgraph(state.New(g.Size(), g.Directed(), len(net.Ties)), inner), passes: f.passes}
	}
	return t
}

// subgraph is a term's evaluator on a graph that is derived from the chain's.
type subgraph struct {
	graph    *state.Graph
	inner    Evaluator
	follower Follower
}

func newSubgraph(empty *state.Graph, t Term) subgraph {
	s := subgraph{graph: empty, inner: t.NewEvaluator(empty)}
	s.follower, _ = s.inner.(Follower)
	return s
}

func (s *subgraph) toggle(i, j int32, added bool) {
	toggle(s.graph, i, j, added)
	if s.follower != nil {
		s.follower.Toggled(i, j, added)
	}
}

func toggle(g *state.Graph, i, j int32, added bool) {
	if added {
		g.Add(i, j)
	} else {
		g.Remove(i, j)
	}
}

type filtered struct {
	subgraph
	passes  func(i, j int32, scratch []float64) bool
	scratch [1]float64
}

func (e *filtered) Change(i, j int32, tied int, dst []float64) {
	if e.passes(i, j, dst[:1]) {
		e.inner.Change(i, j, tied, dst)
	} else {
		clear(dst)
	}
}

func (e *filtered) Toggled(i, j int32, added bool) {
	if e.passes(i, j, e.scratch[:]) {
		e.toggle(i, j, added)
	}
}
