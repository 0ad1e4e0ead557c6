package term

import (
	"slices"

	"ergmlab/internal/data/formula"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family/binary/state"
)

func init() {
	register(Definition{
		Name: "Symmetrize", Example: "(~edges + triangle)", Family: operatorFamily, Suits: Directed,
		Params: []formula.Param{formulaParam, {
			Name: "rule", Default: `"weak"`, Help: `"weak" or "max" joins a pair with a tie either way; "strong" or "min", both ways; "upper", from the earlier node; "lower", from the later.`,
		}},
		Motif: sketch(pairLayout, "oo", "0>1* 1>0?"), Citation: citeErgm4,
		Help: "Terms of undirected networks, counted on this one without its directions.",
	})
	operators["Symmetrize"] = func(c *call) []Term {
		rule := c.Choice("rule", "weak", "strong", "upper", "lower", "max", "min")
		if same := map[string]string{"max": "weak", "min": "strong"}[rule]; same != "" {
			rule = same
		}
		m := embedding{part: derive(c.net, nodesIn(0, c.net.Size()))}
		m.place = func(i, j int32) (a, b int32, kept bool) {
			if rule == "upper" || rule == "lower" {
				return i, j, (i < j) == (rule == "upper")
			}
			_, returned := slices.BinarySearchFunc(c.net.Ties, network.Tie{From: j, To: i}, network.Tie.Compare)
			return i, j, returned && i < j || !returned && rule == "weak"
		}
		m.setTies(c.net.Ties)
		apply := m.apply
		if rule == "weak" || rule == "strong" {
			apply = func(t Term) Term { return symmetrized(c.net, projection(rule == "strong"), t) }
		}
		return c.operated(c.termsOn(m.part), "Symmetrize("+rule+")", apply)
	}
}

func symmetrized(net *network.Network, p projection, inner Term) Term {
	t := p.apply(net, inner, 1)
	if t.Value, t.Exceptions, t.Where, t.Baseline = nil, nil, nil, ""; t.Reach.ReadsDegrees() {
		t.Reach = Anywhere
	}
	if inner.Value != nil {
		t.NewEvaluator = func(g *state.Graph) Evaluator {
			return changeFunc(func(i, j int32, _ int, dst []float64) {
				if g.Has(j, i) == bool(p) {
					inner.Value(i, j, dst)
				} else {
					clear(dst)
				}
			})
		}
	}
	return t
}
