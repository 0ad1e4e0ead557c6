package browsertest

import (
	"strings"
	"testing"

	"ergmlab/internal/server/lessons"
	"ergmlab/internal/testenv"
	"ergmlab/web"
)

const exhibitsFilled = `!document.querySelector("[data-awaited]")`

func TestEveryLessonFillsInAndIsAccessible(t *testing.T) {
	testenv.Long(t)
	b := newBrowser(t, workingSite(t))
	for turn, lesson := range lessons.All() {
		look(b, turn)
		b.open("/learn/" + lesson.Name)
		b.until(exhibitsFilled)
		b.audit()
		if text := b.text(); strings.Contains(text, "could not be computed") || strings.ContainsAny(text, "⟦{$") {
			t.Errorf("%s shows a failure or raw markup:\n%s", lesson.Name, text)
		}
	}
}

func TestALessonOpensBeforeItsRunsAndItsSlidersWorkAfter(t *testing.T) {
	s := idleSite(t, web.Config{})
	b := newBrowser(t, s)
	b.open("/learn/limits")
	b.awaitText("in the queue")
	s.work()
	b.awaitText("tends to 0.0")
	b.set("#phases-x", "-1.4")
	b.awaitText("tends to 0.9")

	b.open("/learn/cores?peeled=nonsense")
	b.awaitText("Next to go: Pucci")
	b.set("#peeling-peeled", "16")
	b.awaitText("never had to pass 2")
	b.open("/results")
	if strings.Contains(b.text(), "hom_edge") {
		t.Error("a lesson's runs are listed as the reader's own")
	}
}

func TestHeavyExhibitsWaitForTheButtonAndTheClassCode(t *testing.T) {
	testenv.Long(t)
	s := idleSite(t, web.Config{ClassCode: "otters"})
	b := newBrowser(t, s)
	b.expect(403)
	b.open("/learn/reproductions")
	b.await("#table-1 [data-awaited]")
	b.follow("#figure-5 button")
	b.fill("#code", "otters")
	b.follow("form[action='/join'] button")
	b.follow("#figure-5 button")
	b.await("#figure-5 [data-awaited]")

	other := newBrowser(t, s)
	other.open("/learn/reproductions")
	other.await("#figure-5 [data-awaited]")
	other.await("#figure-6 button")
}
