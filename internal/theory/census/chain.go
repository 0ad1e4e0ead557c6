package census

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/common/geom"
	"ergmlab/internal/family/binary/sampler"
)

// A chain's run has a fixed number of rounds, in phases that end at these. It flattens
// the leading statistic alone and finds the ridge; explores at a high gain; lets its
// potential converge as the gain falls; and then counts visits at a small constant gain.
const (
	ridgeRounds   = 2
	exploreRounds = 10
	learnRounds   = 44
	rounds        = 100
)

const (
	// interval is the number of steps between updates of the potential, and batch the number of
	// updates between checks of the context.
	interval = 8
	batch    = 256
)

// Higher gains than these drive the chain into graphs that it takes too long to leave.
const (
	mostGain       = 0.3
	finalTotalGain = 3
)

// adaptiveChain is one flat-histogram chain. The chains share nothing, so their variance gives
// the Monte Carlo error.
type adaptiveChain struct {
	*sampler.Chain
	bias *potential
	bins *[2]binning
	// batches is the length of a round.
	batches int
	// leadDepth is how far down in log count the chain flattens the leading statistic
	// alone, and depth how far below the ridge it flattens the whole table.
	leadDepth, depth float64

	regressions []regression
	// visits[x][y] is 0 for a bin never seen, and else one more than its counted visits.
	visits [][]uint32
	// seen holds the statistics of the first graph seen in each bin.
	seen []geom.Point
	// knotSums adds up the potential while visits are counted, in so many snapshots.
	knotSums  []float64
	snapshots int
}

// gain is Wang and Landau's modification factor, in logs. It is scheduled by its total: the
// change in log weight that it could make at every knot in use if it lasted the whole run.
func (c *adaptiveChain) gain(round int, share float64) float64 {
	perTotal := (8 + c.bias.targetSum) / float64(rounds*c.batches*batch)
	from, to, progress := 15*c.depth, float64(finalTotalGain), (float64(round-exploreRounds)+share)/(learnRounds-exploreRounds)
	if round < ridgeRounds {
		from, to, progress = 400*c.leadDepth, 50*finalTotalGain, (float64(round)+share)/ridgeRounds
	}
	from, to = min(mostGain, from*perTotal), min(mostGain, to*perTotal)
	return from * math.Pow(to/from, max(0, min(1, progress)))
}

func (c *adaptiveChain) run(ctx context.Context, round int) error {
	const batchesPerSnapshot = 8
	c.prepare(round)
	gain := 0.0
	for b := 0; b < c.batches && ctx.Err() == nil; b++ {
		if b%batchesPerSnapshot == 0 {
			if c.regressions != nil {
				c.bias.clamp(c.leadDepth)
			} else {
				c.bias.clamp(c.depth)
			}
			gain = c.gain(round, float64(b)/float64(c.batches))
			if round >= learnRounds {
				floats.Add(c.knotSums, c.bias.knots)
				c.snapshots++
			}
		}
		for range batch {
			c.Run(interval)
			c.bias.penalize(c.Statistics(), gain)
			c.record(PairOf(c.Statistics()), round >= learnRounds)
		}
	}
	return ctx.Err()
}

func (c *adaptiveChain) prepare(round int) {
	switch {
	case round == 0:
		c.record(PairOf(c.Statistics()), false)
	case round == ridgeRounds && c.regressions != nil:
		c.bias.setRidge(ridgeOf(c.regressions))
		c.regressions = nil
		for _, point := range c.seen {
			c.addTarget(Pair{point.X, point.Y})
		}
	case round == learnRounds:
		c.knotSums = make([]float64, len(c.bias.knots))
	}
}

func (c *adaptiveChain) record(at Pair, counted bool) {
	x, y := c.bins[0].nearest(at[0]), c.bins[1].nearest(at[1])
	if x >= len(c.visits) || y >= len(c.visits[x]) {
		c.visits = reaching(c.visits, x)
		c.visits[x] = reaching(c.visits[x], y)
	}
	if c.visits[x][y] == 0 {
		c.visits[x][y], c.seen = 1, append(c.seen, at.point())
		if c.regressions == nil {
			c.addTarget(at)
		}
	}
	if counted {
		c.visits[x][y]++
	}
	if lead := c.bias.lead; c.regressions != nil {
		column, across := c.bias.column(at[lead])
		if across > 0.5 {
			column++
		}
		if c.regressions[column].add(at[lead]-c.bias.places[column], at[1-lead]); c.bias.targets[column] == 0 {
			c.bias.targets[column] = 1
			c.bias.targetSum++
		}
	}
}

func (c *adaptiveChain) addTarget(at Pair) {
	c.bias.addTarget(at, Pair{c.bins[0].spacing(at[0]), c.bins[1].spacing(at[1])})
}

// reaching grows a list until it has the index.
func reaching[T any](list []T, index int) []T {
	if index < len(list) {
		return list
	}
	return append(list, make([]T, index+1-len(list))...)
}

// counted is the number of visits to a bin while visits were counted.
func (c *adaptiveChain) counted(x, y int) float64 {
	if x >= len(c.visits) || y >= len(c.visits[x]) {
		return 0
	}
	return float64(max(1, c.visits[x][y]) - 1)
}

// meanPotential averages the potential over the time in which visits were counted, which
// cancels the ripples that the gain leaves.
func (c *adaptiveChain) meanPotential() *potential {
	mean := *c.bias
	if c.snapshots > 0 {
		mean.knots = floats.ScaleTo(make([]float64, len(c.knotSums)), 1/float64(c.snapshots), c.knotSums)
	}
	return &mean
}
