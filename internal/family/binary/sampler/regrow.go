package sampler

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"ergmlab/internal/data/network"
)

// Degree terms can make a node's few ties and its many both likely, and the degrees between them not:
// a pupil names nobody or about eight. Toggles hardly ever cross such a valley, so regrowth leaps it.

// valley is a stretch of unlikely degrees, of the senders or of the receivers.
type valley struct {
	role
	// The valley lies strictly between the degrees low and high.
	low, high int
	// due is the steps that are owed to it.
	due int
}

// A valley that is shallower than this, in log probability, is crossed soon enough.
const leastDepth = 2.5

// findValleys returns each role's deepest one, unless toggles cross it as often as regrowth would come round to each node.
func (c *Chain) findValleys() (valleys []valley) {
	net := c.model.Network
	for _, r := range []role{sending, receiving} {
		v := valley{role: r}
		first, end := c.nodesOf(r)
		others, most := c.graph.Size()-1, 0
		if net.TwoMode() {
			others = c.graph.Size() - int(end-first)
		}
		for node := first; node < end; node++ {
			most = max(most, c.sideOf(r).Degree(node))
		}
		slopes := make([]float64, min(others, 2*most+8))
		for degree := range slopes {
			slopes[degree] = c.tracker.DegreeShare(r == sending, degree) + math.Log(float64(others-degree)/float64(degree+1))
		}
		var depth float64
		v.low, v.high, depth = deepestDip(slopes)
		if sweepsARound := float64(end-first) * float64(others) / float64(Sweep(c.model)); depth > max(leastDepth, math.Log(sweepsARound)) {
			valleys = append(valleys, v)
		}
		if !net.Directed && !net.TwoMode() {
			break
		}
	}
	return valleys
}

// deepestDip finds where a function with these slopes lies furthest below its least concave majorant.
// No tilt changes that, so the other terms' pull on a node's ties need not be known.
func deepestDip(slopes []float64) (low, high int, depth float64) {
	heights, hull := []float64{0}, []int{0}
	chord := func(from, to int) float64 { return (heights[to] - heights[from]) / float64(to-from) }
	for at, slope := range slopes {
		heights = append(heights, heights[at]+slope)
		for last := len(hull) - 1; last > 0 && chord(hull[last-1], hull[last]) < chord(hull[last], at+1); last-- {
			hull = hull[:last]
		}
		hull = append(hull, at+1)
	}
	for corner, to := range hull[1:] {
		from := hull[corner]
		for at := from + 1; at < to; at++ {
			if dip := (chord(from, to) - chord(from, at)) * float64(at-from); dip > depth {
				low, high, depth = from, to, dip
			}
		}
	}
	return low, high, depth
}

// regrow counts a step for each pair that it looks at.
func (c *Chain) regrow(steps int) {
	for at := range c.valleys {
		v := &c.valleys[at]
		first, end := c.nodesOf(v.role)
		for v.due += steps; v.due > 0; {
			node := first + int32(c.random.Below(int(end-first)))
			v.due -= 1 + len(c.partnersOf(v.role, node))
			c.leap(v, node)
		}
	}
}

// leap gives more ties to a node at the valley's low side, or takes one from above down to there.
func (c *Chain) leap(v *valley, node int32) {
	ties, neighbours := c.links.arcs[:0], c.sideOf(v.role).Neighbours(node)
	if len(neighbours) < v.low {
		return
	} else if len(neighbours) == v.low {
		ties, logChance := c.grow(v, node, ties, func(_ network.Tie, chance float64) bool { return c.random.Float64() < chance })
		if c.links.arcs = ties; len(ties) > 0 {
			c.tryReplacing(nil, ties, -logChance)
		}
		return
	}
	for _, other := range neighbours {
		ties = append(ties, v.tie(node, other))
	}
	slices.SortFunc(ties, network.Tie.Compare)
	for range v.low {
		kept := c.random.Below(len(ties))
		ties = slices.Delete(ties, kept, kept+1)
	}
	if c.links.arcs = ties; slices.ContainsFunc(ties, c.isFixed) {
		return
	}
	c.toggleUncounted(ties, false)
	_, logChance := c.grow(v, node, ties[len(ties):], func(tie network.Tie, _ float64) bool {
		_, had := slices.BinarySearchFunc(ties, tie, network.Tie.Compare)
		return had
	})
	c.toggleUncounted(ties, true)
	c.tryReplacing(ties, nil, logChance)
}

// surestLogOdds leaves every pair some chance of being passed over, so that any node can be taken down.
const surestLogOdds = 4

// grow passes over the pairs of a node at the valley's low side. Each has its chance given the ties before it, as if
// the node were past the valley already. It appends those that are chosen to ties, and leaves the graph as it was.
// It also returns the log of the chance of that growth, over the chance that a leap down would keep just the old ties.
func (c *Chain) grow(v *valley, node int32, ties []network.Tie, chosen func(tie network.Tie, chance float64) bool) (_ []network.Tie, logChance float64) {
	side, partners := c.sideOf(v.role), c.partnersOf(v.role, node)
	start := c.random.Below(max(1, len(partners)))
	for at := range partners {
		other := partners[(start+at)%len(partners)]
		tie := v.tie(node, other)
		if other == node || c.isFixed(tie) || side.Has(node, other) {
			continue
		}
		degree := side.Degree(node)
		logOdds := c.logOdds[c.table.Kind(tie.From, tie.To)] + c.tracker.Evaluate(tie.From, tie.To, 0) +
			c.tracker.DegreeShare(v.role == sending, max(degree, v.high)) - c.tracker.DegreeShare(v.role == sending, degree)
		if chance := 1 / (1 + math.Exp(-min(logOdds, surestLogOdds))); chosen(tie, chance) {
			ties, logChance = append(ties, tie), logChance+math.Log(chance)
			c.toggleUncounted(ties[len(ties)-1:], true)
		} else {
			logChance += math.Log1p(-chance)
		}
	}
	c.toggleUncounted(ties, false)
	return ties, logChance + combin.LogGeneralizedBinomial(float64(v.low+len(ties)), float64(v.low))
}

// toggleUncounted changes the graph alone, for a caller that will change it back.
func (c *Chain) toggleUncounted(ties []network.Tie, add bool) {
	copy(c.before, c.tracker.Statistics)
	for _, tie := range ties {
		c.tracker.Undo(tie.From, tie.To, add)
	}
	copy(c.tracker.Statistics, c.before)
}
