package testenv

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers lists the packages from the bottom up; docs/architecture.md says what each does.
// A package imports only from lower layers. Its subfolders share its layer, and may import
// it and each other.
var layers = [][]string{
	{"badinput", "block", "geom", "network", "numeric", "parallel", "report", "rng", "suggest", "static", "apiclient"},
	{"figure", "formula", "layout", "logit", "netio", "state"},
	{"datasets", "base", "export", "motif", "store", "term"},
	{"gof", "graphon", "model"},
	{"exact", "sampler"},
	{"estimate", "paper"},
	{"census", "ergm", "simulation", "valued"},
	{"gergm"},
	{"analysis"},
	{"jobs"},
	{"site"},
	{"lessons"},
	{"views"},
	{"web"},
	{"cli"},
	{"cmd", "bench", "testenv"},
}

// importers confines each framework to the packages that wrap it.
var importers = map[string][]string{
	"github.com/labstack/echo": {"web"},
	"nhooyr.io/websocket":      {"web", "apiclient"},
	"github.com/go-echarts":    {"figure"},
	"gonum.org/v1/plot":        {"figure"},
	"github.com/riverqueue":    {"jobs", "store"},
	"database/sql":             {"jobs", "store"},
}

func family(path string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(path, "ergmlab/"), "internal/"), "/")
	return name
}

func layer(name string) int {
	return slices.IndexFunc(layers, func(names []string) bool { return slices.Contains(names, name) })
}

func TestPackagesImportOnlyLowerLayers(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "ergmlab/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		own := family(paths[0])
		if layer(own) < 0 {
			t.Errorf("%s has no layer", paths[0])
		}
		for _, path := range paths[1:] {
			if other := family(path); strings.HasPrefix(path, "ergmlab/") && other != own && layer(other) >= layer(own) {
				t.Errorf("%s imports %s, which is not below it", paths[0], path)
			}
			for framework, allowed := range importers {
				if strings.HasPrefix(path, framework) && !slices.Contains(allowed, own) {
					t.Errorf("%s imports %s, which belongs in %v", paths[0], path, allowed)
				}
			}
		}
	}
}
