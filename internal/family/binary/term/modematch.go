package term

import (
	"math"

	"ergmlab/internal/data/formula"
	"ergmlab/internal/family/binary/state"
)

func init() {
	for _, r := range []role{firstMode, secondMode} {
		name, by := r.prefix()+"nodematch", "by"+r.opposite().prefix()+"attr"
		register(Definition{
			Name: name, Example: `("group")`, Family: attributeFamily, Suits: TwoMode, instead: []string{"nodematch"},
			Params: []formula.Param{
				categoryParam, diffParam, keepParam,
				{Name: "beta", Default: "1", Help: "From 0 to 1: each tie counts half of its number of matching two-paths to this power."},
				{Name: "alpha", Default: "1", Help: "From 0 to 1: each matching pair counts its number of shared partners to this power."},
				{Name: by, Default: "NULL", Help: "Count apart for each level of this attribute of the shared partner."}, allLevelsParam,
			},
			Motif:    sketch(triangleLayout, map[role]string{firstMode: "aaO", secondMode: "AAo"}[r], "0-2 1-2"),
			Citation: "Bomiriya et al. (2023), Modeling homophily in exponential-family random graph models for bipartite networks, arXiv:2312.05673",
			Help:     r.word("The number of two-paths between NODEs that share the value of an attribute. It is homophily for two-mode networks."),
			build:    func(c *call) Term { return modeMatch(c, name, by, r) },
		})
	}
}

func modeMatch(c *call, name, by string, r role) Term {
	alpha, beta := c.Between("alpha", 0, 1), c.Between("beta", 0, 1)
	if alpha < 1 && beta < 1 {
		c.Failf("alpha", "%s takes alpha or beta, not both", name)
	}
	cats := c.chosenCategories("attr", r)
	e := matchedPaths{role: r, of: cats.of, middles: make([]int32, c.net.Size()), byPair: alpha < 1}
	t := Term{Names: []string{name + "." + cats.name}, NodeKeys: cats.keys()}
	if c.Bool("diff") {
		t.Names, e.stride = prefixed(t.Names[0]+".", cats.levels), 1
	}
	if c.Node(by) != nil {
		middles := c.categories(c.Node(by), r.opposite())
		if !c.fits(len(t.Names) * len(middles.levels)) {
			return Term{}
		}
		var names []string
		for _, stem := range t.Names {
			names = append(names, prefixed(stem+".", middles.levels)...)
		}
		t.Names, t.NodeKeys = names, append(t.NodeKeys, middles.keys()...)
		e.middles, e.stride = middles.of, e.stride*len(middles.levels)
	}
	power := func(x, exponent float64) float64 { return indicator(x > 0) * math.Pow(max(x, 0), exponent) }
	e.steps = stepTable(c.net.Size(), 1, func(m float64, row []float64) {
		if row[0] = ((m+1)*power(m, beta) - m*power(m-1, beta)) / 2; alpha < 1 {
			row[0] = power(m+1, alpha) - power(m, alpha)
		}
	})
	t.NewEvaluator = func(g *state.Graph) Evaluator {
		own := e
		own.side, own.shared = g.Out, make([]int32, 0, g.Size())
		return &own
	}
	return t
}

type matchedPaths struct {
	role role
	side *state.Side
	// of holds the levels of a path's ends, and middles those of its middle node.
	of, middles []int32
	stride      int
	// steps is by a pair's shared partners if byPair, and else by the middle's matching neighbours.
	steps  []float64
	byPair bool
	shared []int32
}

func (e *matchedPaths) Change(i, j int32, tied int, dst []float64) {
	clear(dst)
	end, middle := e.role.end(i, j), e.role.opposite().end(i, j)
	of, level := e.of, e.of[end]
	if level < 0 {
		return
	}
	change := &dst[int(level)*e.stride+int(e.middles[middle])]
	if !e.byPair {
		matches := -tied
		for _, neighbour := range e.side.Neighbours(middle) {
			matches += one(of[neighbour] == level)
		}
		*change = e.steps[matches]
		return
	}
	for _, neighbour := range e.side.Neighbours(middle) {
		if neighbour != end && of[neighbour] == level {
			*change += e.steps[e.partnersLike(middle, end, neighbour)-tied]
		}
	}
}

// partnersLike counts the partners of u and v that have the middle's level.
func (e *matchedPaths) partnersLike(middle, u, v int32) (count int) {
	for _, k := range e.side.AppendShared(e.shared, u, e.side, v) {
		count += one(e.middles[k] == e.middles[middle])
	}
	return count
}
