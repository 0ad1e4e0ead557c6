package state

import (
	"slices"
	"testing"

	"ergmlab/internal/common/rng"
)

// The sizes cover the least rows, short and long ones, and none. Lists start short and outgrow
// several blocks; slots come and go.
func TestGraphAgreesWithAMap(t *testing.T) {
	for _, n := range []int{7, 100, 200, 1000, 5000} {
		for _, directed := range []bool{false, true} {
			random := rng.New(uint64(n))
			var busy []int32
			for _, v := range random.Rand().Perm(n)[:min(n, 200)] {
				busy = append(busy, int32(v))
			}
			slices.Sort(busy)
			g, oracle := New(n, directed, 10), map[[2]int32]bool{}
			// Low places are drawn far more often, and become hubs.
			draw := func() int32 { return busy[random.Below(1+random.Below(len(busy)))] }
			for step := range 12000 {
				if step%2500 == 0 {
					g.KeepSlots(step%5000 == 0)
				}
				i, j := draw(), draw()
				if i == j {
					continue
				}
				if g.Has(i, j) != oracle[[2]int32{i, j}] {
					t.Fatalf("n=%d: Has(%d, %d) is wrong", n, i, j)
				}
				var want []int32
				for _, v := range busy {
					if oracle[[2]int32{i, v}] && oracle[[2]int32{v, j}] {
						want = append(want, v)
					}
				}
				got := g.Out.AppendShared(nil, i, g.In, j)
				slices.Sort(got)
				if !slices.Equal(got, want) || g.Out.CountShared(i, g.In, j) != len(want) {
					t.Fatalf("n=%d: shared partners %v, want %v", n, got, want)
				}
				present := !g.Has(i, j)
				if present {
					g.Add(i, j)
				} else {
					g.Remove(i, j)
				}
				oracle[[2]int32{i, j}] = present
				if !directed {
					oracle[[2]int32{j, i}] = present
				}
			}
			for slot, tie := range g.TieList() {
				i, j := g.Tie(slot)
				if !oracle[[2]int32{tie.From, tie.To}] || !oracle[[2]int32{i, j}] || g.slot(i, j) != slot {
					t.Fatalf("n=%d: stray tie %v, or %d to %d in slot %d", n, tie, i, j, slot)
				}
			}
			if len(g.TieList()) != g.Ties() {
				t.Fatalf("n=%d: %d ties are counted and %d listed", n, g.Ties(), len(g.TieList()))
			}
		}
	}
}

func TestListsOfALargeGraphComeHomeAndReuseTheirRooms(t *testing.T) {
	const degree = 70
	g, most := New(2*wholeRowNodes, false, 0), 0
	for hub := range int32(20) {
		g.KeepSlots(hub >= 10)
		var want []int32
		for other := range int32(degree) {
			g.Add(hub, 100+hub+other)
			want = append(want, 100+hub+other)
		}
		for ; len(want) > 3; want = want[1:] {
			if got := slices.Sorted(slices.Values(g.Out.Neighbours(hub))); !slices.Equal(got, want) || g.Has(hub, want[0]-1) {
				t.Fatalf("node %d lists %v, want %v", hub, got, want)
			}
			g.Remove(hub, want[0])
		}
		if hub == 0 {
			most = len(g.Out.lists)
		}
		if &g.Out.Neighbours(hub)[0] != g.Out.home(hub) || len(g.Out.lists) != most {
			t.Fatalf("node %d starts at %d, and the lists take %d places where one hub took %d", hub, g.Out.spans[hub].start, len(g.Out.lists), most)
		}
	}
}
