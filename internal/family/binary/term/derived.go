package term

import (
	"slices"

	"ergmlab/internal/data/formula"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family/binary/state"
)

// derivation is the workspace of a network that an operator made from some nodes of another.
type derivation struct {
	whole *network.Network
	nodes []int
}

func (d derivation) Contents() []network.Entry { return d.whole.Contents() }

func (d derivation) Object(name string) (*network.Object, error) { return d.whole.Object(name) }

// origin gives the modelled network and, if this one is derived from it, its nodes' places there.
func origin(net *network.Network) (whole *network.Network, nodes []int) {
	if d, derived := net.Workspace.(derivation); derived {
		return d.whole, d.nodes
	}
	return net, nil
}

// derive returns an undirected network of some nodes, with their attributes and no ties.
func derive(net *network.Network, nodes []int) *network.Network {
	whole, places := origin(net)
	part := &network.Network{IDs: pick(net.IDs, nodes), Workspace: derivation{whole, nodes}}
	if places != nil {
		part.Workspace = derivation{whole, pick(places, nodes)}
	}
	for _, a := range net.Attributes {
		values := formula.VectorOf(&a).Pick(nodes)
		a.Numbers, a.Texts = values.Numbers, values.Texts
		part.Attributes = append(part.Attributes, a)
	}
	return part
}

// nodesIn lists the nodes [from, to).
func nodesIn(from, to int) []int {
	nodes := make([]int, to-from)
	for at := range nodes {
		nodes[at] = from + at
	}
	return nodes
}

// placesOf gives each of n nodes its place in a list, or -1.
func placesOf(nodes []int, n int) []int32 {
	places := slices.Repeat([]int32{-1}, n)
	for at, node := range nodes {
		places[node] = int32(at)
	}
	return places
}

// embedding takes some ties of a network, each to its own tie of a derived one.
type embedding struct {
	part  *network.Network
	nodes []int
	place func(i, j int32) (a, b int32, kept bool)
	// key holds what place reads of each node. It is nil if place also reads their order.
	key []float64
}

// setTies gives the derived network the ties that are kept.
func (m embedding) setTies(ties []network.Tie) {
	for _, tie := range ties {
		if a, b, kept := m.place(tie.From, tie.To); kept && (m.part.Directed || a < b) {
			m.part.Ties = append(m.part.Ties, network.Tie{From: a, To: b})
		} else if kept {
			m.part.Ties = append(m.part.Ties, network.Tie{From: b, To: a})
		}
	}
	slices.SortFunc(m.part.Ties, network.Tie.Compare)
}

// apply turns a term of the derived network into one of the whole.
func (m embedding) apply(inner Term) Term {
	t := inner
	t.NodeKeys, t.Where, t.Baseline = nil, nil, ""
	if t.Exceptions = nil; m.key == nil || t.Reach.ReadsDegrees() {
		t.Reach = Anywhere
	} else {
		t.NodeKeys = [][]float64{m.key}
		for _, key := range inner.NodeKeys {
			lifted := make([]float64, len(m.key))
			for at, node := range m.nodes {
				lifted[node] = key[at]
			}
			t.NodeKeys = append(t.NodeKeys, lifted)
		}
	}
	if inner.Value != nil {
		t.Value = func(i, j int32, dst []float64) {
			if a, b, kept := m.place(i, j); kept {
				inner.Value(a, b, dst)
			} else {
				clear(dst)
			}
		}
		return t
	}
	t.NewEvaluator = func(*state.Graph) Evaluator {
		return &embedded{newSubgraph(state.New(m.part.Size(), m.part.Directed, len(m.part.Ties)), inner), m.place}
	}
	return t
}

type embedded struct {
	subgraph
	place func(i, j int32) (a, b int32, kept bool)
}

func (e *embedded) Change(i, j int32, tied int, dst []float64) {
	if a, b, kept := e.place(i, j); kept {
		e.inner.Change(a, b, tied, dst)
	} else {
		clear(dst)
	}
}

func (e *embedded) Toggled(i, j int32, added bool) {
	if a, b, kept := e.place(i, j); kept {
		e.toggle(a, b, added)
	}
}

// termsOn binds the argument formula to a derived network.
func (c *call) termsOn(part *network.Network) []Term {
	if c.Err() != nil {
		return nil
	}
	return (&call{c.Args, part}).terms("formula")
}
