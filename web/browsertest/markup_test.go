package browsertest

import (
	"encoding/csv"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// Each would leave an element of the class "leak" if a page read it as markup.
const (
	markedNode      = `<img class=leak src=x>`
	markedAttribute = `</script><b class=leak>`
	markedTitle     = `"><i class=leak>net`
	formulaNode     = `=1+\input{x}`
)

func TestMarkupStaysText(t *testing.T) {
	b := newBrowser(t, workingSite(t))
	clean := func() {
		t.Helper()
		b.drawAll()
		if evaluate[bool](b, `Boolean(document.querySelector(".leak"))`) {
			t.Errorf("%s reads a name as markup", b.path())
		}
	}
	b.open("/upload")
	b.drawAll()
	b.fill("#title", markedTitle)
	b.fill("[name=pasted]", "from,to\ra,b\rb,c\rc,a\rc,d\rd,e\re,f")
	b.await("#save")
	b.choose("#nodes", tempFile(t, "nodes.csv", "id,name,"+markedAttribute+"\na,"+markedNode+","+markedNode+"\nb,B,"+formulaNode+
		"\nc,"+formulaNode+","+markedNode+"\nd,D,"+formulaNode+"\ne,E,"+markedNode+"\nf,F,"+formulaNode+"\n"))
	b.awaitText(markedAttribute)
	clean()
	b.follow("#save")
	b.await("#share")
	b.awaitText(markedTitle)
	networkPage := b.path()
	clean()
	checkFiles(b)

	// Sweep the pointer over the drawing until it rests on the node.
	b.until(`(chart => { chart.scrollIntoView(); const box = chart.getBoundingClientRect();
		for (let x = 0; x < box.width; x += 15) for (let y = 0; y < box.height; y += 15) {
			chart.dispatchEvent(new PointerEvent("pointermove", {clientX: box.left + x, clientY: box.top + y}));
			if (chart.querySelector(".tooltip").textContent.includes("<img")) return true } })(document.querySelector(".chart.square"))`)
	clean()

	formula := `edges + nodefactor("` + markedAttribute + `")`
	b.open("/new/fit?" + url.Values{"network": {strings.TrimPrefix(networkPage, "/n/")}, "formula": {formula}}.Encode())
	b.awaitText("nodefactor." + markedAttribute)
	clean()
	b.follow("button.primary")
	b.await("#share")
	b.awaitText("nodefactor." + markedAttribute)
	clean()
	checkFiles(b)
	for _, path := range []string{"/results", "/networks"} {
		b.open(path)
		clean()
	}
}

// checkFiles fetches every text file that the page offers.
func checkFiles(b *browser) {
	b.t.Helper()
	paths := run(b, chromedp.Evaluate[[]string](`[...document.querySelectorAll("a[download]")].map(link => link.pathname).filter(path => !path.endsWith(".png"))`))
	if len(paths) < 5 {
		b.t.Errorf("%s offers only %q", b.path(), paths)
	}
	for _, path := range paths {
		text := b.download(path)
		switch path[strings.LastIndex(path, "."):] {
		case ".csv":
			rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
			must(b.t, err)
			for _, row := range rows {
				if strings.Contains("\x00"+strings.Join(row, "\x00"), "\x00=") {
					b.t.Errorf("%s has a spreadsheet formula in %q", path, row)
				}
			}
		case ".tex":
			if strings.Contains(text, `\input`) {
				b.t.Errorf("%s has a user's command", path)
			}
		case ".html", ".svg", ".graphml", ".md":
			if strings.Contains(text, "class=leak>") || strings.Contains(text, "src=x>") || strings.Contains(text, "<script") {
				b.t.Errorf("%s has a user's markup, or a script", path)
			}
		}
	}
}
