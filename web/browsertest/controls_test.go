package browsertest

import (
	"testing"

	"ergmlab/internal/testenv"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestTheLegendHidesASeries(t *testing.T) {
	s := workingSite(t)
	b := newBrowser(t, s)
	b.open(s.submit(t, `{"kind":"gof","network":"flomarriage","formula":"edges"}`))
	b.await("#share")
	pointAt(b, "degree", 0, 0)
	const (
		key     = `figure:has([data-figure=degree]) [data-series=observed]`
		picture = `document.querySelector("[data-figure=degree] canvas").toDataURL()`
	)
	evaluate[string](b, "window.whole = "+picture)
	run(b, chromedp.Click(chromedp.CSS(key)))
	b.await(key + "[aria-pressed=false]")
	b.until(picture + " !== whole")
	run(b, chromedp.KeyEvent(kb.Enter))
	b.until(picture + " === whole")
}

func TestCopyTakesTheText(t *testing.T) {
	testenv.Long(t)
	s := workingSite(t)
	b := newBrowser(t, s)
	page := s.submit(t, `{"kind":"support","n":4}`)
	b.open(page)
	b.await("#share")
	run(b, chromedp.Click(chromedp.CSS("#share .code button")))
	b.awaitText("Copied")
	b.open("/terms")
	run(b, chromedp.Focus(chromedp.CSS("#term-filter")))
	run(b, chromedp.KeyEvent("v", chromedp.KeyModifiers(2))) // Control
	if pasted := b.value("#term-filter"); pasted != s.url+page {
		t.Errorf("the clipboard held %q", pasted)
	}
}

func TestADroppedFileIsPreviewed(t *testing.T) {
	testenv.Long(t)
	b := newBrowser(t, workingSite(t))
	b.open("/upload")
	evaluate[bool](b, `Boolean(window.drop = (...names) => {
		const dataTransfer = new DataTransfer();
		for (const name of names) dataTransfer.items.add(new File([name === "nodes.csv" ? "id,age\na,1\nb,2\nc,3\nd,4\n" : "from,to\na,b\nb,c\n"], name));
		return document.querySelector(".drop").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
	})`)
	evaluate[bool](b, `drop("one.csv", "two.csv")`)
	b.awaitText("Drop the file of ties alone")
	evaluate[bool](b, `drop("path.csv")`)
	b.reads(`Nodes\s+3\s+Ties\s+2`)
	evaluate[bool](b, `drop("nodes.csv", "path.csv")`)
	b.reads(`Nodes\s+4\s+Ties\s+2`)
}

func TestTheGERGMFormCompletesItsOwnTerms(t *testing.T) {
	testenv.Long(t)
	b := newBrowser(t, workingSite(t))
	b.open("/new/gergm?network=samplike")
	b.await("[data-kind]")
	b.fill("#field-formula", "edges + in2"+kb.Tab)
	if formula := b.value("#field-formula"); formula != "edges + in2stars" {
		t.Errorf("the formula is %q", formula)
	}
	b.reads(`Popularity`, `in2stars\s+\d`)
}
