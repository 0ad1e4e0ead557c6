package describe

import (
	"slices"
	"testing"

	"ergmlab/internal/analysis"
	"ergmlab/internal/testenv/testrun"
)

func TestWeightedTermsAreCounted(t *testing.T) {
	want := []Statistic{{"sum", 231}, {"nodematch.sum.club", 206}}
	for _, base := range []string{`"base":"poisson(1)",`, ""} {
		got, _ := testrun.Result[Result](t, &analysis.Local{}, `{"kind":"describe","network":"zach",`+base+`"formula":"sum + nodematch(\"club\")"}`)
		if !slices.Equal(got.Statistics, want) {
			t.Errorf("with %q: %v, want %v", base, got.Statistics, want)
		}
	}
}
