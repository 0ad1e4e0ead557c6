package testnet

import (
	"maps"
	"slices"

	"ergmlab/internal/common/rng"
	"ergmlab/internal/data/dyads"
	"ergmlab/internal/data/network"
)

// Scattered returns a network's nodes with so many random ties, and an attribute x in which they all differ.
func Scattered(nodes *network.Network, count int) *network.Network {
	random, n, ties := rng.New(1), nodes.Size(), map[network.Tie]bool{}
	for len(ties) < count {
		if i, j := int32(random.Below(n)), int32(random.Below(n)); dyads.CanTie(nodes, i, j) && (i < j || i > j && nodes.Directed) {
			ties[network.Tie{From: i, To: j}] = true
		}
	}
	net, x := nodes.WithTies(slices.SortedFunc(maps.Keys(ties), network.Tie.Compare), nil), make([]float64, n)
	for v := range x {
		x[v] = random.Float64()
	}
	net.Attributes = []network.Attribute{{Name: "x", Kind: network.Numeric, Numbers: x}}
	return net
}
