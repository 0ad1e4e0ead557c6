package census

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/data/network"
	"ergmlab/internal/theory/exact"
)

// extremalGraph is an extreme graph that a chain might never find. These stretch the
// hull, and show when a distribution has left the covered part of the table.
type extremalGraph struct {
	at   Pair
	ties []network.Tie
}

// extremes lists rules for whether nodes i < j are tied. The first is the densest.
func extremes(n, k int) []func(i, j int) bool {
	rules := []func(i, j int) bool{
		func(i, _ int) bool { return i < k },
		func(_, _ int) bool { return false },
		func(i, j int) bool { return j-i <= k },
		func(i, j int) bool { return i < min(k, n/2) && j >= min(k, n/2) },
	}
	for size := 1; size <= k; size += 1 + size/2 {
		rules = append(rules,
			func(i, _ int) bool { return i < size },
			func(_, j int) bool { return j <= size },
			func(i, j int) bool { return i/(size+1) == j/(size+1) },
			func(i, j int) bool { return i%(size+1) != j%(size+1) })
	}
	return append(rules, func(_, j int) bool { return j <= k })
}

func (s *Space) findExtremalGraphs(ctx context.Context) error {
	for _, tied := range extremes(s.N, s.K) {
		var ties []network.Tie
		for j := range s.N {
			for i := range j {
				if tied(i, j) {
					ties = append(ties, network.Tie{From: int32(i), To: int32(j)})
				}
			}
		}
		if network.NewSkeleton(s.N, ties).Degeneracy() > s.K {
			continue
		}
		tracker, err := s.Model.Track(ctx, nil)
		// A count that grows too large is also slow to compute, so it is caught on the way.
		for i := 0; i < len(ties) && err == nil; i++ {
			tracker.Add(ties[i].From, ties[i].To)
			err = cmp.Or(ctx.Err(), s.checkCounts(PairOf(tracker.Statistics)))
		}
		if err != nil {
			return err
		}
		if len(s.extremal) == 0 {
			s.Step = meanChange(ties, tracker.Change, s.Model.Dim())
		}
		s.extremal = append(s.extremal, extremalGraph{PairOf(tracker.Statistics), ties})
	}
	return nil
}

func meanChange(ties []network.Tie, change func(i, j int32, dst []float64), dim int) Pair {
	var sum, one Pair
	for _, tie := range ties {
		change(tie.From, tie.To, one[:dim])
		sum = Pair{sum[0] + math.Abs(one[0]), sum[1] + math.Abs(one[1])}
	}
	count := float64(max(1, len(ties)))
	return Pair{max(1, math.Ceil(sum[0]/count)), max(1, math.Ceil(sum[1]/count))}
}

// lowerBound is a lower bound on the log count at a value of the statistics.
type lowerBound struct {
	at       Pair
	logCount float64
}

// countedCells gives the log counts that theorems fix, for edges and triangles. They lie in
// the corners, which chains reach least often.
func (s *Space) countedCells() map[Pair]float64 {
	if s.edges < 0 || s.triangles < 0 || s.K == 0 {
		return nil
	}
	cell := func(edges, triangles int) (at Pair) {
		at[s.edges], at[s.triangles] = float64(edges), float64(triangles)
		return at
	}
	// The graphs with most edges and most triangles are just the k-trees.
	most := exact.MaximaOf(s.N, s.K)
	counted := map[Pair]float64{cell(most.Edges, most.Triangles): logTrees(s.N, s.K)}
	// So many edges without a triangle make a connected bipartite graph (Brouwer, 1981).
	for edges := (s.N-1)*(s.N-1)/4 + 2; edges <= s.N*s.N/4 && s.K >= s.N/2; edges++ {
		var bySide []float64
		for side := 1; side < s.N; side++ {
			if across := side * (s.N - side); across >= edges {
				bySide = append(bySide, logChoose(s.N, side)+logChoose(across, edges))
			}
		}
		counted[cell(edges, 0)] = floats.LogSumExp(bySide) - math.Ln2
	}
	return counted
}

// lowerBounds lists what is known without sampling, and reports whether it includes every
// corner of the polytope.
func (s *Space) lowerBounds() (lowerBounds []lowerBound, allCorners bool) {
	for _, graph := range s.extremal {
		lowerBounds = append(lowerBounds, lowerBound{at: graph.at})
	}
	bounded := s.Model.Dim() == 1 && !math.IsInf(s.ceiling(0), 1)
	if s.triangles < 0 || s.Model.Dim() == 2 && s.edges < 0 {
		return lowerBounds, bounded
	}
	add := func(edges, triangles int, logCount float64) {
		var at Pair
		at[s.triangles] = float64(triangles)
		if s.edges >= 0 {
			at[s.edges] = float64(edges)
		}
		lowerBounds = append(lowerBounds, lowerBound{at, logCount})
	}
	// The densest graphs on some of the nodes include the k-trees.
	for size := 2; size <= s.N && s.K > 0; size++ {
		most := exact.MaximaOf(size, s.K)
		add(most.Edges, most.Triangles, logChoose(s.N, size)+logTrees(size, min(s.K, size-1)))
	}
	// Every subgraph of a complete bipartite graph is free of triangles.
	side := min(s.K, s.N/2)
	across := side * (s.N - side)
	for edges := 1; edges <= across; edges++ {
		add(edges, 0, logChoose(across, edges))
	}
	// These corners come from enumeration. A node joined to k untied ones adds k edges
	// and no triangle, which carries them to every larger n.
	switch {
	case s.N < 7:
		return lowerBounds, bounded
	case s.K == 2:
		add(2*s.N-3, 2, 0)
	case s.K == 3:
		add(3*s.N-7, 6, 0)
		add(3*s.N-6, 10, 0)
	}
	return lowerBounds, bounded || s.K <= 3
}

// highest is the largest value of statistic d among the extremal graphs.
func (s *Space) highest(d int) (high float64) {
	for _, graph := range s.extremal {
		high = max(high, graph.at[d])
	}
	return high
}
