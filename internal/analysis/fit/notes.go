package fit

import (
	"fmt"
	"math"
	"slices"

	"ergmlab/internal/data/formula"
	"ergmlab/internal/family"
	"ergmlab/internal/infer"
	"ergmlab/internal/mcmc"
	"ergmlab/internal/render/report"
)

// notes says what was assumed, dropped or doubtful.
func (f *fitted) notes() []string {
	if f.Verdict == infer.NotConverged {
		return slices.Concat(f.failureNotes(), f.Model.Notes)
	}
	if f.Posterior != nil {
		return f.posteriorNotes()
	}
	notes := slices.Concat(f.rowNotes(), f.collinearityNotes(), f.limitNotes(), f.likelihoodNotes(), f.Model.Notes)
	if f.comparesBound() {
		notes = append(notes, f.wordShifts())
	}
	return notes
}

func (f *fitted) failureNotes() []string {
	if f.OffTarget {
		return []string{"No network with exactly the target statistics was found within the bound, so they may be impossible."}
	}
	if at := f.Failure.Coefficients; f.Model.HasEdge && at != nil && !f.model.Finite(f.justBeyond(at)) {
		return []string{fmt.Sprintf("The search ended at the edge of the region where the model is known to exist: a little further, "+
			"the normalising constant on %s cannot be shown finite. A base with bounded support has no such edge.", f.Model.Base)}
	}
	if s, draws := f.Failure.Statistic, f.Failure.Draws; s != mcmc.NoStatistic && draws != nil && draws.Count() > 1 {
		// The gap from the data counts too, since chains that are stuck far away also vary little.
		if spread := math.Sqrt(draws.Map(func(row []float64) float64 { return (row[s] - f.Observed[s]) * (row[s] - f.Observed[s]) }).Mean()); f.hardlyVaries(s, spread) {
			return []string{f.wordHardlyVaries(s, spread, "the fit cannot settle it")}
		}
	}
	return nil
}

// justBeyond strengthens the dependent terms a little.
func (f *fitted) justBeyond(coefficients []float64) []float64 {
	beyond := slices.Clone(coefficients)
	for s, dependent := range f.Model.Dependent(coefficients) {
		beyond[s] += 0.05 * dependent
	}
	return beyond
}

func (f *fitted) rowNotes() (notes []string) {
	for _, row := range f.Rows {
		switch row.Status {
		case infer.AtEdge:
			notes = append(notes, fmt.Sprintf("%s rests on the edge of the region where the model exists, at %s: the data ask for a value beyond it, "+
				"where the normalising constant on %s is infinite or cannot be shown finite. It has no standard error, and the others' treat it as known. "+
				"A base with bounded support has no such edge.", row.Name, report.Format(row.Estimate, 3), f.Model.Base))
		case infer.ShapeMute:
			notes = append(notes, row.Name+" cannot be estimated, since its term has no finite coefficient.")
		case infer.ShapeAtZero:
			notes = append(notes, row.Name+" rests at its lower limit, "+formula.Spell(row.Estimate)+", so it has no standard error, and the others' treat it as known.")
		case infer.ShapeAtInfinity:
			notes = append(notes, "The likelihood keeps rising with "+row.Name+": the data want every further partner or tie to count in full.")
		case infer.ShapeVanishing:
			shaped := f.Rows[f.Model.Statistics[slices.Index(f.Model.Names(), row.Name)].Curve.Of]
			notes = append(notes, fmt.Sprintf("The likelihood keeps rising as %s falls to 0 and %s grows without end, with their product near %.3g. "+
				"For finite estimates, fix the decay, as in (0.5, fixed = TRUE).", row.Name, shaped.Name, row.Working*shaped.Working))
		}
	}
	for s, deviation := range f.Deviation {
		if f.hardlyVaries(s, deviation) && f.Rows[s].Status == infer.Free {
			notes = append(notes, f.wordHardlyVaries(s, deviation, "its standard error is wide"))
		}
	}
	return notes
}

func (f *fitted) hardlyVaries(s int, deviation float64) bool {
	// A dependent statistic of a binary model counts ties or nodes, so one tie can add about 1 to it.
	const hardly = 0.3
	statistic := f.Model.Statistics[s]
	return f.Model.Outcome == family.Ties && statistic.Dependent && statistic.Role == family.Estimated && deviation < hardly && f.Observed[s] > 1
}

func (f *fitted) wordHardlyVaries(s int, deviation float64, consequence string) string {
	return fmt.Sprintf("%s hardly varies among the model's networks: it is %s, give or take %.2g. The data therefore say little about "+
		"its coefficient, and %s. Drop the term, or give it a larger decay.", f.Model.Statistics[s].Name, report.Format(f.Observed[s], 2), deviation, consequence)
}

func (f *fitted) likelihoodNotes() (notes []string) {
	if f.Relative {
		notes = append(notes, "The log-likelihood, AIC and BIC are relative to the uniform distribution on the networks that meet the constraints and the bound, "+
			"so they compare only models that share those.")
	}
	if math.IsNaN(f.LogLik.Value) {
		notes = append(notes, "The log-likelihood could not be measured within the budget, so there is no AIC or BIC. A higher effort (--effort) may give one.")
	} else if f.LogLik.Error > 1.05*f.LogLikTolerance {
		notes = append(notes, fmt.Sprintf("The budget left the log-likelihood with a Monte Carlo error of %.2g, above the usual %.2g. A higher effort (--effort) lowers it.",
			f.LogLik.Error, f.LogLikTolerance))
	}
	if f.Model.Taper != nil {
		notes = append(notes, "The taper is centred on the data, which raises the likelihood by itself. Its AIC and BIC compare with no other model's.")
	}
	if f.Observations < f.Model.Pairs {
		notes = append(notes, fmt.Sprintf("BIC counts the %.0f pairs that the infinite coefficients leave open.", f.Observations))
	}
	return notes
}
