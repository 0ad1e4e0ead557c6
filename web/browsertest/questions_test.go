package browsertest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ergmlab/internal/testenv"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// questionOf is a script for the label of the question that holds these words.
func questionOf(words string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(".questions label")].find(label => label.textContent.includes(%q))`, words)
}

// tickQuestion unfolds a question's group, and clicks on it with the mouse.
func (b *browser) tickQuestion(words string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`(label => label && (label.closest("details").open = true) && (document.querySelector("[data-ticking]")?.removeAttribute("data-ticking"),
		label.toggleAttribute("data-ticking", true)))(%s)`, questionOf(words)))
	run(b, chromedp.Click(chromedp.CSS("[data-ticking] input")))
}

func (b *browser) awaitFormula(text string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`document.querySelector("#field-formula").value === %q`, text))
}

// inSight is a script that is true if nothing hides the middle of an element, nor clips it.
func inSight(selector string) string {
	return fmt.Sprintf(`(e => { const r = e?.getBoundingClientRect(); return r?.height > 20 && [r.top + 2, r.bottom - 2].every(y => e.contains(document.elementFromPoint(r.left + r.width / 2, y))) })(document.querySelector(%q))`, selector)
}

func (b *browser) completions(typed string) []string {
	b.t.Helper()
	b.until(`document.querySelector("[data-kind]")`)
	b.fill("#field-formula", typed)
	return evaluate[[]string](b, `[...document.querySelectorAll(".completions code")].map(code => code.textContent)`)
}

func TestACheckedModelWithoutKnowingATerm(t *testing.T) {
	b := newBrowser(t, workingSite(t))
	b.open("/new/fit")
	b.awaitText("Choose a network to see its questions")
	b.set("#field-network", "synthetic_school")
	b.tickQuestion("Do nodes with the same grade stick together?")
	b.awaitFormula(`edges + nodematch("grade")`)
	b.audit()
	b.follow("button.primary")
	b.reads(`nodematch\.grade\s+\d`)

	b.press("Check goodness of fit")
	b.reads(`The model misses on`, `What to try next \(exploratory\)`, `AIC gain\s+p\s+Do friends share friends\?\s+yes\s+gwesp`, `most of the ties\?\s+yes`, `Area under ROC`)
	b.audit()
	b.press("Fit with gwesp")
	b.reads(`Converged`, `gwesp\.fixed\.0\.5\s+0\.\d`)
	if table := b.download(b.path() + "/files/coefficients.tex"); !strings.Contains(table, "gwesp") {
		t.Errorf("the table is %s", table)
	}
	b.press("Check goodness of fit")
	b.reads(`Edgewise shared partners\s+[01]\.\d+\s+no clear difference`)
}

func TestTicksAndTheFormulaFollowEachOther(t *testing.T) {
	testenv.Long(t)
	b := newBrowser(t, workingSite(t))
	b.open("/n/samplike")
	ticked := func(words string) string { return questionOf(words) + `?.querySelector("input").checked` }
	b.until(ticked("Are ties returned?"))
	b.fill("#field-formula", `net ~ edges + triangle + nodematch('Group') # so far`)
	b.until("!" + ticked("Are ties returned?") + " && " + ticked("friends' friends") + " && " + ticked("the same group stick"))
	b.reads(`nodematch\.group\s+63`)

	b.tickQuestion("friends' friends")
	b.tickQuestion("the same group stick")
	b.tickQuestion("Are ties returned?")
	b.awaitFormula("net ~ edges + mutual # so far")
	b.reads(`edges\s+88\s+mutual\s+28`)

	t.Log("A form that is sent at once waits for the last tick")
	run(b, chromedp.Evaluate[chromedp.Void](questionOf("the same group stick")+`.click(); document.querySelector("#fit button.primary").click()`))
	b.await(".verdict")
	b.reads(`nodematch\.group\s+\d\.\d`)
}

func TestMenusChooseTheBoundAndTheBase(t *testing.T) {
	testenv.Long(t)
	b := newBrowser(t, workingSite(t))
	b.open("/new/fit?network=zach&k=7")
	b.until(`document.querySelector("#field-k-menu").selectedOptions[0].text === "A number…" && !document.querySelector("#field-k").hidden`)
	b.set("#field-k-menu", "none")
	b.awaitText("as in R's ergm")
	b.set("#field-base-menu", "poisson(1)")
	b.awaitText("Counts with no upper limit")
	b.tickQuestion("Do more pairs have no tie")
	b.awaitFormula("sum + nonzero")
	b.audit()
	b.follow("button.primary")
	b.reads(`nonzero\s+-\d`, `poisson\(1\)`)

	b.open("/new/limit")
	b.set("#field-base-menu", "bernoulli(0.5)")
	if got := b.value("#field-base"); got != "bernoulli(0.5)" {
		t.Errorf("the base is %q", got)
	}
}

func TestCompletionsAndTheFormulaStayInSight(t *testing.T) {
	testenv.Long(t)
	b := newBrowser(t, workingSite(t))
	for _, width := range []int64{1280, 390} {
		run(b, chromedp.EmulateViewport(width, 600))
		for _, page := range []string{"/new/fit?network=flomarriage", "/n/flomarriage"} {
			b.open(page)
			names := b.completions("edges + node")
			b.until(inSight(".completions li:nth-child(1)") + " && " + inSight(".completions li:nth-child(5)"))
			for range len(names) + 1 {
				run(b, chromedp.KeyEvent(kb.ArrowDown))
				b.until(inSight(".completions [aria-selected=true]") + " && " + inSight("#field-formula"))
			}
		}
	}
}

func TestTermsAreFoundByMeaning(t *testing.T) {
	testenv.Long(t)
	b := newBrowser(t, workingSite(t))
	for _, test := range []struct{ form, typed, first string }{
		{"network=flomarriage", "edges + clustering", "gwesp"},
		{"network=flomarriage", "edges + friends of fr", "gwesp"},
		{"network=flomarriage", "Homophily", "nodematch"},
		{"network=samplike", "edges + popular", "gwidegree"},
		{"network=zach&base=poisson(1)", "sum + clustering", "transitiveweights"},
		{"network=samplk1&networks=samplk2&series=true", "Pers", "Persist"},
		{"network=samplk1&networks=samplk2&series=true", "edges + delr", "delrecip"},
		{"network=samplk1&networks=samplk2", "N", "N"},
	} {
		b.open("/new/fit?" + test.form)
		if names := b.completions(test.typed); slices.Index(names, test.first) != 0 {
			t.Errorf("%q offers %q", test.typed, names)
		}
	}
	b.completions("edges + friends of friends" + kb.Tab)
	b.awaitFormula("edges + gwesp(0.5, fixed = TRUE)")

	b.open("/terms")
	for typed, want := range map[string]string{"clustering": "gwesp", "homophily": "absdiff", "waves": "timecov", "multilevel": "N"} {
		b.fill("#term-filter", typed)
		if shown := evaluate[[]string](b, `[...document.querySelectorAll(".term")].filter(card => card.checkVisibility()).map(card => card.dataset.name)`); !slices.Contains(shown, want) || slices.Contains(shown, "edges") {
			t.Errorf("%q finds %q", typed, shown)
		}
	}
}

func TestADecimalCommaIsPointedOut(t *testing.T) {
	testenv.Long(t)
	b := newBrowser(t, workingSite(t))
	b.expect(400)
	b.open("/new/fit?network=flomarriage")
	b.fill("#field-formula", "edges + gwesp(0,5, fixed=TRUE)")
	b.awaitText("a decimal takes a point, as in 0.5")
	b.follow("button.primary")
	b.reads("This could not be started", `as in 0\.5`)
}

func TestAFitCheckTakesChosenMeasures(t *testing.T) {
	testenv.Long(t)
	b := newBrowser(t, workingSite(t))
	b.open("/new/gof?network=flomarriage&formula=edges&measures=stars,roc")
	run(b, chromedp.Click(chromedp.CSS("[name=measures][value=dspartners]")))
	b.fill("#field-statistics", `triangle + absdiff("wealth")`)
	b.reads(`triangle\s+3\s+absdiff\.wealth\s+\d+`)
	b.audit()
	b.follow("button.primary")
	b.reads(`Stars\s+[01]\.\d`, `Dyadwise shared partners\s+[01]\.\d`, `The chosen statistics\s+[01]\.\d`, `Precision and recall`)
	if strings.Contains(b.text(), "Geodesic") {
		t.Error("a measure that was not chosen is shown")
	}
	b.audit()
}

func TestLetterCaseMakesNoOtherTermInAComparison(t *testing.T) {
	testenv.Long(t)
	s := workingSite(t)
	b := newBrowser(t, s)
	b.open(s.submit(t, `{"kind":"compare","network":"synthetic_school","formula":["edges + nodematch('Grade')","edges + nodematch('grade') + nodecov('GRADE')"]}`))
	b.reads(`nodematch\.grade\s+\d\.\d+.*\s\d\.\d`, `nodecov\.grade`, `Model 2 against 1`)
	if strings.Contains(b.text(), "nodematch.Grade") {
		t.Error("the attribute's two spellings have a row each")
	}
}

func TestWithoutScriptsTheBoundAndTheMeasuresAreStillChosen(t *testing.T) {
	testenv.Long(t)
	b := newBrowser(t, workingSite(t))
	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	must(t, err)
	b.open("/new/gof?network=flomarriage&formula=edges")
	b.until(`!document.querySelector(".questions").checkVisibility() && !document.querySelector("#field-k-menu").checkVisibility()`)
	b.fill("#field-k", "3")
	run(b, chromedp.Click(chromedp.CSS("[name=measures][value=stars]")))
	b.follow("button.primary")
	b.reads(`Stars\s+[01]\.\d`, `k\s+3`)
}

func TestAMenuWordsItsChoices(t *testing.T) {
	testenv.Long(t)
	b := newBrowser(t, workingSite(t))
	b.open("/new/geometry")
	if got := evaluate[string](b, `document.querySelector("#field-method").selectedOptions[0].text`); got != "The model itself" || b.value("#field-method") != "true" {
		t.Errorf("the menu reads %q", got)
	}
}

func TestQuestionsOfAnUploadStayTextAndPrivate(t *testing.T) {
	testenv.Long(t)
	s := workingSite(t)
	owner := newBrowser(t, s)
	owner.open("/")
	id := evaluate[string](owner, `{ const body = new FormData();
		body.set("file", new File(["from,to\na,b\nb,c\nc,d\nd,a\n"], "ties.csv"));
		body.set("nodes", new File(['id,"<b>""club"""\na,x\nb,x\nc,y\nd,y\n'], "nodes.csv"));
		fetch("/api/v1/networks", {method: "POST", body}).then(response => response.json()).then(network => network.id) }`)
	owner.open("/n/" + id)
	owner.tickQuestion(`Do nodes with the same <b>"club" stick together?`)
	owner.awaitFormula(`edges + nodematch("<b>\"club\"")`)
	owner.reads(`"club"\s+2`)

	stranger := newBrowser(t, s)
	stranger.open("/new/fit?network=" + id)
	stranger.until(`document.querySelector(".questions [role=status]").textContent`)
	if strings.Contains(stranger.text(), "<b>") {
		t.Error("a stranger is told the upload's attributes")
	}
}

func TestTheBaselineFollowsTheBase(t *testing.T) {
	testenv.Long(t)
	b := newBrowser(t, workingSite(t))
	b.open("/new/fit?network=zach&formula=edges")
	b.await(".question-list input")
	for _, step := range [][2]string{{"poisson(1)", "sum"}, {"", "edges"}} {
		b.set("#field-base-menu", step[0])
		b.until(`document.querySelector("#field-formula").value === "` + step[1] + `"`)
	}
}
