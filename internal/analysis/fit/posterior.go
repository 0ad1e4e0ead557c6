package fit

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"ergmlab/internal/analysis"
	"ergmlab/internal/analysis/kit/traces"
	"ergmlab/internal/common/numeric"
	"ergmlab/internal/family"
	"ergmlab/internal/infer"
	"ergmlab/internal/infer/bayes"
	"ergmlab/internal/mcmc"
	"ergmlab/internal/render/export"
	"ergmlab/internal/render/report"
)

// Evidence is the part of a Result that only a posterior has.
type Evidence struct {
	// LogEvidence is the log of the data's probability under the prior. Where Result.LogLikRelative would
	// stand for the log-likelihood, it is missing and LogEvidenceRelative is set.
	LogEvidence         *report.Number `json:"log_evidence,omitempty"`
	LogEvidenceRelative *report.Number `json:"log_evidence_relative,omitempty"`
	LogEvidenceMCError  *report.Number `json:"log_evidence_mc_error,omitempty"`
	// ApproximationError is what a simulated likelihood may add to a mean or a standard deviation, as a share of the latter.
	ApproximationError *report.Number `json:"approximation_error,omitempty"`
	// Draws holds some draws from the posterior, with a column for each coefficient.
	Draws [][]float64 `json:"posterior_draws,omitempty"`
}

// Credible is the part of a Coefficient that only a posterior has.
type Credible struct {
	// Lower and Upper bound the central 95% of the posterior.
	Lower *report.Number `json:"lower,omitempty"`
	Upper *report.Number `json:"upper,omitempty"`
	// Positive is the posterior probability that the coefficient is above zero.
	Positive      *report.Number `json:"p_positive,omitempty"`
	EffectiveSize *report.Number `json:"effective_size,omitempty"`
	RHat          *report.Number `json:"r_hat,omitempty"`
}

// keptDraws of a posterior serve the analyses that average over it.
const keptDraws = 500

func number(x float64) *report.Number { return new(report.Number(x)) }

func (f *fitted) addPosterior(result *Result) {
	p := f.Posterior
	result.Evidence = Evidence{
		LogEvidence: number(p.LogEvidence.Value), LogEvidenceMCError: number(p.LogEvidence.Error),
		ApproximationError: number(p.ApproximationError), Draws: bayes.Spaced(p.Draws, keptDraws),
	}
	result.LogLikRelative = nil
	if f.Relative {
		result.LogEvidence, result.LogEvidenceRelative = number(math.NaN()), result.LogEvidence
	}
	for at := range result.Coefficients {
		c, series := &result.Coefficients[at], p.Draws.Series(at)
		c.Z, c.P = report.Missing(), report.Missing()
		if c.Offset {
			continue
		}
		sorted := slices.Sorted(slices.Values(slices.Concat(series...)))
		c.Credible = Credible{
			Lower: number(stat.Quantile(0.025, stat.LinInterp, sorted, nil)), Upper: number(stat.Quantile(0.975, stat.LinInterp, sorted, nil)),
			Positive:      number(float64(floats.Count(func(x float64) bool { return x > 0 }, sorted)) / float64(len(sorted))),
			EffectiveSize: number(series.EffectiveSize()), RHat: number(series.RHat()),
		}
	}
}

func (f *fitted) posteriorVerdict() report.Verdict {
	route := "The likelihood is exact."
	if f.Method == infer.SimulatedPosterior {
		route = fmt.Sprintf("The likelihood was approximated from networks simulated across the posterior, which leaves an error of about %.0f%% "+
			"of a standard deviation.", max(1, 100*f.Posterior.ApproximationError))
	}
	return report.Verdict{Tone: report.Good, Headline: "A posterior", Detail: fmt.Sprintf(
		"%d chains agree on every coefficient, with R-hat under %g. %s", len(f.Posterior.Draws.Chains), bayes.RHatLimit, route)}
}

func (f *fitted) posteriorNotes() []string {
	notes := f.priorNotes()
	if f.Relative {
		notes = append(notes, "The evidence is relative to the uniform distribution on the networks that meet the constraints and the bound, "+
			"so it compares only models that share those.")
	}
	if math.IsNaN(f.Posterior.LogEvidence.Value) {
		notes = append(notes, "The evidence could not be measured within the budget. A higher effort (--effort) may give it.")
	}
	if f.Model.HasEdge {
		notes = append(notes, "The posterior keeps to the coefficients at which the model is known to exist. The prior's weight beyond them counts against the evidence.")
	}
	return slices.Concat(notes, f.Model.Notes)
}

// estimatedDraws drops the offsets.
func estimatedDraws(d *family.Description, draws *mcmc.Draws) *mcmc.Draws {
	var columns []int
	for at, s := range d.With(family.Estimated, family.Offset) {
		if d.Statistics[s].Role == family.Estimated {
			columns = append(columns, at)
		}
	}
	return draws.Rewritten(len(columns), func(row []float64) []float64 { return numeric.Pick(row, columns) })
}

func (r *Request) posteriorFigures(d *family.Description, draws *mcmc.Draws) (marginals, pairs []report.Figure) {
	names, draws := estimatedNames(d), estimatedDraws(d, draws)
	return traces.Marginals(names, draws, r.priorDensities(d)), traces.Pairs(names, draws)
}

func (f *fitted) posteriorBlocks(ctx context.Context, env analysis.Env, result *Result) ([]report.Block, error) {
	implied, err := f.impliedDensity(ctx)
	if err != nil {
		return nil, err
	}
	geometry, err := f.overGeometry(ctx, env, result)
	if err != nil {
		return nil, err
	}
	file, err := f.drawsFile()
	if err != nil {
		return nil, err
	}
	evidence := report.Fact{Label: "Log evidence", Value: report.Format(f.Posterior.LogEvidence.Value, 2) + " ± " + report.Format(f.Posterior.LogEvidence.Error, 3)}
	if f.Relative {
		evidence.Label = "Relative log evidence"
	}
	marginals, pairs := f.request.posteriorFigures(f.Model, f.Posterior.Draws)
	blocks := []report.Block{
		{Heading: "Posterior", Table: posteriorTable(result), Downloads: []report.Download{file}},
		{Text: f.reading(result), Facts: []report.Fact{evidence, {Label: "Prior", Value: f.request.wordPrior(f.Model)}, {Label: "Method", Value: string(f.Method)}}},
		{Heading: "Prior and posterior", Figures: marginals},
	}
	if pairs != nil {
		blocks = append(blocks, report.Block{Heading: "Pairs of coefficients", Figures: pairs})
	}
	blocks = slices.Concat(blocks, geometry, f.nextSteps(result))
	if implied != nil {
		blocks = append(blocks, report.Block{Heading: "What the prior expects", Folded: true, Figures: implied})
	}
	return append(blocks, report.Block{
		Heading: "The chains", Folded: true, Figures: traces.Coefficients(estimatedNames(f.Model), estimatedDraws(f.Model, f.Posterior.Draws)),
	}), nil
}

func posteriorTable(result *Result) *report.Table {
	table := &report.Table{
		ID: "coefficients", Columns: []string{"Term", "Mean", "Std. dev.", "95% from", "95% to", "P(> 0)", "P(< 0)", "MC error", "Effective draws", "R-hat"},
		Footnote: "The credible interval leaves 2.5% of the posterior on either side. The Monte Carlo (MC) error is that of the mean, and includes the likelihood's.",
	}
	for _, c := range result.Coefficients {
		places := DecimalPlaces(float64(c.StdError))
		row := []report.Cell{report.Text(c.Name), report.Decimal(float64(c.Estimate), places), report.Text("fixed")}
		if !c.Offset {
			positive := float64(*c.Positive)
			row = append(row[:2], report.Decimal(float64(c.StdError), places), report.Decimal(float64(*c.Lower), places), report.Decimal(float64(*c.Upper), places),
				report.Decimal(math.Round(1000*positive)/1000, 3), report.Decimal(math.Round(1000-1000*positive)/1000, 3),
				report.Decimal(float64(c.MCError), places+1), report.Decimal(float64(*c.EffectiveSize), 0), report.Decimal(float64(*c.RHat), 3))
		}
		table.Rows = append(table.Rows, append(row, make([]report.Cell, len(table.Columns)-len(row))...))
	}
	return table
}

func (f *fitted) drawsFile() (report.Download, error) {
	const mostDraws = 8000
	draws := estimatedDraws(f.Model, f.Posterior.Draws.AtMost(mostDraws))
	table := &report.Table{Columns: append([]string{"chain"}, estimatedNames(f.Model)...)}
	for chain, records := range draws.Chains {
		for draw := range slices.Chunk(records, draws.Dim) {
			row := []report.Cell{report.Integer(chain + 1)}
			for _, value := range draw {
				row = append(row, report.Cell{Value: number(value)})
			}
			table.Rows = append(table.Rows, row)
		}
	}
	var file bytes.Buffer
	err := export.CSV(&file, table)
	return report.Download{Name: "posterior-draws.csv", Label: "Posterior draws (CSV)", Content: file.Bytes()}, err
}
