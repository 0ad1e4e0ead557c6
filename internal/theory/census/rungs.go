package census

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/common/geom"
)

// tableOfRungs turns a descent's visits into counts, which start from the number of k-trees. If the last rung agrees with the
// table below, they are joined: they end at that table's. The table is empty unless the chains met the k-trees.
func (s *Space) tableOfRungs(rungs []rung, below *Table) (t *Table, joined bool) {
	seen, d := valuesSeen(rungs), s.triangles
	tree := slices.IndexFunc(seen, func(at Pair) bool { return at[d] == s.ceiling(d) })
	if tree < 0 || slices.ContainsFunc(rungs[0].visits[:], func(visits map[Pair]float64) bool { return visits[seen[tree]] == 0 }) {
		return s.newTable(), false
	}
	last := rungs[len(rungs)-1]
	var ladders [1 + Chains]*ladder
	var gaps estimates
	for e, table := range append([]*Table{below}, below.LeaveOneOut()...) {
		ladders[e] = newLadder(rungs, seen, e-1)
		ladders[e].anchor(tree, logTrees(s.N, s.K))
		gaps[e] = table.Distribution(last.theta).LogNormalizer - ladders[e].logNormalizers[len(rungs)-1]
	}
	foot := below.Distribution(last.theta)
	joined = len(rungs) > 1 && foot.Covered() && math.Abs(foot.Mean[d]-last.mean) < last.sd &&
		math.Abs(gaps[0]) < mostGap*(MostCellError+Jackknife(gaps[1:]))
	logCounts := make([]estimates, len(seen))
	for e, l := range ladders {
		if joined {
			l.spread(gaps[e])
		}
		for i := range seen {
			logCounts[i][e] = l.logCount(i)
		}
	}
	logCounts[tree] = exactly(logTrees(s.N, s.K))
	return s.binnedTable(rungs, seen, logCounts), joined
}

func valuesSeen(rungs []rung) (seen []Pair) {
	for _, r := range rungs {
		for _, visits := range r.visits {
			seen = slices.AppendSeq(seen, maps.Keys(visits))
		}
	}
	slices.SortFunc(seen, func(a, b Pair) int { return slices.Compare(a[:], b[:]) })
	return slices.Compact(seen)
}

// ladder pools the rungs' histograms (Ferrenberg and Swendsen 1989).
type ladder struct {
	rungs []rung
	seen  []Pair
	// shares[r][i] is the share of rung r's draws that had the value seen[i], and draws their number.
	shares         [][]float64
	draws          float64
	logNormalizers []float64
}

// newLadder leaves out one chain, or with -1 none. It measures the ratio of two neighbouring
// rungs' normalisers from both, at their midpoint.
func newLadder(rungs []rung, seen []Pair, leftOut int) *ladder {
	l := &ladder{rungs: rungs, seen: seen, logNormalizers: make([]float64, len(rungs))}
	for r, rung := range rungs {
		shares := make([]float64, len(seen))
		for c, visits := range rung.visits {
			for i := 0; i < len(seen) && c != leftOut; i++ {
				shares[i] += visits[seen[i]]
			}
		}
		l.draws = floats.Sum(shares)
		floats.Scale(1/l.draws, shares)
		l.shares = append(l.shares, shares)
		if r > 0 {
			l.logNormalizers[r] = l.logNormalizers[r-1] + l.logRatioToMidpoint(r-1, r) - l.logRatioToMidpoint(r, r-1)
		}
	}
	return l
}

func (l *ladder) logRatioToMidpoint(from, towards int) float64 {
	terms := make([]float64, len(l.seen))
	for i, at := range l.seen {
		terms[i] = math.Log(l.shares[from][i]) + (l.rungs[towards].theta.dot(at)-l.rungs[from].theta.dot(at))/2
	}
	return floats.LogSumExp(terms)
}

// anchor gives the value seen[i] a known log count.
func (l *ladder) anchor(i int, logCount float64) {
	floats.AddConst(logCount-l.logCount(i), l.logNormalizers)
}

// spread raises the last rung's log normaliser by a gap, in even shares over the steps down to it.
func (l *ladder) spread(gap float64) {
	last := len(l.rungs) - 1
	for r := range l.logNormalizers {
		l.logNormalizers[r] += gap * float64(r) / float64(last)
	}
}

func (l *ladder) logCount(i int) float64 {
	share, logChances := 0.0, make([]float64, len(l.rungs))
	for r, rung := range l.rungs {
		share += l.shares[r][i]
		logChances[r] = rung.theta.dot(l.seen[i]) - l.logNormalizers[r]
	}
	return math.Log(max(share, 0.5/l.draws)) - floats.LogSumExp(logChances)
}

// binnedTable adds up the counts in each bin. Errors build up from rung to rung, but are shared by
// neighbouring cells and so cancel in a mean. Their size therefore does not make a cell rough.
func (s *Space) binnedTable(rungs []rung, seen []Pair, logCounts []estimates) *Table {
	binnings, members := s.binnings(), map[[2]int][]int{}
	points := make([]geom.Point, len(seen))
	for i, at := range seen {
		index := [2]int{binnings[0].nearest(at[0]), binnings[1].nearest(at[1])}
		members[index], points[i] = append(members[index], i), at.point()
	}
	t := s.newTable()
	t.Shifts, t.Hull = make([][]float32, Chains), geom.Hull(points)
	for _, index := range slices.SortedFunc(maps.Keys(members), compareIndex) {
		cell := pooled{bins: [2]bin{binnings[0].bin(index[0]), binnings[1].bin(index[1])}, logCount: exactly(math.Inf(-1))}
		var visited [Chains]float64
		for _, i := range members[index] {
			for e, logCount := range logCounts[i] {
				cell.logCount[e] = floats.LogSumExp([]float64{cell.logCount[e], logCount})
			}
			for _, r := range rungs {
				for c, visits := range r.visits {
					visited[c] = min(1, visited[c]+visits[seen[i]])
				}
			}
		}
		cell.chains = int(floats.Sum(visited[:]))
		t.addPooled(cell, math.Inf(1))
	}
	return t
}

// merge takes in a descent's cells. Where both runs counted a cell, the descent's count stands
// if statistic d is above the seam.
func (t *Table) merge(descent *Table, d int, seam float64) {
	place := map[Pair]int{}
	for i := range t.Cells() {
		place[t.Cell(i)] = i
	}
	for from, logCount := range descent.LogCount {
		at, rough := descent.Cell(from), descent.Rough[from]
		i, known := place[at]
		if !known {
			i = t.Cells()
			t.addPooled(pooled{bins: [2]bin{{centre: at[0]}, {centre: at[1]}}}, 0)
		}
		if t.Rough[i] && (!rough || logCount > t.LogCount[i]) || !rough && at[d] > seam {
			t.LogCount[i], t.Rough[i] = logCount, rough
			for c := range t.Shifts {
				t.Shifts[c][i] = descent.Shifts[c][from]
			}
		}
	}
	t.Hull, t.Binned = geom.Hull(slices.Concat(t.Hull, descent.Hull)), t.Binned || descent.Binned
	t.Grain = Pair{max(t.Grain[0], descent.Grain[0]), max(t.Grain[1], descent.Grain[1])}
}
