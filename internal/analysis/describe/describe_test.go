package describe

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"ergmlab/internal/analysis"
	"ergmlab/internal/export"
	"ergmlab/internal/network"
	"ergmlab/internal/report"
	"ergmlab/internal/testenv/testnet"
	"ergmlab/internal/testenv/testrun"
)

func textOf(t *testing.T, blocks []report.Block) string {
	t.Helper()
	var text strings.Builder
	if err := export.Text(&text, &report.Report{Blocks: blocks}, true); err != nil {
		t.Fatal(err)
	}
	return strings.Join(strings.Fields(text.String()), " ")
}

func TestFlorentineMarriages(t *testing.T) {
	got, done := testrun.Result[Result](t, &analysis.Local{}, `{"kind":"describe","network":"flomarriage","formula":"edges + kstar(2) + degree(5)"}`)
	want := Result{
		Nodes: 16, Edges: 20, Density: 20.0 / 120, Skeleton: Skeleton{Edges: 20, Triangles: 3, Degeneracy: 2, Isolates: 1, Components: 2},
		Statistics: []Statistic{{"edges", 20}, {"kstar2", 47}, {"degree5", 0}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	// The transitivity is 9/47, and the 2-core has 10 families and 15 marriages.
	for _, phrase := range []string{"degree5 0 zero cell", "closed) 0.191", "2 10 15 10"} {
		if text := textOf(t, done.Blocks); !strings.Contains(text, phrase) {
			t.Errorf("the report lacks %q: %s", phrase, text)
		}
	}
	for _, block := range report.PublicBlocks(done.AllBlocks()) {
		for _, figure := range block.Figures {
			if slices.ContainsFunc(figure.Series, func(s report.Series) bool { return s.Labels != nil || s.Mark == report.Segments }) {
				t.Errorf("the public figure %s shows names or ties", figure.ID)
			}
		}
	}
}

func TestMixingMatrix(t *testing.T) {
	// R's mixingmatrix gives these counts; 96 of the 306 pairs lie within a group.
	want := "72% of ties join nodes of the same group; by chance 31% would. group Loyal Outcasts Turks Loyal 23 2 9 Outcasts 1 10 7 Turks 5 1 30"
	if text := textOf(t, attributeBlocks(testnet.Load(t, "samplike"))); !strings.Contains(text, want) {
		t.Errorf("got %s", text)
	}
}

func TestTheViewFollowsItsControls(t *testing.T) {
	_, done := testrun.Result[Result](t, &analysis.Local{}, `{"kind":"describe","network":"samplike"}`)
	blocks, err := new(Request).Redraw(t.Context(), done.View.Data, map[string]string{colorControl: "group"})
	if err != nil || !slices.ContainsFunc(blocks[0].Figures[0].Series, func(s report.Series) bool { return s.Name == "Outcasts" && len(s.X) == 4 }) {
		t.Errorf("the four outcasts have no colour of their own: %v", err)
	}
}

func TestNetworksWithNothingToCount(t *testing.T) {
	twoMode := network.Empty(3)
	twoMode.FirstMode = 1
	for _, net := range []*network.Network{network.Empty(0), network.Empty(1), network.Empty(2), twoMode} {
		got, _ := testrun.Result[Result](t, &analysis.Local{Networks: map[string]*network.Network{"a": net}}, `{"kind":"describe","network":"a"}`)
		if got.Skeleton != (Skeleton{Isolates: net.Size(), Components: net.Size()}) {
			t.Errorf("%d nodes: got %+v", net.Size(), got)
		}
	}
	testrun.Refused(t, &analysis.Local{}, `{"kind":"describe","network":"flomarriage","formula":"edgs"}`, "edges")
}
