package ergm

import "ergmlab/internal/family/binary/state"

// searchSeconds is the cost of a search for a pair's shared partners.
const searchSeconds = 5e-9

func (c *chain) charge(steps, boundWork int) {
	c.work += float64(steps+c.TakeExtraSteps())*c.StepSeconds() +
		float64(boundWork)*state.WorkSeconds + float64(c.Graph().TakeSearches())*searchSeconds
}
