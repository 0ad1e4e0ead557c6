package asymptotic

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"ergmlab/internal/family/weighted/motif"
	"ergmlab/internal/render/report"
	"ergmlab/internal/theory/graphon"
)

// Brief writes numbers to four significant digits, joined by "and".
func Brief(values ...float64) string {
	texts := make([]string, len(values))
	for i, x := range values {
		texts[i] = strconv.FormatFloat(x+0, 'g', 4, 64)
	}
	return strings.Join(texts, " and ")
}

// Mark adds a point to a series.
func Mark(series *report.Series, x, y float64) {
	series.X, series.Y = append(series.X, report.Number(x)), append(series.Y, report.Number(y))
}

// Verdict says in plain words what large networks from a model look like.
func Verdict(limit graphon.Limit) *report.Verdict {
	best := Brief(limit.Maximizers()...)
	verdict := &report.Verdict{Tone: report.Caution, Detail: limit.Theorem.Reason()}
	switch {
	case limit.Steps != nil:
		verdict.Headline = "Large networks are not uniform: a kernel of " + strconv.Itoa(len(limit.Steps.Masses)) + " blocks beats every constant"
		verdict.Detail = "Its objective is a lower bound on ψ, since a better kernel may exist. " + verdict.Detail
	case !limit.Proven():
		verdict.Headline = "No kernel was found to beat the constant " + best + ", but that is not proven best"
		verdict.Detail = "Its objective is a lower bound on ψ. " + verdict.Detail
	case len(limit.Maximizers()) > 1:
		verdict.Headline = "On a jump: the mean weights " + best + " tie for best"
	case len(limit.Peaks) > 1:
		verdict.Headline = "The mean weight tends to " + best + ", but a chain can stick at a lower peak"
	default:
		verdict.Tone, verdict.Headline = report.Good, "Large networks look like independent weights with mean "+best
	}
	return verdict
}

// Facts lists ψ, what attains it and the theorem.
func Facts(limit graphon.Limit) []report.Fact {
	psi := report.Fact{Label: "ψ, the limit of log Z / n²", Value: report.Format(limit.Psi, 8)}
	best := report.Fact{Label: "Maximisers u*", Value: Brief(limit.Maximizers()...)}
	if !limit.Proven() {
		psi.Label, best.Label = "Lower bound on ψ", "Best constants"
	}
	if limit.Steps != nil {
		best = report.Fact{Label: "Objective at the best constant", Value: report.Format(graphon.Highest(limit.Peaks).G, 8)}
	}
	return []report.Fact{psi, best, {Label: "Theorem", Value: string(limit.Theorem)}}
}

// ObjectiveFigure draws g(u) with its local maxima.
func ObjectiveFigure(m graphon.Model, limit graphon.Limit) report.Figure {
	curve := report.Series{Mark: report.Line}
	for _, u := range m.Surroundings(limit.Peaks) {
		if g := m.G(u); !math.IsInf(g, 0) {
			Mark(&curve, u, g)
		}
	}
	highest := report.Series{Name: "Highest", Mark: report.Crosses, Color: report.Ink}
	lower := report.Series{Name: "Lower peak", Mark: report.Points, Color: 1}
	for _, peak := range limit.Peaks {
		if peak.Global {
			Mark(&highest, peak.U, peak.G)
		} else {
			Mark(&lower, peak.U, peak.G)
		}
	}
	series := []report.Series{curve, highest}
	if len(lower.X) > 0 {
		series = append(series, lower)
	}
	if limit.Steps != nil {
		series = append(series, report.Series{Name: "Best step kernel", Mark: report.Rules, Y: []report.Number{report.Number(limit.Psi)}, Color: 2, Dashed: true})
	}
	return report.Figure{
		ID: "g", Title: "Objective at each constant kernel", Series: series,
		Caption: "g(u) is what the terms gain, less what the base charges, when every weight averages u. A chain can linger at any peak.",
		X:       report.Axis{Title: "Mean weight u"}, Y: report.Axis{Title: "g(u)"},
	}
}

// KernelFigure draws a kernel as a heat map on the unit square. The colours span at least
// the given values, so that figures which share those can be compared.
func KernelFigure(id, title string, k motif.Kernel, spanning ...float64) report.Figure {
	// Cells are all one size, so blocks of unequal mass take several each.
	size := len(k.Masses)
	if size <= graphon.MaxBlocks {
		size = 120
	}
	cells := report.Series{Mark: report.Cells}
	blocks := k.BlocksOf(size)
	for i := range blocks {
		centre := (float64(i) + 0.5) / float64(size)
		Mark(&cells, centre, centre)
	}
	for _, a := range blocks {
		for _, b := range blocks {
			cells.Values = append(cells.Values, report.Rounded(k.Row(a)[b], 5))
		}
	}
	shown := slices.Concat(k.Values, spanning)
	return report.Figure{
		ID: id, Title: title, Square: true, Series: []report.Series{cells}, Scale: WeightScale("Weight", slices.Min(shown), slices.Max(shown)),
		X: report.Axis{Title: "Share of nodes"}, Y: report.Axis{Title: "Share of nodes"},
	}
}

// WeightScale colours weights from low to high, with zero neutral if they have both signs.
func WeightScale(title string, low, high float64) *report.ColorScale {
	signed := low < 0 && high > 0
	if signed {
		high = max(high, -low)
		low = -high
	} else if low == high {
		low, high = min(low, 0), max(high, low+1)
	}
	return &report.ColorScale{Title: title, Diverging: signed, Range: &report.Range{Min: low, Max: high}}
}

// StepsFigure draws the best step kernel of a limit that has one.
func StepsFigure(limit graphon.Limit) report.Figure {
	figure := KernelFigure("best-kernel", "Best step kernel found", *limit.Steps, 0)
	figure.Caption = "Nodes fall into blocks, and the colour is the mean weight between two of them. Its objective is a lower bound on ψ."
	return figure
}
