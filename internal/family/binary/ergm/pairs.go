package ergm

import (
	"context"
	"errors"
	"math"
	"slices"

	"ergmlab/internal/common/logit"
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
	ties *network.Skeleton
	// steps is the most ties that may lie between near nodes.
	steps int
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
	for step, from := 1, 0; step < n.steps; step++ {
		outermost := n.nodes[from:]
		from = len(n.nodes)
		for _, middle := range outermost {
			add(n.ties.Neighbours(middle))
		}
	}
	add(n.singled.Neighbours(i))
	if n.suspect(i) {
		add(n.suspects)
	}
}

// threeStepWalks is at least the number of ordered pairs that three ties join.
func (n *nearness) threeStepWalks() (walks float64) {
	for v := range int32(n.ties.Size()) {
		for _, other := range n.ties.Neighbours(v) {
			walks += float64(n.ties.Degree(v)) * float64(n.ties.Degree(other))
		}
	}
	return walks
}

func (d *designer) newNearness() *nearness {
	net := d.model.Network
	singled, ties := slices.Concat(net.Unobserved, d.model.Table.Free.Pairs), d.skeleton
	for _, t := range d.model.Terms {
		if t.Derived != nil && ties == d.skeleton {
			ties = network.NewSkeleton(net.Size(), slices.Concat(net.Ties, t.Derived.Earlier()))
		}
		if t.Exceptions != nil {
			singled = append(singled, t.Exceptions()...)
		}
	}
	steps := 2
	switch reach(d.model) {
	case term.Pair:
		steps = 1
	case term.DistantDegrees:
		steps = 3
	}
	return &nearness{designer: d, singled: network.NewSkeleton(net.Size(), singled), ties: ties, steps: steps, marked: make([]bool, net.Size())}
}

// errCrowded ends a visit whose groups would not fit in memory.
var errCrowded = errors.New("too many distinct pairs")

// visitAll counts every free pair of the network once, or a sample if they are too many.
func (d *designer) visitAll(ctx context.Context, limit effort) error {
	free := d.model.Table.Free
	if free.Listed {
		return d.visitListed(ctx, free.Pairs)
	}
	near, cells := d.newNearness(), free.Cells(d.classes())
	blocks := cells.Pairings()
	if near.steps == 3 {
		// Unlike nearer pairs, these can be most of the network's.
		blocks = min(blocks+near.threeStepWalks(), free.Cells(free.Classes.Singletons()).Pairings())
	}
	if !d.model.Network.Directed {
		blocks /= 2
	}
	// Wide rows take more room, and the groups must fit in memory.
	width := float64(max(3, d.Dim)) / 3
	budget := limit.blocks / width
	if blocks <= budget {
		return d.visitCells(ctx, near, cells, math.Inf(1))
	}
	// Wide rows take longer too, but much of a visit's time does not depend on them.
	if blocks <= limit.merging/max(1, width/5) {
		if err := d.visitCells(ctx, near, cells, budget); !errors.Is(err, errCrowded) {
			return err
		}
		d.Design, d.groups, d.crowded = &logit.Design{Dim: d.Dim, Options: d.Options}, map[string]int{}, d.complete
	}
	d.complete, d.Sampled, near.steps = false, true, min(near.steps, 2)
	return d.sampleFar(ctx, near, budget)
}

// visitCells gives up as soon as the groups come at a pace that would lead to over the most allowed.
func (d *designer) visitCells(ctx context.Context, near *nearness, cells dyads.Cells, mostGroups float64) error {
	free, done := d.model.Table.Free, 0.0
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
		done += float64(len(senders)) / float64(d.model.Network.Size())
		if float64(d.Groups()) > min(mostGroups, maxRemembered+done*mostGroups) {
			return errCrowded
		}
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
		if t.Reach.ReadsDegrees() && t.Derived != nil {
			classes = classes.Split(t.Derived.Degrees(m.Network))
		} else if t.Reach.ReadsDegrees() {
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
