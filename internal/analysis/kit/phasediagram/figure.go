// Package phasediagram draws phase diagrams, and places a fitted model on one.
package phasediagram

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"ergmlab/internal/analysis/kit/asymptotic"
	"ergmlab/internal/family/weighted/base"
	"ergmlab/internal/render/report"
	"ergmlab/internal/theory/graphon"
)

// PointText writes a pair of coefficients.
func PointText(p graphon.Point) string {
	return fmt.Sprintf("(%s, %s)", asymptotic.Brief(p.X), asymptotic.Brief(p.Y))
}

// Notes explains the cells that have no limit, or no proven one.
func Notes(d *graphon.Diagram) (notes []string) {
	if slices.ContainsFunc(d.U, math.IsNaN) {
		notes = append(notes, "Blank cells have no limit: the normalising constant there is infinite, or cannot be shown finite.")
	}
	if slices.Contains(d.Unproven, true) {
		notes = append(notes, "No theorem covers part of the diagram. The colour there is the best constant kernel, which a step kernel may beat.")
	}
	return notes
}

// CellValues returns u* for each cell, rounded for storage.
func CellValues(d *graphon.Diagram) []report.Number {
	values := make([]report.Number, len(d.U))
	for i, u := range d.U {
		values[i] = report.Rounded(u, 5)
	}
	return values
}

// Figure draws u* with its lines on top.
func Figure(plane *graphon.Plane, d *graphon.Diagram) report.Figure {
	critical := report.Series{Name: "Critical point", Mark: report.Points, Color: report.Ink}
	for _, c := range d.Critical {
		if d.Contains(c.Point) {
			asymptotic.Mark(&critical, c.X, c.Y)
		}
	}
	series := []report.Series{
		{Mark: report.Cells, X: report.Numbers(d.X), Y: report.Numbers(d.Y), Values: CellValues(d)},
		provenBorder(d),
		lines(report.Series{Name: "Band where chains can stick", Color: 1, Dashed: true}, d.Spinodals),
		lines(report.Series{Name: "Jump line", Color: 1}, d.JumpLines),
		critical,
	}
	caption := "The colour is u*, the constant weight that maximises the objective at each pair of coefficients."
	if plane.Base.Support().Tail != base.Bounded {
		caption += " The most extreme cells share the colour at the end of the scale."
	}
	return report.Figure{
		ID: "phase", Title: "Limiting mean weight, base " + plane.Base.String(), Square: true, Scale: scale(plane, d),
		Caption: caption,
		X:       report.Axis{Title: plane.Terms[plane.X].Name, Range: &report.Range{Min: d.Min.X, Max: d.Max.X}},
		Y:       report.Axis{Title: plane.Terms[plane.Y].Name, Range: &report.Range{Min: d.Min.Y, Max: d.Max.Y}},
		Series:  slices.DeleteFunc(series, func(s report.Series) bool { return len(s.X) == 0 }),
	}
}

// scale leaves out the extremes on an unbounded side, where u* blows up and would wash out the rest.
func scale(plane *graphon.Plane, d *graphon.Diagram) *report.ColorScale {
	values := slices.DeleteFunc(slices.Clone(d.U), math.IsNaN)
	if len(values) == 0 {
		return nil
	}
	slices.Sort(values)
	low, high, support := values[0], values[len(values)-1], plane.Base.Support()
	if math.IsInf(support.Low, 0) {
		low = stat.Quantile(0.04, stat.Empirical, values, nil)
	}
	if math.IsInf(support.High, 0) {
		high = stat.Quantile(0.96, stat.Empirical, values, nil)
	}
	return asymptotic.WeightScale("u*", low, high)
}

func lines(series report.Series, paths [][]graphon.Point) report.Series {
	series.Mark = report.Line
	for _, path := range paths {
		for _, point := range path {
			asymptotic.Mark(&series, point.X, point.Y)
		}
		asymptotic.Mark(&series, math.NaN(), math.NaN())
	}
	return series
}

// provenBorder runs between the cells that a theorem covers and those that none does.
func provenBorder(d *graphon.Diagram) report.Series {
	border := report.Series{Name: "Edge of the proven region", Mark: report.Segments, Color: 2}
	size := len(d.X)
	halfX, halfY := (d.X[1]-d.X[0])/2, (d.Y[1]-d.Y[0])/2
	differ := func(a, b int) bool { return d.Unproven[a] != d.Unproven[b] && !math.IsNaN(d.U[a]+d.U[b]) }
	for cell := range d.U {
		x, y := d.X[cell%size], d.Y[cell/size]
		if cell%size > 0 && differ(cell, cell-1) {
			asymptotic.Mark(&border, x-halfX, y-halfY)
			asymptotic.Mark(&border, x-halfX, y+halfY)
		}
		if cell >= size && differ(cell, cell-size) {
			asymptotic.Mark(&border, x-halfX, y-halfY)
			asymptotic.Mark(&border, x+halfX, y-halfY)
		}
	}
	return border
}

// Cross marks one point on a diagram.
func Cross(name string, p graphon.Point) report.Series {
	series := report.Series{Name: name, Mark: report.Crosses, Color: report.Ink}
	asymptotic.Mark(&series, p.X, p.Y)
	return series
}
