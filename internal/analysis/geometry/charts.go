package geometry

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/common/geom"
	"ergmlab/internal/common/parallel"
	"ergmlab/internal/render/report"
)

// chart is one way of looking at the tables. With two statistics it is a figure for each
// bound, and with one it is a single figure with a line for each.
type chart struct {
	heading, text string
	// overCoefficients is set if the axes are the coefficients, so that a click can set them.
	overCoefficients bool
	draw             func(ctx context.Context, a *panelSet) ([]report.Figure, error)
}

func plainly(draw func(*panelSet) []report.Figure) func(context.Context, *panelSet) ([]report.Figure, error) {
	return func(_ context.Context, a *panelSet) ([]report.Figure, error) { return draw(a), nil }
}

var charts = []chart{
	{"Polytope", "Every graph is a point of the polytope. An estimate exists just when the observed statistics lie strictly inside it.",
		false, plainly((*panelSet).polytopes)},
	{"Entropy over coefficients", "Where entropy is low, the model puts nearly all its mass on a few extreme graphs.",
		true, plainly((*panelSet).entropies)},
	{"Entropy over mean values", "Each mean inside the polytope belongs to one distribution of the model. This is that distribution's entropy.",
		false, func(ctx context.Context, a *panelSet) ([]report.Figure, error) { return a.entropiesOverMeans(ctx) }},
	{"Log-likelihood", "The log probability of one network with the observed statistics.",
		true, plainly((*panelSet).likelihoods)},
	{"Two modes", "Here the distribution of a statistic has two peaks, with a valley under half as high between them. A network near the mean is then untypical, and a chain can stick in either peak.",
		true, plainly((*panelSet).modeMaps)},
}

// drawings holds the figures of each chart, for the true tables and then the paper's.
type drawings [2][][]report.Figure

func drawCharts(ctx context.Context, threads int, truth, papers *panelSet) (drawings, error) {
	drawn := drawings{make([][]report.Figure, len(charts)), make([][]report.Figure, len(charts))}
	return drawn, parallel.Each(ctx, threads, 2*len(charts), func(i int) (err error) {
		drawn[i%2][i/2], err = charts[i/2].draw(ctx, []*panelSet{truth, papers}[i%2])
		return err
	})
}

func (a *panelSet) title(text string) string {
	if a.paper {
		return text + ", the paper's method"
	}
	return text
}

func (f *frame) statisticAxis(d int) report.Axis {
	margin := max(0.6, 0.06*f.statistics[d].Max)
	return report.Axis{Title: f.names[d], Range: &report.Range{Min: -margin, Max: f.statistics[d].Max + margin}}
}

func (f *frame) coefficientAxis(d int, ranges [2]report.Range) report.Axis {
	return report.Axis{Title: "Coefficient of " + f.names[d], Range: &ranges[d]}
}

func span(r report.Range, points int) []float64 {
	return floats.Span(make([]float64, points), r.Min, r.Max)
}

// brief keeps the digits that a figure can show, which keeps reports small and redraws quick.
func brief(values []float64) []report.Number {
	numbers := make([]report.Number, len(values))
	for i, v := range values {
		if !(math.Abs(v) < 1e-12) {
			numbers[i] = report.Rounded(v, 5)
		}
	}
	return numbers
}

func cells(grid geom.Grid) report.Series {
	return report.Series{Mark: report.Cells, X: report.Numbers(grid.X), Y: report.Numbers(grid.Y), Values: brief(grid.Values)}
}

func path(name string, color report.Color, curves ...[]geom.Point) report.Series {
	x, y := geom.Path(curves...)
	return report.Series{Name: name, Mark: report.Line, Color: color, X: brief(x), Y: brief(y)}
}

func cross(name string, color report.Color, x, y float64) report.Series {
	return report.Series{Name: name, Mark: report.Crosses, Color: color, X: []report.Number{report.Number(x)}, Y: []report.Number{report.Number(y)}}
}

func rule(name string, color report.Color, x float64) report.Series {
	return report.Series{Name: name, Mark: report.Rules, Color: color, Dashed: true, X: []report.Number{report.Number(x)}}
}

// masked completes a caption where blanks may mean that nothing is known.
func (a *panelSet) masked(caption string) string {
	if len(a.panels[0].table.Shifts) == 0 {
		return caption
	}
	return caption + " Blanks are where the distribution lies beyond the part of the table that the run covered."
}
