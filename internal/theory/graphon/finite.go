package graphon

import (
	"math"
	"slices"

	"ergmlab/internal/common/badinput"
	"ergmlab/internal/family/weighted/base"
	"ergmlab/internal/family/weighted/motif"
)

// InTheLimit stands for the number of nodes of an infinitely large network.
const InTheLimit = 0

// CheckFinite refuses, naming the term at fault, a model whose normalising constant on
// n nodes is infinite or cannot be shown finite. With InTheLimit it asks the same of ψ.
func (m Model) CheckFinite(n int) error {
	support := m.Base.Support()
	culprit, found := m.divergentTerm(n)
	if !found {
		return nil
	}
	edges := len(culprit.Edges)
	outcome := "cannot be shown finite"
	if m.surelyDiverges(culprit) {
		outcome = "is infinite"
	}
	if n == InTheLimit {
		outcome += " on large networks"
	}
	advice := "Use a base with bounded support, such as uniform, beta or a truncnormal with two finite ends"
	switch {
	case edges == 1 && !m.Base.Proper():
		return badinput.Errorf("the base %s has infinite mass, so the model needs a negative coefficient on hom_edge or on a star", m.Base)
	case edges == 1:
		advice = "The coefficient must be below " + number(support.Decay/2)
	case edges == 2 && support.Tail == base.GaussianTail:
		advice = "The coefficients of terms with two edges must sum to less than " + number(quadraticCeiling(support, n))
	case m.damps(motif.Term{Motif: culprit.Motif, Coefficient: -culprit.Coefficient}):
		advice = "Give the coefficient the other sign, or use a base with bounded support"
	}
	return badinput.Errorf("with %s at %s the normalising constant %s: the term grows faster than the tail of %s falls. %s",
		culprit.Name, number(culprit.Coefficient), outcome, m.Base, advice)
}

// Finite reports whether CheckFinite would pass.
func (m Model) Finite(n int) bool {
	_, found := m.divergentTerm(n)
	return !found
}

// divergentTerm finds a term that neither the base's tail nor another term is known to hold back.
func (m Model) divergentTerm(n int) (culprit motif.Term, found bool) {
	support := m.Base.Support()
	if support.Tail == base.Bounded {
		return culprit, false
	}
	free := func(t motif.Term) bool {
		return !slices.ContainsFunc(m.Terms, func(other motif.Term) bool { return m.dominates(other, t.Motif, n) })
	}
	quadratic, edge := 0.0, motif.Term{Motif: theEdge}
	for _, t := range m.Terms {
		switch {
		case len(t.Edges) == 1:
			edge.Coefficient += t.Coefficient
		case t.Coefficient == 0 || m.damps(t) || !free(t):
		case len(t.Edges) == 2 && support.Tail == base.GaussianTail:
			quadratic += t.Coefficient
			if quadratic >= quadraticCeiling(support, n) {
				return t, true
			}
		default:
			return t, true
		}
	}
	return edge, 2*edge.Coefficient >= support.MaxTilt() && free(edge)
}

var theEdge = motif.Edge()

// quadraticCeiling is the two-star coefficient that cancels a Gaussian tail when all the
// weights grow together. Two separate edges have the same one.
func quadraticCeiling(support base.Support, n int) float64 {
	if n < 2 {
		return support.Decay / 2
	}
	return support.Decay / 2 * float64(n) / float64(n-1)
}

// openSide is +1 or -1 if weights are unbounded in that direction only, and 0 if in both.
func openSide(support base.Support) float64 {
	switch {
	case !math.IsInf(support.Low, 0):
		return 1
	case !math.IsInf(support.High, 0):
		return -1
	}
	return 0
}

func oneSigned(support base.Support) bool { return support.Low >= 0 || support.High <= 0 }

// square reports whether the motif's density is a sum of squares: an even star or cycle,
// or two separate edges.
func square(h motif.Motif) bool {
	return len(h.Edges)%2 == 0 && (h.StarOrder() > 0 || h.CycleLength() > 0 || len(h.Edges) == 2)
}

// outward is the coefficient with the sign that the term takes as weights run off to
// the open side.
func (m Model) outward(t motif.Term) float64 {
	if len(t.Edges)%2 == 0 {
		return t.Coefficient
	}
	return t.Coefficient * openSide(m.Base.Support())
}

// damps reports whether a term is bounded above on the base's support.
func (m Model) damps(t motif.Term) bool {
	return m.outward(t) < 0 && (square(t.Motif) || t.StarOrder() > 0 || oneSigned(m.Base.Support()))
}

// dominates reports whether a damping term holds back any multiple of a motif. Stars do so
// node by node. Otherwise the damper must fall in every direction, which settles each
// finite n but not the limit, where weight can gather on a vanishing share of the nodes.
func (m Model) dominates(damper motif.Term, h motif.Motif, n int) bool {
	if len(damper.Edges) <= len(h.Edges) || !m.damps(damper) {
		return false
	}
	star, support := damper.StarOrder() > 0, m.Base.Support()
	if star && h.StarOrder() > 0 {
		return true
	}
	return n != InTheLimit && (star && openSide(support) != 0 ||
		damper.Bipartite() && (damper.CycleLength() > 0 || oneSigned(support)))
}

// surelyDiverges reports whether the divergent term wins when all weights grow together.
func (m Model) surelyDiverges(culprit motif.Term) bool {
	for _, t := range m.Terms {
		if t.Coefficient != 0 && len(t.Edges) >= len(culprit.Edges) && t.Name != culprit.Name {
			return false
		}
	}
	return m.outward(culprit) >= 0
}
