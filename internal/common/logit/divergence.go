package logit

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// findDivergence looks among the options that the climb has all but ruled out. If the
// rest leave a direction free, and it lowers each of those, the climb would never end.
func (f *Fit) findDivergence(ctx context.Context, d *Design, out []bool) error {
	gone, scores := slices.Clone(out), make([]float64, d.Options)
	for group := range d.Groups() {
		d.probabilities(scores, group, f.Coefficients, out)
		counts := d.Counts(group)
		for option, count := range counts {
			if count == 0 && scores[option]*floats.Sum(counts) < 1e-6 {
				gone[group*d.Options+option] = true
			}
		}
	}
	for !slices.Equal(gone, out) {
		free, relations := d.relations(f.Free, gone)
		if len(relations) == 0 {
			break
		}
		direction := d.along(relations, f.Coefficients)
		// The climb had no reason to lower an option that the finite coefficients rule out already.
		if !d.keepLowered(slices.Clone(gone), out, direction) {
			alone, err := d.climbAlong(ctx, relations, gone, out)
			if err != nil {
				return err
			}
			direction = d.along(relations, alone)
		}
		if d.keepLowered(gone, out, direction) {
			for at := range gone {
				gone[at] = gone[at] && !out[at]
			}
			f.Free, f.Divergence = free, &Divergence{Direction: direction, Relations: relations, Gone: gone}
			for _, relation := range relations {
				own := floats.ScaleTo(make([]float64, d.Dim), direction[relation.Statistic], relation.Null())
				f.Divergence.Separate = append(f.Divergence.Separate, !d.raisesAny(gone, own))
			}
			break
		}
	}
	return nil
}

// along returns the part of some coefficients that the relations leave without effect.
func (d *Design) along(relations []Relation, coefficients []float64) []float64 {
	direction := make([]float64, d.Dim)
	for _, relation := range relations {
		// A part that is only rounding error would give its coefficient a sign at random.
		if part := floats.ScaleTo(make([]float64, d.Dim), coefficients[relation.Statistic], relation.Null()); d.typicalSwing(part) > 1e-5 {
			floats.Add(direction, part)
		}
	}
	return direction
}

// climbAlong fits only the relations' own coefficients, from zero, to the groups with a gone option.
func (d *Design) climbAlong(ctx context.Context, relations []Relation, gone, out []bool) ([]float64, error) {
	fit, nulls := &Fit{Coefficients: make([]float64, d.Dim)}, map[int][]float64{}
	for _, relation := range relations {
		fit.Free, nulls[relation.Statistic] = append(fit.Free, relation.Statistic), relation.Null()
	}
	few, changes := &Design{Dim: d.Dim, Options: d.Options}, make([]float64, (d.Options-1)*d.Dim)
	var fewOut []bool
	for group := range d.Groups() {
		from, to := group*d.Options, (group+1)*d.Options
		if slices.Equal(gone[from:to], out[from:to]) {
			continue
		}
		for option := 1; option < d.Options; option++ {
			for statistic, null := range nulls {
				changes[(option-1)*d.Dim+statistic] = floats.Dot(d.Change(group, option), null)
			}
		}
		copy(few.Counts(few.Add(changes)), d.Counts(group))
		fewOut = append(fewOut, out[from:to]...)
	}
	err := fit.climb(ctx, few, fewOut)
	return fit.Coefficients, err
}

// eachRise visits each marked option with how far a direction raises it over the one
// most taken in its group.
func (d *Design) eachRise(marked []bool, direction []float64, visit func(at int, rise float64)) {
	scores := make([]float64, d.Options)
	for group := range d.Groups() {
		d.scores(scores, group, direction)
		taken := scores[floats.MaxIdx(d.Counts(group))]
		for option, score := range scores {
			if at := group*d.Options + option; marked[at] {
				visit(at, score-taken)
			}
		}
	}
}

// keepLowered revives the gone options that the direction does not lower, and reports
// whether there were none.
func (d *Design) keepLowered(gone, out []bool, direction []float64) bool {
	all := true
	d.eachRise(gone, direction, func(at int, rise float64) {
		if !out[at] && rise > -1e-6 {
			gone[at], all = false, false
		}
	})
	return all
}

func (d *Design) raisesAny(gone []bool, direction []float64) bool {
	raised := false
	d.eachRise(gone, direction, func(_ int, rise float64) { raised = raised || rise > 1e-6 })
	return raised
}
