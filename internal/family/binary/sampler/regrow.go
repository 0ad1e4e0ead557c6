package sampler

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"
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
		first, _ := c.nodesOf(v.role)
		for v.due += steps; v.due > 0; v.due -= len(c.partnersOf(v.role, first)) + 16 {
			c.leap(v)
		}
	}
}

// nodesAt lists the nodes at the valley's low side, or else those above it, until its next call.
func (c *Chain) nodesAt(v *valley, low bool) []int32 {
	side := c.sideOf(v.role)
	c.shared = c.shared[:0]
	for node, end := c.nodesOf(v.role); node < end; node++ {
		if degree := side.Degree(node); degree >= v.low && (degree == v.low) == low {
			c.shared = append(c.shared, node)
		}
	}
	return c.shared
}

// leap gives more ties to a node at the valley's low side, or takes a node down to there.
func (c *Chain) leap(v *valley) {
	growing := c.random.Uint64()>>63 == 0
	node, found := c.drawFrom(c.nodesAt(v, growing))
	if !found {
		return
	}
	if c.links.reset(); growing {
		if logRatio := c.grow(v, node); len(c.links.arcs) > 0 {
			c.tryReplacing(nil, c.links.arcs, -logRatio)
		}
		return
	}
	ties := c.links.arcs
	for _, other := range c.sideOf(v.role).Neighbours(node) {
		ties = append(ties, v.tie(node, other))
	}
	for range v.low {
		kept := c.random.Below(len(ties))
		ties = slices.Delete(ties, kept, kept+1)
	}
	if c.links.arcs = ties; !slices.ContainsFunc(ties, c.isFixed) {
		c.tryReplacing(ties, nil, c.grow(v, node))
	}
}

// grow passes over a node's pairs, and ties each with its probability given those before it, as if the
// node were past the valley already. It puts those ties in links or, if links holds some that the node has,
// follows them. It leaves the graph as it was, and returns the log of the chance of proposing
// that growth over that of proposing its undoing.
func (c *Chain) grow(v *valley, node int32) (logRatio float64) {
	ties, side, partners := c.links.arcs, c.sideOf(v.role), c.partnersOf(v.role, node)
	drawing := len(ties) == 0
	copy(c.before, c.tracker.Statistics)
	defer copy(c.tracker.Statistics, c.before)
	for _, tie := range ties {
		c.tracker.Undo(tie.From, tie.To, false)
	}
	logRatio = -math.Log(float64(len(c.nodesAt(v, true))))
	start := c.random.Below(len(partners))
	for at := range partners {
		other := partners[(start+at)%len(partners)]
		tie := v.tie(node, other)
		if other == node || c.isFixed(tie) || side.Has(node, other) {
			continue
		}
		degree := side.Degree(node)
		logOdds := c.logOdds[c.table.Kind(tie.From, tie.To)] + c.tracker.Evaluate(tie.From, tie.To, 0) +
			c.tracker.DegreeShare(v.role == sending, max(degree, v.high)) - c.tracker.DegreeShare(v.role == sending, degree)
		chance := 1 / (1 + math.Exp(-min(logOdds, surestLogOdds)))
		if drawing && c.random.Float64() < chance {
			ties = append(ties, tie)
		} else if drawing || !slices.Contains(ties, tie) {
			logRatio += math.Log1p(-chance)
			continue
		}
		logRatio += math.Log(chance)
		c.tracker.Undo(tie.From, tie.To, true)
	}
	logRatio += math.Log(float64(len(c.nodesAt(v, false)))) + combin.LogGeneralizedBinomial(float64(side.Degree(node)), float64(v.low))
	if c.links.arcs = ties; drawing {
		for _, tie := range ties {
			c.tracker.Undo(tie.From, tie.To, false)
		}
	}
	return logRatio
}

// surestLogOdds leaves every pair some chance of being passed over, so that any node can be taken down.
const surestLogOdds = 4
