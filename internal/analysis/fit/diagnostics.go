package fit

import (
	"fmt"
	"math"

	"ergmlab/internal/analysis/kit/traces"
	"ergmlab/internal/infer"
	"ergmlab/internal/mcmc"
	"ergmlab/internal/render/report"
)

// Diagnostic describes one statistic in the chains behind the estimate. Under umbrella sampling, the
// mean and deviation are those of the reweighted draws, and the rest is the worst of any window.
type Diagnostic struct {
	Name          string        `json:"name"`
	Target        report.Number `json:"target"`
	Mean          report.Number `json:"mean"`
	StdDev        report.Number `json:"std_dev"`
	EffectiveSize report.Number `json:"effective_size"`
	RHat          report.Number `json:"r_hat"`
}

// diagnose returns nothing unless chains ran at the estimate.
func (f *fitted) diagnose() (diagnostics []Diagnostic) {
	sets := f.Windows
	if f.Check != nil {
		sets = []*mcmc.Draws{f.Check}
	}
	if len(sets) == 0 {
		return nil
	}
	for s, name := range f.names() {
		mean, deviation, size, rHat := f.Mean[s], f.Deviation[s], math.Inf(1), math.NaN()
		for _, draws := range sets {
			series := draws.Series(s)
			variance, time := series.VarianceAndTime()
			size = min(size, float64(series.Len())/time)
			if f.Check != nil {
				mean, deviation = series.Mean(), math.Sqrt(variance)
			}
			if own := series.RHat(); own > rHat || math.IsNaN(rHat) {
				rHat = own
			}
		}
		target := f.Observed[s]
		if f.targetIsFitted() {
			target = f.Mean[s]
		}
		diagnostics = append(diagnostics, Diagnostic{
			Name: name, Target: report.Number(target), Mean: report.Number(mean), StdDev: report.Number(deviation),
			EffectiveSize: report.Number(size), RHat: report.Number(rHat),
		})
	}
	return diagnostics
}

// targetIsFitted reports whether the data's statistics are themselves estimated, as with unobserved
// pairs or nuisance parameters.
func (f *fitted) targetIsFitted() bool {
	return f.hasNuisance() || len(f.Model.Network.Unobserved) > 0
}

func (f *fitted) diagnosticBlocks(diagnostics []Diagnostic) []report.Block {
	if diagnostics == nil {
		return nil
	}
	table := &report.Table{
		ID: "diagnostics", Columns: []string{"Statistic", "Observed", "Simulated mean", "Std. dev.", "Effective size", "R-hat"},
		Footnote: "From the chains that began at sparse and dense networks, before their draws were reweighted to the estimate. R-hat is rank-normalised and split.",
	}
	if f.targetIsFitted() {
		table.Columns[1] = "Mean at the estimate"
	}
	least, targets := math.Inf(1), make([]float64, len(diagnostics))
	for s, d := range diagnostics {
		least, targets[s] = min(least, float64(d.EffectiveSize)), float64(d.Target)
		table.Rows = append(table.Rows, []report.Cell{
			report.Text(d.Name), report.Decimal(float64(d.Target), 2), report.Decimal(float64(d.Mean), 2), report.Decimal(float64(d.StdDev), 2),
			report.Decimal(float64(d.EffectiveSize), 0), report.Decimal(float64(d.RHat), 3),
		})
	}
	paths := report.Block{Heading: "How the estimate was reached", Folded: true, Figures: traces.Paths(f.names(), f.path)}
	if f.Check == nil {
		table.Footnote = "Means and deviations are of the reweighted draws. Effective size and R-hat, which is rank-normalised and split, are the worst of any window."
		return []report.Block{{Heading: "Diagnostics", Table: table, Verdict: &report.Verdict{
			Tone: report.Good, Headline: fmt.Sprintf("The chains agree in each of %d windows", len(f.Windows)),
			Detail: fmt.Sprintf("Free chains were too slow here, or stuck in one mode. Pairs of chains were therefore held in overlapping windows across the "+
				"distribution, each with R-hat under %g, and their draws were weighted back to the model. Fresh chains from sparse and dense starts came into the range that they cover.", mcmc.RHatLimit),
		}}, paths}
	}
	verdict := &report.Verdict{Tone: report.Good, Headline: "The chains mix well", Detail: fmt.Sprintf(
		"Chains from sparse and dense starts agree on every statistic, with R-hat under %g and at least %.0f effective draws.", mcmc.RHatLimit, least)}
	return []report.Block{
		{Heading: "Diagnostics", Verdict: verdict, Table: table, Figures: traces.Traces(f.names(), f.Check, targets)},
		{Heading: "Densities of the simulated statistics", Folded: true, Figures: traces.Densities(f.names(), f.Check, targets)},
		{Heading: "Autocorrelation", Folded: true, Figures: traces.Autocorrelations(f.names(), f.Check)},
		paths,
	}
}

// failureBlocks shows the chains of a fit that failed, or else of the first model that was passed over.
func (f *fitted) failureBlocks() []report.Block {
	failed, block := f.attempt, report.Block{Heading: "What the chains did"}
	if f.Failure == nil && len(f.passedOver) > 0 {
		failed = f.passedOver[0]
		block.Heading, block.Folded = "What the chains of the "+failed.Model.Name+" did", true
	}
	if failed.Failure == nil || failed.Failure.Draws == nil {
		return nil
	}
	block.Text = []string{"A model that fits gives chains that wander about the dashed line, the observed value."}
	block.Figures = traces.Traces(failed.Model.Names(), failed.Failure.Draws, failed.Observed)
	if block.Folded {
		for at := range block.Figures {
			block.Figures[at].ID = "passed-over-" + block.Figures[at].ID
		}
	}
	return []report.Block{block}
}

func (f *fitted) densityBlocks() []report.Block {
	d := f.Density
	if d == nil || f.Verdict != infer.Multimodal && f.Method != infer.Umbrella {
		return nil
	}
	return []report.Block{{Heading: "The fitted distribution", Figures: []report.Figure{{
		ID: "law", Title: "Where the model's networks fall",
		Caption: "The smoothed probability density at the estimate. The dashed line is its mean, which the estimate matches to the data.",
		X:       report.Axis{Title: f.densityAxis()}, Y: report.Axis{Title: "Probability density"},
		Series: []report.Series{
			{Mark: report.Band, X: report.Numbers(d.Places), Low: make([]report.Number, len(d.Places)), High: report.Numbers(d.Heights)},
			{Name: "fitted model", Mark: report.Line, X: report.Numbers(d.Places), Y: report.Numbers(d.Heights)},
			{Name: "mean", Mark: report.Rules, X: []report.Number{report.Number(d.Mean)}, Color: report.Ink, Dashed: true},
		},
	}}}}
}

// densityAxis names the combination of statistics along which modes were sought.
func (f *fitted) densityAxis() string { return report.Combination(f.Density.Direction, f.names()) }
