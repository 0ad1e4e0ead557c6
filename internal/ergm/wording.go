package ergm

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/estimate"
	"ergmlab/internal/logit"
	"ergmlab/internal/report"
)

// unidentified lists the coefficients that the limit of the likelihood leaves loose.
func unidentified(divergence *logit.Divergence) []int {
	var loose []int
	for s := range divergence.Direction {
		if slices.ContainsFunc(divergence.Relations, func(r logit.Relation) bool { return r.Null()[s] != 0 }) {
			loose = append(loose, s)
		}
	}
	return loose
}

// diverges reports whether the direction moves a loose coefficient, beyond rounding.
func diverges(divergence *logit.Divergence, s int) bool {
	gross := 0.0
	for _, relation := range divergence.Relations {
		gross += math.Abs(divergence.Direction[relation.Statistic] * relation.Null()[s])
	}
	return math.Abs(divergence.Direction[s]) > 1e-3*gross
}

func (f *fitter) combination(weights []float64) string {
	return report.Combination(weights, f.model.Names)
}

func (f *fitter) wordCollinearity(relation logit.Relation) string {
	name := f.model.Names[relation.Statistic]
	if sum := f.combination(relation.Weights); sum != "" {
		return fmt.Sprintf("%s = %s (up to a constant), so it has no coefficient of its own, and AIC and BIC do not count it. Drop one of these terms.", name, sum)
	}
	return fmt.Sprintf("%s does not vary among the networks that this model allows, so it has no coefficient, and AIC and BIC do not count it.", name)
}

// wordDivergence says, for each relation of the limit, what is extreme and why.
func (f *fitter) wordDivergence(summary *estimate.Summary, d design, divergence *logit.Divergence) []string {
	subject := "estimate"
	if summary.Verdict == estimate.Pseudolikelihood {
		subject = "pseudolikelihood estimate"
	}
	var notes []string
	for _, relation := range divergence.Relations {
		s, weights := relation.Statistic, relation.Null()
		extreme := "smallest"
		if divergence.Direction[s] > 0 {
			extreme = "largest"
		}
		statement := fmt.Sprintf("%s is at its %s possible value, %.6g", f.combination(weights), extreme, floats.Dot(weights, summary.Observed)+0)
		if cause := f.wordPairs(d, divergence, weights, s); cause != "" {
			statement += " (" + cause + ")"
		}
		if floats.Count(func(weight float64) bool { return weight != 0 }, weights) == 1 {
			notes = append(notes, fmt.Sprintf("%s, so it has no finite %s. Drop the term, or merge its category with another.", statement, subject))
		} else {
			notes = append(notes, fmt.Sprintf("%s, so these coefficients have no finite %s. Drop one of the terms.", statement, subject))
		}
	}
	for s, name := range summary.Statistics {
		if weights := identifiedSum(divergence, s); weights != nil {
			notes = append(notes, fmt.Sprintf("Although %s diverges, the sum of coefficients %s is finite: %s (standard error %s).", name,
				f.combination(weights), report.Format(floats.Dot(weights, summary.Coefficients), 4), report.Format(summary.StdError(s), 4)))
		}
	}
	if pairs := float64(f.model.Network.Pairs() - int64(len(f.model.Network.Unobserved))); summary.Observations < pairs {
		notes = append(notes, fmt.Sprintf("BIC counts the %.0f pairs that the infinite coefficients leave open.", summary.Observations))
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

// wordPairs describes the pairs that a relation settles, where its term has words for them.
func (f *fitter) wordPairs(d design, divergence *logit.Divergence, null []float64, s int) string {
	t, within := f.model.TermOf(s)
	if t.Where == nil || d.Options != 2 {
		return ""
	}
	var phrases []string
	for group := range d.Groups() {
		change := d.Change(group, 1)
		where := t.Where(within, change[s])
		if math.Abs(floats.Dot(change, null)) < 1e-9 || where == "" {
			continue
		}
		phrase := "there are no ties " + where
		if divergence.Gone[2*group] {
			phrase = "every pair " + where + " is tied"
		} else if !divergence.Gone[2*group+1] {
			continue
		}
		if !slices.Contains(phrases, phrase) {
			phrases = append(phrases, phrase)
		}
	}
	return strings.Join(phrases[:min(3, len(phrases))], "; ")
}
