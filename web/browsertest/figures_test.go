package browsertest

import (
	"fmt"
	"strings"
	"testing"

	"ergmlab/internal/testenv"

	"github.com/chromedp/chromedp"
)

const twoBounds = `{"kind":"geometry","n":7,"k":"2:3","formula":"edges + triangle","coef":[-1,0.5],"observed":[9,2]}`

// openSharedLink follows the link that a figure's page offers for copying.
func (b *browser) openSharedLink() {
	b.t.Helper()
	b.open(strings.TrimPrefix(evaluate[string](b, `document.querySelector(".sharing pre").innerText.trim()`), b.site.url))
}

func TestAFiguresLinkOpensAtEverySetting(t *testing.T) {
	testenv.Long(t)
	s := workingSite(t)
	b := newBrowser(t, s)
	b.open(s.submit(t, `{"kind":"geometry","n":30,"k":3,"formula":"edges + triangle","x_range":[-30,30],"y_range":[-30,30],"effort":0.02,"draws":100}`))
	b.follow(`.interactive a[href*="/figure/chosen"]`)
	b.set("[name=figure]", "Two modes")
	b.awaitText("figure=Two+modes")
	b.until(`document.querySelector("h1").innerText === "Two modes, k = 3"`)
	b.openSharedLink()
	b.until(`document.querySelector("h1").innerText === "Two modes, k = 3"`)

	b.follow(".eyebrow a")
	b.follow(`.interactive a[href*="/figure/law"]`)
	b.set("[name=x]", "30")
	b.set("[name=y]", "-30")
	b.awaitText("x=30&y=-30")
	b.openSharedLink()
	b.awaitText("beyond what the run covered")
	b.audit()

	t.Log("Where a figure does not exist, the link stays with the one that is shown")
	b.expect(400)
	page := s.submit(t, `{"kind":"phase","base":"normal(0,1)","formula":"hom_edge + hom_star(2)","x_range":[-1,1],"y_range":[0,0.5]}`)
	b.open(page)
	b.follow(`.interactive figure:nth-child(2) a[href*="/figure/"]`)
	b.set("[name=y]", "0.1")
	b.awaitText("y=0.1")
	b.set("[name=y]", "0.4")
	b.awaitText("does not exist at these settings")
	b.openSharedLink()
	b.await(".single .chart")
}

func TestEveryLinkOfAReportKeepsTheSliders(t *testing.T) {
	testenv.Long(t)
	s := workingSite(t)
	b := newBrowser(t, s)
	b.open(s.submit(t, twoBounds))
	b.await("#share")
	b.set("[name=x]", "-2")
	b.until(`location.search.includes("x=-2")`)
	links := evaluate[[]string](b, `[...document.querySelectorAll(".sheet a[href*='/a/']")].map(link => link.href)`)
	for _, link := range links {
		if !strings.Contains(link, "x=-2") {
			t.Errorf("%s drops the state", link)
		}
	}
	if len(links) < 24 {
		t.Errorf("the report has only %d links", len(links))
	}
}

func TestALessonKeepsItsSlidersOnBack(t *testing.T) {
	testenv.Long(t)
	b := newBrowser(t, workingSite(t))
	b.open("/learn/cores")
	b.set("#peeling-peeled", "16")
	b.awaitText("never had to pass 2")
	b.follow("[rel=next]")
	// A page that the browser did not keep in memory is loaded from its address.
	evaluate[bool](b, `(history.back(), true)`)
	b.until(`location.pathname === "/learn/cores"`)
	b.open(b.path())
	b.awaitText("never had to pass 2")

	t.Log("An exhibit that fills in later takes its state from the address too")
	b.open("/learn/limits?x=-1.4")
	b.awaitText("tends to 0.9")
}

func TestOnAPhoneSlidersStayBesideTheirMaps(t *testing.T) {
	testenv.Long(t)
	s := workingSite(t)
	b := newBrowser(t, s)
	run(b, chromedp.EmulateViewport(390, 750))
	b.open(s.submit(t, twoBounds))
	b.await("#share")
	for _, figure := range []string{"chosen-k2", "chosen-k3", "law"} {
		pointAt(b, figure, 0, 0)
		if !evaluate[bool](b, fmt.Sprintf(`["x", "y"].every(name => {
			const slider = document.querySelector("[name=" + name + "]").getBoundingClientRect();
			return slider.top >= 0 && slider.bottom <= document.querySelector("[data-figure=%s]").getBoundingClientRect().top })`, figure)) {
			t.Errorf("the sliders are not in sight above %s", figure)
		}
	}
	b.audit()
}

func TestTheChosenPointShowsOnEveryShade(t *testing.T) {
	testenv.Long(t)
	s := workingSite(t)
	b := newBrowser(t, s)
	page := s.submit(t, `{"kind":"geometry","n":7,"k":6,"formula":"edges + triangle","x_range":[-8,8],"y_range":[-8,8]}`)
	// Entropy is highest, and the map lightest, at the origin.
	for theme, at := range map[string][2]float64{"light": {-6, -2}, "dark": {0, 0}} {
		b.setTheme(theme)
		b.open(fmt.Sprintf("%s?x=%g&y=%g", page, at[0], at[1]))
		b.await("#share")
		x, y := pointAt(b, "chosen-k6", (at[0]+8)/16, (at[1]+8)/16)
		contrast := evaluate[float64](b, fmt.Sprintf(`{ const canvas = document.querySelector("[data-figure=chosen-k6] canvas"), box = canvas.getBoundingClientRect();
			const { data } = canvas.getContext("2d").getImageData(%g - box.left - 6, %g - box.top - 6, 12, 12), light = [];
			for (let i = 0; i < data.length; i += 4) light.push([0.2126, 0.7152, 0.0722].reduce((sum, share, c) => sum + share * (data[i + c] / 255) ** 2.2, 0.05));
			light.sort((a, b) => a - b);
			light.at(-20) / light[20] }`, x, y))
		if contrast < 7 {
			t.Errorf("on a %s page the cross has a contrast of %.1f", theme, contrast)
		}
	}
}

func TestTheGeometryFormTakesRangesAndNamesItsMethods(t *testing.T) {
	testenv.Long(t)
	b := newBrowser(t, workingSite(t))
	b.open("/new/geometry?n=6&formula=edges")
	const method = `document.querySelector("[name=method]").selectedOptions[0].text === "The model itself"`
	b.until(method)
	b.fill("#field-k", "2:4\r")
	b.await("#share")
	b.until(method)
	b.until(`[...document.querySelector("[name=k]").options].map(option => option.value).join() === "2,3,4"`)
}

func TestAdviceNamesAFieldOfTheForm(t *testing.T) {
	testenv.Long(t)
	s := workingSite(t)
	b := newBrowser(t, s)
	b.expect(400)
	b.open("/new/fit?network=flomarriage&formula=edges%2Boffset(triangle)")
	b.follow("form[action^='/new/fit'] button.primary")
	b.awaitText("the field “Offset coefficients”")

	b.open(s.submit(t, `{"kind":"fit","network":"synthetic_school","formula":"edges"}`))
	b.awaitText(`simulated by ERGM Lab from edges + nodematch("grade") + gwesp(0.5, fixed = TRUE)`)
}
