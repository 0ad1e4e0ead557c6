package goodness

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"ergmlab/internal/analysis/kit/boxplot"
	"ergmlab/internal/data/formula"
	"ergmlab/internal/infer/gof"
	"ergmlab/internal/render/report"
)

const (
	level = 0.05
	// mostListed is the most bins that a verdict names.
	mostListed = 8
)

func missed(c *gof.Comparison) bool { return c.P <= level }

func (c *check) verdict(settled bool) *report.Verdict {
	var titles []string
	var worst *gof.Comparison
	for at := range c.comparisons {
		comparison := &c.comparisons[at]
		if !missed(comparison) {
			continue
		}
		if worst == nil || comparison.P < worst.P {
			worst = comparison
		}
		titles = append(titles, strings.ToLower(comparison.Title))
	}
	if worst == nil {
		verdict := &report.Verdict{Tone: report.Good, Headline: "No sign of misfit", Detail: fmt.Sprintf(
			"Each measure was tested with all its bins together against %d simulated networks, and none differs at the 5%% level.", c.request.Samples)}
		if outside := c.outsideBins(); len(outside) > 0 {
			verdict.Tone, verdict.Headline = report.Caution, "No measure misses as a whole, but some counts lie outside every simulation"
			verdict.Detail += " These observed counts lie outside the range of all of them: " + listedFew(outside) + ". With many bins, a few can do so by chance."
		}
		if !settled {
			verdict.Tone, verdict.Headline = report.Caution, "No sign of misfit in the part of the distribution that was reached"
		}
		return verdict
	}
	verdict := &report.Verdict{Tone: report.Caution, Headline: "The model misses on " + formula.List(titles), Detail: worst.Title + ": " + widestMiss(worst) + "."}
	if outside := c.outsideBins(); len(outside) > mostListed {
		verdict.Detail += fmt.Sprintf(" The table lists %d counts that lie outside every simulation.", len(outside))
	} else if len(outside) > 0 {
		verdict.Detail += " Outside every simulation: " + formula.List(outside) + "."
	}
	if promising := c.promising(); len(promising) > 0 {
		verdict.Detail += " The first term to try is " + promising[0].Term + ", which asks: " + promising[0].Question
	}
	return verdict
}

// outsideBins names the bins whose observed count lies beyond that of every simulated network.
func (c *check) outsideBins() (names []string) {
	for _, comparison := range c.comparisons {
		for _, label := range outside(&comparison) {
			// Stars and further statistics are named in full by their bins.
			if comparison.ID != gof.Stars && comparison.ID != statisticsID {
				label = strings.ToLower(comparison.Title) + " " + label
			}
			names = append(names, label)
		}
	}
	return names
}

func outside(c *gof.Comparison) []string {
	labels := []string{}
	for _, bin := range c.Bins {
		if rounding := 1e-9 * (1 + math.Abs(bin.Observed)); bin.Observed < bin.Min-rounding || bin.Observed > bin.Max+rounding {
			labels = append(labels, bin.Label)
		}
	}
	return labels
}

// listedFew cuts a list short where the table that follows holds the rest.
func listedFew(items []string) string {
	if len(items) > mostListed+1 {
		items = append(items[:mostListed:mostListed], fmt.Sprintf("%d more", len(items)-mostListed))
	}
	return formula.List(items)
}

// widestMiss words the bin in which the observed count lies furthest from the simulated.
func widestMiss(c *gof.Comparison) string {
	var widest gof.Bin
	most := -1.0
	for _, bin := range c.Bins {
		gap := math.Abs(bin.Observed-bin.Mean) / math.Hypot(bin.Deviation, 1)
		// A count within the whiskers makes a poor example, so it comes last.
		if bin.Observed < bin.Box[0] || bin.Observed > bin.Box[4] {
			gap += 1e6
		}
		if gap > most {
			widest, most = bin, gap
		}
	}
	observed := boxplot.Count(widest.Observed).Text
	found := fmt.Sprintf("the network has %s %s of %s %s", observed, c.Unit, strings.ToLower(c.Title), widest.Label)
	switch {
	case c.ID == gof.Stars:
		found = fmt.Sprintf("the network has %s %s", observed, widest.Label)
	case c.Unit == "":
		found = widest.Label + " is " + observed
	case c.Endless && widest.Label == "Inf":
		found = fmt.Sprintf("the network has %s %s with no path", observed, c.Unit)
	case c.ID == gof.Distance:
		found = fmt.Sprintf("the network has %s pairs at distance %s", observed, widest.Label)
	case c.ID == gof.EdgewisePartners || c.ID == gof.DyadwisePartners:
		found = fmt.Sprintf("the network has %s %s whose ends share %s partners", observed, c.Unit, widest.Label)
	case c.ID == gof.Weights:
		found = fmt.Sprintf("the network has %s pairs of weight %s", observed, widest.Label)
	case c.Names != nil:
		found = fmt.Sprintf("the network has %s %s of type %q", observed, c.Unit, widest.Label)
	}
	ends := slices.Compact([]string{boxplot.Count(widest.Box[0]).Text, boxplot.Count(widest.Box[4]).Text})
	return found + ", where the model gives " + strings.Join(ends, " to ")
}

func (c *check) overview() *report.Table {
	table := &report.Table{
		ID: "overview", Columns: []string{"Measure", "Overall p", "Finding", "Outside every simulation"},
		Footnote: fmt.Sprintf("The overall p-value judges all of a measure's bins together; with %d simulations it is at least %.2g. "+
			"Ranges hold 95%% of the simulations. Even a true model misses on one measure in twenty.", c.request.Samples, 1/float64(c.request.Samples+1)),
	}
	for _, comparison := range c.comparisons {
		finding := "no clear difference"
		if missed(&comparison) {
			finding = "misses: " + widestMiss(&comparison)
		}
		table.Rows = append(table.Rows, []report.Cell{report.Text(comparison.Title), report.Decimal(comparison.P, 3), report.Text(finding), report.Text(strings.Join(outside(&comparison), ", "))})
	}
	return table
}
