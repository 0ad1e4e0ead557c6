// Package term defines the statistics of binary network models, one file a term.
package term

import (
	"ergmlab/internal/data/network"
	"ergmlab/internal/family/binary/state"
)

// Term is a formula term bound to one network's nodes. Chains share it, so it never changes.
type Term struct {
	// Names holds ergm's name for each statistic.
	Names []string
	// Empty holds the statistics of the network without ties; nil means zeros.
	// Any other network's are these plus the changes as its ties are added.
	Empty []float64

	// Value is set for a dyad-independent term: it fills dst with what the tie from
	// i to j adds. In an undirected network i and j come in either order.
	Value func(i, j int32, dst []float64)
	// NewEvaluator is set for every other term. The graph is empty when it is called.
	NewEvaluator func(g *state.Graph) Evaluator

	Reach Reach
	// Exceptions, if set, lists the few pairs outside which a dyad-independent term depends only on its two nodes' keys.
	Exceptions func() []network.Tie
	// Derived is set if a dependent term is counted on a network made of this one and an earlier wave. Reach then
	// speaks of that network's degrees, and of the pairs that are far in the two waves together.
	Derived *Derived
	// NodeKeys holds the node attributes that the term reads, with categories as numbers.
	NodeKeys [][]float64
	// Closure is set if the term responds to triangles, and Reciprocity if it responds
	// to returned ties. They steer proposals and never change the distribution.
	Closure, Reciprocity bool

	// Offset is set if the coefficients are given and not estimated.
	Offset bool
	// Given, if set, holds an offset's coefficients as the formula gives them, with NaN for
	// those that are estimated after all.
	Given []float64
	// Curve is set if a decay is estimated.
	Curve *Curve
	// Where, if set, words the pairs to which a dyad-independent statistic gives this
	// value, so as to complete "no ties ...": "inside team C". It may return "".
	Where func(statistic int, value float64) string
	// Baseline, if set, words in the same way the pairs that involve the levels which have no statistic.
	Baseline string

	// magnitude is roughly the largest value of a term that reads a covariate.
	magnitude float64
}

// Evaluator computes a dyad-dependent term on one graph, without allocating.
type Evaluator interface {
	// Change fills dst with the statistics of the graph with the tie from i to j, less
	// those of the graph without it. tied is 1 if the graph has that tie now, else 0.
	// The graph must not be changed, even for a moment.
	Change(i, j int32, tied int, dst []float64)
}

// changeFunc is an Evaluator without state of its own.
type changeFunc func(i, j int32, tied int, dst []float64)

func (f changeFunc) Change(i, j int32, tied int, dst []float64) { f(i, j, tied, dst) }

// Follower is an Evaluator that keeps state of its own.
type Follower interface {
	// Toggled is called just after the graph gains or loses the tie from i to j.
	Toggled(i, j int32, added bool)
}

// ByDegree is an Evaluator whose change is a share for the sender's out-degree plus one for
// the receiver's in-degree. In a two-mode network the first mode counts as sending.
type ByDegree interface {
	// Steps writes each end's share when it has this many other ties, unless that is always zero.
	Steps(degree int, sender, receiver []float64)
}

// Reach says what a term's change depends on, so that pairs can be grouped. A pair is
// far if it has no tie and no shared neighbour, whatever the direction.
type Reach int

const (
	// Anywhere promises nothing. A dyad-independent term with it reads a dyadic covariate.
	Anywhere Reach = iota
	// DistantDegrees promises what Degrees does, but only of far pairs that no path of three ties joins.
	DistantDegrees
	// Degrees means that a far pair's change depends only on its two nodes' keys and
	// their in- and out-degrees.
	Degrees
	// Neighbours means that a far pair's change depends only on its two nodes' keys.
	Neighbours
	// Pair means that any pair's change depends only on its two nodes' keys and on
	// whether the reverse tie is present.
	Pair
)

// ReadsDegrees reports whether the promise is one about degrees.
func (r Reach) ReadsDegrees() bool { return r == Degrees || r == DistantDegrees }

// Curve is the decay of a geometrically weighted term. Such a term has two statistics:
// the weighted sum at this decay, named as its coefficient ("gwesp"), and that sum's
// derivative in the decay, named as the decay ("gwesp.decay").
type Curve struct {
	Decay float64
	// Min and Max bound the decay. A Max of zero leaves the choice to the fit.
	Min, Max float64
	// Derivative is the derivative's place among the term's statistics.
	Derivative int
	// At returns the same term at another decay, from zero up.
	At func(decay float64) Term
}
