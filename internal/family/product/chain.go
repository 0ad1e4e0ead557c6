package product

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"

	"ergmlab/internal/common/rng"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family"
)

// Sweep implements family.Family.
func (m *Model) Sweep() int { return max(1, m.sweep) }

// turnOf is the steps of a part in a sweep of the whole. A network of a few pairs needs fewer than its own sweep.
func turnOf(part family.Part) int {
	if d := part.Describe(); d.Outcome == family.Ties {
		return int(min(int64(part.Sweep()), d.Network.Pairs()+1))
	}
	return part.Sweep()
}

// chain gives each part's chain a sweep in turn. Under a bias the parts depend on each other,
// and the one whose turn it is sees the others' statistics as fixed.
type chain struct {
	model   *Model
	members []member
	// position counts the steps made of the current sweep. The next is that of members[turn] or a later one.
	position, turn int

	statistics []float64
	bias       *partBias
	work       float64
	escaped    bool
}

type member struct {
	family.Chain
	links family.Links
	// Its turn is so many steps of each sweep, from the first.
	first, sweep int
}

// stepsBefore counts its steps before a position, which may lie some sweeps of the whole ahead.
func (m *member) stepsBefore(position, wholeSweep int) int {
	return position/wholeSweep*m.sweep + min(m.sweep, max(0, position%wholeSweep-m.first))
}

// partBias is a bias on the whole's statistics, as a function of one part's.
type partBias struct {
	whole       family.Bias
	links       family.Links
	rest, total []float64
}

func (b *partBias) LogWeight(own []float64) float64 {
	copy(b.total, b.rest)
	b.links.Add(b.total, 1, own)
	return b.whole.LogWeight(b.total)
}

// NewChain implements family.Family.
func (m *Model) NewChain(ctx context.Context, start family.Start, coefficients []float64, random *rng.Stream) (family.Chain, error) {
	c := &chain{model: m, statistics: make([]float64, m.dim())}
	first := 0
	for _, part := range m.spec.Parts {
		own := part.Coefficients(coefficients)
		ownStart, err := nextStart(ctx, &start, part, own)
		if err != nil {
			return nil, err
		}
		chain, err := part.NewChain(ctx, ownStart, own, rng.New(random.Uint64()))
		if err != nil {
			return nil, err
		}
		// Lazy checks would have to pass in every network at once, which is rare among many.
		if _, err := chain.Enforce(ctx); err != nil {
			return nil, err
		}
		c.members = append(c.members, member{chain, part.Links, first, turnOf(part)})
		first += turnOf(part)
		c.work += chain.Work()
	}
	c.recount()
	return c, nil
}

// nextStart takes a part's start from the whole's.
func nextStart(ctx context.Context, start *family.Start, part family.Part, coefficients []float64) (family.Start, error) {
	own := family.Start{Origin: start.Origin}
	if start.Saved != nil {
		length, read := binary.Uvarint(start.Saved)
		if read <= 0 || length > uint64(len(start.Saved)-read) {
			return own, errors.New("reading saved networks: they are cut short")
		}
		own.Saved, start.Saved = start.Saved[read:][:length], start.Saved[read:][length:]
	} else if start.Origin == family.Densest {
		if extreme, err := part.Extreme(ctx, coefficients); extreme == nil || !extreme.Offered {
			return family.Start{Origin: family.Dense}, err
		}
	}
	return own, nil
}

// recount sheds the rounding errors of the running sums.
func (c *chain) recount() {
	clear(c.statistics)
	for _, m := range c.members {
		m.links.Add(c.statistics, 1, m.Statistics())
	}
}

func (c *chain) SetCoefficients(coefficients []float64) {
	for at, m := range c.members {
		m.SetCoefficients(c.model.spec.Parts[at].Coefficients(coefficients))
	}
}

func (c *chain) SetBias(bias family.Bias) {
	if bias != nil {
		c.bias = &partBias{whole: bias, rest: c.statistics, total: make([]float64, len(c.statistics))}
		return
	}
	c.bias = nil
	for _, m := range c.members {
		m.SetBias(nil)
	}
}

// move lets one member make some steps. Meanwhile the statistics are those of the others.
func (c *chain) move(m *member, steps int, run func(family.Chain, int)) {
	m.links.Add(c.statistics, -1, m.Statistics())
	if c.bias != nil {
		c.bias.links = m.links
		m.SetBias(c.bias)
	}
	before := m.Work()
	run(m.Chain, steps)
	c.work += m.Work() - before
	c.escaped = c.escaped || m.Escaped()
	m.links.Add(c.statistics, 1, m.Statistics())
}

// Tune gives every member the steps that it would get alone, since each has its own proposals.
func (c *chain) Tune(steps int) {
	for at := range c.members {
		c.move(&c.members[at], min(steps, 2*c.members[at].sweep), family.Chain.Tune)
	}
}

func (c *chain) Run(steps int) {
	for steps > 0 && c.model.sweep > 0 {
		m := &c.members[c.turn]
		if count := min(steps, m.first+m.sweep-c.position); count > 0 {
			c.move(m, count, family.Chain.Run)
			steps, c.position = steps-count, c.position+count
		} else if c.turn++; c.turn == len(c.members) {
			c.turn, c.position = 0, 0
		}
	}
}

// Biased implements family.Parted.
func (c *chain) Biased() bool { return c.bias != nil }

// AppendRecords implements family.Parted. Each member makes the steps that Run would give it.
func (c *chain) AppendRecords(records []float64, runs, steps int, run func(family.Chain, int) error) (_ []float64, err error) {
	dim, sweep, added := len(c.statistics), c.model.Sweep(), make([]float64, runs*len(c.statistics))
	for _, m := range c.members {
		before := m.Work()
		for at := 0; at < runs && err == nil; at++ {
			from := c.position + at*steps
			err = run(m.Chain, m.stepsBefore(from+steps, sweep)-m.stepsBefore(from, sweep))
			m.Settle()
			m.links.Add(added[at*dim:], 1, m.Statistics())
		}
		if c.work += m.Work() - before; err != nil {
			c.escaped = c.escaped || m.Escaped()
			c.recount()
			return append(records, c.statistics...), err
		}
	}
	c.turn, c.position = 0, (c.position+runs*steps)%sweep
	copy(c.statistics, added[(runs-1)*dim:])
	return append(records, added...), nil
}

func (c *chain) Settle() bool {
	defer c.recount()
	return !slices.ContainsFunc(c.members, func(m member) bool { return !m.Settle() })
}

func (*chain) Enforce(context.Context) (bool, error) { return false, nil }
func (c *chain) Escaped() bool                       { return c.escaped }
func (c *chain) Work() float64                       { return c.work }
func (c *chain) Statistics() []float64               { return c.statistics }

func (c *chain) Network() *network.Network {
	networks := make([]*network.Network, len(c.members))
	for at, m := range c.members {
		networks[at] = m.Network()
	}
	return c.model.description.Network.WithTies(family.JoinTies(networks))
}

func (c *chain) Save() (saved []byte) {
	for _, m := range c.members {
		own := m.Save()
		saved = append(binary.AppendUvarint(saved, uint64(len(own))), own...)
	}
	return saved
}
