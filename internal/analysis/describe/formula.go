package describe

import (
	"cmp"
	"context"
	"strings"

	"ergmlab/internal/analysis"
	"ergmlab/internal/analysis/boxplot"
	"ergmlab/internal/analysis/fit"
	"ergmlab/internal/analysis/spec"
	"ergmlab/internal/model"
	"ergmlab/internal/network"
	"ergmlab/internal/report"
)

// bind returns nil if there is no formula.
func (r *Request) bind(net *network.Network) (*model.Model, error) {
	if strings.TrimSpace(r.Formula) == "" {
		return nil, nil
	}
	return (&spec.Model{Formula: r.Formula, K: analysis.NoBound}).Binary(net)
}

func (r *Request) statistics(ctx context.Context, net *network.Network) ([]Statistic, error) {
	statistics := []Statistic{}
	m, err := r.bind(net)
	if m == nil {
		return statistics, err
	}
	values, err := m.Statistics(ctx, net.Ties)
	for s, value := range values {
		statistics = append(statistics, Statistic{m.Names[s], report.Number(value)})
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
	fitting := &fit.Request{Model: spec.Model{Source: r.Source, Formula: cmp.Or(strings.TrimSpace(r.Formula), "edges")}, Seeded: analysis.Seeded{Seed: 1}}
	actions := []report.Action{analysis.OfferForm("Fit a model", fitting), analysis.OfferForm("Count a formula's statistics", r)}
	if strings.TrimSpace(r.Formula) != "" {
		actions[0] = analysis.Offer("Fit this formula", fitting)
	}
	return []report.Block{{Heading: "Next steps", Actions: actions}}
}
