// Package model binds a formula's terms to a network and to the set of graphs that
// the model ranges over.
package model

import (
	"context"
	"slices"

	"ergmlab/internal/common/badinput"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family/binary/state"
	"ergmlab/internal/family/binary/term"
)

// Unbounded is the Support.K of an ordinary ERGM.
const Unbounded = -1

// Support is the set of graphs that have positive probability.
type Support struct {
	// K bounds the degeneracy of the undirected skeleton, unless it is Unbounded.
	K int
	term.Constraints
	// OnlyUnobserved holds every observed pair as it is.
	OnlyUnobserved bool
}

// FixesCounts reports whether the number of ties is held, alone or through degrees.
func (s Support) FixesCounts() bool { return s.Edges || s.OutDegrees || s.InDegrees }

// KeepsSides reports whether out-degrees and whether in-degrees are held, node by node or in distribution.
func (s Support) KeepsSides() (out, in bool) {
	return s.OutDegrees || s.OutDistribution, s.InDegrees || s.InDistribution
}

// Capped reports whether any degree has a cap.
func (s Support) Capped() bool { return s.MaxOut+s.MaxIn > 0 }

// Model is a family of distributions on graphs. It never changes, so chains share it.
type Model struct {
	Network *network.Network
	Terms   []term.Term
	Support Support
	// Names holds the statistics of all terms in order.
	Names []string
	// Table gives the share of the terms that need no evaluation at each step.
	Table *Table
	// FixedTies counts the network's ties in pairs that are fixed.
	FixedTies int

	// firsts[t] is the position of term t's first statistic.
	firsts []int
}

// New binds terms to the network's nodes. It refuses a bound that the network's own
// ties break.
func New(net *network.Network, terms []term.Term, support Support) (*Model, error) {
	if net.Pairs() < 1 {
		return nil, badinput.Errorf("a model needs at least two nodes, and this network has %d", net.Size())
	}
	if support.K != Unbounded {
		if observed := net.Skeleton().Degeneracy(); support.K < observed {
			return nil, badinput.Errorf("k = %d is below this network's degeneracy, %d, so the model would give "+
				"the observed network probability zero; choose k of at least %d, or none", support.K, observed, observed)
		}
	}
	m := &Model{Network: net, Terms: terms, Support: support}
	for _, t := range terms {
		m.firsts = append(m.firsts, len(m.Names))
		m.Names = append(m.Names, t.Names...)
	}
	m.Table = newTable(m)
	if support.Free != nil {
		m.FixedTies = support.Free.Outside(net.Ties)
	}
	return m, nil
}

// On returns the same model on another support, which must have the same free pairs.
func (m *Model) On(support Support) *Model {
	other := *m
	other.Support = support
	return &other
}

// FreeTies counts the network's ties in pairs that may change.
func (m *Model) FreeTies() int { return len(m.Network.Ties) - m.FixedTies }

// Dim is the number of statistics.
func (m *Model) Dim() int { return len(m.Names) }

// Span returns the positions [from, to) of term t's statistics.
func (m *Model) Span(t int) (from, to int) { return m.firsts[t], m.firsts[t] + len(m.Terms[t].Names) }

// TermOf returns the term that a statistic belongs to, and its position in that term.
func (m *Model) TermOf(statistic int) (t *term.Term, within int) {
	after, _ := slices.BinarySearch(m.firsts, statistic+1)
	return &m.Terms[after-1], statistic - m.firsts[after-1]
}

// Bounded reports whether the degeneracy bound rules out any graph.
func (m *Model) Bounded() bool {
	return m.Support.K != Unbounded && m.Support.K < m.Network.MostDegeneracy()
}

// Statistics computes the statistics of a set of ties among the model's nodes.
func (m *Model) Statistics(ctx context.Context, ties []network.Tie) ([]float64, error) {
	tracker, err := m.Track(ctx, ties)
	if err != nil {
		return nil, err
	}
	return tracker.Statistics, nil
}

// Track returns a Tracker that holds the given ties.
func (m *Model) Track(ctx context.Context, ties []network.Tie) (*Tracker, error) {
	net := m.Network
	tracker := newTracker(m, state.New(net.Size(), net.Directed, max(len(ties), len(net.Ties))))
	for at, tie := range ties {
		if at%1024 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		tracker.Graph.FetchAhead(ties, at)
		tracker.Add(tie.From, tie.To)
	}
	return tracker, nil
}
