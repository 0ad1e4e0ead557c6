package simulate

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"ergmlab/internal/analysis"
	"ergmlab/internal/analysis/kit/boxplot"
	"ergmlab/internal/analysis/kit/picture"
	"ergmlab/internal/analysis/kit/traces"
	"ergmlab/internal/family"
	"ergmlab/internal/infer/gof"
	"ergmlab/internal/mcmc"
	"ergmlab/internal/render/report"
)

// shownDraws is about the most draws that plots and quantiles use.
const shownDraws = 5000

func (s *simulated) report() (*report.Report, error) {
	d := s.drawnFrom
	result, statisticsFile, err := s.encode()
	if err != nil {
		return nil, err
	}
	drawn := &report.Report{
		Title: "Simulation on " + d.Network.Name, Result: result, Notes: d.Notes, PrivateNotes: d.Network.Notes,
		Provenance: d.Provenance, Inconclusive: s.Draws == nil,
	}
	verdict, pilot := s.verdict(), d.PilotBlock(s.Outcome)
	drawn.Blocks = []report.Block{{Verdict: verdict, Actions: s.actions(verdict)}}
	if verdict.Tone != report.Good {
		drawn.Notes = slices.Insert(drawn.Notes, 0, verdict.Headline+". "+verdict.Detail)
		pilot.Folded = false
		drawn.Blocks = append(drawn.Blocks, pilot)
	}
	if s.Draws == nil {
		return drawn, nil
	}
	networkFiles, err := s.networkFiles()
	shown := s.Draws.AtMost(shownDraws)
	table, size := s.table(shown)
	if size < min(100, float64(s.Samples)/4) {
		drawn.Notes = append(drawn.Notes, fmt.Sprintf("The draws are strongly correlated: their effective number is about %.0f. Draw more, or lengthen the interval.", max(1, size)))
	}
	drawn.Blocks = append(drawn.Blocks,
		report.Block{Heading: "Observed and simulated", Private: true, Figures: s.drawings(), Downloads: networkFiles},
		report.Block{
			Heading: "Statistics", Facts: s.facts(), Table: table,
			Figures: traces.Densities(d.Names, shown, d.Observed), Downloads: []report.Download{statisticsFile},
		})
	if verdict.Tone == report.Good {
		drawn.Blocks = append(drawn.Blocks, pilot)
	}
	drawn.NameModel(d.Name)
	return drawn, err
}

func (s *simulated) verdict() *report.Verdict {
	if doubt := s.drawnFrom.Doubt(s.Outcome); doubt != nil {
		return doubt
	}
	ties, pairs := 0.0, float64(family.MostTies(s.drawnFrom.Network, s.drawnFrom.Free))
	for _, net := range s.kept {
		ties += float64(len(net.Ties)) / float64(len(s.kept))
	}
	if observed := len(s.drawnFrom.Network.Ties); s.drawnFrom.Outcome == family.Ties && ties > 0.9*pairs && float64(observed) < pairs/2 {
		return &report.Verdict{Tone: report.Caution, Headline: "The model fills the graph", Detail: fmt.Sprintf(
			"At these coefficients networks have about %.0f of the %.0f possible ties, against %d observed.", ties, pairs, observed)}
	}
	verdict := &report.Verdict{Tone: report.Good, Headline: fmt.Sprintf("%d networks drawn", s.Samples),
		Detail: "Chains from the observed network, a sparse one and a dense one came to the same level before the first draw."}
	if s.Samples == 1 {
		verdict.Headline = "One network drawn"
	}
	return verdict
}

func (s *simulated) actions(verdict *report.Verdict) []report.Action {
	actions := []report.Action{analysis.OfferForm("Edit the coefficients", s.Request)}
	if verdict.Tone != report.Good && s.drawnFrom.DiffersAtObservedK() {
		bounded := *s.Request
		bounded.K = analysis.ObservedBound
		actions = append(actions, analysis.Offer(fmt.Sprintf("Simulate with the bound k = %s", s.drawnFrom.ObservedK()), &bounded))
	}
	return actions
}

// drawings colours both networks by a grouping that the formula uses, if there is one.
func (s *simulated) drawings() []report.Figure {
	observed, drawn := picture.Of(s.drawnFrom.Network), picture.Of(s.kept[0])
	style := observed.Usual()
	if name, found := observed.GroupingIn(s.Formula); found {
		style.Color = name
	}
	return []report.Figure{
		observed.Figure("observed", fmt.Sprintf("Observed: %d ties", len(s.drawnFrom.Network.Ties)), style),
		drawn.Figure("simulated", fmt.Sprintf("Draw %d: %d ties", s.stride, len(s.kept[0].Ties)), style),
	}
}

func (s *simulated) facts() []report.Fact {
	facts := []report.Fact{
		{Label: "Chains", Value: strconv.Itoa(len(s.Draws.Chains))},
		{Label: "Burn-in steps", Value: strconv.Itoa(s.BurnIn)}, {Label: "Steps between draws", Value: strconv.Itoa(s.Draws.Interval)},
	}
	if s.drawnFrom.K != "" {
		facts = append(facts, report.Fact{Label: "Degeneracy bound k", Value: s.drawnFrom.K})
	}
	return facts
}

// table also returns the least effective number of draws.
func (s *simulated) table(shown *mcmc.Draws) (table *report.Table, leastSize float64) {
	leastSize = float64(s.Samples)
	table = &report.Table{ID: "statistics", Columns: []string{"Statistic", "Observed", "Mean", "Std. dev.", "2.5%", "97.5%", "Effective draws"}}
	if shown.Interval != s.Draws.Interval {
		table.Footnote = fmt.Sprintf("The percentiles and the plots use one draw in %d.", shown.Interval/s.Draws.Interval)
	}
	for at, name := range s.drawnFrom.Names {
		c := gof.Against(s.drawnFrom.Observed[at:at+1], slices.Concat(shown.Series(at)...))
		mean, variance, size := moments(s.Draws.Series(at))
		if size < leastSize {
			leastSize = size
		}
		table.Rows = append(table.Rows, []report.Cell{
			report.Text(name), boxplot.Count(c.Observed), report.Decimal(mean, 2), report.Decimal(math.Sqrt(variance), 2),
			boxplot.Count(c.Box[0]), boxplot.Count(c.Box[4]), report.Decimal(math.Round(size), 0),
		})
	}
	return table, leastSize
}

// moments finds the effective number of draws from means of batches, so that its cost
// does not grow with the autocorrelation time.
func moments(series mcmc.Series) (mean, variance, size float64) {
	mean = series.Mean()
	length, batches := (series.Len()+shownDraws-1)/shownDraws, make(mcmc.Series, len(series))
	for c, values := range series {
		floats.AddConst(-mean, values)
		variance += floats.Dot(values, values) / float64(series.Len())
		for batch := range slices.Chunk(values, length) {
			batches[c] = append(batches[c], stat.Mean(batch, nil))
		}
	}
	if variance <= 1e-20*mean*mean {
		return mean, 0, math.NaN()
	}
	meanError := batches.MeanError()
	return mean, variance, min(float64(series.Len()), variance/(meanError*meanError))
}
