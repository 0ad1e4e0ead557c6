package browsertest

import (
	"strings"
	"testing"

	"ergmlab/internal/testenv"
)

const wealthFit = `{"kind":"fit","network":"flomarriage","formula":"edges + nodecov(\"wealth\")"}`

func TestFromAFitToItsEffects(t *testing.T) {
	s := workingSite(t)
	b := newBrowser(t, s)
	b.open(s.submit(t, wealthFit))
	b.reads(`A tie is more likely the higher the two nodes' wealth`)
	b.drawAll()
	b.reads(`We modelled an undirected network of 16 nodes`, `Journal of Statistical Software 24`)
	b.press("Effects on a tie's probability")
	b.reads(`Combined wealth\s+0\.00140\s+0\.00059\s.*nodecov\.wealth`, `A node's wealth`)
	if rows := b.download(b.path() + "/files/predictions.csv"); strings.Count(rows, "\n") != 121 || !strings.Contains(rows, "Medici,Strozzi,0,0.5") {
		t.Errorf("the predictions came as %.300q", rows)
	}
	b.audit()
}

func TestFromAFitToATableWithOwnLabels(t *testing.T) {
	s := workingSite(t)
	b := newBrowser(t, s)
	b.open(s.submit(t, wealthFit))
	b.reads(`Converged`)
	b.press("Make a table for a journal")
	b.reads(`Combined wealth\s+0\.0105 \*\s+\(0\.0047\)`, `Model 1: ordinary ERGM`, `We modelled`)
	b.press("Edit the labels")
	if labels := b.value("#field-label"); labels != "edges = Edges\nnodecov.wealth = Combined wealth" {
		t.Errorf("the labels are offered as %q", labels)
	}
	b.audit()
	b.fill("#field-label", `nodecov.wealth = <b>Wealth</b> & \input`)
	b.fill("#field-heading", "Marriage")
	b.follow("button.primary")
	b.reads(`Term\s+Marriage\s+Edges`, `<b>Wealth</b> & \\input\s+0\.0105`)
	if latex := b.download(b.path() + "/files/table.tex"); !strings.Contains(latex, `\& \textbackslash{}input & 0.0105$^{*}$`) {
		t.Errorf("the LaTeX came as %s", latex)
	}
	if word := b.download(b.path() + "/files/table-and-methods.docx"); !strings.HasPrefix(word, "PK") || !strings.Contains(word, "word/document.xml") {
		t.Errorf("the Word file came as %.100q", word)
	}
	b.audit()
}

func TestATableOfTickedFitsIsAsPrivateAsItsUpload(t *testing.T) {
	testenv.Long(t)
	s := workingSite(t)
	owner := newBrowser(t, s)
	network := upload(owner, "flomarriage")
	for _, name := range []string{network, "flobusiness"} {
		owner.open("/new/fit?network=" + name)
		owner.fill("#field-formula", `edges + nodecov("wealth")`)
		owner.follow("button.primary")
		owner.reads(`Converged`)
	}
	owner.open("/results")
	owner.until(`[...document.querySelectorAll("[name=run]")].filter(box => box.checked = true).length === 2`)
	owner.press("Make a journal table")
	owner.reads(`Combined wealth\s+0\.0\d+[ *]*\s+0\.0\d+`, `do not compare across different data`)
	owner.press("Edit the labels")
	owner.fill("#field-caption", "Florence")
	owner.follow("button.primary")
	owner.reads(`Florence\s+Term\s+Model 1\s+Model 2\s+Edges`)
	link, reader := owner.path(), newBrowser(t, s)
	reader.expect(404)
	reader.open(link)
	reader.awaitText("Page not found")

	owner.press("Preview estimates")
	owner.press("Share estimates")
	reader.open(link)
	reader.reads(`Combined wealth`)
	if all := reader.download(link) + reader.download(link+"/files/table.tex"); strings.Contains(all, network) || strings.Contains(all, "Medici") {
		t.Error("the link gives away the upload")
	}
}
