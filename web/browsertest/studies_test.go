package browsertest

import (
	"strings"
	"testing"

	"ergmlab/internal/testenv"
	"ergmlab/internal/testenv/testnet"
)

func TestStudiesFitFromTheirOwnFiles(t *testing.T) {
	testenv.Long(t)
	for question, load := range map[string]func(*testing.T) testnet.Study{"name": testnet.CoAuthors, "relation": testnet.Monks} {
		t.Run(question, func(t *testing.T) {
			study, b := load(t), newBrowser(t, workingSite(t))
			network, _, _ := strings.Cut(study.Formula, " ~")
			b.open("/upload")
			b.choose("#file", absolute(t, study.File))
			b.await("select#field-" + question)
			b.set("#field-"+question, network)
			b.follow("#save")
			b.set("#field-formula", study.Formula)
			b.follow("#fit button.primary")
			b.await(".verdict[data-tone=good]")
			study.Expect(t, evaluate[[]float64](b, `[...[...document.querySelectorAll("table")].find(table => /Std. error/.test(table.innerText)).tBodies[0].rows]
				.map(row => parseFloat(row.cells[1].innerText.replace("−", "-")))`))
			b.audit()
		})
	}
}
