package census

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/common/geom"
	"ergmlab/internal/common/rng"
	"ergmlab/internal/theory/exact"
)

const (
	// MostCellError is the standard error in a log count beyond which a cell is rough.
	MostCellError = 1.0
	// exactSeconds is how much time an exact count may take to scale a run.
	exactSeconds = 3
)

// estimates holds a log count from all chains, then from all but each one.
type estimates [1 + Chains]float64

// pooled is one bin that some chain has seen.
type pooled struct {
	index    [2]int
	bins     [2]bin
	logCount estimates
	// chains is how many of them counted a visit.
	chains int
}

func (p *pooled) at() Pair { return Pair{p.bins[0].centre, p.bins[1].centre} }

// seenBins lists the bins in order.
func (s *WangLandau) seenBins() []pooled {
	var indices [][2]int
	for _, c := range s.chains {
		for _, point := range c.seen {
			indices = append(indices, s.indexOf(Pair{point.X, point.Y}))
		}
	}
	slices.SortFunc(indices, compareIndex)
	var cells []pooled
	var bins [2][]bin
	for _, pair := range slices.Compact(indices) {
		for d, index := range pair {
			for len(bins[d]) <= index {
				bins[d] = append(bins[d], s.bins[d].bin(len(bins[d])))
			}
		}
		cells = append(cells, pooled{index: pair, bins: [2]bin{bins[0][pair[0]], bins[1][pair[1]]}})
	}
	return cells
}

func (s *WangLandau) indexOf(at Pair) [2]int {
	return [2]int{s.bins[0].nearest(at[0]), s.bins[1].nearest(at[1])}
}

func compareIndex(a, b [2]int) int { return slices.Compare(a[:], b[:]) }

// pool estimates each log count, up to a constant, as log visits less the mean log weight.
func (s *WangLandau) pool() []pooled {
	var means [Chains]*potential
	for i, c := range s.chains {
		means[i] = c.meanPotential()
	}
	cells := s.seenBins()
	for c := range cells {
		cell := &cells[c]
		at := cell.at()
		var visits, logWeights [Chains]float64
		for i, c := range s.chains {
			visits[i], logWeights[i] = c.counted(cell.index[0], cell.index[1]), means[i].LogWeight(at[:])
			cell.chains += int(min(1, visits[i]))
		}
		allVisits, allWeights := floats.Sum(visits[:]), floats.Sum(logWeights[:])
		cell.logCount[0] = math.Log(max(0.5, allVisits)) - allWeights/Chains
		for i := range Chains {
			cell.logCount[1+i] = math.Log(max(0.5, allVisits-visits[i])) - (allWeights-logWeights[i])/(Chains-1)
		}
	}
	return cells
}

// scale shifts cells so that the reference cells among them sum to a target.
func scale(cells []*pooled, reference func(*pooled) bool, target estimates) {
	references := slices.DeleteFunc(slices.Clone(cells), func(cell *pooled) bool { return !reference(cell) })
	if len(references) == 0 {
		references = cells
	}
	logCounts := make([]float64, len(references))
	for r := range target {
		for i, cell := range references {
			logCounts[i] = cell.logCount[r]
		}
		shift := target[r] - floats.LogSumExp(logCounts)
		for _, cell := range cells {
			cell.logCount[r] += shift
		}
	}
}

func exactly(logCount float64) (e estimates) {
	floats.AddConst(logCount, e[:])
	return e
}

func wellVisited(cell *pooled) bool { return cell.chains >= Chains-1 }

func pointers(cells []pooled) []*pooled {
	all := make([]*pooled, len(cells))
	for i := range cells {
		all[i] = &cells[i]
	}
	return all
}

// scaleToEmpty makes the empty graph's cell count one, which it does if edges are a statistic.
func (s *WangLandau) scaleToEmpty(cells []pooled) {
	empty := s.chains[0].seen[0]
	index := s.indexOf(Pair{empty.X, empty.Y})
	scale(pointers(cells), func(cell *pooled) bool { return cell.index == index }, estimates{})
}

// Normalization is the exact knowledge that turns a run's ratios into counts.
type Normalization string

// The normalisations, from the strongest down.
const (
	ByEdges   Normalization = "the exact number of graphs with each number of edges"
	ByTotal   Normalization = "the exact number of graphs"
	ByEmpty   Normalization = "the one graph without edges"
	ByEdgeRun Normalization = "a second run over edge counts, which starts from the one graph without edges"
)

// Normalization returns the strongest normalisation that can be afforded.
func (s *Space) Normalization() Normalization {
	switch {
	case s.edges >= 0 && exact.CountSeconds(s.N, s.K, true) <= exactSeconds:
		return ByEdges
	case exact.CountSeconds(s.N, s.K, false) <= exactSeconds:
		return ByTotal
	case s.edges >= 0:
		return ByEmpty
	default:
		return ByEdgeRun
	}
}

// normalizeCounts returns how every log count moves when a chain is left out of a second run.
// That error cancels in every distribution, so it is kept apart from what makes a cell rough.
func (s *WangLandau) normalizeCounts(ctx context.Context, cells []pooled, threads int) (shared [Chains]float64, err error) {
	switch space := s.space; space.Normalization() {
	case ByEdges:
		counts, err := exact.AtMostByEdges(ctx, space.N, space.K)
		if err != nil {
			return shared, err
		}
		columns := map[bin][]*pooled{}
		for _, cell := range pointers(cells) {
			columns[cell.bins[space.edges]] = append(columns[cell.bins[space.edges]], cell)
		}
		for edges, column := range columns {
			scale(column, wellVisited, exactly(exact.Log(&counts[int(edges.centre)])+math.Log(edges.width)))
		}
	case ByTotal:
		total, err := exact.AtMost(ctx, space.N, space.K)
		if err != nil {
			return shared, err
		}
		scale(pointers(cells), wellVisited, exactly(exact.Log(total)))
	case ByEmpty:
		s.scaleToEmpty(cells)
	case ByEdgeRun:
		total, err := s.totalByEdgeRun(ctx, threads)
		if err != nil {
			return shared, err
		}
		scale(pointers(cells), wellVisited, exactly(total[0]))
		for c := range shared {
			shared[c] = total[1+c] - total[0]
		}
	}
	return shared, nil
}

func (s *WangLandau) totalByEdgeRun(ctx context.Context, threads int) (total estimates, err error) {
	table, err := s.byEdges.Finish(ctx, threads)
	if err != nil {
		return total, err
	}
	for r, t := range append([]*Table{table}, table.LeaveOneOut()...) {
		total[r] = t.LogTotal()
	}
	return total, nil
}

// Preview is a first look at the table, unscaled and unchecked, after any round.
func (s *WangLandau) Preview() *Table {
	cells, t := s.pool(), s.space.newTable()
	s.scaleToEmpty(cells)
	for _, cell := range cells {
		t.add(cell.at(), cell.logCount[0], false)
	}
	t.Hull = geom.Hull(s.seenPoints())
	return t
}

func (s *WangLandau) seenPoints() (points []geom.Point) {
	for _, c := range s.chains {
		points = append(points, c.seen...)
	}
	return points
}

// Finish runs the rounds that are left and returns the table.
func (s *WangLandau) Finish(ctx context.Context, threads int) (*Table, error) {
	for s.round < rounds {
		if err := s.Advance(ctx, threads); err != nil {
			return nil, err
		}
	}
	cells := s.pool()
	shared, err := s.normalizeCounts(ctx, cells, threads)
	if err != nil {
		return nil, err
	}
	t := s.space.newTable()
	t.Shifts = make([][]float32, Chains)
	counted := s.space.countedCells()
	for _, cell := range cells {
		if logCount, known := counted[cell.at()]; known && wellVisited(&cell) && cell.bins[0].width*cell.bins[1].width == 1 {
			cell.logCount = exactly(logCount)
		}
		t.addPooled(cell, MostCellError)
		for c, shifts := range t.Shifts {
			shifts[len(shifts)-1] += float32(shared[c])
		}
	}
	farModes, err := s.space.farModes(ctx, rng.New(s.seed, farModeStream))
	if err != nil {
		return nil, err
	}
	s.addLowerBounds(t, cells, farModes)
	return t, nil
}

func (t *Table) addPooled(cell pooled, mostError float64) {
	if cell.chains == 0 {
		cell.logCount = estimates{}
	}
	rough := !wellVisited(&cell) || Jackknife(cell.logCount[1:]) > mostError
	for d, b := range cell.bins {
		rough = rough || b.coarse
		if b.width > 1 {
			t.Binned, t.Grain[d] = true, max(t.Grain[d], 4*b.width)
		}
	}
	t.add(cell.at(), cell.logCount[0], rough)
	for c := range t.Shifts {
		t.Shifts[c] = append(t.Shifts[c], float32(cell.logCount[1+c]-cell.logCount[0]))
	}
}

// addLowerBounds adds what is known beyond the chains' reach as rough cells, so that a distribution
// which belongs out there is not taken for covered. So are the corners at which the
// chains stopped short of the hull.
func (s *WangLandau) addLowerBounds(t *Table, cells []pooled, farModes []lowerBound) {
	find := func(at Pair) (int, bool) {
		return slices.BinarySearchFunc(cells, s.indexOf(at), func(cell pooled, index [2]int) int { return compareIndex(cell.index, index) })
	}
	lowerBounds, allCorners := s.space.lowerBounds()
	reached := geom.Hull(s.seenPoints())
	farModes = slices.DeleteFunc(farModes, func(f lowerBound) bool { return reached.Locate(f.at.point()) != geom.Outside })
	points, added := slices.Clone(reached), map[[2]int]int{}
	for at, f := range slices.Concat(lowerBounds, farModes) {
		points = append(points, f.at.point())
		index := s.indexOf(f.at)
		i, seen := find(f.at)
		if !seen {
			if i, seen = added[index]; !seen {
				i, added[index] = t.Cells(), t.Cells()
				t.addPooled(pooled{bins: [2]bin{s.bins[0].bin(index[0]), s.bins[1].bin(index[1])}}, MostCellError)
			}
		}
		// A far mode's size is too loose to overrule the chains.
		t.Rough[i] = t.Rough[i] || at < len(lowerBounds) && t.LogCount[i] < f.logCount-3*MostCellError
		if t.Rough[i] {
			t.LogCount[i] = max(t.LogCount[i], f.logCount)
		}
	}
	t.Hull, t.WholeHull = geom.Hull(points), allCorners
	for _, corner := range reached {
		if i, _ := find(Pair{corner.X, corner.Y}); !slices.Contains(t.Hull, corner) {
			t.Rough[i] = true
		}
	}
}
