//go:build unix

package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ergmlab/internal/analysis"
	"ergmlab/internal/common/rng"
	"ergmlab/internal/data/netio"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family"
	"ergmlab/internal/family/catalog"
	"ergmlab/internal/mcmc"
)

// network returns a bundled dataset, a file, one of ergm's school networks, or a variant made here.
func (b *bench) network(ctx context.Context, name string) (net *network.Network, err error) {
	if known, found := b.networks[name]; found {
		return known, nil
	}
	switch {
	case name == "two-mode":
		net, err = drawn(ctx, twoModeNodes(), modeDegrees, modeCoefficients, 1000)
	case name == large:
		net, _, err = grouped(ctx, largeNodes)
	case name == largeDirected:
		net, _, err = groupedDirected(ctx, largeNodes/2)
	case strings.HasSuffix(name, " with gaps"):
		if net, err = b.network(ctx, strings.TrimSuffix(name, " with gaps")); err == nil {
			net = withGaps(net)
		}
	case strings.HasPrefix(name, "faux."):
		source := analysis.Source{Network: filepath.Join(b.folder, name+"-ties.csv"), Nodes: []string{filepath.Join(b.folder, name+"-nodes.csv")}}
		if _, err = b.inR(ctx, fields{"task": "fetch", "dataset": name, "ties": source.Network, "nodes": source.Nodes[0]}); err == nil {
			net, err = new(analysis.Local).Network(ctx, source)
		}
	default:
		net, err = new(analysis.Local).Network(ctx, analysis.Source{Network: name})
	}
	b.networks[name] = net
	return net, err
}

var modeCoefficients = []float64{-2.8, -1, -0.5}

func twoModeNodes() *network.Network {
	net := network.Empty(260)
	net.FirstMode = 200
	return net
}

// withGaps hides every pair of one node in twenty, as non-response would.
func withGaps(whole *network.Network) *network.Network {
	hidden := func(pair network.Tie) bool { return pair.From%20 == 7 || pair.To%20 == 7 }
	net := whole.WithTies(slices.DeleteFunc(slices.Clone(whole.Ties), hidden), nil)
	for i := range int32(net.Size()) {
		for j := i + 1; int(j) < net.Size(); j++ {
			if pair := (network.Tie{From: i, To: j}); hidden(pair) {
				net.Unobserved = append(net.Unobserved, pair)
			}
		}
	}
	return net
}

// copied returns disjoint copies of a network, numbered in the attribute copy.
func copied(one *network.Network, copies int) *network.Network {
	net, numbers := network.Empty(copies*one.Size()), network.Attribute{Name: "copy", Kind: network.Numeric}
	for at := range copies {
		first := int32(at * one.Size())
		for _, tie := range one.Ties {
			net.Ties = append(net.Ties, network.Tie{From: first + tie.From, To: first + tie.To})
		}
		numbers.Numbers = append(numbers.Numbers, slices.Repeat([]float64{float64(at)}, one.Size())...)
	}
	for _, a := range one.Attributes {
		a.Numbers, a.Texts = slices.Repeat(a.Numbers, copies), slices.Repeat(a.Texts, copies)
		net.Attributes = append(net.Attributes, a)
	}
	net.Directed, net.Attributes = one.Directed, append(net.Attributes, numbers)
	return net
}

const (
	groupedFormula  = `edges + nodematch("group") + gwesp(0.25, fixed = TRUE)`
	directedFormula = groupedFormula + " + mutual"
)

func groupedNodes(n int) *network.Network {
	net, groups := network.Empty(n), make([]float64, n)
	for v := range groups {
		groups[v] = float64(v % 10)
	}
	net.Attributes = []network.Attribute{{Name: "group", Kind: network.Numeric, Numbers: groups}}
	return net
}

// grouped returns a network of ten groups with a mean degree near 6.4, and the coefficients
// that drew it. Both the ties and the triangles of a node stay level as n grows.
func grouped(ctx context.Context, n int) (*network.Network, []float64, error) {
	logNodes := math.Log(float64(n))
	truth := []float64{1.15 + 70/float64(n) - logNodes, 2, (logNodes - 5.3) / 3}
	net, err := drawn(ctx, groupedNodes(n), groupedFormula, truth, 3*n)
	return net, truth, err
}

// groupedDirected is grouped with about three ties out of each node, of which a sixth are returned.
// Its closure stays fixed: one that grew with n would gather the ties into mutual cliques.
func groupedDirected(ctx context.Context, n int) (*network.Network, []float64, error) {
	nodes, logNodes := groupedNodes(n), math.Log(float64(n))
	nodes.Directed = true
	truth := []float64{0.42 - logNodes, 2, 0.75, logNodes - 3.35}
	net, err := drawn(ctx, nodes, directedFormula, truth, 3*n)
	return net, truth, err
}

// drawn returns one draw from an unbounded model on the given nodes.
func drawn(ctx context.Context, nodes *network.Network, formula string, coefficients []float64, roughTies int) (*network.Network, error) {
	m, err := catalog.Bind(nodes, catalog.Spec{Formula: formula})
	if err != nil {
		return nil, err
	}
	chain, err := m.NewChain(ctx, family.Start{Origin: family.Sparse}, coefficients, rng.New(uint64(nodes.Size())))
	if err != nil {
		return nil, err
	}
	chain.Tune(5 * roughTies)
	err = mcmc.Advance(ctx, chain, 60*roughTies)
	return chain.Network(), err
}

// save writes a network as CSV files and returns the command's arguments for them.
func (b *bench) save(net *network.Network) ([]string, error) {
	ties, nodes := filepath.Join(b.folder, fmt.Sprint(net.Size(), "-ties.csv")), filepath.Join(b.folder, fmt.Sprint(net.Size(), "-nodes.csv"))
	for path, write := range map[string]func(io.Writer, *network.Network) error{ties: netio.WriteEdgeList, nodes: netio.WriteNodeTable} {
		var text strings.Builder
		if err := write(&text, net); err != nil {
			return nil, err
		}
		if err := os.WriteFile(path, []byte(text.String()), 0o600); err != nil {
			return nil, err
		}
	}
	return []string{ties, "--nodes", nodes}, nil
}
