package describe

import (
	"cmp"
	"context"
	"strings"

	"ergmlab/internal/analysis"
	"ergmlab/internal/analysis/boxplot"
	"ergmlab/internal/analysis/fit"
	"ergmlab/internal/analysis/spec"
	"ergmlab/internal/network"
	"ergmlab/internal/report"
)

// model returns nil if there is no formula.
func (r *Request) model() *spec.Model {
	if strings.TrimSpace(r.Formula) == "" {
		return nil
	}
	return &spec.Model{Formula: r.Formula, Base: r.Base, K: analysis.NoBound}
}

func (r *Request) checkFormula(net *network.Network) (err error) {
	if m := r.model(); m != nil && m.Weighted() {
		_, err = m.BindWeighted(net)
	} else if m != nil {
		_, err = m.Binary(net)
	}
	return err
}

func (r *Request) statistics(ctx context.Context, net *network.Network) ([]Statistic, error) {
	statistics := []Statistic{}
	if r.model() == nil {
		return statistics, nil
	}
	names, values, err := r.model().Statistics(ctx, net)
	for s, value := range values {
		statistics = append(statistics, Statistic{names[s], report.Number(value)})
	}
	return statistics, err
}

func statisticsBlocks(statistics []Statistic) []report.Block {
	if len(statistics) == 0 {
		return nil
	}
	table := &report.Table{ID: "statistics", Columns: []string{"Statistic", "Observed", ""}}
	for _, s := range statistics {
		remark := ""
		if s.Value == 0 {
			remark = "zero cell"
			table.Footnote = "A count of zero is as low as it can be, so its coefficient would be -Inf. Leave it out, or merge its group with another."
		}
		table.Rows = append(table.Rows, []report.Cell{report.Text(s.Name), boxplot.Count(float64(s.Value)), report.Text(remark)})
	}
	return []report.Block{{Heading: "The formula's statistics", Table: table}}
}

func (r *Request) nextSteps(net *network.Network) []report.Block {
	if net.Pairs() == 0 {
		return nil
	}
	fitting := &fit.Request{Model: spec.Model{Source: r.Source, Base: r.Base, Formula: cmp.Or(strings.TrimSpace(r.Formula), "edges")}, Seeded: analysis.Seeded{Seed: 1}}
	actions := []report.Action{analysis.OfferForm("Fit a model", fitting), analysis.OfferForm("Count a formula's statistics", r)}
	if strings.TrimSpace(r.Formula) != "" {
		actions[0] = analysis.Offer("Fit this formula", fitting)
	}
	return []report.Block{{Heading: "Next steps", Actions: actions}}
}
