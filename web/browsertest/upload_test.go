package browsertest

import (
	"strings"
	"testing"

	"ergmlab/internal/testenv"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

const (
	ringTies  = "from,to\na,b\nb,c\nc,a\nc,d\n"
	ringNodes = "id,age\na,1\nb,2\nc,3\nd,4\ne,5\n"
)

func pasteTies(t *testing.T) *browser {
	b := newBrowser(t, workingSite(t))
	b.open("/upload")
	b.drawAll()
	b.fill("[name=pasted]", "from,to\ra,b\rb,a\rb,c")
	b.reads(`Ties\s+3\s+Direction\s+directed`)
	return b
}

func TestEditingPastedTiesKeepsTheOptionsAndASaveRightAfter(t *testing.T) {
	testenv.Long(t)
	b := pasteTies(t)
	b.set("#field-direction", "undirected")
	b.reads(`Ties\s+2\s+Direction\s+undirected`)
	b.fill("[name=pasted]", "from,to\ra,b\rb,a\rb,c\rc,d")
	b.reads(`Ties\s+3\s+Direction\s+undirected`)

	b.fill("[name=pasted]", "from,to\ra,b\rb,a\rb,c\rc,d\rd,e")
	b.follow("#save")
	if ties := b.download(b.path() + "/ties.csv"); strings.Count(ties, "undirected") != 4 {
		t.Errorf("saved as\n%s", ties)
	}
}

func TestASlowClickOnSaveSurvivesANewPreview(t *testing.T) {
	testenv.Long(t)
	b := pasteTies(t)
	b.drawAll()
	// The button must still be there once the answer to an edit has had time to come.
	if !evaluate[bool](b, `(async () => {
		const [save, count] = ["#save", "#field-node-count"].map(selector => document.querySelector(selector));
		const answered = new Promise(resolve => new PerformanceObserver(resolve).observe({type: "resource"}));
		count.value = 7;
		count.dispatchEvent(new Event("input", {bubbles: true}));
		save.dispatchEvent(new PointerEvent("pointerdown", {bubbles: true}));
		await answered;
		await new Promise(resolve => setTimeout(resolve, 200));
		const stayed = save.isConnected;
		save.dispatchEvent(new PointerEvent("pointerup", {bubbles: true}));
		return stayed })()`) {
		t.Error("the button was replaced while it was pressed")
	}
	b.reads(`Nodes\s+7`)
}

func TestSaveStandsStillOnceItIsShown(t *testing.T) {
	testenv.Long(t)
	b := newBrowser(t, workingSite(t))
	b.open("/upload")
	run(b, chromedp.Evaluate[chromedp.Void](`window.places = []; (function watch() {
		const save = document.querySelector("#save");
		if (save) places.push(save.getBoundingClientRect().top);
		requestAnimationFrame(watch) })()`))
	b.choose("#file", tempFile(t, "ring.csv", ringTies))
	b.until(`places.length > 30 && scrollY > 0`)
	if places := evaluate[[]float64](b, `[...new Set(places)]`); len(places) > 1 {
		t.Errorf("the button moved through %v", places)
	}
}

func TestASaveThatFailsKeepsTheFiles(t *testing.T) {
	testenv.Long(t)
	b := newBrowser(t, workingSite(t))
	b.open("/upload")
	b.choose("#file", tempFile(t, "ring.csv", ringTies))
	b.await("#save")
	b.drawAll()
	b.fill("#title", "The ring")
	b.fill("#field-node-count", "many")
	run(b, chromedp.Evaluate[chromedp.Void](`document.querySelector("#save")?.click()`))
	b.awaitText("must be a whole number")
	b.fill("#field-node-count", "6")
	b.reads(`Nodes\s+6`)
	b.follow("#save")
	b.reads(`The ring`, `Nodes\s+6`)
}

func TestAFailedPreviewLeavesNothingToSave(t *testing.T) {
	testenv.Long(t)
	b := pasteTies(t)
	run(b, chromedp.Evaluate[chromedp.Void](`{ const real = fetch; fetch = () => (fetch = real, Promise.reject(new TypeError("offline"))) }`))
	b.set("#field-direction", "undirected")
	b.awaitText("cannot be reached")
	b.until(`!document.querySelector("#save") && !document.body.innerText.includes("What was read")`)
	b.click("form.upload .row button")
	b.reads(`Ties\s+2\s+Direction\s+undirected`)
	b.await("#save")
}

func TestANodeTableCanBeRemoved(t *testing.T) {
	testenv.Long(t)
	b := newBrowser(t, workingSite(t))
	b.open("/upload")
	b.choose("#file", tempFile(t, "ring.csv", ringTies))
	b.choose("#nodes", tempFile(t, "ages.csv", ringNodes))
	b.reads(`Nodes\s+5`)
	b.set("#field-id-column", "id")
	b.auditEveryLook()
	b.click("[data-empties=nodes]")
	b.reads(`Nodes\s+4`)
	b.choose("#nodes", tempFile(t, "ages.csv", ringNodes))
	b.reads(`Nodes\s+5`)
	b.follow("#save")

	b.press("Add files")
	b.click("form.upload .row button")
	b.click("[name=leave-out]")
	b.reads(`Nodes\s+4`)
	b.auditEveryLook()
	b.follow("#save")
	if nodes := b.download(b.path() + "/nodes.csv"); strings.Contains(nodes, "age") {
		t.Errorf("the new version has the nodes\n%s", nodes)
	}
}

func TestANodeTableCanBeAddedAndRemovedWithoutScripts(t *testing.T) {
	testenv.Long(t)
	b := newBrowser(t, workingSite(t))
	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	must(t, err)
	b.open("/upload")
	b.choose("#file", tempFile(t, "ring.csv", ringTies))
	b.press("Preview")
	b.choose("#nodes", tempFile(t, "ages.csv", ringNodes))
	b.press("Preview")
	b.reads(`Nodes\s+5`)
	b.click("[name=leave-out]")
	b.press("Read it again")
	b.reads(`Nodes\s+4`)
	b.follow("#save")
	b.open("/networks")
	b.reads(`ring\s+4 nodes`)
}
