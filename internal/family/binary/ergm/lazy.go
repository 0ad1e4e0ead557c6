package ergm

import (
	"context"

	"ergmlab/internal/common/rng"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family/binary/model"
	"ergmlab/internal/family/binary/sampler"
)

// lazyTies is the size from which chains check the bound lazily from the start. Smaller ones do so if checking each step proves costly.
const lazyTies = 1500

// A copy of the network takes half as long as a peeling, so one is kept for keptSweeps.
const keptSweeps = 4

// lazyBound lets a chain ignore the degeneracy bound between readings. In a large network the
// observed bound is seldom binding, yet near enough to make a degeneracy check's repairs long, whereas
// one peeling a reading is cheap.
type lazyBound struct {
	random *rng.Stream
	// inside is a recent network that was found within the bound, and age counts the steps since.
	inside []network.Tie
	age    int
	// mostTies is well past what any graph within the bound has.
	mostTies int
}

// mayCheckLazily leaves out the smallest networks, whose degeneracy check is always quick.
func mayCheckLazily(m *model.Model) bool {
	support := m.Support
	return m.Bounded() && m.Network.Size() > 64 && !support.FixesCounts() && !support.OnlyUnobserved
}

// Tune implements family.Chain.
func (c *chain) Tune(steps int) {
	before := c.BoundWork()
	c.Chain.Tune(steps)
	boundWork := c.BoundWork() - before
	c.charge(steps, boundWork)
	// Only a context could fail the change.
	if c.spare != nil && 3*boundWork > steps && c.relax(context.Background(), c.Graph().TieList()) == nil {
		c.Chain.Tune(steps)
	}
}

// Settle implements family.Chain.
func (c *chain) Settle() bool {
	if c.shedRounding(); c.lazy == nil {
		return true
	}
	inside := c.Skeleton().Within(c.model.bound.Support.K)
	if inside && c.lazy.age >= keptSweeps*c.model.Sweep() {
		c.lazy.inside, c.lazy.age = c.Graph().TieList(), 0
	}
	c.charge(0, (c.Graph().Size()+c.Graph().Ties())/4)
	return inside
}

// Enforce implements family.Chain.
func (c *chain) Enforce(ctx context.Context) (bool, error) {
	lazy := c.lazy
	if c.lazy, c.spare = nil, nil; lazy == nil {
		return false, nil
	}
	err := c.restart(ctx, c.model.bound, lazy.inside, lazy.random)
	if err == nil {
		c.Tune(min(2*c.model.Sweep(), 1<<13))
	}
	return true, err
}

// relax goes on without a degeneracy check, from ties that are within the bound.
func (c *chain) relax(ctx context.Context, ties []network.Tie) error {
	b, support := c.model.bound, c.model.bound.Support
	most := support.K * b.Network.Size() * 5 / 4
	if b.Network.Directed {
		most *= 2
	}
	c.lazy, c.spare = &lazyBound{random: c.spare, inside: ties, mostTies: most}, nil
	support.K = model.Unbounded
	return c.restart(ctx, b.On(support), ties, rng.New(c.lazy.random.Uint64()))
}

func (c *chain) restart(ctx context.Context, m *model.Model, ties []network.Tie, random *rng.Stream) error {
	fresh, err := sampler.New(ctx, m, ties, random)
	if err != nil {
		return err
	}
	fresh.SetCoefficients(c.coefficients)
	fresh.SetBias(c.bias)
	c.Chain = fresh
	return nil
}
