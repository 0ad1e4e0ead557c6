package census

import (
	"math"
	"slices"
)

// potential is the bias potential that a chain learns: minus the log count, interpolated between
// knots. Columns of knots stand along the leading statistic. Within a column they stand
// by distance from the ridge of typical graphs, since the ridge is narrow and curved.
type potential struct {
	lead    int
	binning binning
	// guess is a fixed first guess at the log count of each value of the leading statistic.
	guess []float64
	// ridge is nil while the other statistic is ignored.
	ridge   []ridgePoint
	columns int
	// places holds each column's value of the leading statistic.
	places []float64
	knots  []float64
	// targets holds each knot's share of the target histogram, and targetSum their sum.
	targets   []float64
	targetSum float64
	// recent remembers where the values near the chain's lie among the knots.
	recent *[recentSide * recentSide]location
}

const recentSide = 64

// location is where some statistics lie: the first of the four knots around them, and the
// shares of the way to the next column and the next row.
type location struct {
	// key is zero in an unused location.
	key        uint64
	knot       int
	across, up float64
}

// ridgePoint is the other statistic's mean, and one over its standard deviation, in a column.
type ridgePoint struct{ mean, inverseSD float64 }

const (
	// sideKnots is the number of rows on each side of the ridge.
	sideKnots = 24
	// leastTarget limits how much faster than usual a knot can fall.
	leastTarget = 0.25
	// firstRise is how far a knot may stand above the next one in, on level ground.
	firstRise = 8
)

func newPotential(lead int, high float64, columns int, guess []float64) *potential {
	p := &potential{lead: lead, binning: newBinning(high, columns), guess: guess, recent: new([recentSide * recentSide]location)}
	p.columns = p.binning.nearest(2*high) + 2
	p.knots, p.targets = make([]float64, p.columns), make([]float64, p.columns)
	for column := range p.columns {
		p.places = append(p.places, p.binning.value(float64(column)))
	}
	return p
}

// column returns the column before a value of the leading statistic, and the share of
// the way to the next.
func (p *potential) column(value float64) (column int, across float64) {
	column = int(p.binning.position(value))
	if column >= p.columns-1 {
		return p.columns - 2, 1
	}
	return column, (value - p.places[column]) / (p.places[column+1] - p.places[column])
}

// cachedLocation is locate for whole numbers, remembered.
func (p *potential) cachedLocation(statistics []float64) *location {
	x, y := uint64(int64(statistics[0])), uint64(int64(statistics[len(statistics)-1]))
	s := &p.recent[x%recentSide*recentSide+y%recentSide]
	if key := 1 + x<<32 + y; s.key != key {
		s.key = key
		s.knot, s.across, s.up = p.locate(statistics)
	}
	return s
}

func (p *potential) locate(statistics []float64) (knot int, across, up float64) {
	column, across := p.column(statistics[p.lead])
	if p.ridge == nil {
		return column, across, 0
	}
	left, right := p.ridge[column], p.ridge[column+1]
	z := (statistics[1-p.lead] - mix(left.mean, right.mean, across)) * mix(left.inverseSD, right.inverseSD, across)
	// Rows are one standard deviation apart at the ridge, and widen away from it.
	height := math.Sqrt(16+8*math.Abs(z)) - 4
	if height > sideKnots {
		height = sideKnots
	}
	height = sideKnots + math.Copysign(height, z)
	row := int(height)
	return row*p.columns + column, across, height - float64(row)
}

func mix(from, to, share float64) float64 { return from + share*(to-from) }

// LogWeight implements sampler.Bias.
func (p *potential) LogWeight(statistics []float64) float64 {
	s := p.cachedLocation(statistics)
	knot, across, up := s.knot, s.across, s.up
	value := mix(p.knots[knot], p.knots[knot+1], across)
	if p.ridge != nil {
		knot += p.columns
		value = mix(value, mix(p.knots[knot], p.knots[knot+1], across), up)
	}
	if p.guess != nil {
		value -= p.guess[int(statistics[p.lead])]
	}
	return value
}

// around lists the knots around the statistics, and the share of each.
func (p *potential) around(statistics []float64) (knots [4]int, shares [4]float64) {
	s := p.cachedLocation(statistics)
	knot, across, up := s.knot, s.across, s.up
	above := knot
	if p.ridge != nil {
		above += p.columns
	}
	return [4]int{knot, knot + 1, above, above + 1},
		[4]float64{(1 - across) * (1 - up), across * (1 - up), (1 - across) * up, across * up}
}

// penalize lowers the weight around the statistics, as Wang and Landau do. Knots then
// fall at one pace when each gets visits in proportion to its target.
func (p *potential) penalize(statistics []float64, gain float64) {
	knots, shares := p.around(statistics)
	for i, knot := range knots {
		p.knots[knot] -= gain * shares[i] / max(leastTarget, p.targets[knot])
	}
}

// addTarget gives a newly seen bin of these widths its share of the target histogram: the part
// of a square of knots that it fills. Equal shares for all knots would not do, since a
// knot outside the polytope can never get its own, and would rise for ever.
func (p *potential) addTarget(at, widths Pair) {
	area := min(1, p.binning.position(at[p.lead]+widths[p.lead])-p.binning.position(at[p.lead]))
	if p.ridge != nil {
		higher := at
		higher[1-p.lead] += widths[1-p.lead]
		from, _, fromUp := p.locate(at[:])
		to, _, toUp := p.locate(higher[:])
		area *= min(1, float64((to-from)/p.columns)+toUp-fromUp)
	}
	knots, shares := p.around(at[:])
	for i, knot := range knots {
		p.targets[knot] += area * shares[i]
	}
	p.targetSum += area
}

// clamp keeps the knots of each line within depth of its lowest, which is the ridge,
// and lets them rise away from it only so fast. A knot that the chain has not reached
// is left ever higher above the rest, and would otherwise be a trap once it got there.
func (p *potential) clamp(depth float64) {
	lines, stride := 1, 1
	if p.ridge != nil {
		lines, stride = p.columns, p.columns
	}
	for start := range lines {
		lowest := start
		for knot := start; knot < len(p.knots); knot += stride {
			if p.knots[knot] < p.knots[lowest] {
				lowest = knot
			}
		}
		for _, step := range [2]int{-stride, stride} {
			rise := 0.0
			for knot := lowest + step; knot >= 0 && knot < len(p.knots); knot += step {
				p.knots[knot] = min(p.knots[knot], p.knots[lowest]+depth, p.knots[knot-step]+1.5*rise+firstRise)
				rise = max(0, p.knots[knot]-p.knots[knot-step])
			}
		}
	}
}

// setRidge starts to weigh the other statistic too.
func (p *potential) setRidge(ridge []ridgePoint) {
	p.ridge, p.knots = ridge, slices.Repeat(p.knots, 2*sideKnots+2)
	p.targets, p.targetSum = make([]float64, len(p.knots)), 0
	clear(p.recent[:])
}

// regression gathers the sums for a straight line through points near one column.
type regression struct{ n, x, y, xx, xy, yy float64 }

func (r *regression) add(x, y float64) {
	r.n, r.x, r.y, r.xx, r.xy, r.yy = r.n+1, r.x+x, r.y+y, r.xx+x*x, r.xy+x*y, r.yy+y*y
}

// ridgeOf fits each column's line, in which x is the distance from the column. A column
// with too few points copies the one before.
func ridgeOf(columns []regression) []ridgePoint {
	const leastSD = 0.5
	ridge, point := make([]ridgePoint, len(columns)), ridgePoint{inverseSD: 1 / leastSD}
	for column, r := range columns {
		if r.n >= 8 {
			x, y := r.x/r.n, r.y/r.n
			covariance := r.xy/r.n - x*y
			slope := covariance / (r.xx/r.n - x*x + 1e-4)
			variance := r.yy/r.n - y*y - slope*covariance
			point = ridgePoint{y - slope*x, 1 / math.Sqrt(max(variance, leastSD*leastSD))}
		}
		ridge[column] = point
	}
	return ridge
}
