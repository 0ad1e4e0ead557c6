package goodness

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"ergmlab/internal/analysis"
	"ergmlab/internal/analysis/fit"
	"ergmlab/internal/data/network"
	"ergmlab/internal/testenv"
	"ergmlab/internal/testenv/testrun"
)

// planted draws independent ties, whose log-odds rise by homophily within a team. Sex and age do nothing.
func planted(seed uint64, homophily float64) *network.Network {
	const n = 40
	random, net := rand.New(rand.NewPCG(seed, 7)), network.Empty(n)
	team, sex, age := make([]string, n), make([]string, n), make([]float64, n)
	for v := range n {
		team[v], sex[v], age[v] = string(rune('a'+v%4)), string(rune('f'+random.IntN(2))), 20+40*random.Float64()
	}
	net.Attributes = []network.Attribute{
		{Name: "team", Kind: network.Textual, Texts: team}, {Name: "sex", Kind: network.Textual, Texts: sex}, {Name: "age", Kind: network.Numeric, Numbers: age},
	}
	for i := range int32(n) {
		for j := i + 1; j < n; j++ {
			logOdds := -2.0
			if team[i] == team[j] {
				logOdds += homophily
			}
			if random.Float64() < 1/(1+math.Exp(-logOdds)) {
				net.Ties = append(net.Ties, network.Tie{From: i, To: j})
			}
		}
	}
	return net
}

func checkOf(t *testing.T, net *network.Network, fields string) Result {
	t.Helper()
	got, _ := testrun.Result[Result](t, &analysis.Local{Networks: map[string]*network.Network{"net": net}}, `{"kind":"gof","network":"net",`+fields+`}`)
	return got
}

// For a term of 0 and 1 added to edges, the score is Pearson's χ² of a two-by-two table.
func TestTheScoreOfAPlantedTermIsPearsons(t *testing.T) {
	net := planted(1, 1.2)
	first := checkOf(t, net, `"formula":"edges","samples":3000,"measures":["degree"]`).Suggestions[0]
	inside := 0.0
	for _, tie := range net.Ties {
		if tie.From%4 == tie.To%4 {
			inside++
		}
	}
	const pairs, insidePairs = 780.0, 180.0
	density := float64(len(net.Ties)) / pairs
	excess := inside - density*insidePairs
	want := excess * excess / (density * (1 - density) * insidePairs * (1 - insidePairs/pairs))
	if first.Term != `nodematch("team")` || first.Sign != 1 || first.Answer != "yes" || first.DF != 1 || math.Abs(float64(first.Score)/want-1) > 0.1 {
		t.Errorf("got %+v, want a score of %g", first, want)
	}
}

func TestScoresOfATrueModelAreCalibrated(t *testing.T) {
	testenv.Long(t)
	const runs = 400
	rejected, tested := map[string]float64{}, map[string]float64{}
	for seed := range uint64(runs) {
		for _, s := range checkOf(t, planted(seed, 1.2), fmt.Sprintf(`"formula":"edges + nodematch('team')","measures":["degree"],"seed":%d`, seed)).Suggestions {
			if tested[s.Term]++; s.P <= level {
				rejected[s.Term]++
			}
		}
	}
	for term, count := range tested {
		// A term that is offered only now and then, as isolates is, was chosen by the data.
		if t.Logf("%s: %g of %g", term, rejected[term], count); count == runs && math.Abs(rejected[term]/runs-level) > 0.035 {
			t.Errorf("%s is rejected in %g of %d runs", term, rejected[term], runs)
		}
	}
}

func TestTheMissingTermComesFirstAndFitsInOneClick(t *testing.T) {
	const school, waves = `"network":"synthetic_school"`, `"network":"samplk1","networks":["samplk2","samplk3"]`
	for _, test := range []struct{ fields, want string }{
		{school + `,"formula":"edges + nodematch('Grade')"`, "gwesp(0.5, fixed = TRUE)"},
		{school + `,"formula":"edges + gwesp(0.5, fixed = TRUE)","coef":[-4.6,1.1],"k":"none"`, `nodematch("grade")`},
		{`"network":"samplike","formula":"edges + mutual"`, ""},
		{`"network":"zach","base":"poisson(1)","formula":"sum"`, ""},
		{waves + `,"series":true,"formula":"Form(~edges) + Persist(~edges)"`, ""},
		{waves + `,"series":true,"formula":"edges"`, ""},
		{waves + `,"formula":"N(~edges)"`, ""},
	} {
		got, done := testrun.Result[Result](t, &analysis.Local{}, `{"kind":"gof",`+test.fields+`}`)
		if len(got.Suggestions) == 0 || len(done.Blocks[1].Actions) == 0 {
			t.Fatalf("%s: nothing is suggested: %q", test.fields, done.Notes)
		}
		first := got.Suggestions[0]
		if test.want != "" && first.Term != test.want {
			t.Errorf("%s: %+v comes first", test.fields, first)
		}
		request, err := analysis.Decode(done.Blocks[1].Actions[0].Request)
		if err == nil {
			_, err = request.Check(t.Context(), &analysis.Local{})
		}
		if err != nil || request.(*fit.Request).Formula != first.Formula {
			t.Errorf("%s: the first offer is %s: %v", test.fields, done.Blocks[1].Actions[0].Request, err)
		}
	}
}

func TestAHubKeepsSharedPartnersFromBeingTried(t *testing.T) {
	star := network.Empty(7000)
	for v := range int32(star.Size() - 2) {
		star.Ties = append(star.Ties, network.Tie{From: 0, To: v + 1})
	}
	env := &analysis.Local{Networks: map[string]*network.Network{"star": star}}
	got, done := testrun.Result[Result](t, env, `{"kind":"gof","network":"star","formula":"edges","measures":"degree","samples":20}`)
	if testrun.Mentions(t, done, "too long to count on every draw: gwdsp"); len(got.Suggestions) != 2 {
		t.Errorf("got %+v, want gwdegree and isolates", got.Suggestions)
	}
}

func TestAPosteriorsSuggestionsForecastNoAIC(t *testing.T) {
	for method, want := range map[string]string{"mle": "AIC gain", "bayes": "Gain"} {
		_, done := testrun.Result[Result](t, &analysis.Local{}, `{"kind":"gof","network":"samplike","formula":"edges","method":"`+method+`"}`)
		if table := done.Blocks[1].Table; table.Columns[3] != want {
			t.Errorf("%s: the columns are %q", method, table.Columns)
		}
	}
}
