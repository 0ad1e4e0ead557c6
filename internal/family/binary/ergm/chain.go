package ergm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"ergmlab/internal/common/rng"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family"
	"ergmlab/internal/family/binary/sampler"
)

// Sweep implements family.Family.
func (m *Model) Sweep() int { return sampler.Sweep(m.bound) }

// NewChain implements family.Family.
func (m *Model) NewChain(ctx context.Context, start family.Start, coefficients []float64, random *rng.Stream) (family.Chain, error) {
	ties, err := m.startingTies(start)
	if err != nil {
		return nil, err
	}
	c := &chain{model: m, coefficients: slices.Clone(coefficients)}
	if mayCheckLazily(m.bound) {
		c.spare = rng.New(random.Uint64())
	}
	shaped := start.Saved == nil && (start.Origin == family.Sparse || start.Origin == family.Dense)
	lazy := c.spare != nil && len(m.bound.Network.Ties) >= lazyTies
	if lazy && !shaped {
		return c, c.relax(ctx, ties)
	}
	if err = c.restart(ctx, m.bound, ties, random); err != nil || !shaped {
		return c, err
	}
	if start.Origin == family.Sparse {
		err = c.Thin(ctx)
	} else {
		err = c.Thicken(ctx, min(3*len(ties)+10, len(ties)+(m.mostTies-len(ties))/2))
	}
	if lazy && err == nil {
		err = c.relax(ctx, c.Graph().TieList())
	}
	return c, err
}

func (m *Model) startingTies(start family.Start) (ties []network.Tie, _ error) {
	switch {
	case start.Saved != nil:
		return savedTies(start.Saved)
	case start.Origin == family.Densest:
		for v := range m.bound.Network.Size() {
			ties = m.appendDensest(ties, v)
		}
	default:
		ties = m.bound.Network.Ties
	}
	return ties, nil
}

// chain is a sampler.Chain as a family.Chain.
type chain struct {
	*sampler.Chain
	model        *Model
	coefficients []float64
	bias         family.Bias
	work         float64

	// lazy is set while the degeneracy bound is checked only in Settle.
	lazy *lazyBound
	// spare is the random stream for lazy checking if that is yet to be tried, or nil.
	spare *rng.Stream
}

// SetCoefficients implements family.Chain.
func (c *chain) SetCoefficients(coefficients []float64) {
	c.Chain.SetCoefficients(coefficients)
	copy(c.coefficients, coefficients)
}

// SetBias implements family.Chain.
func (c *chain) SetBias(bias family.Bias) {
	c.Chain.SetBias(bias)
	c.bias = bias
}

// Run implements family.Chain.
func (c *chain) Run(steps int) {
	before := c.BoundWork()
	c.Chain.Run(steps)
	if c.charge(steps, c.BoundWork()-before); c.lazy != nil {
		c.lazy.age += steps
	}
}

// shedRounding makes a dependent statistic exactly zero once all that was added to it has been taken off again.
// Chains that differed in that rounding error alone would seem never to meet. A covariate's true sum can be as small.
func (c *chain) shedRounding() {
	const rounding = 1e-7
	statistics := c.Statistics()
	for s, value := range statistics {
		if math.Abs(value) < rounding && c.model.description.Statistics[s].Dependent {
			statistics[s] = 0
		}
	}
}

// Work implements family.Chain.
func (c *chain) Work() float64 { return c.work }

// Escaped implements family.Chain.
func (c *chain) Escaped() bool {
	return c.Graph().Ties() > c.model.mostTies || c.lazy != nil && c.Graph().Ties() > c.lazy.mostTies
}

// Network implements family.Chain.
func (c *chain) Network() *network.Network {
	return c.model.bound.Network.WithTies(c.Graph().SortedTies(), nil)
}

// Save implements family.Chain. Ties come by sender, so each is a short step from the last one's, and a receiver.
func (c *chain) Save() []byte {
	saved, last := make([]byte, 0, 4*c.Graph().Ties()), int32(0)
	for _, tie := range c.Graph().TieList() {
		saved, last = binary.AppendUvarint(binary.AppendUvarint(saved, uint64(tie.From-last)), uint64(tie.To)), tie.From
	}
	return saved
}

func savedTies(saved []byte) ([]network.Tie, error) {
	ties, from := make([]network.Tie, 0, len(saved)/3), int32(0)
	for reader := bytes.NewReader(saved); reader.Len() > 0; {
		step, stepErr := binary.ReadUvarint(reader)
		to, err := binary.ReadUvarint(reader)
		if err = cmp.Or(stepErr, err); err != nil {
			return nil, fmt.Errorf("reading a saved network: %w", err)
		}
		from += int32(step)
		ties = append(ties, network.Tie{From: from, To: int32(to)})
	}
	return ties, nil
}
