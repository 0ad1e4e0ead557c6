package fit

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"ergmlab/internal/analysis"
	"ergmlab/internal/analysis/kit/phasediagram"
	"ergmlab/internal/common/badinput"
	"ergmlab/internal/family"
	"ergmlab/internal/infer"
	"ergmlab/internal/render/report"
	"ergmlab/internal/theory/graphon"
)

// NormalQuantile is the half-width of a 95% interval, in standard errors.
const NormalQuantile = 1.959964

// fitted is the chosen fit, with what its report needs besides.
type fitted struct {
	*attempt
	// asked is the request as it was made, before k = auto chose a model.
	asked      *Request
	allowance  float64
	passedOver []*attempt
	// path holds the provisional estimates in turn.
	path [][]float64

	shifts          []Shift
	draws           [][]report.Number
	intervals       []Interval
	workingFormulas []string
	mayTaper        bool
}

func (f *fitted) names() []string { return f.Model.Names() }

// comparesBound reports whether the report should say how far the bound moved the estimate.
func (f *fitted) comparesBound() bool {
	_, bounded := analysis.Bound(f.Model.K).Number()
	return (bounded || f.Model.K == family.OwnK) && f.Model.Constrained && f.Model.Taper == nil
}

func (f *fitted) report(ctx context.Context, env analysis.Env) (_ *report.Report, err error) {
	result, verdict := f.result(), f.verdict()
	r := &report.Report{
		Title: "Fit to " + f.Model.Network.Name, Notes: f.notes(), PrivateNotes: f.Model.Network.Notes,
		Inconclusive: f.Failure != nil, Provenance: f.request.Provenance(f.Model, f.request.Seed),
		Blocks: []report.Block{{Verdict: &verdict, Actions: f.remedies()}},
	}
	if f.Verdict != infer.Converged && f.Verdict != infer.Infinite && f.Verdict != infer.Posterior || len(f.passedOver) > 0 {
		r.Notes = slices.Insert(r.Notes, 0, verdict.Detail)
	}
	if f.request.bayesian() {
		r.Provenance = append(r.Provenance, report.Fact{Label: "Prior", Value: f.request.wordPrior(f.Model)})
	}
	if !r.Inconclusive {
		r.Notes = append(r.Notes, f.inflationNotes(result)...)
	}
	if f.Posterior != nil {
		blocks, err := f.posteriorBlocks(ctx, env, result)
		if err != nil {
			return nil, err
		}
		r.Blocks = slices.Concat(r.Blocks, blocks, f.methodsBlocks())
	} else if !r.Inconclusive {
		phase, err := f.placeOnPhaseDiagram(ctx, r, result)
		if err != nil {
			return nil, err
		}
		r.Blocks = slices.Concat(r.Blocks,
			[]report.Block{{Heading: "Estimates", Table: f.table(result)}, {Text: f.reading(result), Facts: f.likelihoodFacts(result)}},
			f.bootstrapBlocks(), f.densityBlocks(), phase, f.nextSteps(result), f.interpretationBlocks(), f.methodsBlocks(), f.diagnosticBlocks(result.Diagnostics))
	}
	r.Blocks = append(r.Blocks, f.failureBlocks()...)
	r.NameModel(f.label())
	r.Result, err = json.Marshal(result)
	return r, err
}

// label names the model in exported tables.
func (f *fitted) label() string {
	if len(f.passedOver) == 0 || f.Failure != nil {
		return f.Model.Name
	}
	first := f.passedOver[0]
	return fmt.Sprintf("%s, as the %s has no usable estimate (%s, in %s)", f.Model.Name, first.Model.Name, strings.ReplaceAll(string(first.Failure.Cause), "-", " "), first.culprit())
}

// placeOnPhaseDiagram serves a model that has a large-network limit.
func (f *fitted) placeOnPhaseDiagram(ctx context.Context, r *report.Report, result *Result) (blocks []report.Block, err error) {
	limited, has := f.model.(interface {
		Graphon(coefficients []float64) (graphon.Model, bool)
	})
	if !has || f.Verdict == infer.Infinite || f.Model.Taper != nil {
		return nil, nil
	}
	if limit, is := limited.Graphon(f.Coefficients); is {
		blocks, result.Phase, err = phasediagram.Place(ctx, limit)
	}
	if badinput.Is(err) {
		r.Notes, err = append(r.Notes, "The fit has no phase diagram: "+err.Error()+"."), nil
	}
	return blocks, err
}

func (f *fitted) table(result *Result) *report.Table {
	table := &report.Table{
		ID: "coefficients", Columns: []string{"Term", "Estimate", "Std. error", "MC error", "z", "p", ""},
		Footnote: "*** p < 0.001, ** p < 0.01, * p < 0.05, . p < 0.1. Standard errors include Monte Carlo (MC) error.",
	}
	if f.Verdict == infer.Pseudolikelihood {
		table.Columns[2] = "Pseudo std. error"
	}
	for _, c := range result.Coefficients {
		places, mark := DecimalPlaces(float64(c.StdError)), Stars(float64(c.P))
		if c.Offset {
			mark = "fixed"
		} else if slices.Contains(result.AtEdge, c.Name) {
			mark = "at edge"
		}
		if math.Abs(float64(c.Z)) < 1e-9 {
			c.Estimate, c.Z = 0, 0 // Rounding error would show as 3.90e-17.
		}
		table.Rows = append(table.Rows, []report.Cell{
			report.Text(c.Name), report.Decimal(float64(c.Estimate), places), report.Decimal(float64(c.StdError), places),
			report.Decimal(float64(c.MCError), places+1), report.Decimal(float64(c.Z), 2), report.Probability(float64(c.P)), report.Text(mark),
		})
	}
	return table
}

// DecimalPlaces shows two digits of a small standard error. Past six places, report.Decimal
// turns to scientific notation.
func DecimalPlaces(stdError float64) int {
	if !(stdError > 1e-5 && stdError < 0.01) {
		return 3
	}
	return 1 - int(math.Floor(math.Log10(stdError)))
}

// Stars marks a p-value as R does.
func Stars(p float64) string {
	for at, level := range []float64{0.001, 0.01, 0.05, 0.1} {
		if p < level {
			return []string{"***", "**", "*", "."}[at]
		}
	}
	return ""
}

func (f *fitted) likelihoodFacts(result *Result) []report.Fact {
	prefix := ""
	if f.Verdict == infer.Pseudolikelihood {
		prefix = "Pseudo-"
	} else if f.Relative {
		prefix = "Relative "
	}
	withError := func(value report.Number, scale float64) string {
		text := report.Format(float64(value), 2)
		if f.LogLik.Error > 0 {
			text += " ± " + report.Format(scale*f.LogLik.Error, 3)
		}
		return text
	}
	name := "Log-likelihood"
	if prefix != "" {
		name = "log-likelihood"
	}
	facts := []report.Fact{
		{Label: prefix + name, Value: withError(report.Number(f.LogLik.Value), 1)},
		{Label: prefix + "AIC", Value: withError(result.AIC, 2)},
		{Label: prefix + "BIC", Value: withError(result.BIC, 2)},
	}
	if f.Model.K != "" {
		facts = append(facts, report.Fact{Label: "Degeneracy bound k", Value: f.Model.K})
	}
	if prefix == "" && !math.IsNaN(f.NullLogLik) {
		facts = append(facts,
			report.Fact{Label: "Null deviance", Value: fmt.Sprintf("%.2f on %.0f df", -2*f.NullLogLik, f.Observations)},
			report.Fact{Label: "Residual deviance", Value: fmt.Sprintf("%.2f on %.0f df", -2*f.LogLik.Value, f.Observations-float64(f.Parameters))})
	}
	return append(facts, report.Fact{Label: "Method", Value: string(f.Method)})
}

func (f *fitted) interpretationBlocks() []report.Block {
	if f.Model.Outcome != family.Ties {
		return nil
	}
	table := &report.Table{ID: "odds-ratios", Columns: []string{"Term", "Odds ratio", "95% from", "95% to"}}
	for _, row := range f.Rows {
		if !math.IsNaN(row.StdError) && !row.Shape {
			margin := NormalQuantile * row.StdError
			table.Rows = append(table.Rows, []report.Cell{
				report.Text(row.Name), report.Decimal(math.Exp(row.Estimate), 3),
				report.Decimal(math.Exp(row.Estimate-margin), 3), report.Decimal(math.Exp(row.Estimate+margin), 3),
			})
		}
	}
	return []report.Block{{Heading: "Odds ratios", Folded: true, Table: table, Text: []string{
		"With the rest of the network held as it is, each unit that a tie would add to a statistic multiplies that tie's odds by this ratio.",
	}}}
}
