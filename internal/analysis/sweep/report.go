package sweep

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"ergmlab/internal/analysis/compare"
	"ergmlab/internal/analysis/fit"
	"ergmlab/internal/render/report"
)

// Result is what scripts read: a fit's result for each k, by rising k.
type Result struct {
	Fits []compare.Entry `json:"fits"`
}

func sweepReport(set *compare.Set) (*report.Report, error) {
	for _, m := range set.Models {
		m.Label = "k = " + m.Bound()
	}
	remarks := set.Remarks()
	swept := set.NewReport("A range of k for ", remarks)
	swept.Blocks = []report.Block{
		{Verdict: verdict(set)},
		{Heading: "Estimates at each k", Table: table(set), Text: []string{
			"A tighter bound rules out more networks, so it never lowers the likelihood of the observed one. AIC does not charge for choosing k.",
		}},
		{Heading: "Against k", Figures: figures(set)}, set.Links(),
	}
	swept.NameModel("ERGM bounded at each k")
	var err error
	swept.Result, err = json.Marshal(Result{Fits: set.Entries()})
	return swept, err
}

// verdict says from which k on the bound stops mattering. Which k has the lowest AIC is
// no news: it is always the tightest.
func verdict(set *compare.Set) *report.Verdict {
	var estimated []*compare.Model
	var failed []string
	for _, m := range set.Models {
		if m.Estimated() {
			estimated = append(estimated, m)
		} else {
			failed = append(failed, m.Bound())
		}
	}
	if len(estimated) == 0 {
		return &report.Verdict{Tone: report.Bad, Headline: "No fit converged", Detail: "Open one of the fits to see why."}
	}
	loosest, from := estimated[len(estimated)-1], len(estimated)-1
	for from > 0 && alike(estimated[from-1], loosest) {
		from--
	}
	v := &report.Verdict{Tone: report.Good, Headline: "The estimates hardly change from " + estimated[from].Label + " on",
		Detail: "There, every coefficient lies within a quarter of a standard error of its value at " + loosest.Label + "."}
	if len(estimated) == 1 {
		v.Headline, v.Detail = "There is an estimate only at "+loosest.Label, ""
	} else if estimated[from] == loosest {
		v.Headline, v.Detail = "The estimates depend on the bound", "They still move between "+estimated[from-1].Label+" and "+loosest.Label+", so state k with them."
	}
	if len(failed) > 0 {
		v.Tone, v.Detail = report.Caution, strings.TrimSpace(v.Detail+" The fit does not converge at k = "+strings.Join(failed, ", ")+".")
	}
	return v
}

func alike(a, b *compare.Model) bool {
	return slices.EqualFunc(a.Coefficients, b.Coefficients, func(x, y fit.Coefficient) bool {
		if math.IsNaN(float64(y.StdError)) {
			return cmp.Compare(x.Estimate, y.Estimate) == 0
		}
		return math.Abs(float64(x.Estimate-y.Estimate)) <= float64(y.StdError)/4
	})
}

func table(set *compare.Set) *report.Table {
	names := set.Names()
	t := &report.Table{ID: "sweep", Columns: []string{"k"}, Footnote: compare.Footnote}
	for _, name := range names {
		t.Columns = append(t.Columns, name, "SE")
	}
	t.Columns = append(t.Columns, "AIC", "BIC", "Log-likelihood", "MC error", "Verdict")
	for _, m := range set.Models {
		row := []report.Cell{report.Text(m.Bound())}
		for _, name := range names {
			value, stdError := m.Cells(name)
			row = append(row, value, stdError)
		}
		t.Rows = append(t.Rows, append(row,
			m.Scaled(float64(m.AIC)), m.Scaled(float64(m.BIC)), m.Scaled(m.Likelihood()),
			report.Decimal(float64(m.LogLikMCError), 3), report.Text(string(m.Verdict))))
	}
	return t
}

func figures(set *compare.Set) (figures []report.Figure) {
	const maxPanels = 23
	names := set.Names()
	for at, name := range names[:min(len(names), maxPanels)] {
		figures = append(figures, panel(set, fmt.Sprint("coefficient-", at+1), name, "Coefficient", "The estimate at each k, with its 95% interval.",
			func(m *compare.Model) (low, middle, high report.Number) {
				c, _ := m.Coefficient(name)
				return c.Interval()
			}))
	}
	if len(names) == 0 {
		return nil
	}
	return append(figures, panel(set, "loglik", "Log-likelihood", "", "The absolute log-likelihood at each k, within two Monte Carlo errors.",
		func(m *compare.Model) (low, middle, high report.Number) {
			return m.LogLik - 2*m.LogLikMCError, m.LogLik, m.LogLik + 2*m.LogLikMCError
		}))
}

func panel(set *compare.Set, id, title, unit, caption string, of func(*compare.Model) (low, middle, high report.Number)) report.Figure {
	figure := report.Figure{ID: id, Title: title, Caption: caption, Small: true, X: report.Axis{Title: "Degeneracy bound k"}, Y: report.Axis{Title: unit}}
	series := report.Series{Mark: report.Intervals}
	for at, m := range set.Models {
		figure.X.Categories = append(figure.X.Categories, m.Bound())
		if m.Estimated() {
			low, middle, high := of(m)
			series.X, series.Y = append(series.X, report.Number(at)), append(series.Y, middle)
			series.Low, series.High = append(series.Low, low), append(series.High, high)
		}
	}
	figure.Series = []report.Series{{Mark: report.Line, X: series.X, Y: series.Y, Color: report.Faint}, series}
	return figure
}
