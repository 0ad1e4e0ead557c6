package toy

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/common/rng"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family"
)

const stepSeconds = 4e-8

// chain flips a uniform switch, and now and then holds still so that the count's parity cannot alternate.
type chain struct {
	size               int
	on                 []byte
	sums, coefficients []float64
	bias               family.Bias
	random             *rng.Stream
	steps              int
}

func (c *chain) Run(steps int) {
	c.steps += steps
	change, proposed := make([]float64, 2), make([]float64, 2)
	for range steps {
		group, chosen := c.random.Below(len(c.on)), c.random.Below(c.size+1)
		count := int(c.on[group])
		change[0], change[1] = 1, float64(count)
		if chosen < count {
			change[0], change[1] = -1, float64(1-count)
		}
		logRatio := floats.Dot(c.coefficients, change)
		if floats.AddTo(proposed, c.sums, change); c.bias != nil {
			logRatio += c.bias.LogWeight(proposed) - c.bias.LogWeight(c.sums)
		}
		if chosen < c.size && c.random.Accept(logRatio) {
			c.on[group] = byte(count + int(change[0]))
			copy(c.sums, proposed)
		}
	}
}

func (c *chain) SetCoefficients(coefficients []float64) { copy(c.coefficients, coefficients) }
func (c *chain) SetBias(bias family.Bias)               { c.bias = bias }
func (c *chain) Tune(steps int)                         { c.Run(steps) }
func (c *chain) Settle() bool                           { return true }
func (c *chain) Enforce(context.Context) (bool, error)  { return false, nil }
func (c *chain) Escaped() bool                          { return false }
func (c *chain) Work() float64                          { return stepSeconds * float64(c.steps) }
func (c *chain) Statistics() []float64                  { return c.sums }
func (c *chain) Network() *network.Network              { return network.Empty(1) }
func (c *chain) Save() []byte                           { return slices.Clone(c.on) }
