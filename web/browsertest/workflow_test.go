package browsertest

import (
	"fmt"
	"strings"
	"testing"

	"ergmlab/internal/testenv"
)

// press follows the link or button whose text starts so.
func (b *browser) press(label string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`[...document.querySelectorAll("main a, main button")].find(e => e.innerText.trim().startsWith(%q))?.toggleAttribute("data-pressed", true)`, label))
	b.follow("[data-pressed]")
}

// reads waits until the page's text matches each regular expression.
func (b *browser) reads(patterns ...string) {
	b.t.Helper()
	for _, pattern := range patterns {
		b.until(fmt.Sprintf("RegExp(%q).test(document.body.innerText)", pattern))
	}
}

func TestAWholeStudy(t *testing.T) {
	testenv.Long(t)
	b := newBrowser(t, workingSite(t))

	t.Log("1. Load, and 2. describe")
	upload(b, "flomarriage")
	b.reads(`Nodes\s+16`, `Isolates\s+1`, `Transitivity.*\s0\.191`, `Against random networks`)

	t.Log("3. Plot")
	b.set("select[name=colour]", "wealth")
	b.set("select[name=size]", "priorates")
	b.awaitText("Colour shows wealth. Size shows priorates.")
	b.audit()

	t.Log("4. Write a formula")
	b.fill("#field-formula", "edges + degree(5)")
	b.reads(`edges\s+20\s+degree5\s+0`)

	t.Log("5. Fit in steps")
	b.fill("#field-formula", `edges + nodecov("wealth")`)
	b.follow("#fit button.primary")
	b.reads(`nodecov\.wealth\s+0\.01`)
	b.press("Change the formula")
	b.fill("#field-formula", `edges + nodecov("wealth") + gwesp(0.25, fixed = TRUE)`)
	b.follow("button.primary")

	t.Log("6. Diagnose")
	b.reads(`Converged`, `gwesp\.fixed\.0\.25`, `Diagnostics`, `R-hat`)
	fitted := b.path()

	t.Log("7. Check fit")
	b.press("Check goodness of fit")
	b.reads(`No sign of misfit`, `Edgewise shared partners\s+[01]\.\d+\s+no clear difference`)
	b.audit()

	t.Log("8. Compare")
	b.open("/results")
	b.until(`[...document.querySelectorAll("[name=run]")].filter(box => box.checked = true).length === 2`)
	b.press("Compare the ticked fits")
	b.reads(`AIC\s+10\d\.\d\d\s+10\d\.\d\d`, `Model \d against \d`)
	b.audit()

	t.Log("9. Simulate")
	b.open(fitted)
	b.press("Simulate networks")
	b.fill("#field-coef", "-1000, 0, 0")
	b.follow("button.primary")
	b.reads(`Observed: 20 ties`, `Draw \d+: 0 ties`)
	file := evaluate[string](b, `document.querySelector('a[href*="simulated-statistics.csv"]').href`)
	if rows := b.download(file); strings.Count(rows, "\n") != 101 || !strings.HasPrefix(rows, "edges,nodecov.wealth,") {
		t.Errorf("the statistics came as %.200q", rows)
	}
	b.audit()

	t.Log("10. Interpret")
	b.open(fitted)
	b.drawAll()
	b.reads(`Odds ratio\s+95% from`)
	b.press("Probability of one tie")
	b.fill("#field-from", "Pucci")
	b.fill("#field-to", "Medici")
	b.follow("button.primary")
	b.reads(`between Pucci and Medici has probability 0\.\d`, `nodecov\.wealth\s+106`)
	b.audit()

	t.Log("11. Report")
	for path, want := range map[string][]string{
		"/report.html":            {"gwesp(0.25, fixed = TRUE)", "Seed", "Version"},
		"/files/coefficients.tex": {`\begin{tabular}`, "nodecov.wealth"},
	} {
		text := b.download(fitted + path)
		for _, phrase := range want {
			if !strings.Contains(text, phrase) {
				t.Errorf("%s lacks %q", path, phrase)
			}
		}
	}
}
