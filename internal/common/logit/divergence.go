package logit

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/common/numeric"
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
			f.Divergence.settleSigns(d)
			break
		}
	}
	return nil
}

// settleSigns chooses among the many directions that rule out the same options, since one part can hide
// another that points the wrong way. A statistic that is extreme by itself points outwards,
// and any other part is dropped if the rest still lower every option by a fair share.
func (v *Divergence) settleSigns(d *Design) {
	for _, relation := range v.Relations {
		null, weight := relation.Null(), v.Direction[relation.Statistic]
		lowest, highest := d.riseRange(v.Gone, null)
		extreme := min(highest, -lowest) <= 1e-6*max(highest, -lowest)
		if outwards := -(lowest + highest); extreme && weight*outwards <= 0 && outwards != 0 {
			floats.AddScaled(v.Direction, 1/outwards-weight, null)
		}
		v.Separate = append(v.Separate, extreme)
	}
	for at, relation := range slices.Backward(v.Relations) {
		if v.Separate[at] {
			continue
		}
		without := numeric.Plus(v.Direction, -v.Direction[relation.Statistic], relation.Null())
		_, before := d.riseRange(v.Gone, v.Direction)
		if _, after := d.riseRange(v.Gone, without); after < before/10 {
			v.Direction = without
		}
	}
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

func (d *Design) riseRange(gone []bool, direction []float64) (lowest, highest float64) {
	lowest, highest = math.Inf(1), math.Inf(-1)
	d.eachRise(gone, direction, func(_ int, rise float64) { lowest, highest = min(lowest, rise), max(highest, rise) })
	return lowest, highest
}
