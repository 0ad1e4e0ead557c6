package sampler

import "ergmlab/internal/family/binary/model"

// Budgets count work in forecast seconds, never in measured ones, so that a seed gives the same
// verdict on any machine. These nanoseconds were fitted on a 2-core cloud machine.
const (
	stepCost, statisticCost, biasCost = 25, 3, 25
	// A dependent term costs termCost, and one that counts shared partners also partnerCost for each tie of a node.
	termCost, partnerCost = 14, 3
	// Steps cost largeFactor times as much once the graph has left the cache, and smallFactor
	// times while a node's neighbours fit in two words.
	largeFactor, smallFactor, smallNodes = 2.3, 0.7, 128
)

// StepSeconds forecasts a step that toggles one pair, apart from the degeneracy bound.
func StepSeconds(m *model.Model, meanDegree float64) float64 {
	cost := stepCost + statisticCost*float64(m.Dim())
	for _, t := range m.Terms {
		if t.Value == nil {
			cost += termCost
		}
		if t.Closure {
			cost += partnerCost * meanDegree
		}
	}
	return 1e-9 * cost
}

// StepSeconds is that forecast for the current graph and bias.
func (c *Chain) StepSeconds() float64 {
	g := c.graph
	step := StepSeconds(c.model, 2*float64(g.Ties())/float64(g.Size()))
	if c.bias != nil {
		step += 1e-9 * biasCost
	}
	if g.Large() {
		step *= largeFactor
	} else if g.Size() <= smallNodes {
		step *= smallFactor
	}
	return step
}
