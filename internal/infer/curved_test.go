package infer

import (
	"fmt"
	"testing"

	"ergmlab/internal/testenv/testnet"
)

// In each network one decay rests at 0, which must not lead the other astray.
func TestTwoFreeDecaysBeatAllFixedOnes(t *testing.T) {
	for _, name := range []string{"molecule", "kapferer"} {
		net := testnet.Load(t, name)
		fitOf := func(formula string) *Estimate {
			return mustFit(t, bind(t, net, formula, "", unbounded), Options{Pseudo: true}, 1)
		}
		fixed := func(esp, dsp float64) float64 {
			return fitOf(fmt.Sprintf("edges + gwesp(%g, fixed = TRUE) + gwdsp(%g, fixed = TRUE)", esp, dsp)).LogLik.Value
		}
		free := fitOf("edges + gwesp + gwdsp")
		esp, dsp := free.Rows[2].Estimate, free.Rows[4].Estimate
		near(t, name+"'s pseudo-log-likelihood", free.LogLik.Value, fixed(esp, dsp), 1e-6)
		for _, otherESP := range []float64{0, 0.5, 2, 6, max(0, esp-0.05), esp + 0.05} {
			for _, otherDSP := range []float64{0, 0.5, 2, 6, max(0, dsp-0.05), dsp + 0.05} {
				if other := fixed(otherESP, otherDSP); other > free.LogLik.Value+1e-6 {
					t.Errorf("%s: the decays %g and %g reach %g, but %g and %g reach %g", name, esp, dsp, free.LogLik.Value, otherESP, otherDSP, other)
				}
			}
		}
	}
}
