package browsertest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ergmlab/internal/testenv"
)

func TestAWorkspaceIsFittedExtendedAndDownloaded(t *testing.T) {
	testenv.Long(t)
	b := newBrowser(t, workingSite(t))
	b.open("/upload")
	b.choose("#file", absolute(t, "../../internal/data/netio/testdata/r/matrix-and-two-frames.RData"))
	b.reads(`rows, later each have a row for every node`)
	b.set("#field-node-table", "later")
	b.reads(`age\s+number\s+31, 41, 51`)
	b.audit()
	b.follow("#save")
	first := b.path()
	b.reads(`In this upload`, `later\s+table\s+3 rows`)

	distances := filepath.Join(t.TempDir(), "km.csv")
	if err := os.WriteFile(distances, []byte("from,to,value\nann,bob,2\nbob,ann,5\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	b.press("Add files")
	b.choose("#covariate", distances)
	b.reads(`km\s+matrix`)
	b.audit()
	b.follow("#save")
	b.fill("#field-formula", `edgecov(t(km)) + nodeocov("age")`)
	b.reads(`edgecov\.t\(km\)\s+5\s+nodeocov\.age\s+103`)
	b.audit()

	b.fill("#field-formula", "edges")
	b.follow("#fit button.primary")
	b.reads(`ergmlab fit workspace\.zip`)
	if zip := b.download(evaluate[string](b, `document.querySelector('a[download="workspace.zip"]').href`)); !strings.Contains(zip, "km.csv") {
		t.Error("the download lacks the added file")
	}
	b.open(first)
	b.reads(`Files have been added since`)
}
