package fit

import (
	"context"
	"slices"

	"ergmlab/internal/analysis"
	"ergmlab/internal/common/badinput"
	"ergmlab/internal/family"
	"ergmlab/internal/theory/census"
)

// structural reports whether a model may be one of one or two counts on all the graphs of a small size.
// Tables of graph counts are made for those.
func (r *Request) structural(d *family.Description, mostNodes int) bool {
	net, count := d.Network, len(d.Names())
	return count <= 2 && len(d.With(family.Estimated)) == count && d.Parts == nil && d.K != "" && r.Constraints == "" && r.Taper == 0 &&
		net.Size() <= mostNodes && !net.Directed && !net.TwoMode() && len(net.Unobserved) == 0
}

// counted is a model whose support is known from a table of graph counts.
type counted struct {
	family.Model
	table *census.Table
}

// withCounts gives a structural model its exact table, which takes under a second up to mostNodes.
func (r *Request) withCounts(ctx context.Context, m family.Model, threads int) (family.Model, error) {
	const mostNodes = 9
	d := m.Describe()
	if !r.structural(d, mostNodes) || d.Exact || r.Target != nil {
		return m, nil
	}
	k, bounded := analysis.Bound(d.K).Number()
	if !bounded {
		k = d.Network.Size()
	}
	space, err := census.NewSpace(ctx, r.Formula, d.Network.Size(), k)
	if badinput.Is(err) {
		return m, nil
	} else if err != nil {
		return nil, err
	}
	tables, err := census.Enumerate(ctx, []*census.Space{space}, threads, nil)
	if err != nil {
		return nil, err
	}
	return counted{m, tables[0]}, nil
}

func (c counted) Standardised(context.Context, []int) (family.Model, *family.Basis, error) {
	return c, nil, nil
}

func (c counted) Enumerate(ctx context.Context, _ float64, visit func([]float64, float64)) (bool, error) {
	// Statistics past the formula's own have no coefficient.
	observed, err := c.Observed(ctx)
	statistics, own := slices.Clone(observed), len(c.Describe().Names())
	for cell := 0; cell < c.table.Cells() && err == nil; cell++ {
		for s := range own {
			statistics[s] = c.table.At[s][cell]
		}
		visit(statistics, c.table.LogCount[cell])
	}
	return err == nil, err
}
