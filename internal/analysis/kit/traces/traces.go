// Package traces draws what Markov chains did, with one small figure for each statistic.
package traces

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/mcmc"
	"ergmlab/internal/render/report"
)

const (
	// MostPanels keeps a model with a term for every node from filling the page.
	MostPanels  = 24
	tracePoints = 200
)

// panels makes one small figure for each of the first statistics.
func panels(id string, names []string, draw func(statistic int) report.Figure) []report.Figure {
	figures := make([]report.Figure, min(len(names), MostPanels))
	for s := range figures {
		figures[s] = draw(s)
		figures[s].ID, figures[s].Title, figures[s].Small = fmt.Sprintf("%s-%d", id, s+1), names[s], true
	}
	return figures
}

// Paths draws each coefficient against the rounds of a fit.
func Paths(names []string, path [][]float64) []report.Figure {
	if len(path) == 0 {
		return nil
	}
	return panels("path", names, func(s int) report.Figure {
		line := report.Series{Mark: report.Line}
		for round, coefficients := range path {
			line.X, line.Y = append(line.X, report.Number(round)), append(line.Y, report.Number(coefficients[s]))
		}
		return report.Figure{
			Caption: "The coefficient of " + names[s] + " after each round.", X: report.Axis{Title: "Round"}, Y: report.Axis{Title: "Coefficient"},
			Series: []report.Series{line, {Mark: report.Points, X: line.X, Y: line.Y}},
		}
	})
}

// Traces draws each statistic along the chains.
func Traces(names []string, draws *mcmc.Draws, observed []float64) []report.Figure {
	return panels("trace", names, func(s int) report.Figure {
		figure := report.Figure{
			Caption: "The value of " + names[s] + " along each chain; the dashed line is the observed value.",
			X:       report.Axis{Title: "Step"}, Y: report.Axis{Title: "Statistic"},
		}
		for c, values := range draws.Series(s) {
			origin := draws.Origins[c]
			line := trace(values, draws.Interval)
			line.Name, line.Color = string(origin)+" start", report.Color(slices.Index(slices.Compact(slices.Clone(draws.Origins)), origin))
			figure.Series = append(figure.Series, line)
		}
		figure.Series = append(figure.Series, report.Series{Mark: report.Rules, Y: []report.Number{report.Number(observed[s])}, Color: report.Ink, Dashed: true})
		return figure
	})
}

func trace(values []float64, interval int) report.Series {
	line, stride := report.Series{Mark: report.Line}, 1+len(values)/tracePoints
	for at := max(0, len(values)-1) % stride; at < len(values); at += stride {
		line.X, line.Y = append(line.X, report.Number(at*interval)), append(line.Y, rounded(values[at]))
	}
	return line
}

// histogram has the area 1. A lone bar gets a neighbour, to give it its width.
func histogram(values []float64, low, width float64) report.Series {
	bars := report.Series{Mark: report.Bars, Y: make([]report.Number, max(2, int((floats.Max(values)-low)/width)+1))}
	for _, value := range values {
		bars.Y[int((value-low)/width)] += report.Number(1 / (width * float64(len(values))))
	}
	for bin := range bars.Y {
		bars.X = append(bars.X, rounded(low+(float64(bin)+0.5)*width))
	}
	return bars
}

// rounded keeps the seven digits that a plot can use, which keeps stored reports small.
func rounded(x float64) report.Number { return report.Rounded(x, 7) }

// Densities draws a histogram of each statistic.
func Densities(names []string, draws *mcmc.Draws, observed []float64) []report.Figure {
	const bins = 20
	return panels("density", names, func(s int) report.Figure {
		values := slices.Concat(draws.Series(s)...)
		low, width := floats.Min(values), (floats.Max(values)-floats.Min(values))/bins
		// Whole-number bins keep a count's histogram from looking combed.
		if width == 0 || !slices.ContainsFunc(values, func(x float64) bool { return x != math.Trunc(x) }) {
			low, width = low-0.5, max(1, math.Ceil(width))
		}
		// Draws far from the observed value need bars wide enough to see.
		width = max(width, math.Floor(math.Abs(observed[s]-low)/(4*bins)))
		bars := histogram(values, low, width)
		return report.Figure{
			Caption: "Simulated values of " + names[s] + "; the dashed line is the observed value.",
			X:       report.Axis{Title: "Statistic"}, Y: report.Axis{Title: "Density"},
			Series: []report.Series{bars, {Mark: report.Rules, X: []report.Number{report.Number(observed[s])}, Color: report.Ink, Dashed: true}},
		}
	})
}

// Autocorrelations draws those of each statistic.
func Autocorrelations(names []string, draws *mcmc.Draws) []report.Figure {
	const lags = 16
	return panels("autocorrelation", names, func(s int) report.Figure {
		bars := report.Series{Mark: report.Bars, Y: report.Numbers(draws.Series(s).Autocorrelation(lags))}
		for lag := range lags {
			bars.X = append(bars.X, report.Number(lag*draws.Interval))
		}
		return report.Figure{
			Caption: "The correlation of " + names[s] + " with itself so many steps later.",
			X:       report.Axis{Title: "Lag in steps"}, Y: report.Axis{Title: "Autocorrelation"}, Series: []report.Series{bars},
		}
	})
}
