package ergm

import (
	"context"
	"slices"

	"ergmlab/internal/common/rng"
	"ergmlab/internal/data/dyads"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family/binary/term"
)

// nearness marks the nodes that are near one sender: those whose pair with it cannot be
// told from its class alone.
type nearness struct {
	*designer
	// singled joins the pairs that are unobserved, fixed one by one, or a term's exceptions.
	singled *network.Skeleton
	// ties joins the pairs that are tied, now or in a wave that a dependent term looks back at.
	ties     *network.Skeleton
	twoPaths bool
	// marked holds the sender and nodes, which lists the others.
	marked []bool
	sender int32
	nodes  []int32
	// visited is scratch space for the nodes whose pair is counted from this sender.
	visited []int32
}

func (n *nearness) mark(i int32) {
	for _, v := range append(n.nodes, n.sender) {
		n.marked[v] = false
	}
	n.nodes, n.sender, n.marked[i] = n.nodes[:0], i, true
	add := func(nodes []int32) {
		for _, v := range nodes {
			if !n.marked[v] {
				n.marked[v], n.nodes = true, append(n.nodes, v)
			}
		}
	}
	add(n.ties.Neighbours(i))
	add(n.singled.Neighbours(i))
	if n.twoPaths {
		for _, middle := range n.ties.Neighbours(i) {
			add(n.ties.Neighbours(middle))
		}
	}
	if n.suspect(i) {
		add(n.suspects)
	}
}

// visitAll counts every free pair of the network once.
func (d *designer) visitAll(ctx context.Context, limit effort) error {
	net, free := d.model.Network, d.model.Table.Free
	if free.Listed {
		return d.visitListed(ctx, free.Pairs)
	}
	singled, ties := slices.Concat(net.Unobserved, free.Pairs), d.skeleton
	for _, t := range d.model.Terms {
		if t.Derived != nil && ties == d.skeleton {
			ties = network.NewSkeleton(net.Size(), slices.Concat(net.Ties, t.Derived.Earlier()))
		}
		if t.Exceptions != nil {
			singled = append(singled, t.Exceptions()...)
		}
	}
	near := &nearness{
		designer: d, singled: network.NewSkeleton(net.Size(), singled), ties: ties,
		twoPaths: reach(d.model) != term.Pair, marked: make([]bool, net.Size()),
	}
	cells := free.Cells(d.classes())
	blocks := cells.Pairings()
	if !net.Directed {
		blocks /= 2
	}
	// Wide rows take more room, and the groups must fit in memory.
	budget := limit.blocks * 3 / float64(max(3, d.Dim))
	if blocks > budget {
		d.complete = false
		return d.sampleFar(ctx, near, budget)
	}
	// far[b] counts the far pairs from the current cell to a cell b of its block.
	far := make([]float64, cells.Count)
	for a, senders := range cells.Members {
		block := cells.InBlock[free.Blocks.Of[senders[0]]]
		for _, b := range block {
			far[b] = float64(len(senders)) * float64(len(cells.Members[b]))
		}
		for _, i := range senders {
			if err := d.countNear(ctx, near, i); err != nil {
				return err
			}
			for _, v := range near.nodes {
				far[cells.Of[v]]--
			}
			far[a]--
		}
		d.countFar(near, cells.Members, a, block, far)
	}
	return nil
}

func (d *designer) visitListed(ctx context.Context, pairs []network.Tie) error {
	for at, pair := range pairs {
		if at%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		d.take(pair.From, pair.To, 1)
	}
	return nil
}

// classes groups the nodes that no term can tell apart in a far pair.
func (d *designer) classes() dyads.Classes {
	m, g := d.model, d.tracker.Graph
	classes := m.Table.Free.Classes.Split(d.nodeKeys...)
	if reach(m) == term.Anywhere {
		return classes.Singletons()
	}
	byDegree := m.Support.Capped()
	for _, t := range m.Terms {
		classes = classes.Split(t.NodeKeys...)
		if t.Reach == term.Degrees && t.Derived != nil {
			classes = classes.Split(t.Derived.Degrees(m.Network))
		} else if t.Reach == term.Degrees {
			byDegree = true
		}
	}
	if byDegree {
		out, in := make([]float64, g.Size()), make([]float64, g.Size())
		for v := range int32(g.Size()) {
			out[v], in[v] = float64(g.Out.Degree(v)), float64(g.In.Degree(v))
		}
		classes = classes.Split(out, in)
	}
	return classes
}

func (d *designer) countNear(ctx context.Context, near *nearness, i int32) error {
	const ahead = 8
	near.mark(i)
	g, visited := d.tracker.Graph, near.visited[:0]
	for _, j := range near.nodes {
		if g.Directed() || i < j {
			visited = append(visited, j)
		}
	}
	for at := -ahead; at < len(visited); at++ {
		if next := at + ahead; next < len(visited) && g.Large() {
			g.Fetch(visited[next], visited[next])
		}
		if at >= 0 {
			d.take(i, visited[at], 1)
		}
	}
	near.visited = visited
	return ctx.Err()
}

// countFar counts, through one example each, the far pairs from cell a to every cell of its block.
func (d *designer) countFar(near *nearness, members [][]int32, a int, block []int, far []float64) {
	var pending []int
	for _, b := range block {
		if far[b] > 0 && (d.model.Network.Directed || a <= b) {
			pending = append(pending, b)
		}
	}
	if !d.model.Network.Directed {
		far[a] /= 2
	}
	for _, i := range members[a] {
		if len(pending) == 0 {
			return
		}
		near.mark(i)
		pending = slices.DeleteFunc(pending, func(b int) bool {
			at := slices.IndexFunc(members[b], func(j int32) bool { return !near.marked[j] })
			if at >= 0 {
				d.take(i, members[b][at], far[b])
			}
			return at >= 0
		})
	}
}

// sampleFar counts the near pairs and, weighted to stand for the rest, some far ones.
func (d *designer) sampleFar(ctx context.Context, near *nearness, budget float64) error {
	net, random := d.model.Network, rng.New(0)
	draws := max(2, int(min(budget, startingEffort.blocks))/net.Size())
	for i := range int32(net.Size()) {
		if err := d.countNear(ctx, near, i); err != nil {
			return err
		}
		receivers := d.model.Table.Free.Receivers(i)
		weight := float64(len(receivers)) / float64(draws)
		if !net.Directed {
			weight /= 2
		}
		for range draws * min(1, len(receivers)) {
			if j := receivers[random.Below(len(receivers))]; !near.marked[j] {
				d.take(i, j, weight)
			}
		}
	}
	return nil
}
