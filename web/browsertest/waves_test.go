package browsertest

import (
	"fmt"
	"testing"

	"ergmlab/internal/testenv"
)

func TestOneFileWithAWaveColumnLeadsToFormationAndPersistence(t *testing.T) {
	// Of a ring's 12 ties, the second wave keeps 9 and adds 6 among the other 54 pairs.
	const nodes = 12
	ties := "from,to,wave\n"
	for v := range nodes {
		ties += fmt.Sprintf("p%d,p%d,<b>2023\n", v, (v+1)%nodes)
		if v < 9 {
			ties += fmt.Sprintf("p%d,p%d,<b>2024\n", v, v+1)
		}
		if v < 6 {
			ties += fmt.Sprintf("p%d,p%d,<b>2024\n", v, v+3)
		}
	}
	b := newBrowser(t, workingSite(t))
	b.open("/upload")
	b.choose("#file", tempFile(t, "friends.csv", ties))
	b.reads(`if those are waves or groups`)
	b.audit()
	b.set("#field-wave-column", "wave")
	b.reads(`Networks\s+2\s+Nodes in each\s+12\s+Ties in each\s+12 to 15`)
	b.follow("#save")
	b.reads(`<b>2023 to <b>2024\s+9\s+6\s+3\s+0\.50`, `Form\(1\)~edges\s+18\s+Persist\(1\)~edges\s+9`)
	b.drawAll()
	b.audit()
	b.follow("#fit button.primary")
	// The log odds are those of 6 to 48 and of 9 to 3.
	b.reads(`Form\(1\)~edges\s+.2\.079`, `Persist\(1\)~edges\s+1\.099`)
}

func TestAListFromRIsKeptWhole(t *testing.T) {
	testenv.Long(t)
	b := newBrowser(t, workingSite(t))
	b.open("/upload")
	b.choose("#file", absolute(t, "../../internal/data/netio/testdata/r/waves.rds"))
	b.reads(`one must be chosen`, `Keep all the networks`)
	evaluate[bool](b, `document.querySelector("#field-several").click() ?? true`)
	b.reads(`Nodes in each`)
	b.follow("#save")
	b.reads(`Each network`)
}
