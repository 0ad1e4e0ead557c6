package state

import (
	"math"
	"slices"
	"testing"

	"ergmlab/internal/common/rng"
)

// logDensity restates a timetable's from its definition.
func logDensity(g *Graph, k int, leaves []int64) (sum float64) {
	for v, own := range leaves {
		times := make([]int64, k+1)
		for _, u := range g.Out.Neighbours(int32(v)) {
			times = append(times, leaves[u])
		}
		slices.Sort(times)
		ready := times[len(times)-k-1]
		if ready >= own {
			return math.Inf(-1)
		}
		sum -= tick * float64(own-ready)
	}
	return sum
}

func TestTimetableFollowsItsDensityAndHandsOverAnOrder(t *testing.T) {
	for _, c := range []struct{ n, k int }{{5, 0}, {8, 1}, {12, 3}, {70, 5}, {140, 2}} {
		random := rng.New(uint64(c.n))
		g := New(c.n, false, 0)
		g.KeepSlots(true)
		timetable, certificate, refused := NewTimetable(g, c.k), certify(g, c.k), 0
		for range 20 {
			timetable.Draw(random.Rand())
			density := logDensity(g, c.k, timetable.leaves)
			for range 100 {
				i, j, tied := int32(random.Below(c.n)), int32(random.Below(c.n)), 0
				if g.Ties() > 0 && random.Below(8) == 0 {
					i, j = g.Tie(random.Below(g.Ties()))
				}
				if i == j {
					continue
				} else if g.Has(i, j) {
					tied = 1
				}
				change, admitted := timetable.LogChange(i, j, tied), true
				if tied == 1 {
					timetable.Release(i, j)
					g.Remove(i, j)
				} else {
					admitted = timetable.Admit(i, j)
					g.Add(i, j)
				}
				after := logDensity(g, c.k, timetable.leaves)
				if !admitted && math.IsInf(change, -1) && math.IsInf(after, -1) {
					g.Remove(i, j)
					refused++
					continue
				}
				if taken := timetable.TakeLogChange(); !(math.Abs(after-density-change) < 1e-9) || taken != change {
					t.Fatalf("%v: the log density changed by %v, but %v was foretold and %v recorded", c, after-density, change, taken)
				}
				density = after
			}
			certificate.Resume(timetable.Order())
			checkOrder(t, g, certificate)
			for range 2 * c.n {
				if i, j := int32(random.Below(c.n)), int32(random.Below(c.n)); i != j && !g.Has(i, j) && random.Below(8) == 0 {
					addIfAdmitted(t, g, c.k, i, j, certificate)
					checkFullSet(t, g, certificate)
				}
			}
		}
		if refused == 0 {
			t.Errorf("%v: no tie was refused", c)
		}
	}
}
