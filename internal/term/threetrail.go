package term

import (
	"ergmlab/internal/formula"
	"ergmlab/internal/state"
)

func init() {
	register(Definition{
		Name: "threetrail", Aliases: []string{"threepath"}, Family: closureFamily, Suits: anyNetwork,
		Params: []formula.Param{keepParam, {Name: "levels", Default: "NULL", Help: "In a directed network, which of RRR, RRL, LRR and LRL count; R is a step along a tie and L a step against one."}},
		Motif:  sketch(squareLayout, "oooo", "3-0 0-1 1-2"), Citation: citeManual,
		Help: "The number of walks along three different ties. A triangle holds three of them.",
		build: func(c *call) Term {
			if !c.net.Directed {
				return Term{Names: []string{"threetrail"}, NewEvaluator: func(g *state.Graph) Evaluator { return &threeTrails{g.Out} }}
			}
			kinds := []string{"RRR", "RRL", "LRR", "LRL"}
			chosen := c.choose("levels", choices{labels: kinds})
			return Term{
				Names:        prefixed("threetrail.", pick(kinds, chosen)),
				NewEvaluator: func(g *state.Graph) Evaluator { return &directedTrails{g.Out, g.In, chosen} },
			}
		},
	})
}

// sumDegrees adds up the degrees on one side of v's neighbours on another.
func sumDegrees(links []state.Link, side *state.Side) (sum int) {
	for _, link := range links {
		sum += side.Degree(link.Node)
	}
	return sum
}

type threeTrails struct{ side *state.Side }

func (e *threeTrails) Change(i, j int32, tied int, dst []float64) {
	s := e.side
	a, b := s.Degree(i)-tied, s.Degree(j)-tied
	// The tie is the middle of a trail, or an end from which two more steps lead on.
	onward := sumDegrees(s.Links(i), s) + sumDegrees(s.Links(j), s) - tied*(a+b+2) - a - b
	dst[0] = float64(a*b + onward)
}

type directedTrails struct {
	out, in *state.Side
	chosen  []int
}

func (e *directedTrails) Change(i, j int32, tied int, dst []float64) {
	out, in := e.out, e.in
	// All degrees and sums are those of the graph without the tie.
	outI, inI, outJ, inJ := out.Degree(i)-tied, in.Degree(i), out.Degree(j), in.Degree(j)-tied
	back := one(out.Has(j, i))
	all := [4]int{
		inI*outJ + sumDegrees(in.Links(i), in) + sumDegrees(out.Links(j), out) - back*(2*tied+1),
		inI*inJ + sumDegrees(out.Links(j), in) - outJ + sumDegrees(in.Links(j), in) - tied*inI,
		outI*outJ + sumDegrees(out.Links(i), out) - tied*outJ + sumDegrees(in.Links(i), out) - inI,
		outI*inJ + sumDegrees(out.Links(i), in) + sumDegrees(in.Links(j), out) - tied*(inJ+outI+2) - outI - inJ,
	}
	for s, kind := range e.chosen {
		dst[s] = float64(all[kind])
	}
}
