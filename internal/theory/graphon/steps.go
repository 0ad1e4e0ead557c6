package graphon

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/common/rng"
	"ergmlab/internal/family/weighted/motif"
)

// MaxBlocks is the most blocks that a step kernel is given.
const MaxBlocks = 5

// Effort is how many random starts the search over step kernels tries for each number of
// blocks, beside its fixed starts.
type Effort int

// Quick suits a redraw, and Thorough a result.
const (
	Quick    Effort = 1
	Thorough Effort = 12
)

func clearlyAbove(objective, other float64) bool {
	return objective-other > 1e-10*max(1, math.Abs(other))
}

// bestSteps climbs from many starts, and prefers fewer blocks where objectives tie.
func (m Model) bestSteps(ctx context.Context, peaks []Peak, effort Effort) (motif.Kernel, float64) {
	coarse, fine := 25+10*int(effort), 400*int(effort)
	var best *steps
	for blocks := 2; blocks <= MaxBlocks; blocks++ {
		var leader *steps
		for _, start := range m.starts(blocks, peaks, effort) {
			if found := m.ascend(ctx, start, coarse); leader == nil || found.objective > leader.objective || math.IsNaN(leader.objective) {
				leader = found
			}
		}
		leader = m.ascend(ctx, leader, fine)
		if best == nil || clearlyAbove(leader.objective, best.objective) {
			best = leader
		}
	}
	return best.byMass(), best.objective
}

// starts returns equal blocks with a sparse diagonal, equal blocks with a dense one,
// one small block apart from the rest, and random kernels. The randomness is fixed, since
// a limit has no seed.
func (m Model) starts(blocks int, peaks []Peak, effort Effort) (starts []*steps) {
	rest, support := untilted(m.Base), m.Base.Support()
	reach := 3 / math.Sqrt(rest.variance)
	low := min(rest.tilt, peaks[0].Tilt) - reach
	high := min(max(rest.tilt, peaks[len(peaks)-1].Tilt)+reach, rest.tilt+0.8*(support.MaxTilt()-rest.tilt))
	add := func(mass func(a int) float64, tilt func(a, b int) float64) {
		s := newSteps(blocks)
		for a := range blocks {
			s.Masses[a] = mass(a)
			for b := range a + 1 {
				s.setTilt(m, a, b, tilt(a, b))
			}
		}
		floats.Scale(1/floats.Sum(s.Masses), s.Masses)
		starts = append(starts, m.evaluate(s))
	}
	for _, pair := range [][2]float64{{low, high}, {high, low}, {low, rest.tilt}} {
		add(func(int) float64 { return 1 }, func(a, b int) float64 { return pair[min(1, a-b)] })
		if blocks == 2 {
			add(func(a int) float64 { return 0.2 + float64(a) }, func(a, _ int) float64 { return pair[a] })
			add(func(a int) float64 { return 0.2 + float64(a) }, func(_, b int) float64 { return pair[b] })
		}
	}
	r := rng.New(uint64(blocks))
	for range effort {
		add(func(int) float64 { return 0.3 + r.Float64() }, func(_, _ int) float64 { return low + (high-low)*r.Float64() })
	}
	return starts
}

// steps is a step kernel held by its tilts, which keeps every value inside the support.
type steps struct {
	motif.Kernel
	tilts, rates []float64
	objective    float64
	// gradient is that of the motif terms for Values, and of the whole objective for Masses.
	gradient motif.Kernel
}

func newSteps(blocks int) *steps {
	square := func() []float64 { return make([]float64, blocks*blocks) }
	return &steps{
		Kernel: motif.EqualBlocks(blocks, square()), gradient: motif.EqualBlocks(blocks, square()),
		tilts: square(), rates: square(),
	}
}

func (s *steps) setTilt(m Model, a, b int, tilt float64) {
	r, n := gridPointAt(m.Base, tilt), len(s.Masses)
	for _, at := range [2]int{a*n + b, b*n + a} {
		s.tilts[at], s.Values[at], s.rates[at] = tilt, r.u, r.rate
	}
}

// evaluate fills in Σ β·t(H, K) - ½∫∫h(K) and the gradient.
func (m Model) evaluate(s *steps) *steps {
	clear(s.gradient.Masses)
	clear(s.gradient.Values)
	s.objective = 0
	for _, t := range m.Terms {
		s.objective += t.Coefficient * t.AddGradient(s.gradient, t.Coefficient, s.Kernel)
	}
	n := len(s.Masses)
	for a, mass := range s.Masses {
		cost := floats.Dot(s.rates[a*n:(a+1)*n], s.Masses)
		s.objective -= mass * cost / 2
		s.gradient.Masses[a] -= cost
	}
	return s
}

// ascend takes turns at improving the tilts and the masses, each with its own step size. Both
// moves follow the natural gradient, which unlike the plain one does not stall as a value
// nears an end of the support.
func (m Model) ascend(ctx context.Context, at *steps, rounds int) *steps {
	trial := newSteps(len(at.Masses))
	moves := [2]func(to, from *steps, stepSize float64){m.moveTilts, moveMasses}
	stepSizes, longest := [2]float64{0.5, 0.1}, [2]float64{1, 1e3}
	for idle := 0; rounds > 0 && idle < 30 && ctx.Err() == nil; rounds-- {
		idle++
		for i, move := range moves {
			move(trial, at, stepSizes[i])
			gain := m.evaluate(trial).objective - at.objective
			if !(gain >= 0) || math.IsInf(gain, 1) {
				stepSizes[i] /= 3
				continue
			}
			if gain > 1e-15*math.Abs(at.objective) {
				idle = 0
			}
			at, trial, stepSizes[i] = trial, at, min(1.3*stepSizes[i], longest[i])
		}
	}
	return at
}

// moveTilts goes part of the way to the tilts that would make the kernel stationary.
func (m Model) moveTilts(to, from *steps, stepSize float64) {
	copy(to.Masses, from.Masses)
	n := len(from.Masses)
	for a := range n {
		for b := range a + 1 {
			wanted := (from.gradient.Values[a*n+b] + from.gradient.Values[b*n+a]) / (from.Masses[a] * from.Masses[b])
			to.setTilt(m, a, b, from.tilts[a*n+b]+stepSize*(wanted-from.tilts[a*n+b]))
		}
	}
}

func moveMasses(to, from *steps, stepSize float64) {
	copy(to.Values, from.Values)
	copy(to.tilts, from.tilts)
	copy(to.rates, from.rates)
	top := floats.Max(from.gradient.Masses)
	for a, mass := range from.Masses {
		to.Masses[a] = max(mass*math.Exp(max(-1, stepSize*(from.gradient.Masses[a]-top))), 1e-14)
	}
	floats.Scale(1/floats.Sum(to.Masses), to.Masses)
}

// byMass returns the kernel with its widest blocks first.
func (s *steps) byMass() motif.Kernel {
	return reordered(s.Kernel, sortedBlocks(len(s.Masses), func(a int) float64 { return s.Masses[a] }))
}

// sortedBlocks lists n blocks by falling key.
func sortedBlocks(n int, key func(a int) float64) []int {
	order := make([]int, n)
	for a := range order {
		order[a] = a
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(key(b), key(a)) })
	return order
}

func reordered(k motif.Kernel, order []int) (sorted motif.Kernel) {
	for _, a := range order {
		sorted.Masses = append(sorted.Masses, k.Masses[a])
		for _, b := range order {
			sorted.Values = append(sorted.Values, k.Row(a)[b])
		}
	}
	return sorted
}
