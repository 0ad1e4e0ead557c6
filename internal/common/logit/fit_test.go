package logit

import (
	"math"
	"testing"
)

// design takes, for each group, its change followed by its counts of no and yes.
func design(groups ...[]float64) *Design {
	d := &Design{Dim: len(groups[0]) - 2, Options: 2}
	for _, group := range groups {
		copy(d.Counts(d.Add(group[:d.Dim])), group[d.Dim:])
	}
	return d
}

func TestATwoByTwoTableGivesItsLogOddsRatio(t *testing.T) {
	got, err := Maximize(t.Context(), design([]float64{1, 0, 90, 10}, []float64{1, 1, 20, 30}), make([]float64, 2), []int{0, 1})
	if err != nil || got.Divergence != nil {
		t.Fatal(got, err)
	}
	logLik := 90*math.Log(0.9) + 10*math.Log(0.1) + 20*math.Log(0.4) + 30*math.Log(0.6)
	if math.Abs(got.Coefficients[0]+math.Log(9))+math.Abs(got.Coefficients[1]-math.Log(13.5))+math.Abs(got.LogLik-logLik) > 1e-7 {
		t.Errorf("got %+v", got)
	}
}

func TestAnEmptyCellDiverges(t *testing.T) {
	got, err := Maximize(t.Context(), design([]float64{1, 0, 90, 10}, []float64{1, 1, 20, 0}), make([]float64, 2), []int{0, 1})
	if err != nil || got.Divergence == nil || got.Divergence.Direction[0] != 0 || got.Divergence.Direction[1] >= 0 {
		t.Fatal(got, err)
	}
	if want := 90*math.Log(0.9) + 10*math.Log(0.1); math.Abs(got.LogLik-want) > 1e-6 {
		t.Errorf("the limit's log-likelihood is %g, want %g", got.LogLik, want)
	}
}

func TestTheLaterOfCollinearStatisticsIsSetAside(t *testing.T) {
	got, err := Maximize(t.Context(), design([]float64{1, 0, 1, 90, 10}, []float64{1, 1, 0, 20, 30}), make([]float64, 3), []int{0, 1, 2})
	if err != nil || len(got.Collinear) != 1 || len(got.Free) != 2 || got.Coefficients[2] != 0 {
		t.Error(got, err)
	}
}

func TestDivergenceShowsHoweverLittleItLowersAnOption(t *testing.T) {
	for _, least := range []float64{1e-2, 1e-3, 1e-5} {
		got, err := Maximize(t.Context(), design([]float64{1, 0, 90, 10}, []float64{1, 1, 20, 0}, []float64{1, least, 1, 0}), make([]float64, 2), []int{0, 1})
		if err != nil || got.Divergence == nil || got.Divergence.Direction[1] >= 0 {
			t.Errorf("with a change of %g: %+v, %v", least, got, err)
		}
	}
}

func TestDivergenceShowsInAnOptionThatOtherCoefficientsRuleOutAlready(t *testing.T) {
	common := []float64{1, 0, 9990, 10}
	got, err := Maximize(t.Context(), design(common, []float64{20, 1, 1, 0}), []float64{-7, 0}, []int{0, 1})
	if err != nil || got.Divergence == nil || got.Divergence.Direction[0] != 0 || got.Divergence.Direction[1] >= 0 {
		t.Errorf("got %+v, %v", got, err)
	}
	got, err = Maximize(t.Context(), design(common, []float64{20, 1, 1, 0}, []float64{30, -2, 1, 0}), []float64{-7, 0}, []int{0, 1})
	if err != nil || got.Divergence != nil {
		t.Errorf("with options on both sides: %+v, %v", got, err)
	}
}

func TestAPartThatIsNeededByAHairStaysInTheDirection(t *testing.T) {
	d := design([]float64{1, 2, 0, 1, -2, 0, 1}, []float64{1, 1, 3, 0, 2, 0, 1}, []float64{1, 0, 1, 1, 0, 5, 2}, []float64{1, -1, 0, -1, 0, 3, 0}, []float64{1, 0, 0, -1, -1, 3, 0})
	got, err := Maximize(t.Context(), d, make([]float64, 5), []int{0, 1, 2, 3, 4})
	if err != nil || got.Divergence == nil {
		t.Fatal(got, err)
	}
	if lowest, highest := d.riseRange(got.Divergence.Gone, got.Divergence.Direction); highest > lowest/100 {
		t.Errorf("%v lowers the options by %g to %g", got.Divergence.Direction, -highest, -lowest)
	}
}
