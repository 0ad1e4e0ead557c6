package census

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"sync/atomic"

	"ergmlab/internal/common/geom"
	"ergmlab/internal/common/parallel"
	"ergmlab/internal/common/rng"
	"ergmlab/internal/theory/exact"
	"ergmlab/internal/theory/paper"
)

// Table is the density of states. Each list has an entry for each cell.
// Stored views hold it as a gob, so its fields must keep their names.
type Table struct {
	Dim int
	// At[d] holds statistic d. In a Binned table a cell stands for a short range around it.
	At       [2][]float64
	LogCount []float64
	// Counts is set if the table is exact.
	Counts []uint64
	Binned bool
	// Rough marks the cells that hold graphs, but of which the run could not count how many.
	Rough []bool
	// Shifts[c] is how LogCount moves when chain c is left out. Exact tables have none.
	Shifts [][]float32
	// Hull is the polytope if WholeHull is set, and else the part of it that is known.
	Hull      geom.Polygon
	WholeHull bool
	// Ceiling bounds each statistic from above, and may be +Inf.
	Ceiling Pair
	// Step is the Space's, and Grain the narrowest range over which counts are smooth.
	Step, Grain Pair
}

func (s *Space) newTable() *Table {
	t := &Table{Dim: s.Model.Dim(), Step: s.Step, Grain: Pair{1, 1}}
	for d := range t.Dim {
		t.Ceiling[d] = s.ceiling(d)
		if d != s.edges {
			t.Grain[d] = max(2, s.Step[d])
		}
	}
	return t
}

func (t *Table) add(at Pair, logCount float64, rough bool) {
	t.At[0], t.At[1] = append(t.At[0], at[0]), append(t.At[1], at[1])
	t.LogCount, t.Rough = append(t.LogCount, logCount), append(t.Rough, rough)
}

// Cells is the number of cells.
func (t *Table) Cells() int { return len(t.LogCount) }

// Cell returns the statistics of cell i.
func (t *Table) Cell(i int) Pair { return Pair{t.At[0][i], t.At[1][i]} }

// Ordered lists the cells by their statistics.
func (t *Table) Ordered() []int {
	cells := make([]int, t.Cells())
	for i := range cells {
		cells[i] = i
	}
	slices.SortFunc(cells, func(a, b int) int {
		return cmp.Or(cmp.Compare(t.At[0][a], t.At[0][b]), cmp.Compare(t.At[1][a], t.At[1][b]))
	})
	return cells
}

// Exact reports whether every graph was counted.
func (t *Table) Exact() bool { return t.Counts != nil }

// CellError is the Monte Carlo standard error of cell i's log count.
func (t *Table) CellError(i int) float64 {
	var shifts [Chains]float64
	for c := range t.Shifts {
		shifts[c] = float64(t.Shifts[c][i])
	}
	return Jackknife(shifts[:len(t.Shifts)])
}

// LeaveOneOut returns the tables that each lack one chain. They share memory with t.
func (t *Table) LeaveOneOut() []*Table {
	tables := make([]*Table, len(t.Shifts))
	for c, shifts := range t.Shifts {
		other := *t
		other.Shifts, other.LogCount = nil, slices.Clone(t.LogCount)
		for i, shift := range shifts {
			other.LogCount[i] += float64(shift)
		}
		tables[c] = &other
	}
	return tables
}

// Jackknife is the standard error of a quantity, given its values on the tables of
// LeaveOneOut. It is zero if there are none.
func Jackknife(values []float64) float64 {
	n := float64(len(values))
	var mean, squares float64
	for _, v := range values {
		mean += v / n
	}
	for _, v := range values {
		squares += (v - mean) * (v - mean) * (n - 1) / n
	}
	return math.Sqrt(squares)
}

// Range returns the ends of the hull along statistic d.
func (t *Table) Range(d int) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, corner := range t.Hull {
		v := Pair{corner.X, corner.Y}[d]
		low, high = min(low, v), max(high, v)
	}
	return low, high
}

func (p Pair) point() geom.Point { return geom.Point{X: p[0], Y: p[1]} }

func (s *Space) tableOf(tally exact.Tally) *Table {
	t := s.newTable()
	var points []geom.Point
	for _, key := range slices.SortedFunc(maps.Keys(tally), func(a, b [2]int32) int {
		return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1]))
	}) {
		at := Pair{float64(key[0]), float64(key[1])}
		t.add(at, math.Log(float64(tally[key])), false)
		t.Counts, points = append(t.Counts, tally[key]), append(points, at.point())
	}
	t.Hull, t.WholeHull = geom.Hull(points), true
	return t
}

// EdgeTable is the table of the model with edges alone, from counts by edges.
func EdgeTable(counts exact.Polynomial) *Table {
	most := float64(len(counts) - 1)
	t := &Table{Dim: 1, Step: Pair{1, 1}, Grain: Pair{1, 1}, Ceiling: Pair{most}, Hull: geom.Hull([]geom.Point{{}, {X: most}}), WholeHull: true}
	for edges, logCount := range counts.Logs() {
		t.add(Pair{float64(edges)}, logCount, false)
	}
	return t
}

// Enumerate builds the exact tables of spaces that differ only in K, in one pass. They
// have at most exact.MaxNodes nodes. progress may be nil.
func Enumerate(ctx context.Context, spaces []*Space, threads int, progress func(fraction float64)) ([]*Table, error) {
	enumeration := exact.Enumeration{Model: spaces[0].Model, Threads: threads, Progress: progress}
	for _, s := range spaces {
		enumeration.Bounds = append(enumeration.Bounds, s.K)
	}
	tallies, err := enumeration.Run(ctx)
	if err != nil {
		return nil, err
	}
	tables := make([]*Table, len(spaces))
	for i, s := range spaces {
		tables[i] = s.tableOf(tallies[i])
	}
	return tables, nil
}

// WellOrderedNodes is the largest n for which PaperTable is exact.
const WellOrderedNodes = 8

// PaperTable is the table as the paper makes it: the frequencies among draws of its
// Algorithm 2, scaled to the number of well-ordered graphs. It does not estimate the
// true table. Up to WellOrderedNodes it is the limit of endless draws. It reports its progress from 0 to 1.
func (s *Space) PaperTable(ctx context.Context, draws int, seed uint64, threads int, progress func(float64)) (*Table, error) {
	if s.N <= WellOrderedNodes {
		tallies, err := exact.Enumeration{Model: s.Model, Bounds: []int{s.K}, WellOrdered: true, Threads: threads}.Run(ctx)
		if err != nil {
			return nil, err
		}
		return s.tableOf(tallies[0]), nil
	}
	const batches = 8
	var tallies [batches]exact.Tally
	var finished atomic.Int32
	err := parallel.Each(ctx, threads, batches, func(b int) error {
		evaluator, err := NewEvaluator(ctx, s.Model)
		source, random := paper.NewWellOrdered(s.N, s.K), rng.New(seed, paperStream, uint64(s.K), uint64(b))
		tallies[b] = exact.Tally{}
		for draw := b; draw < draws && err == nil; draw, err = draw+batches, ctx.Err() {
			at := PairOf(evaluator.Of(source.Draw(random)))
			tallies[b][[2]int32{int32(at[0]), int32(at[1])}]++
		}
		progress(float64(finished.Add(1)) / batches)
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, tally := range tallies[1:] {
		for key, count := range tally {
			tallies[0][key] += count
		}
	}
	t, scale := s.tableOf(tallies[0]), exact.Log(exact.WellOrdered(s.N, s.K))-math.Log(float64(draws))
	for i := range t.LogCount {
		t.LogCount[i] += scale
	}
	t.Counts = nil
	return t, nil
}

// The random streams of a run.
const (
	paperStream = iota
	chainStream
	edgeChainStream
	sampleStream
	farModeStream
	descentStream
)
