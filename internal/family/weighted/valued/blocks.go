package valued

import (
	"sort"

	"ergmlab/internal/common/rng"
	"ergmlab/internal/data/dyads"
	"ergmlab/internal/data/network"
)

// blocks gives the classes of a sparse model's free pairs, without listing the pairs.
type blocks struct {
	directed bool
	nodes    dyads.Classes
	// between holds the class for each two classes of nodes, and singled that of each pair which has another.
	between []int32
	singled map[network.Tie]int32
	// members lists the nodes of each cell.
	members [][]int32
	// ofClass holds each class's blocks. They may also cover pairs that are fixed or singled.
	ofClass [][]block
	// sizes counts each class's free pairs.
	sizes []float64
}

// block is the pairs from one cell of nodes to another. upTo counts them with those of the class's earlier blocks.
type block struct {
	from, to int32
	upTo     float64
}

// fillBlocks lists only the unobserved pairs.
func (m *Model) fillBlocks(t *table, classify func(i, j int32) int32) {
	net, free := m.Network, m.free
	if free == nil {
		free = dyads.All(net)
	}
	count, nodes := m.nodeClasses.Count, m.nodeClasses.Members()
	b := &blocks{directed: net.Directed, nodes: m.nodeClasses, between: make([]int32, count*count), singled: map[network.Tie]int32{}}
	var exceptions []network.Tie
	for _, term := range m.shaped {
		if term.exceptions != nil {
			exceptions = append(exceptions, term.exceptions()...)
		}
	}
	for _, p := range dyads.All(net).Members(exceptions) {
		b.singled[p] = classify(p.From, p.To)
	}
	dyads.EachBlock(net, nodes, func(from, to int, _ float64) {
		p := b.example(nodes[from], nodes[to])
		if b.between[from*count+to] = classify(p.From, p.To); !net.Directed {
			b.between[to*count+from] = b.between[from*count+to]
		}
	})

	cells := free.Cells(free.Classes.Split(m.nodeClasses.Key()))
	b.members, b.ofClass, b.sizes = cells.Members, make([][]block, t.classes()), make([]float64, t.classes())
	free.EachBlock(cells, func(from, to int, pairs float64) {
		b.add(b.usual(b.members[from][0], b.members[to][0]), from, to, pairs)
	})
	if !free.Listed {
		for _, p := range free.Pairs {
			b.sizes[b.usual(p.From, p.To)]--
		}
	}
	for _, p := range free.Members(exceptions) {
		if class, usual := b.singled[p], b.usual(p.From, p.To); class != usual {
			b.sizes[usual]--
			b.members = append(b.members, []int32{p.From}, []int32{p.To})
			b.add(class, len(b.members)-2, len(b.members)-1, 1)
		} else {
			delete(b.singled, p)
		}
	}
	for _, p := range net.Unobserved {
		t.pairs = append(t.pairs, b.pair(p.From, p.To))
	}
	t.blocks = b
}

// example is a pair between two lists of nodes that is not singled, if there is one.
func (b *blocks) example(senders, receivers []int32) (p network.Tie) {
	for _, i := range senders {
		for _, j := range receivers {
			if i == j {
				continue
			}
			p = b.ordered(i, j)
			if _, singled := b.singled[p]; !singled {
				return p
			}
		}
	}
	return p
}

func (b *blocks) add(class int32, from, to int, pairs float64) {
	b.ofClass[class] = append(b.ofClass[class], block{int32(from), int32(to), b.covered(class) + pairs})
	b.sizes[class] += pairs
}

// covered counts the pairs in a class's blocks.
func (b *blocks) covered(class int32) float64 {
	if own := b.ofClass[class]; len(own) > 0 {
		return own[len(own)-1].upTo
	}
	return 0
}

func (b *blocks) ordered(i, j int32) network.Tie {
	if i > j && !b.directed {
		i, j = j, i
	}
	return network.Tie{From: i, To: j}
}

func (b *blocks) usual(i, j int32) int32 {
	return b.between[int(b.nodes.Of[i])*b.nodes.Count+int(b.nodes.Of[j])]
}

// pair returns two nodes that can be tied, in the network's order and with their class.
func (b *blocks) pair(i, j int32) pair { return b.pairOr(i, j, b.usual(i, j)) }

// pairOr is pair for nodes whose class is known, unless they are singled.
func (b *blocks) pairOr(i, j, class int32) pair {
	p := b.ordered(i, j)
	if own, singled := b.singled[p]; singled {
		class = own
	}
	return pair{p.From, p.To, class}
}

// draw is uniform on the pairs that a class's blocks cover.
func (b *blocks) draw(class int32, random *rng.Stream) pair {
	own, rank := b.ofClass[class], random.Float64()*b.covered(class)
	chosen := own[sort.Search(len(own)-1, func(at int) bool { return own[at].upTo > rank })]
	senders, receivers := b.members[chosen.from], b.members[chosen.to]
	for {
		if i, j := senders[random.Below(len(senders))], receivers[random.Below(len(receivers))]; i != j {
			return b.pairOr(i, j, class)
		}
	}
}
