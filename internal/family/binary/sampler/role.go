package sampler

import (
	"ergmlab/internal/data/network"
	"ergmlab/internal/family/binary/state"
)

// role is the part that a node has in its ties. In a two-mode network the first mode sends.
type role bool

const sending, receiving role = true, false

func (r role) tie(node, other int32) network.Tie {
	if r == sending {
		return network.Tie{From: node, To: other}
	}
	return network.Tie{From: other, To: node}
}

func (r role) ends(tie network.Tie) (node, other int32) {
	turned := r.tie(tie.From, tie.To)
	return turned.From, turned.To
}

func (c *Chain) sideOf(r role) *state.Side {
	if r == sending {
		return c.graph.Out
	}
	return c.graph.In
}

func (c *Chain) nodesOf(r role) (first, end int32) {
	firstMode := int32(c.model.Network.FirstMode)
	if r == sending && firstMode > 0 {
		return 0, firstMode
	}
	return firstMode, int32(c.graph.Size())
}

// partnersOf lists the nodes with which one has a free pair, perhaps among others.
func (c *Chain) partnersOf(r role, node int32) []int32 {
	if r == sending {
		return c.table.Free.Receivers(node)
	}
	return c.table.Free.Senders(node)
}
