package ergm

import "ergmlab/internal/family/binary/state"

// A tie that a proposal changes and then restores costs extraToggleSteps steps, and a search for a pair's shared partners searchSeconds.
const extraToggleSteps, searchSeconds = 2, 5e-9

func (c *chain) charge(steps, boundWork int) {
	c.work += float64(steps+extraToggleSteps*c.TakeExtraToggles())*c.StepSeconds() +
		float64(boundWork)*state.WorkSeconds + float64(c.Graph().TakeSearches())*searchSeconds
}
