package fit

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/common/logit"
	"ergmlab/internal/infer"
	"ergmlab/internal/render/report"
)

func (f *fitted) combination(weights []float64) string {
	return report.Combination(weights, f.names())
}

func (f *fitted) collinearityNotes() (notes []string) {
	for _, relation := range f.Collinear {
		notes = append(notes, f.wordCollinearity(relation))
	}
	return notes
}

func (f *fitted) wordCollinearity(relation logit.Relation) string {
	name := f.names()[relation.Statistic]
	if sum := f.combination(relation.Weights); sum != "" {
		return fmt.Sprintf("%s = %s (up to a constant), so it has no coefficient of its own, and AIC and BIC do not count it. Drop one of these terms.", name, sum)
	}
	return fmt.Sprintf("%s does not vary among the networks that this model allows, so it has no coefficient, and AIC and BIC do not count it.", name)
}

// limitNotes says, for each relation of the limit, what is extreme and why.
func (f *fitted) limitNotes() []string {
	if f.Limit == nil {
		return nil
	}
	divergence := f.Limit.Divergence
	subject := "estimate"
	if f.Verdict == infer.Pseudolikelihood {
		subject = "pseudolikelihood estimate"
	}
	var notes []string
	word := func(weights []float64, largest bool, why string) {
		if leading := slices.IndexFunc(weights, func(weight float64) bool { return weight != 0 }); weights[leading] < 0 {
			weights, largest = floats.ScaleTo(make([]float64, len(weights)), -1, weights), !largest
		}
		note := fmt.Sprintf("%s is at its %s possible value, %.6g", f.combination(weights),
			map[bool]string{false: "smallest", true: "largest"}[largest], floats.Dot(weights, f.Observed)+0)
		if why != "" {
			note += " (" + why + ")"
		}
		if floats.Count(func(weight float64) bool { return weight != 0 }, weights) == 1 {
			notes = append(notes, fmt.Sprintf("%s, so it has no finite %s.", note, subject))
		} else {
			notes = append(notes, fmt.Sprintf("%s, so these coefficients have no finite %s.", note, subject))
		}
	}
	// A relation that is not extreme by itself is so together with the others like it.
	together := make([]float64, len(divergence.Direction))
	for at, relation := range divergence.Relations {
		push := divergence.Direction[relation.Statistic]
		if push == 0 {
			notes = append(notes, fmt.Sprintf("Beside the infinite coefficients, %s has no effect of its own, so it has no %s.", f.names()[relation.Statistic], subject))
			continue
		}
		if !divergence.Separate[at] {
			floats.AddScaled(together, push, relation.Null())
			continue
		}
		word(relation.Null(), push > 0, f.Limit.Pairs[at])
	}
	if floats.Norm(together, 1) > 0 {
		var names []string
		for at, weight := range together {
			if weight != 0 {
				names = append(names, f.names()[at])
			}
		}
		note := fmt.Sprintf("A combination of %s is at its largest possible value, so these coefficients have no finite %s.", strings.Join(names, ", "), subject)
		if len(names) == 1 {
			note = fmt.Sprintf("Beside the infinite coefficients, %s has no finite %s either.", names[0], subject)
		}
		notes = append(notes, note)
	}
	notes = append(notes, "For finite estimates, drop such a term, merge its category with another or, if the bound k is what holds it, raise k.")
	for at, name := range f.names() {
		if weights := identifiedSum(divergence, at); weights != nil {
			notes = append(notes, fmt.Sprintf("Although %s diverges, the sum of coefficients %s is finite: %s (standard error %s).", name,
				f.combination(weights), report.Format(floats.Dot(weights, f.Coefficients), 4), report.Format(math.Sqrt(f.Covariance.At(at, at)), 4)))
		}
	}
	return notes
}

// identifiedSum returns the combination of coefficients that a loose one stands for in
// the limit, or nil if it is not loose or stands for none.
func identifiedSum(divergence *logit.Divergence, s int) []float64 {
	weights := make([]float64, len(divergence.Direction))
	for _, relation := range divergence.Relations {
		weights[relation.Statistic] = relation.Weights[s]
	}
	if floats.Norm(weights, 1) == 0 {
		return nil
	}
	weights[s] = 1
	return weights
}
