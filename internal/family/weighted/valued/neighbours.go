package valued

import (
	"context"
	"encoding/binary"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/common/logit"
	"ergmlab/internal/family"
)

// Neighbours implements family.Model.
func (m *Model) Neighbours(ctx context.Context, coverage family.Coverage) (*logit.Design, error) {
	const sample = 1000
	state, thorough := m.observedState(), coverage != family.Quick
	sites := m.givenRest(ctx, state, thorough)
	stride := 1 + len(sites)/sample
	if thorough {
		stride = 1
	}
	e, l := &differences{Design: logit.Design{Dim: m.Dim(), Options: 2}, seen: map[string]bool{}}, m.pseudolikelihood(state, nil, 0)
	for at := 0; at < len(sites) && ctx.Err() == nil; at++ {
		// A sparse model's last sites stand for most of its pairs.
		if s := sites[at]; at%stride == 0 || s.weight != 0 && len(m.Network.Ties) < 10*sample || m.sparse && at >= len(sites)-sample {
			l.probe(e, s)
		}
	}
	return &e.Design, ctx.Err()
}

// differences holds each distinct change in the statistics as an option that was not taken.
type differences struct {
	logit.Design
	seen map[string]bool
	key  []byte
}

// add counts a change for less the further it moves a weight, so that far networks do not drown near ones.
func (e *differences) add(difference []float64, distance float64) {
	e.key = e.key[:0]
	for _, x := range difference {
		e.key = binary.LittleEndian.AppendUint32(e.key, math.Float32bits(float32(x)))
	}
	if !e.seen[string(e.key)] && floats.Norm(difference, 1) > 0 {
		e.seen[string(e.key)], e.Counts(e.Add(difference))[0] = true, 1/distance
	}
}

// probe adds the networks that differ from the observed one in one weight.
func (l *likelihood) probe(e *differences, s site) {
	h, near, unit := l.habits(), 1.0, 1.0
	if !l.support.Discrete {
		near, unit = h.spread/8, h.spread
	}
	others := []float64{s.weight - near, s.weight + near, s.weight - 16*h.spread, s.weight + 16*h.spread, h.low, h.high}
	for _, x := range l.breaks {
		others = append(others, x-near, x, x+near)
	}
	l.focus(s)
	own, difference := slices.Clone(l.featuresAt(s, s.weight)), make([]float64, l.Dim())
	for _, x := range others {
		if x = l.nearest(x); !l.support.Discrete && slices.Contains(l.breaks, x) {
			continue
		}
		features := l.featuresAt(s, x)
		for _, loading := range l.loadings {
			difference[loading.statistic] = loading.value * (features[loading.shape] - own[loading.shape])
		}
		e.add(difference, max(1, math.Abs(x-s.weight)/unit))
	}
}
