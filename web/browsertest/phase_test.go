package browsertest

import (
	"testing"

	"github.com/chromedp/chromedp"
)

func TestPhaseDiagramsAnswerClicks(t *testing.T) {
	s := workingSite(t)
	b := newBrowser(t, s)
	click := func(right, up float64) {
		t.Helper()
		x, y := pointAt(b, evaluate[string](b, `document.querySelector(".chart.steers").dataset.figure`), right, up)
		run(b, chromedp.MouseClickXY(x, y))
	}
	const (
		sparse = `u\*\s+0\.[0-2]`
		dense  = `u\*\s+0\.[7-9]`
	)

	t.Log("Bernoulli edges and triangles jump beyond (ln(2)/2 - 3/4, 9/16)")
	b.open(s.submit(t, `{"kind":"phase","base":"bernoulli(0.5)","formula":"hom_edge + hom_triangle","x_range":[-2,0],"y_range":[0,2]}`))
	b.reads(`0\.403\d*, 0\.562`, `Jump line`)
	click(0.4, 0.5)
	b.reads(`At \(.1\.\d+, `, sparse)
	click(0.4, 0.8)
	b.reads(dense, `Simulated from a low start`)

	t.Log("Gaussian edges and two-stars have no jump, and no limit from 1/4 up")
	b.open(s.submit(t, `{"kind":"phase","base":"normal(0,1)","formula":"hom_edge + hom_star(2)","x_range":[-1,1],"y_range":[0,0.5]}`))
	b.reads(`No jump`)
	click(0.5, 0.8)
	b.reads(`The model has no limit here`)

	t.Log("The truncated normal jumps")
	b.open(s.submit(t, `{"kind":"phase","base":"truncnormal(0,1,0,1)","formula":"hom_edge + hom_star(2)","x_range":[-8,0],"y_range":[0,8]}`))
	b.reads(`2\.85\d*, 3\.10`, `Jump line`)
	click(0.4, 0.55)
	b.reads(`At \(.4\.\d+, 4\.`, sparse)
	click(0.4, 0.75)
	b.reads(dense)
}
