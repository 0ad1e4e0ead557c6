package fit

import (
	"context"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"ergmlab/internal/analysis"
	"ergmlab/internal/analysis/kit/traces"
	"ergmlab/internal/common/badinput"
	"ergmlab/internal/data/network"
	"ergmlab/internal/render/report"
)

// overGeometry draws a posterior of two structural counts over the model's entropy map.
func (f *fitted) overGeometry(ctx context.Context, env analysis.Env, result *Result) ([]report.Block, error) {
	const mostNodes, reach, effort = 24, 6, 0.1
	actions := f.geometryAction(result)
	if len(actions) == 0 || len(f.Rows) != 2 || f.Model.Network.Size() > mostNodes {
		return nil, nil
	}
	var fields map[string]any
	_ = json.Unmarshal(actions[0].Request, &fields) // An action's request is an object.
	for at, axis := range []string{"x_range", "y_range"} {
		row := f.Rows[at]
		fields[axis] = []float64{math.Floor(10*(row.Estimate-reach*row.StdError)) / 10, math.Ceil(10*(row.Estimate+reach*row.StdError)) / 10}
	}
	fields["effort"], fields["draws"] = effort, 1
	body, _ := json.Marshal(fields) // They were JSON a moment ago.
	request, err := analysis.Decode(body)
	if err == nil {
		_, err = request.Check(ctx, env)
	}
	if badinput.Is(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	reports, err := env.Parts(ctx, request)
	if err != nil {
		return nil, err
	}
	for _, block := range reports[0].AllBlocks() {
		for _, figure := range block.Figures {
			if strings.HasPrefix(figure.ID, "entropy") {
				draws := traces.Scatter(f.Posterior.Draws, 0, 1)
				draws.Name, draws.Color = "posterior draws", 1
				figure.X.Control, figure.Y.Control, figure.Series = "", "", append(figure.Series[:1], draws)
				figure.Caption = "Posterior draws over the model's entropy. Where the entropy is low, the model has collapsed on to a few graphs."
				return []report.Block{{Heading: "The posterior in the model's geometry", Figures: []report.Figure{figure}}}, nil
			}
		}
	}
	return nil, nil
}

// maxGeometryNodes is the size up to which a table of graph counts is quick to make.
const maxGeometryNodes = 50

// geometryAction links a fit of one or two structural counts to its geometry.
func (f *fitted) geometryAction(result *Result) []report.Action {
	r, net, observed := f.request, f.Model.Network, f.Observed[:len(f.names())]
	if !r.structural(f.Model, maxGeometryNodes) || slices.ContainsFunc(observed, func(x float64) bool { return x != math.Round(x) }) {
		return nil
	}
	// A formula of structure alone binds to nodes without attributes too.
	if _, err := r.Bind(network.Empty(net.Size())); err != nil {
		return nil
	}
	fields := AtEstimate(result)
	maps.Copy(fields, map[string]any{"n": net.Size(), "formula": r.Formula, "seed": r.Seed, "observed": observed})
	return FollowUp(&Request{}, "See this model's geometry", "geometry", fields)
}
