package loglik

import (
	"math"
	"slices"
	"testing"

	"ergmlab/internal/data/network"
	"ergmlab/internal/family/catalog"
	"ergmlab/internal/mcmc"
)

const triads = 20

// separateTriads has rooms of three nodes, which take the given sets of ties in turn.
func separateTriads(tiesByRoom ...[]network.Tie) *network.Network {
	net, room := network.Empty(3*triads), []float64(nil)
	for at := range int32(triads) {
		for _, tie := range tiesByRoom[int(at)%len(tiesByRoom)] {
			net.Ties = append(net.Ties, network.Tie{From: 3*at + tie.From, To: 3*at + tie.To})
		}
		room = append(room, float64(at), float64(at), float64(at))
	}
	net.Directed, net.Attributes = true, []network.Attribute{{Name: "room", Kind: network.Numeric, Numbers: room}}
	return net
}

// Under strong reciprocity a chain hardly leaves the data, which keep the constraints, so the reference must do without it.
// Separate triads give the normaliser in closed form.
func TestReciprocityDoesNotHideTheCostOfAConstraint(t *testing.T) {
	oneWay, mutual := []network.Tie{{From: 0, To: 1}}, []network.Tie{{From: 0, To: 1}, {From: 1, To: 0}}
	for constraint, c := range map[string]struct {
		spec catalog.Spec
		// triad is one triad's normaliser, from the weights of a lone arc and of a mutual pair.
		triad func(arc, both float64) float64
	}{
		"bound": {catalog.Spec{Constraints: `blockdiag("room")`, K: "1"}, func(arc, both float64) float64 {
			return cube(1+2*arc+both) - cube(2*arc+both)
		}},
		"cap": {catalog.Spec{Constraints: `blockdiag("room") + bd(maxout = 1)`}, func(arc, both float64) float64 {
			return cube(1+2*arc) + 3*(both-arc*arc)*(1+2*arc)
		}},
	} {
		for name, r := range map[string]struct {
			net          *network.Network
			coefficients []float64
			covered      bool
		}{
			"mild":                       {separateTriads(oneWay, mutual), []float64{-2, 3}, true},
			"strong":                     {separateTriads(mutual), []float64{-10, 20}, false},
			"strong in the data":         {separateTriads(mutual), []float64{-2, 3}, false},
			"strong in the coefficients": {separateTriads(oneWay, mutual), []float64{-10, 20}, false},
			"one tie in every pair":      {separateTriads(oneWay), []float64{10, -30}, false},
		} {
			t.Run(constraint+", "+name, func(t *testing.T) {
				c.spec.Formula = "edges + mutual"
				m, err := catalog.Bind(r.net, c.spec)
				if err != nil {
					t.Fatal(err)
				}
				reference, err := m.Reference(t.Context(), r.coefficients, nil)
				if err != nil {
					t.Fatal(err)
				}
				if slices.Contains(reference.Covers, 1) != r.covered {
					t.Errorf("the reference covers %v", reference.Covers)
				}
				got, at, err := atReference(t.Context(), mcmc.NewRun(mcmc.Options{Seed: 1}), reference, 0.05)
				if err != nil {
					t.Fatal(err)
				}
				if want := triads * math.Log(c.triad(math.Exp(at[0]), math.Exp(2*at[0]+at[1]))); !(math.Abs(got.Value-want) <= 4*got.Error) {
					t.Errorf("got %v at %v, want %g", got.Measured, at, want)
				}
			})
		}
	}
}

func cube(x float64) float64 { return x * x * x }
