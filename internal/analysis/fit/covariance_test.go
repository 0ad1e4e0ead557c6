package fit

import (
	"math"
	"testing"

	"ergmlab/internal/analysis"
	"ergmlab/internal/testenv/testrun"
)

func TestVcovOfALogisticRegression(t *testing.T) {
	got, _ := testrun.Result[Result](t, &analysis.Local{},
		`{"kind":"fit","network":"flomarriage","formula":"edges + offset(nodecov(\"wealth\")) + edgecov(\"flobusiness\")","offset":[0]}`)
	// Of the 15 pairs in business 8 are married, and 12 of the other 105.
	base := 1/12.0 + 1/93.0
	for i, row := range [][]float64{{base, 0, -base}, {0, 0, 0}, {-base, 0, base + 1/8.0 + 1/7.0}} {
		for j, want := range row {
			if !(math.Abs(float64(got.Vcov[i][j])-want) < 1e-5) {
				t.Errorf("vcov[%d][%d] is %v, not %v", i, j, got.Vcov[i][j], want)
			}
		}
	}
}

func TestVcovGivesADecayItsOwnUnits(t *testing.T) {
	got, _ := testrun.Result[Result](t, &analysis.Local{}, `{"kind":"fit","network":"samplk3","formula":"edges + gwesp(0.5)","method":"mple"}`)
	for at, row := range got.Coefficients {
		if !(math.Abs(math.Sqrt(float64(got.Vcov[at][at]))/float64(row.StdError)-1) < 1e-9) {
			t.Errorf("%s has variance %v and standard error %v", row.Name, got.Vcov[at][at], row.StdError)
		}
	}
}
