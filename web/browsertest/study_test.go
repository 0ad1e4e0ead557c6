package browsertest

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"ergmlab/internal/testenv"
	"ergmlab/web"
)

func (b *browser) click(selector string) {
	b.t.Helper()
	b.await(selector)
	run(b, chromedp.Click(chromedp.CSS(selector)))
}

// tick ticks the rows of a list that have these texts.
func (b *browser) tick(texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		b.until(fmt.Sprintf(`[...document.querySelectorAll(".listing tbody tr")].find(row => row.innerText.includes(%q)).querySelector("input").checked = true`, text))
	}
}

func (b *browser) rows() []string {
	return evaluate[[]string](b, `[...document.querySelectorAll(".listing tbody tr")].map(row => row.innerText)`)
}

// auditEveryLook audits the page as a dark phone and as a light desktop.
func (b *browser) auditEveryLook() {
	b.t.Helper()
	for _, turn := range []int{1, 0} {
		look(b, turn)
		b.audit()
	}
}

// fitTyped fits the formula of the page's form, and returns the AIC.
func (b *browser) fitTyped(formula string) string {
	b.t.Helper()
	b.fill("#field-formula", formula)
	b.follow("form:has(#field-formula) button.primary")
	b.await("#share")
	return regexp.MustCompile(`AIC\s+([\d.]+)`).FindStringSubmatch(b.text())[1]
}

func (b *browser) rename(name string) {
	b.t.Helper()
	b.click(".own summary")
	b.fill("#own-name", name)
	b.press("Save the name")
}

func TestAComparisonKeepsTheFitThatItFollows(t *testing.T) {
	testenv.Long(t)
	b := newBrowser(t, workingSite(t))
	b.open("/new/fit?network=flomarriage")
	b.fitTyped("edges")
	b.press("Change the formula")
	aic, fitted := b.fitTyped("edges + triangle"), b.path()
	b.press("Compare with other models")
	b.await(".picker input:checked")
	b.auditEveryLook()
	b.fill("#field-formula", "edges + triangle\nedges")
	b.follow("form:has(#field-formula) button.primary")
	b.reads(`AIC\s+` + aic + `\s+110\.13`)
	b.auditEveryLook()
	if b.press("Open model 1"); b.path() != fitted {
		t.Errorf("model 1 is at %s, and the fit at %s", b.path(), fitted)
	}
}

func TestANetworksPageKeepsItsStudy(t *testing.T) {
	testenv.Long(t)
	b := newBrowser(t, workingSite(t))
	page := "/n/" + upload(b, "flomarriage")
	b.rename("Florence <b>1430")
	b.fitTyped("edges")
	b.press("Change the formula")
	wealth := b.fitTyped(`edges + nodecov("wealth")`)
	b.rename("Wealth")
	b.press("Share estimates")
	b.open(page)
	closure := b.fitTyped("edges + triangle")
	b.open("/new/fit?network=zach&formula=edges%2Btriangle&k=none&effort=0.01")
	b.follow("form:has(#field-formula) button.primary")
	b.awaitText("Not converged")

	b.open(page)
	b.follow("#study tbody tr:nth-child(2) button")
	b.await("#share")
	b.open(page)
	b.reads(`Florence <b>1430`, `Model 1\s+edges\s+converged\s+ordinary ERGM\s+110\.13\s+Check`,
		`Wealth\s+shared: estimates[^$]*\+ nodecov\("wealth"\)\s+converged[^$]*`+wealth+`\s+−3\.03\s+No `,
		`Model 3[^$]*\+ triangle\s+− nodecov\("wealth"\)[^$]*`+closure)
	b.auditEveryLook()
	b.tick("Wealth", "Model 3")
	b.press("Compare the ticked fits")
	b.reads(`AIC\s+` + wealth + `\s+` + closure)

	b.open("/results")
	b.reads(`6 results`, `not converged`, `of the fit Wealth`)
	b.auditEveryLook()
	b.expect(400)
	b.tick("Zachary", "shared: estimates")
	b.press("Compare the ticked fits")
	b.reads(`only fits to the same ties`)
	b.set("#filter-outcome", "failed")
	b.press("Find")
	b.reads(`1 result\b`)
	b.press("Clear")
	b.fill("#search", "wealth")
	b.set("#filter-kind", "fit")
	b.press("Find")
	b.reads(`1 result\b`)
	b.tick("Wealth")
	b.press("Delete…")
	b.reads(`Delete 1 result\?`, `for good`)
	b.auditEveryLook()
	b.follow("button.danger")
	b.reads(`No result matches`)
	if b.open(page); len(b.rows()) != 2 {
		t.Errorf("the study has the rows %q", b.rows())
	}
}

func TestTickedFitsOfTwoNetworksMakeAPrivateTable(t *testing.T) {
	testenv.Long(t)
	s := workingSite(t)
	b := newBrowser(t, s)
	b.open("/n/flobusiness")
	bundled := b.fitTyped("edges + triangle")
	upload(b, "flomarriage")
	own := b.fitTyped(`edges + nodecov("wealth")`)
	b.open("/results")
	b.tick("triangle", "wealth")
	b.press("Make a journal table")
	b.reads(`AIC\s+`+bundled[:4]+`\S*\s+`+own[:5], `Private: share`, `ergmlab table .*workspace\.zip`)
	b.auditEveryLook()
	if state, _ := s.outcome(t, b.path()); state != "" {
		t.Errorf("a stranger finds the table %s", state)
	}
	b.press("Change and rerun")
	b.reads(`edges \+ triangle\s+Florentine business`)
	b.auditEveryLook()
	b.click(".picker input")
	b.follow("form:has(.picker) button.primary")
	b.reads(`AIC\s+` + own[:5] + `\S*\s+BIC`)
	b.open("/results?network=flobusiness")
	b.reads(`2 results`)
}

func TestUploadsOfOneNameAreToldApartAndFound(t *testing.T) {
	testenv.Long(t)
	b := newBrowser(t, workingSite(t))
	upload(b, "flomarriage")
	upload(b, "flobusiness")
	b.press("Share everything")
	b.open("/networks")
	b.reads(`edges \(2\)\s+16 nodes 15 ties\s+Uploaded .* 1 result shared\s+edges\s+16 nodes 20 ties`)
	b.auditEveryLook()
	b.click("[name=shared]")
	b.press("Find")
	b.until(`document.querySelectorAll(".cards .card").length === 1`)
	b.press("1 result shared")
	b.reads(`edges \(2\)[^$]*shared: everything`)
}

func TestCancelAndStartAgainReachEveryPage(t *testing.T) {
	testenv.Long(t)
	s := idleSite(t, web.Config{})
	one, other := newBrowser(t, s), newBrowser(t, s)
	for _, b := range []*browser{one, other} {
		b.open("/new/fit?network=flomarriage&formula=edges")
		b.follow("form:has(#field-formula) button.primary")
	}
	one.press("Cancel")
	one.reads(`no longer waiting`, `someone else`, `in the queue`)
	one.auditEveryLook()
	if strings.Contains(other.text(), "no longer waiting") {
		t.Error("the one who still waits is told of a cancellation")
	}
	other.press("Cancel")
	one.awaitText("was cancelled")
	other.press("Start again")
	one.awaitText("in the queue")
	one.press("Wait for it after all")
	s.work()
	one.await(".verdict[data-tone=good]")
}
