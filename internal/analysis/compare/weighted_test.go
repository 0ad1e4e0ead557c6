package compare

import (
	"math"
	"testing"

	"ergmlab/internal/analysis"
	_ "ergmlab/internal/analysis/gergm"
	"ergmlab/internal/testenv/testrun"
)

func TestWeightedModelsCompareOnlyOnTheSameMeasure(t *testing.T) {
	got, done := testrun.Result[Result](t, &analysis.Local{}, `{"kind":"compare","network":"zach","base":"poisson(1)","formula":["sum","sum + nonzero"],"fits":[
		"{\"formula\":\"sum + nonzero + atleast(2)\",\"base\":\"geometric\"}",
		"{\"formula\":\"sum + sum(pow = 2)\",\"base\":\"normal(0,1)\"}",
		"{\"kind\":\"gergm\",\"formula\":\"edges\",\"marginal\":\"gaussian\"}"]}`)
	testrun.Mentions(t, done, "density of continuous weights")
	if len(got.Tests) != 1 || got.Tests[0].Smaller != 1 || got.Tests[0].Larger != 2 {
		t.Errorf("tests %+v, want only model 1 within model 2", got.Tests)
	}
	// The last two are both the normal law with a free mean and variance.
	if !(math.Abs(float64(got.Models[3].AIC-got.Models[4].AIC)) < 1e-5) || !(got.Models[2].DeltaAIC > 0) {
		t.Errorf("AICs %v and %v; the geometric model trails by %v", got.Models[3].AIC, got.Models[4].AIC, got.Models[2].DeltaAIC)
	}
}
