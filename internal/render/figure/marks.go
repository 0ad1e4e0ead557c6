package figure

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"ergmlab/internal/render/report"
)

const dotRadius = 4

// draw reduces a series to layers and a probe.
func (s *scene) draw(series *report.Series, place slot) {
	pen := layer{Shape: lines, Color: paintOf(series.Color), Opacity: 1, Width: 1.8, Dashed: series.Dashed}
	if series.Color == report.Faint || series.Mark == report.Line && jagged(series.Y) {
		pen.Width = 1
	}
	x, y := s.X.positions(series.X), s.Y.positions(series.Y)
	switch series.Mark {
	case report.Line:
		pen.X, pen.Y = x, y
		s.put(pen, lonePoints(pen))
		s.probe(series, x, y, series.Labels)
	case report.Points, report.Crosses:
		s.points(series, x, y)
	case report.Bars:
		s.bars(series, pen, place)
	case report.Polygon:
		s.polygon(pen, x, y)
	case report.Band:
		s.band(series, pen)
	case report.Intervals:
		s.intervals(series, pen, place)
	case report.Boxes:
		s.boxes(series, pen, place)
	case report.Cells:
		s.cells(series)
	case report.Segments, report.Arrows:
		s.segments(series, pen, x, y)
	case report.Rules:
		pen.Width = min(pen.Width, 1.3)
		for _, at := range x {
			pen.path(at, s.Y.Min, at, s.Y.Max)
		}
		for _, at := range y {
			pen.path(s.X.Min, at, s.X.Max, at)
		}
		s.put(pen)
	}
	if series.ShowLabels {
		n := min(len(x), len(y), len(series.Labels))
		radii := make(floats, n)
		for i := range radii {
			radii[i] = dotRadius * itemSize(series, i)
		}
		s.put(layer{Shape: labels, X: x[:n], Y: y[:n], Radii: radii, Texts: series.Labels[:n], Color: ink, Opacity: 1})
	}
}

// jagged reports whether a line turns so often, as a chain's trace does, that it must be thin.
func jagged(y []report.Number) bool {
	turns := 0
	for i := 2; i < len(y); i++ {
		if (y[i]-y[i-1])*(y[i-1]-y[i-2]) < 0 {
			turns++
		}
	}
	return turns > 20
}

func (s *scene) probe(series *report.Series, x, y []float64, texts []string) {
	p := probe{Name: series.Name, Texts: texts, Values: brief(series.Values)}
	if len(texts)+len(p.Values) > 0 || !s.X.Hidden || !s.Y.Hidden {
		p.X, p.Y = s.snap(x, y)
		s.Probes = append(s.Probes, p)
	}
}

// brief keeps the five digits that a tooltip shows.
func brief(values []report.Number) floats {
	rounded := make(floats, len(values))
	for i, value := range values {
		rounded[i] = float64(report.Rounded(float64(value), 5))
	}
	return rounded
}

func short(value report.Number) string { return strconv.FormatFloat(float64(value), 'g', 5, 64) }

func fill(pen layer, opacity float64) layer {
	return layer{Shape: areas, X: pen.X, Y: pen.Y, Color: pen.Color, Opacity: opacity}
}

// lonePoints marks the points of a line that have no neighbour to be joined to.
func lonePoints(line layer) layer {
	n := min(len(line.X), len(line.Y))
	known := func(i int) bool { return 0 <= i && i < n && finite(line.X[i]+line.Y[i]) }
	lone := layer{Shape: dots, Color: line.Color, Opacity: 1}
	for i := range n {
		if known(i) && !known(i-1) && !known(i+1) {
			lone.add(line.X[i], line.Y[i])
			lone.Radii = append(lone.Radii, 2)
		}
	}
	return lone
}

// styled gathers the items of a series into one layer for each colour and width.
type styled struct {
	layers []layer
	index  map[style]int
}

type style struct {
	color paint
	width float64
}

func (g *styled) like(l layer) *layer {
	key := style{l.Color, l.Width}
	i, ok := g.index[key]
	if !ok {
		if g.index == nil {
			g.index = map[style]int{}
		}
		i, g.index[key] = len(g.layers), len(g.layers)
		g.layers = append(g.layers, l)
	}
	return &g.layers[i]
}

func (s *scene) itemPaint(series *report.Series, i int) paint {
	if s.Scale == nil || len(series.Values) == 0 {
		return paintOf(series.Color)
	}
	if level := s.Scale.level(at(series.Values, i)); level != blank {
		return s.Scale.Shades[level]
	}
	return faint
}

func itemSize(series *report.Series, i int) float64 {
	if size := float64(at(series.Sizes, i)); size >= 0 {
		return min(size, 20)
	}
	return 1
}

func (s *scene) points(series *report.Series, x, y []float64) {
	n := min(len(x), len(y))
	base, radius := layer{Shape: dots, Opacity: 1}, float64(dotRadius)
	switch {
	case series.Mark == report.Crosses:
		base.Shape, base.Width, radius = crosses, 2.4, 6
	case len(series.Sizes) == 0 && n > 300:
		radius = max(1.2, dotRadius*math.Pow(300/float64(n), 0.3))
	case n <= 300 && s.Scale != nil && len(series.Values) > 0:
		base.Rim, base.Width = faint, 0.8 // One end of a scale is close to the page's colour.
	case n <= 300:
		base.Rim, base.Width = paper, 1 // It parts dots that touch.
	}
	var groups styled
	for i := range n {
		base.Color = s.itemPaint(series, i)
		l := groups.like(base)
		l.add(x[i], y[i])
		l.Radii = append(l.Radii, math.Round(10*radius*itemSize(series, i))/10)
	}
	s.put(groups.layers...)
	s.probe(series, x, y, series.Labels)
}

func (s *scene) segments(series *report.Series, pen layer, x, y []float64) {
	n := min(len(x), len(y)) / 2
	// Thousands of ties show their density only if each is thin and pale.
	pen.Opacity = min(0.9, max(0.12, 18/math.Sqrt(float64(n))))
	usual := min(1.2, max(0.5, 30/math.Sqrt(float64(n))))
	var groups styled
	for i := range n {
		pen.Color, pen.Width = s.itemPaint(series, i), max(0.2, math.Round(5*usual*itemSize(series, i))/5)
		groups.like(pen).path(x[2*i], y[2*i], x[2*i+1], y[2*i+1])
	}
	s.put(groups.layers...)
	if series.Mark == report.Arrows {
		for _, l := range groups.layers {
			l.Shape = heads
			s.put(l)
		}
	}
}

func (s *scene) bars(series *report.Series, pen layer, place slot) {
	x, base := s.X.positions(series.X), s.Y.clamp(0)
	for i := range x {
		x[i] += place.offset
		left, right, top := x[i]-place.width/2, x[i]+place.width/2, s.Y.clamp(at(series.Y, i))
		pen.path(left, base, left, top, right, top, right, base)
	}
	opacity := 0.85
	if place.overlaid || series.Color == report.Faint {
		opacity = 0.5
	}
	s.put(fill(pen, opacity))
	s.probe(series, x, s.Y.positions(series.Y), series.Labels)
}

func (s *scene) polygon(pen layer, x, y []float64) {
	pen.X, pen.Y = s.snap(x, y)
	outline := pen
	outline.X, outline.Y, outline.Width = nil, nil, min(pen.Width, 1.4)
	for from, to := range runs(pen.X) {
		outline.X = append(append(outline.X, pen.X[from:to]...), pen.X[from], math.NaN())
		outline.Y = append(append(outline.Y, pen.Y[from:to]...), pen.Y[from], math.NaN())
	}
	s.put(fill(pen, 0.14), outline)
}

// runs yields the ends of each stretch of known positions.
func runs(positions []float64) func(yield func(from, to int) bool) {
	return func(yield func(from, to int) bool) {
		for from, to := 0, 0; to <= len(positions); to++ {
			if to < len(positions) && finite(positions[to]) {
				continue
			}
			if to > from && !yield(from, to) {
				return
			}
			from = to + 1
		}
	}
}

func (s *scene) band(series *report.Series, pen layer) {
	x := s.X.positions(series.X)
	for i := range x {
		if math.IsNaN(float64(at(series.Low, i))) || math.IsNaN(float64(at(series.High, i))) {
			x[i] = math.NaN()
		}
	}
	for from, to := range runs(x) {
		for i := from; i < to; i++ {
			pen.add(x[i], s.Y.clamp(series.Low[i]))
		}
		for i := to - 1; i >= from; i-- {
			pen.add(x[i], s.Y.clamp(series.High[i]))
		}
		pen.add(math.NaN(), math.NaN())
	}
	s.put(fill(pen, 0.22))
}

func (s *scene) intervals(series *report.Series, pen layer, place slot) {
	x, y := s.X.positions(series.X), s.Y.positions(series.Y)
	texts := make([]string, min(len(x), len(y)))
	for i := range texts {
		low, high := at(series.Low, i), at(series.High, i)
		if s.sideways(series) {
			y[i] -= 0.7 * place.offset
			pen.path(s.X.clamp(low), y[i], s.X.clamp(high), y[i])
		} else {
			x[i] += 0.5 * place.offset
			pen.path(x[i], s.Y.clamp(low), x[i], s.Y.clamp(high))
		}
		texts[i] = "from " + short(low) + " to " + short(high)
	}
	s.put(pen, layer{Shape: dots, X: x, Y: y, Radii: slices.Repeat(floats{dotRadius}, len(x)), Color: pen.Color, Opacity: 1, Rim: paper, Width: 1})
	s.probe(series, x, y, texts)
}

func (s *scene) boxes(series *report.Series, pen layer, place slot) {
	x := s.X.positions(series.X)
	x = x[:min(len(x), len(series.Boxes))]
	pen.Width = 1.1
	body, medians := pen, pen
	medians.Width = 2.2
	y, texts := make([]float64, len(x)), make([]string, len(x))
	for i := range x {
		x[i] += place.offset
		box, left, right := series.Boxes[i], x[i]-0.4*place.width, x[i]+0.4*place.width
		lower, upper := s.Y.clamp(box[1]), s.Y.clamp(box[3])
		y[i] = s.Y.position(box[2])
		body.path(left, lower, left, upper, right, upper, right, lower, left, lower)
		pen.path(x[i], s.Y.clamp(box[0]), x[i], lower)
		pen.path(x[i], upper, x[i], s.Y.clamp(box[4]))
		medians.path(left, y[i], right, y[i])
		texts[i] = fmt.Sprintf("box %s to %s, whiskers %s to %s", short(box[1]), short(box[3]), short(box[0]), short(box[4]))
	}
	s.put(fill(body, 0.22), body, pen, medians)
	s.probe(series, x, y, texts)
}

func (s *scene) cells(series *report.Series) {
	x, y := cellEdges(s.X, series.X), cellEdges(s.Y, series.Y)
	if x == nil || y == nil || !finite(1/(x[1]-x[0])) || !finite(1/(y[1]-y[0])) {
		return
	}
	levels := make([]byte, len(series.X)*len(series.Y))
	for i := range levels {
		levels[i] = s.Scale.level(at(series.Values, i))
	}
	s.put(layer{Shape: cells, X: x, Y: y, Columns: len(series.X), Levels: levels, Opacity: 1})
	s.Probes = append(s.Probes, probe{Name: series.Name, X: x, Y: y, Columns: len(series.X), Values: brief(series.Values)})
}
