package simulate

import (
	"math"
	"testing"

	"ergmlab/internal/analysis"
	"ergmlab/internal/testenv/testrun"
)

func TestWeightedMeansMatchClosedForms(t *testing.T) {
	// On 10 nodes, the Gaussian model's mean weight is 2·0.5 / (1 - 4·0.1·9/10), and the Poisson one's is 2·exp(0.3).
	for fields, mean := range map[string]float64{
		`"base":"normal(0,1)","formula":"hom_edge + hom_star(2)","coef":[0.5,0.1]`: 1.5625,
		`"base":"poisson(2)","formula":"hom_edge","coef":[0.15]`:                   2 * math.Exp(0.3),
	} {
		got, _ := testrun.Result[result](t, onEmpty(10), `{"kind":"simulate","network":"empty","samples":4000,`+fields+`}`)
		if math.Abs(got.mean(0)/90-mean) > 0.016 || !got.Settled || got.K != nil {
			t.Errorf("%s: mean weight %g, want %g", fields, got.mean(0)/90, mean)
		}
	}
}

func TestAGERGMWithoutStructureHasUniformQuantiles(t *testing.T) {
	got, _ := testrun.Result[result](t, &analysis.Local{}, `{"kind":"simulate","network":"samplike","base":"gergm(cauchy)","formula":"mutual","coef":[1,0,0],"samples":1000}`)
	if math.Abs(got.mean(0)-306.0/2) > 0.7 || math.Abs(got.mean(1)-153.0/4) > 0.4 {
		t.Errorf("means %g and %g", got.mean(0), got.mean(1))
	}
}

func TestAModelThatDoesNotExistIsNotSimulated(t *testing.T) {
	testrun.Refused(t, onEmpty(10), `{"kind":"simulate","network":"empty","base":"poisson(2)","formula":"hom_edge + hom_triangle","coef":[-1,0.01]}`, "hom_triangle")
	testrun.Refused(t, onEmpty(10), `{"kind":"simulate","network":"empty","base":"poisson(2)","formula":"sum","coef":[1,2]}`, "as many coefficients")
}
