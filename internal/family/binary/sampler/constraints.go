package sampler

import (
	"errors"
	"math"

	"ergmlab/internal/family/binary/model"
	"ergmlab/internal/family/binary/state"
)

// constraints keeps a graph within the degeneracy bound and the degree caps, and keeps the
// undirected skeleton that the bound and the two-path proposal read.
type constraints struct {
	// active is unset when there is nothing to do.
	active        bool
	graph         *state.Graph
	skeleton      *state.Graph
	bound         state.DegeneracyBound
	maxOut, maxIn int
	// timetable is set while it stands in for the bound. Its density is then part of the chain's target.
	timetable *state.Timetable
}

var errOutsideSupport = errors.New("the starting network passes the degeneracy bound")

func newConstraints(m *model.Model, g *state.Graph) (constraints, error) {
	f := constraints{graph: g, skeleton: g, maxOut: math.MaxInt, maxIn: math.MaxInt}
	if m.Support.MaxOut > 0 {
		f.maxOut, f.active = m.Support.MaxOut, true
	}
	if m.Support.MaxIn > 0 {
		f.maxIn, f.active = m.Support.MaxIn, true
	}
	if g.Directed() && (m.Bounded() || respondsToClosure(m)) {
		f.skeleton, f.active = state.Undirected(g.Size(), g.TieList(), max(g.Ties(), len(m.Network.Ties))), true
	}
	if m.Bounded() {
		if f.bound, f.active = state.NewDegeneracyBound(f.skeleton, m.Support.K), true; f.bound == nil {
			return f, errOutsideSupport
		}
	}
	return f, nil
}

// admit reports whether the absent tie may be added, and if so prepares for it.
func (f *constraints) admit(i, j int32) bool {
	if f.graph.Out.Degree(i) >= f.maxOut || f.graph.In.Degree(j) >= f.maxIn {
		return false
	}
	separate := f.skeleton != f.graph
	if separate && f.returned(i, j, 0) {
		return true
	}
	if f.timetable != nil {
		if !f.timetable.Admit(i, j) {
			return false
		}
	} else if f.bound != nil && !f.bound.Admit(i, j) {
		return false
	}
	if separate {
		f.skeleton.Add(i, j)
	}
	return true
}

// release prepares for the removal of a tie.
func (f *constraints) release(i, j int32) {
	if f.skeleton != f.graph {
		if f.graph.Has(j, i) {
			return
		}
		f.skeleton.Remove(i, j)
	}
	if f.timetable != nil {
		f.timetable.Release(i, j)
	} else if f.bound != nil {
		f.bound.Release(i, j)
	}
}

// logChange is what toggling a tie would add to the timetable's log density.
func (f *constraints) logChange(i, j int32, tied int) float64 {
	if f.skeleton != f.graph && f.graph.Has(j, i) {
		return 0
	}
	return f.timetable.LogChange(i, j, tied)
}

// takeLogChange is what admit and release have added to the log density of the timetable, if any, since the last call.
func (f *constraints) takeLogChange() float64 {
	if f.timetable == nil {
		return 0
	}
	return f.timetable.TakeLogChange()
}

// returned reports whether a directed graph has the tie from j to i. tied is 1 if it has that from i to j.
func (f *constraints) returned(i, j int32, tied int) bool {
	if tied == 0 && f.skeleton != f.graph {
		// A step reads the skeleton anyway, so this spares a large graph a trip to memory.
		return f.skeleton.Has(i, j)
	}
	return f.graph.Directed() && f.graph.Has(j, i)
}
