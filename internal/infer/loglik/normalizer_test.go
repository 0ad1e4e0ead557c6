package loglik

import (
	"math"
	"testing"

	"ergmlab/internal/data/network"
	"ergmlab/internal/family/catalog"
	"ergmlab/internal/mcmc"
)

// Under strong reciprocity a chain hardly leaves the data, which keep the constraints. Separate triads give the normaliser in closed form.
func TestStrongReciprocityDoesNotHideTheCostOfAConstraint(t *testing.T) {
	const triads = 20
	net, room := network.Empty(3*triads), []float64(nil)
	for at := range int32(triads) {
		net.Ties = append(net.Ties, network.Tie{From: 3 * at, To: 3*at + 1}, network.Tie{From: 3*at + 1, To: 3 * at})
		room = append(room, float64(at), float64(at), float64(at))
	}
	net.Directed, net.Attributes = true, []network.Attribute{{Name: "room", Kind: network.Numeric, Numbers: room}}
	for name, c := range map[string]struct {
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
		t.Run(name, func(t *testing.T) {
			c.spec.Formula = "edges + mutual"
			m, err := catalog.Bind(net, c.spec)
			if err != nil {
				t.Fatal(err)
			}
			reference, err := m.Reference(t.Context(), []float64{-10, 20}, nil)
			if err != nil {
				t.Fatal(err)
			}
			got, at, err := atReference(t.Context(), mcmc.NewRun(mcmc.Options{Seed: 1}), reference, 0.05)
			if err != nil {
				t.Fatal(err)
			}
			if want := triads * math.Log(c.triad(math.Exp(at[0]), math.Exp(2*at[0]+at[1]))); math.Abs(got.Value-want) > 4*got.Error {
				t.Errorf("got %v at %v, want %g", got.Measured, at, want)
			}
		})
	}
}

func cube(x float64) float64 { return x * x * x }
