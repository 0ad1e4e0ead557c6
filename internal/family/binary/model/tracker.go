package model

import (
	"ergmlab/internal/family/binary/state"
	"ergmlab/internal/family/binary/term"
)

// Tracker is a graph whose statistics are kept up to date. It knows nothing of the support.
type Tracker struct {
	Graph      *state.Graph
	Statistics []float64

	table *Table
	// change holds the latest evaluation. Its tabled statistics stay zero.
	change []float64
	// stepwise holds the terms that are in neither table. untabled is the part of change that
	// they span, from the statistic first on.
	first    int
	stepwise []stepwiseTerm
	untabled []float64
	// weights are the coefficients of untabled.
	weights   []float64
	byDegree  *degreeTable
	followers []term.Follower
}

type stepwiseTerm struct {
	evaluator term.Evaluator
	change    []float64
	// far is the change of every far pair, or nil if they differ.
	far []float64
}

// byValue evaluates a dyad-independent term that takes too many values to be tabled.
type byValue func(i, j int32, dst []float64)

func (value byValue) Change(i, j int32, _ int, dst []float64) { value(i, j, dst) }

func newTracker(m *Model, empty *state.Graph) *Tracker {
	tr := &Tracker{Graph: empty, table: m.Table, first: m.Dim(), Statistics: Unshared(m.Dim()), change: Unshared(m.Dim())}
	for t, bound := range m.Terms {
		from, to := m.Span(t)
		copy(tr.Statistics[from:to], bound.Empty)
		if m.Table.Holds[from] {
			continue
		}
		evaluator := term.Evaluator(byValue(bound.Value))
		if bound.Value == nil {
			evaluator = bound.NewEvaluator(empty)
		}
		if follower, ok := evaluator.(term.Follower); ok {
			tr.followers = append(tr.followers, follower)
		}
		if steps, ok := evaluator.(term.ByDegree); ok {
			if tr.byDegree == nil {
				tr.byDegree = &degreeTable{graph: empty, twoMode: m.Network.TwoMode(), coefficients: make([]float64, m.Dim())}
			}
			tr.byDegree.terms = append(tr.byDegree.terms, degreeTerm{steps, from, to})
			continue
		}
		tr.stepwise = append(tr.stepwise, stepwiseTerm{evaluator, tr.change[from:to], farChange(bound, evaluator, empty)})
		tr.first = min(tr.first, from)
		tr.untabled = tr.change[tr.first:to]
	}
	tr.weights = make([]float64, len(tr.untabled))
	return tr
}

// farChange returns what a tie adds to a term in every far pair, or nil if its reach does not promise as much.
func farChange(t term.Term, evaluator term.Evaluator, empty *state.Graph) []float64 {
	// A follower may rely on the evaluation that comes before a toggle.
	if _, follows := evaluator.(term.Follower); follows || t.Value != nil || t.Derived != nil || t.Reach < term.Neighbours || len(t.NodeKeys) > 0 {
		return nil
	}
	change := make([]float64, len(t.Names))
	evaluator.Change(0, int32(empty.Size()-1), 0, change)
	return change
}

// Weigh sets the coefficients that Evaluate uses, which start at zero.
func (tr *Tracker) Weigh(coefficients []float64) {
	copy(tr.weights, coefficients[tr.first:])
	if tr.byDegree != nil {
		tr.byDegree.weigh(coefficients)
	}
}

// Unshared returns a vector with cache lines to itself, so that chains which write
// to their own vectors do not slow each other down.
func Unshared(n int) []float64 {
	const pad = 16
	return make([]float64, n+2*pad)[pad : pad+n : pad+n]
}

// Evaluate finds what the tie from i to j adds to the untabled statistics, and returns
// their share of its log-odds. tied is 1 if the graph has the tie, else 0.
func (tr *Tracker) Evaluate(i, j int32, tied int) float64 { return tr.evaluate(i, j, tied, false) }

// EvaluateFar is a quicker Evaluate for a pair with no shared partner and no reverse tie.
func (tr *Tracker) EvaluateFar(i, j int32, tied int) float64 { return tr.evaluate(i, j, tied, true) }

func (tr *Tracker) evaluate(i, j int32, tied int, far bool) (share float64) {
	if tr.byDegree != nil {
		share = tr.byDegree.evaluate(i, j, tied)
	}
	for at := range tr.stepwise {
		if t := &tr.stepwise[at]; far && t.far != nil {
			copy(t.change, t.far)
		} else {
			t.evaluator.Change(i, j, tied, t.change)
		}
	}
	weights := tr.weights[:len(tr.untabled)]
	for s, change := range tr.untabled {
		share += weights[s] * change
	}
	return share
}

// DegreeShare is the part of a tie's log-odds that follows from the degree, without it, of its sender or its receiver.
func (tr *Tracker) DegreeShare(sending bool, degree int) float64 {
	d := tr.byDegree
	if d == nil {
		return 0
	}
	if d.reach(degree); sending {
		return d.senders.logOdds[degree]
	}
	return d.receivers.logOdds[degree]
}

// Shift sets dst to from plus sign times the whole change of the pair last evaluated,
// which is of the given kind.
func (tr *Tracker) Shift(dst, from []float64, kind int32, sign float64) {
	row := tr.table.Row(kind)
	dst, from, change := dst[:len(row)], from[:len(row)], tr.change[:len(row)]
	if d := tr.byDegree; d != nil {
		sender, receiver := d.senders.row(len(row)), d.receivers.row(len(row))
		for s, tabled := range row {
			dst[s] = from[s] + sign*(tabled+change[s]+sender[s]+receiver[s])
		}
		return
	}
	for s, tabled := range row {
		dst[s] = from[s] + sign*(tabled+change[s])
	}
}

// Insert adds the tie last evaluated.
func (tr *Tracker) Insert(i, j, kind int32) {
	tr.Graph.Add(i, j)
	tr.Shift(tr.Statistics, tr.Statistics, kind, 1)
	for _, f := range tr.followers {
		f.Toggled(i, j, true)
	}
}

// UnknownSlot makes Delete look the tie up.
const UnknownSlot = -1

// Delete removes the tie last evaluated, which is in the given slot.
func (tr *Tracker) Delete(i, j, kind int32, slot int) {
	if slot == UnknownSlot {
		tr.Graph.Remove(i, j)
	} else {
		tr.Graph.RemoveSlot(slot)
	}
	tr.Shift(tr.Statistics, tr.Statistics, kind, -1)
	for _, f := range tr.followers {
		f.Toggled(i, j, false)
	}
}

// Add evaluates and adds an absent tie.
func (tr *Tracker) Add(i, j int32) {
	tr.Evaluate(i, j, 0)
	tr.Insert(i, j, tr.table.Kind(i, j))
}

// Remove evaluates and removes a tie.
func (tr *Tracker) Remove(i, j int32) {
	tr.Evaluate(i, j, 1)
	tr.Delete(i, j, tr.table.Kind(i, j), UnknownSlot)
}

// Change fills dst with the statistics of the graph with the tie from i to j, less
// those of the graph without it.
func (tr *Tracker) Change(i, j int32, dst []float64) {
	tied := 0
	if tr.Graph.Has(i, j) {
		tied = 1
	}
	tr.Evaluate(i, j, tied)
	clear(dst)
	tr.Shift(dst, dst, tr.table.Kind(i, j), 1)
}

// Undo adds or removes a tie without counting, for a caller that then restores the statistics.
func (tr *Tracker) Undo(i, j int32, add bool) {
	// A follower may rely on the evaluation that comes before a toggle.
	switch followed := len(tr.followers) > 0; {
	case followed && add:
		tr.Add(i, j)
	case followed:
		tr.Remove(i, j)
	case add:
		tr.Graph.Add(i, j)
	default:
		tr.Graph.Remove(i, j)
	}
}
