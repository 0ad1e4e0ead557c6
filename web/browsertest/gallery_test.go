package browsertest

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"ergmlab/internal/analysis"
	"ergmlab/internal/render/report"
	"ergmlab/internal/testenv"
	"ergmlab/internal/testenv/gallery"
)

// galleryRequest is an analysis whose report has every mark, and a view interactive by clicks.
type galleryRequest struct{}

func init() {
	analysis.Register(analysis.Kind{Title: "Gallery", New: func() analysis.Request { return new(galleryRequest) }})
}

func (*galleryRequest) Kind() string { return "gallery" }

func (*galleryRequest) Check(context.Context, analysis.Env) (analysis.Cost, error) {
	return analysis.Cost{}, nil
}

func (g *galleryRequest) Run(ctx context.Context, _ analysis.Env) (*report.Report, error) {
	blocks, err := g.Redraw(ctx, nil, map[string]string{"x": "-1", "y": "1"})
	return &report.Report{Title: "Gallery", Blocks: []report.Block{{Figures: gallery.Figures()}}, View: &report.View{
		Controls: []report.Control{
			{Name: "x", Label: "Across", Initial: "-1", Min: -3, Max: 0, Step: 0.25},
			{Name: "y", Label: "Up", Initial: "1", Min: 0, Max: 2, Step: 0.25},
		},
		Blocks: blocks,
	}}, err
}

func (*galleryRequest) Redraw(_ context.Context, _ json.RawMessage, controls map[string]string) ([]report.Block, error) {
	x, err := strconv.ParseFloat(controls["x"], 64)
	return []report.Block{{Figures: []report.Figure{{
		ID: "interactive", Title: "At " + controls["x"] + " and " + controls["y"], Square: true,
		X:      report.Axis{Title: "Across", Control: "x", Range: &report.Range{Min: -3, Max: 0}},
		Y:      report.Axis{Title: "Up", Control: "y", Range: &report.Range{Min: 0, Max: 2}},
		Series: []report.Series{{Mark: report.Rules, X: []report.Number{report.Number(x)}}},
	}}}}, err
}

// pointAt brings a chart into view, and gives the place in the window of a point in its
// plot area, from 0 to 1 rightwards and upwards.
func pointAt(b *browser, figure string, right, up float64) (x, y float64) {
	b.t.Helper()
	chart := fmt.Sprintf(`document.querySelector('[data-figure="%s"]')`, figure)
	b.until(fmt.Sprintf(`(%[1]s.scrollIntoView({block: "center"}), "drawn" in %[1]s.dataset)`, chart))
	point := evaluate[[2]float64](b, fmt.Sprintf(`import(new URL("../vendor/echarts.js", document.querySelector("script[src]").src)).then(echarts => {
		const box = %[1]s.getBoundingClientRect(), [grid] = echarts.getInstanceByDom(%[1]s).getOption().grid;
		return [box.left + grid.left + %[2]g * grid.width, box.top + grid.top + (1 - %[3]g) * grid.height] })`, chart, right, up))
	return point[0], point[1]
}

func TestEveryMarkDraws(t *testing.T) {
	s := workingSite(t)
	b := newBrowser(t, s)
	b.open(s.submit(t, `{"kind": "gallery"}`))
	b.await("#share")
	b.audit()

	// The matrix's top left cell holds the largest value, which is dark red.
	x, y := pointAt(b, "matrix", 1.0/6, 0.75)
	pixel := evaluate[[4]int](b, fmt.Sprintf(`{ const canvas = document.querySelector('[data-figure=matrix] canvas'), box = canvas.getBoundingClientRect();
		[...canvas.getContext("2d").getImageData(%g - box.left, %g - box.top, 1, 1).data] }`, x, y))
	if pixel != [4]int{0xb2, 0x18, 0x2b, 0xff} {
		t.Errorf("the cell's colour is %x", pixel)
	}
	run(b, chromedp.MouseEvent("mouseMoved", x, y))
	b.awaitText("Receiver: A\nSender: A\nResidual: 3")
}

func TestTheAddressKeepsAViewsState(t *testing.T) {
	testenv.Long(t)
	s := workingSite(t)
	b := newBrowser(t, s)
	page := s.submit(t, `{"kind": "gallery"}`)
	b.open(page)
	b.awaitText("At -1 and 1")

	x, y := pointAt(b, "interactive", 0.25, 0.75)
	run(b, chromedp.Evaluate[chromedp.Void](`window.canvas = document.querySelector(".interactive canvas")`))
	run(b, chromedp.MouseClickXY(x, y))
	b.awaitText("At -2.25 and 1.5")

	// A burst of movement costs two requests, and ends on the last value.
	run(b, chromedp.Evaluate[chromedp.Void](`performance.clearResourceTimings(); const slider = document.querySelector("[name=x]");
		for (let x = -3; x <= -0.5; x += 0.25) { slider.value = x; slider.dispatchEvent(new Event("input")) }`))
	b.awaitText("At -0.5 and 1.5")
	if n := evaluate[int](b, `performance.getEntriesByType("resource").filter(entry => entry.name.includes("/view")).length`); n > 2 {
		t.Errorf("the burst made %d requests", n)
	}
	if !evaluate[bool](b, `window.canvas.isConnected`) {
		t.Error("the canvas was replaced, which flickers")
	}
	b.until(`location.search === "?x=-0.5&y=1.5"`)

	other := newBrowser(t, s)
	other.open(b.path())
	other.awaitText("At -0.5 and 1.5")
	other.follow(`.interactive a[href*="/figure/"]`)
	other.set("[name=y]", "0")
	other.awaitText("/embed/interactive?x=-0.5&y=0")
	other.audit()
	other.follow(`a[href*="/embed/"]`)
	other.awaitText("At -0.5 and 0")
	other.audit()
	if svg := other.download(page + "/files/interactive.svg?x=-0.5&y=0"); !strings.Contains(svg, "At -0.5 and 0") {
		t.Error("the SVG ignores the state")
	}
	other.open(page + "/data/interactive?x=-0.5")
	other.awaitText("Across\n-0.5000")

	other.open(page + "?x=left")
	other.awaitText("cannot be shown")
	other.awaitText("At -1 and 1")
}
