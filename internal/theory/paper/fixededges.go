package paper

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/common/rng"
	"ergmlab/internal/data/network"
)

// FixedEdges is Algorithm 3. It deals the edges one at a time to nodes that have room
// for a later neighbour, so its graphs are well-ordered but not equally likely.
type FixedEdges struct {
	builder
	k, edges    int
	dealt, open []int
}

// NewFixedEdges returns Algorithm 3. The edges must not pass the maximum for n and k.
func NewFixedEdges(n, k, edges int) *FixedEdges {
	return &FixedEdges{builder: newBuilder(n), k: k, edges: edges, dealt: make([]int, n)}
}

// Draw implements Sampler.
func (s *FixedEdges) Draw(random *rng.Stream) []network.Tie {
	n := len(s.dealt)
	clear(s.dealt)
	s.ties, s.open = s.ties[:0], s.open[:0]
	for v := range n - 1 {
		s.open = append(s.open, v)
	}
	for range s.edges {
		at, last := random.Below(len(s.open)), len(s.open)-1
		v := s.open[at]
		s.dealt[v]++
		if s.dealt[v] == min(s.k, n-1-v) {
			s.open[at], s.open = s.open[last], s.open[:last]
		}
	}
	for v, size := range s.dealt {
		s.join(v, v+1, n-1-v, size, random)
	}
	return s.ties
}

// UniformFixedEdges is exactly uniform on the well-ordered graphs with a given number
// of edges. Its table takes O(n·edges) memory and k times that in time.
type UniformFixedEdges struct {
	builder
	// logCounts[j][m] counts the well-ordered graphs on j nodes with m edges.
	logCounts  [][]float64
	logChoices [][]float64
	terms      []float64
}

// NewUniformFixedEdges builds the table. The edges must not pass the maximum for n and k.
func NewUniformFixedEdges(n, k, edges int) *UniformFixedEdges {
	s := &UniformFixedEdges{builder: newBuilder(n), logCounts: [][]float64{{0}}}
	for later := range n {
		s.logChoices = append(s.logChoices, logBinomials(later, k))
		counts := make([]float64, min(edges+1, len(s.logCounts[later])+min(k, later)))
		for m := range counts {
			_, terms := s.bySize(later, m)
			counts[m] = floats.LogSumExp(terms)
		}
		s.logCounts = append(s.logCounts, counts)
	}
	return s
}

// LogCounts gives the log number of well-ordered graphs with each number of edges, up
// to the sampler's own.
func (s *UniformFixedEdges) LogCounts() []float64 { return s.logCounts[len(s.logCounts)-1] }

// bySize splits the graphs with m edges on later+1 nodes by the first node's degree,
// which starts at smallest.
func (s *UniformFixedEdges) bySize(later, m int) (smallest int, logCounts []float64) {
	rest, choices := s.logCounts[later], s.logChoices[later]
	smallest, s.terms = max(0, m-len(rest)+1), s.terms[:0]
	for size := smallest; size < len(choices) && size <= m; size++ {
		s.terms = append(s.terms, choices[size]+rest[m-size])
	}
	return smallest, s.terms
}

// Draw implements Sampler.
func (s *UniformFixedEdges) Draw(random *rng.Stream) []network.Tie {
	n, m := len(s.logChoices), len(s.LogCounts())-1
	s.ties = s.ties[:0]
	for v := range n {
		later := n - 1 - v
		size, terms := s.bySize(later, m)
		u := random.Float64()
		for _, term := range terms[:len(terms)-1] {
			u -= math.Exp(term - s.logCounts[later+1][m])
			if u < 0 {
				break
			}
			size++
		}
		s.join(v, v+1, later, size, random)
		m -= size
	}
	return s.ties
}
