package browsertest

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"ergmlab/internal/analysis"
	"ergmlab/internal/testenv"
	"ergmlab/web"
)

// look alternates between a light desktop and a dark phone.
func look(b *browser, turn int) {
	b.t.Helper()
	run(b, chromedp.EmulateViewport([]int64{1280, 375}[turn%2], 900))
	b.setTheme([]string{"light", "dark"}[turn%2])
}

func TestPagesAreAccessible(t *testing.T) {
	testenv.Long(t)
	b := newBrowser(t, workingSite(t))
	b.expect(404)
	for _, path := range []string{"/", "/networks", "/n/samplk3", "/upload", "/terms", "/results", "/learn", "/nowhere"} {
		for turn := range 2 {
			look(b, turn)
			b.open(path)
			b.until(`!document.querySelector("[data-socket]")`)
			b.audit()
		}
	}
}

func TestExamplesRender(t *testing.T) {
	testenv.Long(t)
	s := workingSite(t)
	for _, kind := range analysis.Kinds() {
		t.Run(kind.Name(), func(t *testing.T) {
			b := newBrowser(t, s)
			b.open("/new/" + kind.Name())
			b.audit()
			for turn, example := range kind.Examples {
				look(b, turn)
				page := s.submit(t, example.Request)
				if state, reason := s.outcome(t, page); state != "done" {
					t.Errorf("%s is %s: %s", example.Request, state, reason)
				}
				b.open(page)
				b.audit()
			}
		})
	}
}

func TestThePreviewFollowsItsControlsAndStoresNothing(t *testing.T) {
	b := newBrowser(t, workingSite(t))
	b.open("/upload")
	b.drawAll()
	b.fill("[name=pasted]", "from,to\ra,b\rb,a\rb,c")
	b.awaitText("Ties\n3\nDirection\ndirected")
	b.set("#field-direction", "undirected")
	b.awaitText("Ties\n2\nDirection\nundirected")
	b.audit()
	if strings.Contains(b.download("/networks"), "Pasted network") {
		t.Error("the preview stored the network")
	}
	b.follow("#save")
	b.open("/networks")
	b.awaitText("Pasted network\n\n3 nodes 2 ties")
}

func TestAnAmbiguousFileIsAskedAbout(t *testing.T) {
	testenv.Long(t)
	b := newBrowser(t, workingSite(t))
	b.open("/upload")
	b.choose("#file", tempFile(t, "gap.csv", "from,to,weight\na,b,2\nb,c,\nc,a,1\n"))
	b.awaitText("One question")
	b.until(`!document.querySelector("#save") && document.querySelector("#field-blanks").checkVisibility()`)
	b.set("#field-blanks", "unobserved")
	b.awaitText("Unobserved pairs\n1")
	b.follow("#save")
	if ties := b.download(b.path() + "/ties.csv"); !strings.Contains(ties, "b,c,undirected,NA") {
		t.Errorf("the answer was lost in saving:\n%s", ties)
	}
}

func TestUploadAndAnalysisWorkWithoutScripts(t *testing.T) {
	b := newBrowser(t, workingSite(t))
	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	must(t, err)
	b.open("/upload")
	b.choose("#file", tempFile(t, "ring.csv", "from,to\na,b\nb,c\nc,a\nc,d\n"))
	b.press("Preview")
	b.awaitText("What was read")
	b.follow("#save")
	b.awaitText("ring")
	b.until(`(image => (image.scrollIntoView(), image.naturalWidth > 0))(document.querySelector("figure img"))`)
	b.follow("#fit button.primary")
	b.await(".verdict[data-tone=good]")
}

func TestTheClassCodeLeadsBackToTheFilledForm(t *testing.T) {
	s := idleSite(t, web.Config{Exposed: true, ClassCode: "open-sesame"})
	s.work()
	b := newBrowser(t, s)
	b.expect(403)
	b.open("/")
	b.follow(".hero button")
	b.fill("#code", "wrong")
	b.follow("button.primary")
	b.awaitText("That is not the code")
	b.audit()
	b.fill("#code", "Open Sesame")
	b.follow("button.primary")
	if formula := b.value("#field-formula"); formula != "edges + triangle" {
		t.Errorf("the form has the formula %q", formula)
	}
	b.follow("button.primary")
	b.await("#share")
}
