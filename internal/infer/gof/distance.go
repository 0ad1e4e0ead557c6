package gof

import (
	"context"
	"math/bits"
	"slices"

	"ergmlab/internal/common/rng"
	"ergmlab/internal/data/network"
)

const (
	// batch is the number of searches that share one pass, a bit each.
	batch = 64
	// searchBudget limits the passes times the nodes and ties that each may visit.
	searchBudget = 1_000_000
)

// chooseSources gives all nodes or, in a large network, a fixed random set. Counts from
// it are then one more statistic of a network, and p-values on them stay valid.
func chooseSources(net *network.Network) []int32 {
	n := net.Size()
	sources := make([]int32, n)
	for v := range sources {
		sources[v] = int32(v)
	}
	if most := batch * max(2, searchBudget/(1+n+len(net.Ties))); n > most {
		rng.New(1).Rand().Shuffle(n, func(i, j int) { sources[i], sources[j] = sources[j], sources[i] })
		sources = slices.Sorted(slices.Values(sources[:most]))
	}
	return sources
}

// sampled marks a measure that counts from the sources, and gives the weight of each.
func (p *Profiler) sampled(m *Measure) float64 {
	if len(p.sources) < p.nodes {
		m.Sources = len(p.sources)
	}
	return float64(p.nodes) / float64(max(1, len(p.sources)))
}

// distances counts pairs by the length of their shortest path, along ties' directions.
func (p *Profiler) distances(ctx context.Context, net *network.Network, skeleton *network.Skeleton, profile *Profile) (Distribution, error) {
	d := Distribution{Measure: Measure{ID: Distance, Title: "Geodesic distance", Unit: "pairs", Endless: true}}
	weight, s := p.sampled(&d.Measure)/2, newSearch(net, skeleton.Neighbours)
	if net.Directed {
		weight, s.onward = 2*weight, receivers(net)
	}
	for sources := range slices.Chunk(p.sources, batch) {
		if ctx.Err() != nil {
			return d, ctx.Err()
		}
		s.run(sources)
	}
	var reached, total float64
	for at, count := range s.reached {
		d.add(at+1, weight*float64(count))
		reached, total = reached+float64(count), total+float64(count)*float64(at+1)
	}
	d.add(0, weight*(float64(len(p.sources))*float64(net.Size()-1)-reached))
	profile.MeanDistance, profile.Longest = total/reached, len(s.reached)
	return d, nil
}

func receivers(net *network.Network) func(int32) []int32 {
	starts, all := make([]int32, net.Size()+1), make([]int32, len(net.Ties))
	for at, t := range net.Ties {
		starts[t.From+1]++
		all[at] = t.To
	}
	for v := range net.Size() {
		starts[v+1] += starts[v]
	}
	return func(v int32) []int32 { return all[starts[v]:starts[v+1]] }
}

// search runs many breadth-first searches at once (Then and others 2014).
type search struct {
	net    *network.Network
	onward func(int32) []int32
	// Each node has a bit for each search that has seen it, and for each that comes to it in this step.
	seen, arriving []uint64
	// reached[d-1] is the number of pairs found at distance d.
	reached     []int64
	front, next []int32
}

func newSearch(net *network.Network, onward func(int32) []int32) *search {
	nodes := net.Size()
	return &search{
		net: net, onward: onward, seen: make([]uint64, nodes), arriving: make([]uint64, nodes),
		front: make([]int32, 0, nodes), next: make([]int32, 0, nodes),
	}
}

func (s *search) run(sources []int32) {
	clear(s.seen)
	s.front = append(s.front[:0], sources...)
	for bit, v := range sources {
		s.seen[v] = 1 << bit
	}
	for step := 0; ; step++ {
		// Past a wide front, it is quicker to take all ties in their order, without a branch.
		if s.next = s.next[:0]; 8*len(s.front) > len(s.seen) {
			s.followAll()
		} else {
			s.followFront()
		}
		if s.front, s.next = s.next, s.front; len(s.front) == 0 {
			return
		}
		if step == len(s.reached) {
			s.reached = append(s.reached, 0)
		}
		for _, v := range s.front {
			s.reached[step] += int64(bits.OnesCount64(s.arriving[v]))
			s.seen[v], s.arriving[v] = s.seen[v]|s.arriving[v], 0
		}
	}
}

func (s *search) followFront() {
	for _, v := range s.front {
		for _, u := range s.onward(v) {
			if fresh := s.seen[v] &^ s.seen[u]; fresh != 0 {
				if s.arriving[u] == 0 {
					s.next = append(s.next, u)
				}
				s.arriving[u] |= fresh
			}
		}
	}
}

func (s *search) followAll() {
	seen, arriving := s.seen, s.arriving
	for _, t := range s.net.Ties {
		arriving[t.To] |= seen[t.From]
		if !s.net.Directed {
			arriving[t.From] |= seen[t.To]
		}
	}
	for u := range arriving {
		if arriving[u] &^= seen[u]; arriving[u] != 0 {
			s.next = append(s.next, int32(u))
		}
	}
}

// dyadwisePartners counts the pairs that share partners, by how many. With direction, a partner
// lies on a two-path from the first node to the second.
func (p *Profiler) dyadwisePartners(net *network.Network, skeleton *network.Skeleton) Distribution {
	d := Distribution{Measure: Measure{ID: DyadwisePartners, Title: "Shared partners", Unit: "pairs"}}
	weight, neighbours, shared := p.sampled(&d.Measure)/2, skeleton.Neighbours, make([]int32, skeleton.Size())
	if !net.TwoMode() {
		d.Title = "Dyadwise shared partners"
	}
	if net.Directed {
		weight, neighbours = 2*weight, receivers(net)
	}
	var met []int32
	for _, v := range p.sources {
		met = met[:0]
		for _, partner := range neighbours(v) {
			for _, u := range neighbours(partner) {
				if shared[u]++; shared[u] == 1 {
					met = append(met, u)
				}
			}
		}
		for _, u := range met {
			if u != v {
				d.add(int(shared[u]), weight)
			}
			shared[u] = 0
		}
	}
	return d
}
