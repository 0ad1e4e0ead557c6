package fit

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"ergmlab/internal/analysis"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family"
	"ergmlab/internal/infer"
	"ergmlab/internal/render/export"
	"ergmlab/internal/render/report"
	"ergmlab/internal/testenv/testrun"
)

// caseBody is the request for an unbounded fit to one of the small inputs that trip other tools.
func caseBody(name, formula, more string) string {
	const folder = "../../data/netio/testdata/cases/"
	files := fmt.Sprintf(`"network":%q`, folder+name+".csv")
	if strings.HasSuffix(name, "-") {
		files = fmt.Sprintf(`"network":%q,"nodes":%q`, folder+name+"edges.csv", folder+name+"nodes.csv")
	}
	return fmt.Sprintf(`{"kind":"fit",%s,"formula":%q,"k":"none"%s}`, files, formula, more)
}

func within(t *testing.T, what string, got report.Number, want, tolerance float64) {
	t.Helper()
	if x := float64(got); x != want && !(math.Abs(x-want) <= tolerance) && !(math.IsNaN(x) && math.IsNaN(want)) {
		t.Errorf("%s is %.9g, want %.9g", what, x, want)
	}
}

// The expected values are closed forms.
func TestExactCases(t *testing.T) {
	inf, none := math.Inf(1), math.NaN()
	for _, c := range []struct {
		name, formula string
		coef, errs    []float64
		loglik, aic   float64
		mentions      []string
	}{
		{"01-isolates-", `edges + nodematch("plot")`, []float64{-2.94443898, 2.15598162}, []float64{1.02597835, 1.15911202}, -13.90768686, 31.81537372, []string{"yew, oak, pine"}},
		{"03-loops-duplicates", "~ edges", []float64{-0.69314718}, []float64{0.54772256}, -9.54771252, 21.09542505, []string{"2 loops", "2 repeated"}},
		{"04-asymmetric-matrix", "edges", []float64{-0.40546511}, []float64{0.45643546}, -13.46023334, 28.92046668, nil},
		{"05-missing-attribute-", `edges + nodematch("coast")`, []float64{-0.69314718, 1.38629436}, []float64{0.70710678, 1.11803399}, -9.54771252, 23.09542505, nil},
		{
			"06-empty-level-", `edges + nodematch("team", diff = TRUE)`, []float64{-1.48160454, 2.17475172, 0.78845736, -inf}, []float64{0.49543369, 1.32115652, 1.32115652, none},
			-16.75655686, 39.51311371, []string{"nodematch.team.C", "no ties inside team C", "BIC counts the 33 pairs"},
		},
		{
			"07-joint-separation-", `edges + nodematch("site")`, []float64{-inf, inf}, []float64{none, none},
			-8.15031919, 18.30063838, []string{"edges − nodematch.site", "no ties between nodes that differ in site", "-0.3365"},
		},
		{"13-unobserved-ties", "edges", []float64{-0.69314718}, []float64{0.61237244}, -7.63817002, 17.27634004, []string{"3 pairs are unobserved"}},
	} {
		t.Run(c.name+c.formula, func(t *testing.T) {
			got, done := testrun.Result[Result](t, &analysis.Local{}, caseBody(c.name, c.formula, ""))
			testrun.Mentions(t, &report.Report{Notes: done.AllNotes()}, c.mentions...)
			for s, coefficient := range got.Coefficients {
				within(t, coefficient.Name, coefficient.Estimate, c.coef[s], 1e-6)
				within(t, coefficient.Name+"'s error", coefficient.StdError, c.errs[s], 1e-4)
			}
			within(t, "the log-likelihood", got.LogLik, c.loglik, 1e-6)
			within(t, "AIC", got.AIC, c.aic, 1e-6)
			if infinite := math.IsNaN(c.errs[len(c.errs)-1]); infinite != (got.Verdict == infer.Infinite) {
				t.Errorf("the verdict is %s", got.Verdict)
			}
		})
	}
}

func TestCollinearTermIsNamedAndNotCharged(t *testing.T) {
	got, done := testrun.Result[Result](t, &analysis.Local{}, caseBody("01-isolates-", `edges + nodefactor("plot", levels = TRUE)`, ""))
	testrun.Mentions(t, done, "nodefactor.plot.south = 2 × edges − nodefactor.plot.north")
	within(t, "the redundant coefficient", got.Coefficients[2].Estimate, math.NaN(), 0)
	within(t, "AIC", got.AIC, 4-2*float64(got.LogLik), 1e-9)
}

func TestMissingAttributeIsRefusedWithItsNodes(t *testing.T) {
	testrun.Refused(t, &analysis.Local{}, caseBody("05-missing-attribute-", `edges + nodematch("bloc")`, ""), "c and e")
	testrun.Refused(t, &analysis.Local{}, caseBody("05-missing-attribute-", `edges + nodecov("size")`, ""), "size")
}

// The pseudolikelihood is a poor start here. The expected values come from all 2^21 graphs.
func TestBadStartUnitsAndThreads(t *testing.T) {
	coef, errs := []float64{0.77095389, 0.07219033, -0.7327961}, []float64{1.14564318, 0.91971584, 0.46686572}
	for attribute, unit := range map[string]float64{"budget_bn": 1, "budget": 1e9} {
		body := caseBody("09-bad-start-", fmt.Sprintf("edges + triangle + absdiff(%q)", attribute), "")
		got, done := testrun.Result[Result](t, &analysis.Local{MaxThreads: 1}, body)
		for s, coefficient := range got.Coefficients {
			scale := []float64{1, 1, unit}[s]
			within(t, coefficient.Name, coefficient.Estimate, coef[s]/scale, 0.15*errs[s]/scale)
			within(t, coefficient.Name+"'s error", coefficient.StdError, errs[s]/scale, 0.15*errs[s]/scale)
		}
		within(t, "the log-likelihood", got.LogLik, -12.49158651, 0.1)
		var text strings.Builder
		if err := export.Text(&text, done, false); err != nil || strings.Contains(text.String(), "-0.000 ") {
			t.Errorf("a coefficient shows as zero (%v):\n%s", err, &text)
		}
		if _, again := testrun.Result[Result](t, &analysis.Local{MaxThreads: 3}, body); !reflect.DeepEqual(again.Result, done.Result) {
			t.Errorf("three threads give %s, one gives %s", again.Result, done.Result)
		}
	}
	pseudo, _ := testrun.Result[Result](t, &analysis.Local{}, caseBody("09-bad-start-", `edges + triangle + absdiff("budget_bn")`, `,"method":"mple"`))
	for s, want := range []float64{0.04473543, 1.30465057, -0.74432419} {
		within(t, "the pseudolikelihood estimate", pseudo.Coefficients[s].Estimate, want, 1e-6)
	}
	if pseudo.Verdict != infer.Pseudolikelihood {
		t.Errorf("the verdict is %s", pseudo.Verdict)
	}
}

func TestBadRequestsNameTheirCause(t *testing.T) {
	for fields, cause := range map[string]string{
		`"network":"flomarriage","formula":"edges","k":1`:                                    "below this network's degeneracy, 2",
		`"network":"flomarriage","formula":"offset(edges) + triangle"`:                       "offset(edges)",
		`"network":"flomarriage","formula":"edges","start":["-1.6"]`:                         "a name and a number",
		`"network":"flomarriage","formula":"triangle","constraints":"edges","method":"mple"`: "use the method mle",
		`"n":18,"k":"observed","formula":"edges + triangle","target":[41,18]`:                "give k as a number",
		`"n":18,"k":3,"formula":"edges + triangle","target":[41]`:                            "the target has 1",
	} {
		testrun.Refused(t, &analysis.Local{}, `{"kind":"fit",`+fields+`}`, cause)
	}
}

func TestARunawayOffersTheBoundedFit(t *testing.T) {
	got, done := testrun.Result[Result](t, &analysis.Local{}, `{"kind":"fit","network":"zach","formula":"edges + triangle","k":"none"}`)
	if got.Verdict != infer.NotConverged || !done.Inconclusive || len(got.Coefficients) > 0 || report.FindFigure(done.Blocks, "trace-2") == nil {
		t.Fatalf("got %+v", got)
	}
	testrun.Mentions(t, done, "degenerate", "triangle", "k = 4")
	bounded, _ := testrun.Result[Result](t, &analysis.Local{}, string(done.Blocks[0].Actions[0].Request))
	if k, _ := json.Marshal(bounded.K); string(k) != "4" || bounded.Verdict == infer.NotConverged {
		t.Errorf("the offered fit has k = %s and the verdict %s", k, bounded.Verdict)
	}
}

func TestABoundThatRulesNothingOutIsNoFallback(t *testing.T) {
	tournament := network.Empty(3)
	tournament.Directed, tournament.Ties = true, []network.Tie{{From: 0, To: 1}, {From: 1, To: 2}, {From: 2, To: 0}}
	if new(Request).bounded(&family.Description{Network: tournament, K: "none"}) != nil {
		t.Error("a complete skeleton is offered its own degeneracy")
	}
	if tournament.Ties = tournament.Ties[:2]; new(Request).bounded(&family.Description{Network: tournament, K: "none"}) == nil {
		t.Error("a path is offered no bound")
	}
}
