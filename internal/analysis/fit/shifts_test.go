package fit

import (
	"testing"

	"ergmlab/internal/analysis"
	"ergmlab/internal/data/network"
	"ergmlab/internal/testenv/testnet"
	"ergmlab/internal/testenv/testrun"
)

// A random network of mean degree 3 has no 4-core, so both models have the same estimate.
func TestALargeSparseFitSaysThatItsBoundHardlyMovedIt(t *testing.T) {
	env := &analysis.Local{Networks: map[string]*network.Network{"scattered": testnet.Scattered(network.Empty(6000), 9000)}}
	got, _ := testrun.Result[Result](t, env, `{"kind":"fit","network":"scattered","formula":"edges + gwesp(0.25, fixed = TRUE)","k":"3"}`)
	if len(got.Shifts) != 2 {
		t.Fatalf("the shifts are %v", got.Shifts)
	}
	for _, shift := range got.Shifts {
		// Four times the two fits' Monte Carlo error.
		within(t, shift.Name, shift.InErrors, 0, 0.45)
	}
}
