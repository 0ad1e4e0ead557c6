package all

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"testing"

	"ergmlab/internal/analysis"
	"ergmlab/internal/analysis/compare"
	"ergmlab/internal/analysis/fit"
	"ergmlab/internal/analysis/goodness"
	"ergmlab/internal/infer"
	"ergmlab/internal/testenv"
	"ergmlab/internal/testenv/testrun"
)

const threeWaves = `"networks":["samplk1","samplk2","samplk3"]`

// Where R sampled a likelihood that has a closed form, that form is the reference. R's own is 5 too low.
var closedForms = map[string]float64{`N(~edges + mutual + nodematch("group"))`: -349.916289}

func TestFitsOfSeveralNetworksMatchR(t *testing.T) {
	var reference struct {
		Fits []struct {
			File, Formula string
			Series, Exact bool
			Names         []string
			Coef, SE      []float64
			LogLik        float64
		}
	}
	text, err := os.ReadFile(testenv.Outside(t, "several", "fits.json"))
	if err != nil || json.Unmarshal(text, &reference) != nil || len(reference.Fits) == 0 {
		t.Fatal("reading fits.json:", err)
	}
	for _, want := range reference.Fits {
		got, _ := testrun.Result[fit.Result](t, &analysis.Local{}, fmt.Sprintf(
			`{"kind":"fit","network":%q,"formula":%q,"series":%t}`, testenv.Outside(t, "several", want.File), want.Formula, want.Series))
		tolerance := 1.5
		if exact, known := closedForms[want.Formula]; known {
			want.LogLik, tolerance = exact, 1e-4
		} else if want.Exact {
			tolerance = 1e-4
		}
		if got.Verdict != infer.Converged || len(got.Coefficients) != len(want.Names) || !(math.Abs(float64(got.LogLik)-want.LogLik) <= tolerance) {
			t.Fatalf("%s: %s with the log-likelihood %g, want %g", want.Formula, got.Verdict, got.LogLik, want.LogLik)
		}
		for at, c := range got.Coefficients {
			ofEstimate, ofError := 0.3*want.SE[at], 0.15*want.SE[at]
			if want.Exact {
				ofEstimate, ofError = 1e-4, 1e-4
			}
			if c.Name != want.Names[at] || !(math.Abs(float64(c.Estimate)-want.Coef[at]) <= ofEstimate && math.Abs(float64(c.StdError)-want.SE[at]) <= ofError) {
				t.Errorf("%s: got %+v, want %s = %g (%g)", want.Formula, c, want.Names[at], want.Coef[at], want.SE[at])
			}
		}
	}
}

func TestChecksOfSeveralNetworksCountNoPairAcrossTwo(t *testing.T) {
	result, _ := testrun.Result[goodness.Result](t, &analysis.Local{}, `{"kind":"gof","networks":["flomarriage","kapferer"],"formula":"edges","samples":400}`)
	pairs := 0.0
	for _, count := range result.Tables["distance"].Mean {
		pairs += float64(count)
	}
	// Each network's ties are binomial at the pooled density.
	density := 178.0 / 861
	want := (20 - 120*density) / math.Sqrt(120*density*(1-density))
	if math.Abs(pairs-861) > 1e-6 || len(result.Residuals) != 2 || math.Abs(float64(result.Residuals[0].Pearson[0])-want) > 0.25 {
		t.Errorf("%g pairs and the residuals %+v, want 861 and %g", pairs, result.Residuals, want)
	}
}

func TestOnlyModelsOfTheSameWavesAreRanked(t *testing.T) {
	result, done := testrun.Result[compare.Result](t, &analysis.Local{},
		`{"kind":"compare",`+threeWaves+`,"series":true,"formula":["Cross(~edges)","Cross(~edges) + Change(~edges)","edges"]}`)
	if testrun.Mentions(t, done, "fitted to different data"); len(result.Tests) != 1 || result.Models[1].DeltaAIC != 0 || !math.IsNaN(float64(result.Models[2].DeltaAIC)) {
		t.Errorf("got %+v", result)
	}
}

func TestEachNetworkKeepsItsOwnBoundInASimulation(t *testing.T) {
	result, _ := testrun.Result[struct {
		K          int
		EachK      []int `json:"each_k"`
		Statistics [][]float64
	}](t, &analysis.Local{}, `{"kind":"simulate","networks":["flomarriage","samplk3_undirected"],"formula":"edges","k":"observed","coef":[12],"samples":20}`)
	// At k = 2, 16 nodes hold 29 ties, and at k = 3, 18 hold 48.
	if result.K != 3 || !slices.Equal(result.EachK, []int{2, 3}) || result.Statistics[19][0] != 29+48 {
		t.Errorf("got %+v", result)
	}
}

func TestTheBootstrapIgnoresTheThreads(t *testing.T) {
	const request = `{"kind":"fit",` + threeWaves + `,"formula":"edges + mutual + twopath","method":"mple","bootstrap":100}`
	one, _ := testrun.Result[fit.Result](t, &analysis.Local{MaxThreads: 1}, request)
	three, _ := testrun.Result[fit.Result](t, &analysis.Local{MaxThreads: 3}, request)
	for at, c := range one.Coefficients {
		if interval := one.Bootstrap[at]; interval != three.Bootstrap[at] || !(interval.Lower < c.Estimate && c.Estimate < interval.Upper) {
			t.Errorf("%+v has the intervals %+v and %+v", c, interval, three.Bootstrap[at])
		}
	}
}

func TestBatchesContinueOneSeriesOfDraws(t *testing.T) {
	const request = `{"kind":"fit",` + threeWaves + `,"formula":"edges + twopath","method":"mple","bootstrap":%d}`
	few, _ := testrun.Result[fit.Result](t, &analysis.Local{}, fmt.Sprintf(request, 250))
	many, _ := testrun.Result[fit.Result](t, &analysis.Local{}, fmt.Sprintf(request, 600))
	if draws := many.BootstrapDraws; many.Bootstrap[0].Draws != 600 || !reflect.DeepEqual(draws[:250], few.BootstrapDraws) || reflect.DeepEqual(draws[:250], draws[250:500]) {
		t.Errorf("%d draws gave %+v", len(draws), many.Bootstrap)
	}
}

func TestBadListsAreRefused(t *testing.T) {
	for body, cause := range map[string]string{
		`"networks":["samplk1","samplk2","flomarriage"]`:  "network 1 (samplk1) is directed and network 3 (flomarriage) is undirected",
		`"network":"samplk1","series":true`:               "is one network",
		threeWaves + `,"batch":1`:                         "no batch 1",
		threeWaves + `,"pick":[2,1]`:                      "rising positions",
		threeWaves + `,"target":[100]`:                    "describe one network",
		threeWaves + `,"bootstrap":100`:                   "method mple",
		threeWaves + `,"base":"gergm"`:                    "of one network",
		threeWaves + `,"base":"poisson(1)","series":true`: "no base measure",
	} {
		testrun.Refused(t, &analysis.Local{}, `{"kind":"fit","formula":"edges",`+body+`}`, cause)
	}
}
