package network

import "slices"

// Skeleton is a network with direction and weights dropped, as sorted neighbour lists.
type Skeleton struct {
	starts     []int
	neighbours []int32
}

// Skeleton joins two nodes wherever a tie runs between them in either direction.
func (net *Network) Skeleton() *Skeleton { return NewSkeleton(net.Size(), net.Ties) }

// NewSkeleton builds the skeleton of ties, in any order, among n nodes.
func NewSkeleton(n int, ties []Tie) *Skeleton {
	ends := make([]int, n+1)
	for _, t := range ties {
		ends[t.From+1]++
		ends[t.To+1]++
	}
	for v := range n {
		ends[v+1] += ends[v]
	}
	all := make([]int32, 2*len(ties))
	for _, t := range ties {
		all[ends[t.From]], all[ends[t.To]] = t.To, t.From
		ends[t.From]++
		ends[t.To]++
	}
	s := &Skeleton{starts: make([]int, n+1), neighbours: all[:0]}
	start := 0
	for v := range n {
		list := all[start:ends[v]]
		slices.Sort(list)
		s.neighbours = append(s.neighbours, slices.Compact(list)...)
		s.starts[v+1], start = len(s.neighbours), ends[v]
	}
	return s
}

// Size is the number of nodes.
func (s *Skeleton) Size() int { return len(s.starts) - 1 }

// Edges is the number of joined pairs.
func (s *Skeleton) Edges() int { return len(s.neighbours) / 2 }

// Neighbours lists the nodes joined to v, in order. The caller must not change it.
func (s *Skeleton) Neighbours(v int32) []int32 { return s.neighbours[s.starts[v]:s.starts[v+1]] }

// Degree is the number of nodes joined to v.
func (s *Skeleton) Degree(v int32) int { return s.starts[v+1] - s.starts[v] }

// Cores peels nodes of least degree, in O(nodes + edges). It returns each node's core
// number and the order of peeling, in which no node has more later neighbours than
// its core number (Batagelj and Zaveršnik 2003).
func (s *Skeleton) Cores() (core, order []int32) {
	n := s.Size()
	core, order = make([]int32, n), make([]int32, n)
	position, bucketStart := make([]int32, n), make([]int32, n+1)
	for v := range int32(n) {
		core[v] = int32(s.Degree(v))
		bucketStart[core[v]+1]++
	}
	for d := range n {
		bucketStart[d+1] += bucketStart[d]
	}
	next := slices.Clone(bucketStart)
	for v := range int32(n) {
		position[v] = next[core[v]]
		order[position[v]] = v
		next[core[v]]++
	}
	for at := range order {
		v := order[at]
		for _, u := range s.Neighbours(v) {
			if core[u] <= core[v] {
				continue
			}
			front := bucketStart[core[u]]
			w := order[front]
			order[front], order[position[u]] = u, w
			position[w], position[u] = position[u], front
			bucketStart[core[u]]++
			core[u]--
		}
	}
	return core, order
}

// Degeneracy is the largest core number.
func (s *Skeleton) Degeneracy() int {
	if s.Size() == 0 {
		return 0
	}
	core, _ := s.Cores()
	return int(slices.Max(core))
}

// Triangles counts triangles in O(edges × degeneracy).
func (s *Skeleton) Triangles() int64 {
	_, order := s.Cores()
	later := make([][]int32, s.Size())
	peeled := make([]bool, s.Size())
	pool := make([]int32, 0, s.Edges())
	for _, v := range order {
		start := len(pool)
		for _, u := range s.Neighbours(v) {
			if !peeled[u] {
				pool = append(pool, u)
			}
		}
		later[v], peeled[v] = pool[start:], true
	}
	var count int64
	markedBy := make([]int, s.Size())
	for v, list := range later {
		for _, u := range list {
			markedBy[u] = v + 1
		}
		for _, u := range list {
			for _, w := range later[u] {
				if markedBy[w] == v+1 {
					count++
				}
			}
		}
	}
	return count
}

// MostDegeneracy is that of the complete network on the same nodes.
func (net *Network) MostDegeneracy() int {
	if net.TwoMode() {
		return min(net.FirstMode, net.Size()-net.FirstMode)
	}
	return net.Size() - 1
}
