package browsertest

import (
	"strings"
	"testing"

	"ergmlab/internal/testenv"
)

func TestFromAnInfiniteFitToAPosteriorAndItsStudy(t *testing.T) {
	testenv.Long(t)
	b := newBrowser(t, workingSite(t))
	b.open("/n/flomarriage")
	b.fill("#field-formula", `edges + nodefactor(~wealth < 4)`)
	b.follow("#fit button.primary")
	b.reads(`Some coefficients are infinite`)
	b.press("Fit it with a prior")
	b.reads(`A posterior`, `less likely for nodes marked wealth<4`, `The prior is informative for nodefactor`)
	posterior := b.path()
	draws := b.download(evaluate[string](b, `document.querySelector('a[href*="posterior-draws.csv"]').href`))
	if !strings.HasPrefix(draws, "chain,edges,nodefactor") || strings.Count(draws, "\n") < 1000 {
		t.Errorf("the draws came as %.200q", draws)
	}

	for _, step := range [][2]string{
		{"Check goodness of fit", `averages over the posterior`},
		{"Simulate from the posterior", `100 networks drawn[^]*averages over the posterior`},
		{"Effects on a tie's probability", `95% to\s+% of the mean\s+Term\s+Nodes marked wealth<4\s+-\d`},
		{"Make a table for a journal", `Log evidence\s+-\d[^]*Posterior standard deviations are in parentheses[^]*Caimo`},
	} {
		b.open(posterior)
		b.press(step[0])
		b.reads(step[1])
	}

	b.open(posterior)
	b.press("Change the formula")
	b.fill("#field-formula", "edges")
	b.follow("button.primary")
	b.reads(`A posterior`)
	b.open("/n/flomarriage")
	b.reads(`infinite[^]*posterior[^]*log evidence`)
	b.tick("Model 2", "Model 3")
	b.press("Compare the ticked fits")
	b.reads(`Model 1 has the highest evidence`, `Log Bayes factor`)
}

func TestAPosteriorTakesItsPriorAndFillsInLive(t *testing.T) {
	b := newBrowser(t, workingSite(t))
	b.expect(400)
	b.open("/new/held-fit?network=flomarriage&formula=edges%2Bnodecov('wealth')")
	b.drawAll()
	b.set("#field-method", "bayes")
	b.until(`document.querySelector("#field-method").selectedOptions[0].text.startsWith("Bayesian")`)
	b.fill("#field-prior-mean", "-2, 0")
	b.fill("#field-prior-sd", "0")
	b.follow("button.primary")
	b.until(`/positive/.test(document.querySelector("form .verdict")?.innerText)`)
	b.fill("#field-prior-sd", "0.01")
	b.follow("button.primary")
	b.await("[data-progress] .chart[data-drawn]")
	b.reads(`The posterior of the coefficient of edges`)
	letGo <- struct{}{}
	b.reads(`A posterior`, `edges\s+-(1\.99|2\.00)\d+\s+0\.0(09|10)`)
}

func TestAPosteriorIsDrawnOverTheEntropyMap(t *testing.T) {
	testenv.Long(t)
	s := workingSite(t)
	b := newBrowser(t, s)
	for k, title := range map[string]string{"none": `k = 15 \(no bound\)`, "observed": "k = 2"} {
		b.open(s.submit(t, `{"kind":"fit","network":"flomarriage","formula":"edges + triangle","method":"bayes","k":"`+k+`"}`))
		b.reads(`A posterior`, `Entropy, `+title+`\s+posterior draws`)
	}
	b.auditEveryLook()
}
