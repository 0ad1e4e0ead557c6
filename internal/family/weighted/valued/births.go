package valued

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/common/rng"
)

const (
	// turnShare of a sparse chain's steps propose a new tie, and as many the end of one. The rest reweigh one.
	turnShare = 0.4
	// nearShare of the new ties return a tie, and as many close a two-step path, if some term responds to that.
	nearShare = 0.25
	// blindShare of the others pay no heed to the coefficients.
	blindShare = 0.05
)

// births chooses a sparse chain's pairs: its ties, and the empty pairs about as often as they would be tied.
type births struct {
	*blocks
	model *Model
	// ties lists the free pairs whose weight is not zero.
	ties    []pair
	classes []birth
	// upTo sums the chances of the classes.
	upTo               []float64
	returning, closing float64
	// logZero is the base's log density at 0.
	logZero float64
	ahead   ahead
}

// birth is how the ties of one class are proposed. Their weight follows the tilted base, but is never zero.
type birth struct {
	tilt float64
	// logOdds is that of a weight other than zero under the tilted base, and one the chance that it is then 1.
	logOdds, one float64
	// chance is that of drawing any one of its pairs.
	chance float64
}

func (m *Model) newBirths() *births {
	t := m.table()
	b := &births{blocks: t.blocks, model: m, classes: make([]birth, t.classes()), upTo: make([]float64, t.classes()), logZero: m.Base.LogDensity(0)}
	if m.Network.Directed && slices.ContainsFunc(m.coupled, func(t slotted) bool { return t.reciprocity }) {
		b.returning = nearShare
	}
	if m.closes() {
		b.closing = nearShare
	}
	return b
}

func (m *Model) closes() bool {
	return slices.ContainsFunc(m.coupled, func(t slotted) bool { return t.closure })
}

// follow suits the proposals to some coefficients, and returns about how many ties they give
// without the dependent terms.
func (b *births) follow(coefficients []float64) (ties float64) {
	m, h := b.model, b.model.habits()
	b.ahead.hasFar = false
	var shared trend
	for _, t := range m.coupled {
		for s := t.first; s < t.first+len(t.Names) && t.untabled; s++ {
			shared.add(coefficients[s], h.coupled[s])
		}
	}
	logOne := m.Base.LogDensity(1)
	for class := range b.classes {
		q, own := h.trendOf(shared, m.table().class(int32(class)), coefficients), &b.classes[class]
		if own.tilt = q.linear + 2*q.square*h.centre; own.tilt >= m.support.MaxTilt() {
			own.tilt = m.support.MaxTilt() - 1/h.spread
		}
		// Where nearly all mass is at zero, the difference has no digits left, and every tie weighs 1.
		logFirst := logOne + own.tilt - b.logZero
		if own.logOdds = logFirst; logFirst > -18 {
			gap := m.Base.Tilted(own.tilt).L - b.logZero
			own.logOdds = gap + math.Log(-math.Expm1(-gap))
		}
		own.one = math.Exp(logFirst - own.logOdds)
		own.chance = 1 / (1 + math.Exp(q.square*h.centre*h.centre-own.logOdds-q.bump))
		ties += own.chance * b.sizes[class]
	}
	for class := range b.classes {
		b.classes[class].chance += (blindShare*ties + 1e-9) / float64(m.freePairs())
		b.upTo[class] = b.classes[class].chance * b.covered(int32(class))
	}
	total := floats.CumSum(b.upTo, b.upTo)[len(b.upTo)-1]
	for class := range b.classes {
		b.classes[class].chance /= total
	}
	return ties
}

// drawFar draws a pair by its class's chance. At times it draws none.
func (b *births) drawFar(random *rng.Stream) (p pair, drawn bool) {
	rank := random.Float64() * b.upTo[len(b.upTo)-1]
	class := int32(sort.Search(len(b.upTo), func(class int) bool { return b.upTo[class] > rank }))
	if int(class) == len(b.upTo) {
		return p, false
	}
	p = b.draw(class, random)
	return p, p.class == class && b.model.isFree(p.i, p.j)
}

// drawPair draws a free pair, or none.
func (b *births) drawPair(s *State, random *rng.Stream) (p pair, drawn bool) {
	var i, j int32
	switch choice := random.Float64(); {
	case choice >= b.returning+b.closing:
		return b.nextFar(s, random)
	case choice >= b.returning:
		middle, sides := random.Below(s.n), s.sides()
		first, second := sides[random.Below(len(sides))].rows[middle].links, sides[random.Below(len(sides))].rows[middle].links
		if len(first) > 0 && len(second) > 0 {
			i, j = first[random.Below(len(first))].node, second[random.Below(len(second))].node
		}
	case len(b.ties) > 0:
		tie := b.ties[random.Below(len(b.ties))]
		i, j = tie.j, tie.i
	}
	if !b.model.isFree(i, j) {
		return p, false
	}
	p = b.pair(i, j)
	s.fetch(p)
	return p, true
}

// logBalance is what a new tie's log ratio gains from its proposal, among so many other ties.
func (b *births) logBalance(s *State, p pair, weight float64, others int) float64 {
	i, j, own := int(p.i), int(p.j), &b.classes[p.class]
	chance := (1 - b.returning - b.closing) * own.chance
	if b.returning > 0 && s.In.at(i, j) != 0 && b.model.isFree(p.j, p.i) {
		chance += b.returning / float64(others)
	}
	if sides := s.sides(); b.closing > 0 {
		// Four choices of sides share a directed network's draws; an undirected pair comes in two orders.
		share := 2 * b.closing / float64(s.n)
		if s.Directed() {
			share /= 8
		}
		for a, first := range sides {
			for c, second := range sides {
				eachShared(first, i, second, j, func(middle int, _, _ float64) bool {
					chance += share / float64(len(sides[len(sides)-1-a].rows[middle].links)*len(sides[len(sides)-1-c].rows[middle].links))
					return true
				})
			}
		}
	}
	return own.logOdds - own.tilt*weight - math.Log(chance*float64(others+1))
}

// drawWeight draws by rejection where zeros are few, and else by inversion.
func (b *births) drawWeight(class int32, random *rng.Stream) float64 {
	own, measure := &b.classes[class], &b.model.Base
	for own.logOdds > -0.5 {
		if x := measure.Draw(random, own.tilt); x != 0 {
			return x
		}
	}
	x := 1.0
	for mass, left := own.one, random.Float64()-own.one; left > 0 && mass > 1e-17 && x < b.model.support.High; left -= mass {
		x++
		mass = math.Exp(measure.LogDensity(x) - b.logZero + own.tilt*x - own.logOdds)
	}
	return x
}

// stepAmongTies proposes a new tie, the end of one, or another weight for one.
func (c *Chain) stepAmongTies() {
	b, choice := c.births, c.random.Float64()
	if choice < turnShare {
		p, drawn := b.drawPair(c.state, c.random)
		if !drawn || c.state.At(int(p.i), int(p.j)) != 0 {
			return
		}
		to := b.drawWeight(p.class, c.random)
		if c.expand(p); c.try(p, 0, to, b.logBalance(c.state, p, to, len(b.ties))) {
			b.ties = append(b.ties, p)
		}
		return
	}
	if len(b.ties) == 0 {
		return
	}
	at, last := b.nextTie(c.state, c.random), len(b.ties)-1
	p := b.ties[at]
	from := c.state.At(int(p.i), int(p.j))
	switch c.expand(p); {
	case choice < 2*turnShare:
		if c.try(p, from, 0, -b.logBalance(c.state, p, from, last)) {
			b.ties[at], b.ties = b.ties[last], b.ties[:last]
		}
	case choice < turnShare+0.5:
		c.walk(p, from, 1)
	default:
		if to := b.drawWeight(p.class, c.random); to != from {
			c.try(p, from, to, b.classes[p.class].tilt*(from-to))
		}
	}
}
