package term

import (
	"math"
	"slices"

	"ergmlab/internal/data/formula"
	"ergmlab/internal/family/binary/state"
)

// The work for one tie grows as a power of the cycle's length, and cannot be interrupted.
const (
	maxCycle      = 8
	maxCyclePaths = 1e5
)

func init() {
	register(Definition{
		Name: "cycle", Example: "(4)", Family: closureFamily, Suits: anyNetwork,
		Params: []formula.Param{
			{Name: "k", Help: "The lengths, up to 8; each gives one statistic."},
			{Name: "semi", Default: "FALSE", Help: "TRUE ignores the direction of ties."},
		},
		Motif: sketch(squareLayout, "oooo", "0-1 1-2 2-3 3-0"), Citation: citeMorris,
		Help:  "The number of cycles through k different nodes. Long cycles are slow to count.",
		build: cycle,
	})
}

func cycle(c *call) Term {
	semi := c.Bool("semi") && c.net.Directed
	lengths := c.orders("k", 3-one(c.net.Directed && !semi), maxCycle)
	longest := slices.Max(lengths)
	if c.net.TwoMode() && slices.ContainsFunc(lengths, func(k int) bool { return k%2 == 1 }) {
		c.Failf("k", "a two-mode network has no cycles of odd length")
	}
	if longest > 4 && math.Pow(c.branching(), float64(longest-3)) > maxCyclePaths {
		c.Failf("k", "this network is too dense to count cycles of length %d in reasonable time; choose a shorter length, or gwdsp", longest)
	}
	t := Term{
		Names: numbered("cycle", lengths), Reciprocity: slices.Contains(lengths, 2), Closure: slices.Contains(lengths, 3),
		Reach: map[int]Reach{2: Pair, 3: Neighbours, 4: DistantDegrees}[longest],
		NewEvaluator: func(g *state.Graph) Evaluator {
			return &cycles{out: g.Out, in: g.In, lengths: lengths, longest: longest}
		},
	}
	if semi {
		t.Names = prefixed("semi", t.Names)
		return tiedPairs.apply(c.net, t, 1)
	}
	return t
}

// branching is the mean degree of the node at the end of an observed tie.
func (c *call) branching() float64 {
	skeleton, squares := c.net.Skeleton(), 0
	for v := range int32(c.net.Size()) {
		squares += skeleton.Degree(v) * skeleton.Degree(v)
	}
	return float64(squares) / float64(max(1, 2*skeleton.Edges()))
}

// cycles counts the paths that lead from a tie's receiver back to its sender.
type cycles struct {
	out, in *state.Side
	lengths []int
	longest int
	// path starts with the sender and the receiver, and found[k] counts cycles of length k.
	path  [maxCycle]int32
	found [maxCycle + 1]int
}

func (e *cycles) Change(i, j int32, _ int, dst []float64) {
	e.path[0], e.path[1] = i, j
	clear(e.found[:])
	if e.found[2] = one(e.out.Has(j, i)); e.longest > 2 {
		e.extend(2)
	}
	for s, k := range e.lengths {
		dst[s] = float64(e.found[k])
	}
}

// extend counts the cycles that start with the first nodes of the path.
func (e *cycles) extend(nodes int) {
	start, last := e.path[0], e.path[nodes-1]
	if closing := e.out.CountShared(last, e.in, start); closing > 0 {
		for _, v := range e.path[1 : nodes-1] {
			closing -= one(e.out.Has(last, v) && e.in.Has(start, v))
		}
		e.found[nodes+1] += closing
	}
	if nodes+1 == e.longest {
		return
	}
	for _, neighbour := range e.out.Neighbours(last) {
		if !slices.Contains(e.path[:nodes], neighbour) {
			e.path[nodes] = neighbour
			e.extend(nodes + 1)
		}
	}
}
