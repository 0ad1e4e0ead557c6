package state

import (
	"math"
	"math/rand/v2"
)

// Timetable keeps a degeneracy bound without searching. It holds a random peeling of the graph: a node is
// ready once at most k of its neighbours are left, and leaves after a further wait with the unit
// exponential distribution. It admits the ties that this same peeling would still allow.
//
// Every graph within the bound has such peelings, and no other has. So a chain that draws one, and then
// multiplies its target by the peeling's density, keeps the target. That density is exp(−Σ waits),
// and a tie changes the waits of its two ends alone.
type Timetable struct {
	side *Side
	k    int
	// These times are counted in ticks, so that a change can be undone exactly.
	ready, leaves []int64
	// shortened is how much the waits have shrunk since TakeLogChange.
	shortened int64
	// order has the nodes as they leave, and excess is for Draw.
	order, excess []int32
	reads         int
}

const tick = 1.0 / (1 << 32)

// NewTimetable returns one for a graph within the bound. Draw it before use.
func NewTimetable(g *Graph, k int) *Timetable {
	n := g.Size()
	return &Timetable{side: g.Out, k: k, ready: make([]int64, n), leaves: make([]int64, n), order: make([]int32, n+1), excess: make([]int32, n)}
}

// Draw peels the graph anew. Waits have no memory, so the next node to leave is a uniform one of those that are ready.
func (t *Timetable) Draw(random *rand.Rand) {
	order, excess, listed := t.order, t.excess, 0
	for v := range int32(len(excess)) {
		excess[v], t.ready[v] = int32(t.side.Degree(v)-t.k), 0
		if order[listed] = v; excess[v] <= 0 {
			listed++
		}
	}
	for gone, now := 0, int64(0); gone < listed; gone++ {
		now += 1 + int64(random.ExpFloat64()/(tick*float64(listed-gone)))
		at := gone + random.IntN(listed-gone)
		v := order[at]
		order[at], order[gone], t.leaves[v] = order[gone], v, now
		for _, u := range t.side.Neighbours(v) {
			if excess[u]--; excess[u] == 0 {
				order[listed], t.ready[u] = u, now
				listed++
			}
		}
		t.reads += 2*visitReads + t.side.Degree(v)
	}
}

// Order lists the nodes so that none has more than k later neighbours.
func (t *Timetable) Order() []int32 { return t.order[:len(t.leaves)] }

// readyWith is when v would be ready if it had u as a further neighbour.
func (t *Timetable) readyWith(v, u int32) int64 {
	ready, leaves := t.ready[v], t.leaves
	if leaves[u] < ready || t.side.Degree(v) < t.k {
		return ready
	}
	// It then waits for the next neighbour to leave. Those that left before wrap round to huge gaps.
	gap := uint64(leaves[u] - ready - 1)
	for _, w := range t.side.Neighbours(v) {
		gap = min(gap, uint64(leaves[w]-ready-1))
	}
	t.reads += visitReads/2 + t.side.Degree(v)
	return ready + 1 + int64(gap)
}

// readyWithout is when v would be ready if u were no longer its neighbour.
func (t *Timetable) readyWithout(v, u int32) int64 {
	ready, leaves := t.ready[v], t.leaves
	if leaves[u] < ready || ready == 0 {
		return ready
	}
	gap := uint64(ready - 1)
	for _, w := range t.side.Neighbours(v) {
		gap = min(gap, uint64(ready-1-leaves[w]))
	}
	t.reads += visitReads/2 + t.side.Degree(v)
	return ready - 1 - int64(gap)
}

// LogChange is what toggling a pair would add to the log density, or -Inf if the tie would not be
// admitted. tied is 1 if the pair has a tie now.
func (t *Timetable) LogChange(i, j int32, tied int) float64 {
	if tied == 1 {
		return tick * float64(t.shortening(i, j, t.readyWithout(i, j), t.readyWithout(j, i)))
	}
	first, second, inTime := t.delay(i, j)
	if !inTime {
		return math.Inf(-1)
	}
	return tick * float64(t.shortening(i, j, first, second))
}

// delay finds when both ends of a new tie would be ready, and whether that is before they leave.
func (t *Timetable) delay(i, j int32) (first, second int64, inTime bool) {
	first, second = t.readyWith(i, j), t.readyWith(j, i)
	return first, second, first < t.leaves[i] && second < t.leaves[j]
}

func (t *Timetable) shortening(i, j int32, first, second int64) int64 {
	return first - t.ready[i] + second - t.ready[j]
}

func (t *Timetable) setReady(i, j int32, first, second int64) {
	t.shortened += t.shortening(i, j, first, second)
	t.ready[i], t.ready[j] = first, second
}

// TakeLogChange is what Admit and Release have added to the log density since the last call.
func (t *Timetable) TakeLogChange() (change float64) {
	change, t.shortened = tick*float64(t.shortened), 0
	return change
}

// Admit is as for a DegeneracyBound, but also refuses ties that only another peeling would allow.
func (t *Timetable) Admit(i, j int32) bool {
	first, second, inTime := t.delay(i, j)
	if inTime {
		t.setReady(i, j, first, second)
	}
	return inTime
}

// Release is as for a DegeneracyBound.
func (t *Timetable) Release(i, j int32) { t.setReady(i, j, t.readyWithout(i, j), t.readyWithout(j, i)) }

// Work is as for a DegeneracyBound.
func (t *Timetable) Work() int { return t.reads / workReads }
