package exact

import (
	"context"
	"maps"
	"math/bits"
	"slices"
	"sync"

	"ergmlab/internal/common/badinput"
	"ergmlab/internal/common/parallel"
	"ergmlab/internal/family/binary/model"
)

// MaxNodes is the largest graph that can be enumerated.
const MaxNodes = 10

// Tally holds the number of labelled graphs that have each value of the statistics.
// With one statistic, the second is zero.
type Tally map[[2]int32]uint64

// Enumeration lists all graphs on a model's nodes. The model has one or two statistics,
// which relabelling the nodes does not change.
type Enumeration struct {
	Model *model.Model
	// Bounds holds the degeneracy bounds that each get a tally.
	Bounds []int
	// WellOrdered keeps to the graphs in which no node has more later neighbours than
	// the bound, of which there must be one.
	WellOrdered bool
	Threads     int
	// Progress, if set, hears of the share done, from any goroutine.
	Progress func(fraction float64)
}

// classes maps the code of a representative to the number of labelled graphs like it.
type classes map[uint64]uint64

// Run adds one node at a time in every way and merges graphs that relabel to the same
// code. The last node needs no merging, so 2^45 graphs on ten nodes take 10^8 steps.
func (e Enumeration) Run(ctx context.Context) ([]Tally, error) {
	n := e.Model.Network.Size()
	level := classes{0: 1}
	for size := 1; size < n-1; size++ {
		var err error
		if level, err = e.grow(ctx, level, size); err != nil {
			return nil, err
		}
	}
	tallies := make([]Tally, len(e.Bounds))
	for i := range tallies {
		tallies[i] = Tally{}
	}
	done := 0
	err := e.inBatches(ctx, level, func(codes []uint64) (func(), error) {
		last, err := e.newLastNode(ctx)
		for _, code := range codes {
			if err == nil {
				err = last.extend(decode(code, n-1), level[code])
			}
		}
		return func() {
			last.addTo(tallies)
			done += len(codes)
			if e.Progress != nil {
				e.Progress(float64(done) / float64(len(level)))
			}
		}, err
	})
	return tallies, err
}

// inBatches works on the classes in parallel, and merges the batches one at a time.
func (e Enumeration) inBatches(ctx context.Context, level classes, work func(codes []uint64) (merge func(), err error)) error {
	const batchSize = 128
	batches := slices.Collect(slices.Chunk(slices.Sorted(maps.Keys(level)), batchSize))
	var merging sync.Mutex
	return parallel.Each(ctx, e.Threads, len(batches), func(i int) error {
		merge, err := work(batches[i])
		if err == nil {
			merging.Lock()
			defer merging.Unlock()
			merge()
		}
		return err
	})
}

// mostNeighbours is how many earlier nodes a new one may join.
func (e Enumeration) mostNeighbours() int {
	if e.WellOrdered {
		return e.Bounds[0]
	}
	return MaxNodes
}

func (e Enumeration) grow(ctx context.Context, level classes, size int) (classes, error) {
	next, bound := classes{}, slices.Max(e.Bounds)
	return next, e.inBatches(ctx, level, func(codes []uint64) (func(), error) {
		found := make([][2]uint64, 0, len(codes)<<size)
		for _, code := range codes {
			base, weight := decode(code, size), level[code]
			for set := range uint16(1) << size {
				if g := base.joined(size, set); bits.OnesCount16(set) <= e.mostNeighbours() && !g.exceeds(size+1, bound) {
					found = append(found, [2]uint64{g.code(size + 1), weight})
				}
			}
		}
		return func() {
			for _, class := range found {
				next[class[0]] += class[1]
			}
		}, nil
	})
}

// lastNode joins the last node to a graph on the others in every way.
type lastNode struct {
	tracker        *model.Tracker
	node           int
	bounds         []int
	bound          int
	mostNeighbours int
	// byDegeneracy files a graph under its degeneracy, or one less where no bound tells them apart.
	byDegeneracy [MaxNodes]map[uint64]uint64

	graph  smallGraph
	weight uint64
	// base is the degeneracy without the last node, which raises it by one at most.
	base int
	// decisive is set if that rise would cross a bound.
	decisive   bool
	fractional bool
	change     []float64
}

func (e Enumeration) newLastNode(ctx context.Context) (*lastNode, error) {
	tracker, err := e.Model.Track(ctx, nil)
	l := &lastNode{
		tracker: tracker, node: e.Model.Network.Size() - 1, bounds: e.Bounds, bound: slices.Max(e.Bounds),
		mostNeighbours: e.mostNeighbours(), change: make([]float64, 2),
	}
	for k := range l.byDegeneracy {
		l.byDegeneracy[k] = map[uint64]uint64{}
	}
	return l, err
}

func (l *lastNode) extend(g smallGraph, weight uint64) error {
	for v := range l.node {
		for differing := (g[v] ^ l.graph[v]) & (1<<v - 1); differing != 0; differing &= differing - 1 {
			if u := bits.TrailingZeros16(differing); g[v]>>u&1 == 1 {
				l.tracker.Add(int32(u), int32(v))
			} else {
				l.tracker.Remove(int32(u), int32(v))
			}
		}
	}
	l.graph, l.weight, l.base = g, weight, g.degeneracy(l.node)
	l.decisive = slices.Contains(l.bounds, l.base)
	l.record(l.base, [2]float64{})
	l.visit(0, 1, l.base)
	if l.fractional {
		return badinput.Errorf("the statistics must be whole numbers below 2^31")
	}
	return nil
}

// visit tries each node from first on as the last node's next neighbour.
func (l *lastNode) visit(first, degree, degeneracy int) {
	if degree > l.mostNeighbours {
		return
	}
	for v := first; v < l.node; v++ {
		l.toggle(v)
		now := degeneracy
		if l.decisive && now == l.base && degree > l.base && l.graph.exceeds(l.node+1, l.base) {
			now++
		}
		switch {
		case now > l.bound:
		case v == l.node-1:
			// Half of all graphs end here, where the tie need not be made and unmade.
			l.tracker.Change(int32(v), int32(l.node), l.change[:len(l.tracker.Statistics)])
			l.record(now, [2]float64(l.change))
		default:
			l.tracker.Add(int32(v), int32(l.node))
			l.record(now, [2]float64{})
			l.visit(v+1, degree+1, now)
			l.tracker.Remove(int32(v), int32(l.node))
		}
		l.toggle(v)
	}
}

func (l *lastNode) toggle(v int) {
	l.graph[v] ^= 1 << l.node
	l.graph[l.node] ^= 1 << v
}

func (l *lastNode) record(degeneracy int, change [2]float64) {
	var key uint64
	for s, value := range l.tracker.Statistics {
		value += change[s]
		l.fractional = l.fractional || value != float64(int32(value))
		key |= uint64(uint32(int32(value))) << (32 * s)
	}
	l.byDegeneracy[degeneracy][key] += l.weight
}

func (l *lastNode) addTo(tallies []Tally) {
	for i, bound := range l.bounds {
		for _, counts := range l.byDegeneracy[:min(bound+1, MaxNodes)] {
			for key, count := range counts {
				tallies[i][[2]int32{int32(key), int32(key >> 32)}] += count
			}
		}
	}
}
