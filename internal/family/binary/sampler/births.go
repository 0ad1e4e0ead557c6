package sampler

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/common/rng"
	"ergmlab/internal/family/binary/model"
)

// births draws pairs in proportion to their odds under the dyad-independent terms, so
// that ties which are likely only inside a small group cost no more than common ones.
type births struct {
	kinds alias
	// blocks[kind] draws one of that kind's places, by size.
	blocks []alias
	places [][]place
	// members holds the nodes, class after class.
	members []int32
	// logRarity[kind] is minus the log of the chance of drawing one given pair of the kind.
	logRarity []float64
	weights   []float64
}

// place locates a block's senders and receivers in members. Within one class, skip is
// 1 and the sender is left out of the receivers.
type place struct{ senders, senderCount, receivers, receiverCount, skip int32 }

func newBirths(table *model.Table) births {
	kinds := len(table.Kinds)
	b := births{
		kinds: newAlias(kinds), blocks: make([]alias, kinds), places: make([][]place, kinds),
		logRarity: make([]float64, kinds), weights: make([]float64, kinds),
	}
	starts := make([]int32, len(table.Members))
	for class, nodes := range table.Members {
		starts[class] = int32(len(b.members))
		b.members = append(b.members, nodes...)
	}
	for kind, pairs := range table.Kinds {
		sizes := make([]float64, len(pairs.Blocks))
		for at, block := range pairs.Blocks {
			p := place{starts[block.From], int32(len(table.Members[block.From])), starts[block.To], int32(len(table.Members[block.To])), 0}
			if block.From == block.To {
				p.receiverCount, p.skip = p.receiverCount-1, 1
			}
			b.places[kind], sizes[at] = append(b.places[kind], p), block.Pairs
		}
		b.blocks[kind] = newAlias(len(sizes))
		b.blocks[kind].fill(sizes)
	}
	return b
}

// weigh sets each pair's weight to its odds, but no more than 1, since a pair with
// higher odds is nearly always a tie already.
func (b *births) weigh(table *model.Table, coefficients []float64) {
	// The floor keeps every free pair within reach and the sum above zero.
	const lowestLogOdds = -200
	for kind, pairs := range table.Kinds {
		logWeight := min(0, max(lowestLogOdds, floats.Dot(pairs.Typical, coefficients)))
		b.logRarity[kind], b.weights[kind] = -logWeight, pairs.Pairs*math.Exp(logWeight)
		if pairs.Fixed {
			b.weights[kind] = 0
		}
	}
	floats.AddConst(math.Log(floats.Sum(b.weights)), b.logRarity)
	b.kinds.fill(b.weights)
}

func (b *births) draw(random *rng.Stream) birth { return b.named(b.drawPlaces(random)) }

// named replaces two places in members by their nodes.
func (b *births) named(places birth) birth {
	return birth{b.members[places.i], b.members[places.j], places.kind}
}

func (b *births) drawPlaces(random *rng.Stream) birth {
	// Without attribute terms, there is only the fixed kind and one other, of one block.
	kind, at := int32(1), int32(0)
	if len(b.places) > 2 || len(b.places[1]) > 1 {
		kind = b.kinds.draw(random.Uint64())
		at = b.blocks[kind].draw(random.Uint64())
	}
	p := &b.places[kind][at]
	sender, rest := rng.Split(random.Uint64(), int(p.senderCount))
	receiver, _ := rng.Split(rest, int(p.receiverCount))
	// Without a branch: step over the sender if skip is set and receiver >= sender.
	receiver += int(p.skip) & ((sender - receiver - 1) >> 63)
	return birth{p.senders + int32(sender), p.receivers + int32(receiver), kind}
}

// alias draws an index in proportion to its weight in constant time (Vose 1991).
type alias struct {
	cells []aliasCell
	stack []int32
}

// aliasCell keeps its own index when a uniform draw is below keep, else gives other.
type aliasCell struct {
	keep  uint64
	other int32
}

func newAlias(size int) alias { return alias{make([]aliasCell, size), make([]int32, size)} }

// fill uses weights as scratch space.
func (a alias) fill(weights []float64) {
	floats.Scale(float64(len(weights))/floats.Sum(weights), weights)
	light, heavy := 0, len(weights)
	push := func(at int32) {
		if weights[at] < 1 {
			a.stack[light] = at
			light++
		} else {
			heavy--
			a.stack[heavy] = at
		}
	}
	for at := range int32(len(weights)) {
		a.cells[at] = aliasCell{other: at}
		push(at)
	}
	for light > 0 && heavy < len(weights) {
		light--
		small, large := a.stack[light], a.stack[heavy]
		heavy++
		a.cells[small] = aliasCell{uint64(weights[small] * (1 << 63)), large}
		weights[large] = max(0, weights[large]-(1-weights[small]))
		push(large)
	}
}

func (a alias) draw(random uint64) int32 {
	at, rest := rng.Split(random, len(a.cells))
	cell := a.cells[at]
	// Without a branch, which would be mispredicted half the time.
	keep := int32(int64(rest>>1-cell.keep) >> 63)
	return int32(at)&keep | cell.other&^keep
}
