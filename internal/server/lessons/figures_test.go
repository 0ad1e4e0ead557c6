package lessons

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ergmlab/internal/render/report"
	"ergmlab/internal/testenv"
)

func itemsOf(t *testing.T, id string) []Item {
	t.Helper()
	exhibit := FindExhibit(id)
	if exhibit.Cost != "" {
		testenv.Long(t)
	}
	items, err := exhibit.Draw(inputOf(t, exhibit))
	must(t, err)
	return items
}

func TestLessonThreeIsTornOnlyWithoutABound(t *testing.T) {
	testenv.Long(t)
	figures := itemsOf(t, "mean-curves")[0].Figures
	var sparse, middle, full report.Number
	bars := figures[1].Series[0]
	for i, ties := range bars.X {
		switch {
		case ties <= 14:
			sparse += bars.Y[i]
		case ties <= 29:
			middle += bars.Y[i]
		default:
			full += bars.Y[i]
		}
	}
	if sparse < 0.3 || full < 0.3 || middle > 0.1 || sparse+middle+full < 0.99 {
		t.Errorf("sparse, middling and nearly full networks have probabilities %v, %v and %v", sparse, middle, full)
	}
	for triangle := 0.0; triangle <= 3; triangle += 0.25 {
		request := fmt.Sprintf(`{"kind":"geometry","n":9,"k":2,"formula":"edges + triangle","coef":[-1.67,%g],"draws":10}`, triangle)
		if smaller := valueAt(t, request, "point.smaller_mode"); smaller != 0.0 {
			t.Errorf("at k = 2 and %g there is a second mode of %v", triangle, smaller)
		}
	}
}

func TestTighterBoundsGiveGentlerCurves(t *testing.T) {
	for _, id := range []string{"figures-2-3", "figure-4"} {
		t.Run(id, func(t *testing.T) {
			for _, figure := range itemsOf(t, id)[0].Figures {
				var steepest []report.Number
				for _, curve := range figure.Series {
					if curve.Mark != report.Line {
						continue
					}
					var rise report.Number
					for i, y := range curve.Y[1:] {
						rise = max(rise, y-curve.Y[i])
					}
					steepest = append(steepest, rise)
				}
				if len(steepest) < 2 || !(steepest[0] > 0) || !slices.IsSorted(steepest) {
					t.Errorf("%s: the steepest steps are %v", figure.Title, steepest)
				}
			}
		})
	}
}

func TestHighEntropyCoversLessAsTheBoundGrows(t *testing.T) {
	for _, id := range []string{"figure-6", "figure-6-exact"} {
		t.Run(id, func(t *testing.T) {
			items := itemsOf(t, id)
			rows := items[len(items)-1].Table.Rows
			for i, row := range rows[1:] {
				if !(*row[1].Value < *rows[i][1].Value) || id == "figure-6-exact" && *row[2].Value != 0 {
					t.Errorf("%s has %s%% high and %s%% blank, after %s%% high", row[0].Text, row[1].Text, row[2].Text, rows[i][1].Text)
				}
			}
		})
	}
}

func TestSampsonLeavesTheHullOfTheDrawsButNotThePolytope(t *testing.T) {
	items := itemsOf(t, "figure-5")
	for _, row := range items[len(items)-1].Table.Rows {
		if (row[1].Text == "inside") == (row[0].Text == "6") || row[2].Text != "inside" {
			t.Errorf("at k = %s: %s and %s", row[0].Text, row[1].Text, row[2].Text)
		}
	}
}

func TestEachPrintedFigureIsLinked(t *testing.T) {
	prose, _ := page(t, Reproductions)
	for number := 1; number <= 7; number++ {
		if !strings.Contains(prose, fmt.Sprintf(`1612.03054#:~:text=Figure%%20%d%%3A"`, number)) {
			t.Errorf("figure %d has no link", number)
		}
	}
}
