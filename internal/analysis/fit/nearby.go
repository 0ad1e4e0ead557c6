package fit

import (
	"context"
	"slices"
	"strings"

	"ergmlab/internal/common/badinput"
	"ergmlab/internal/data/formula"
	"ergmlab/internal/infer"
	"ergmlab/internal/mcmc"
)

// steadier gives, for a term that often makes a model degenerate, one that measures the same more gently.
var steadier = map[string]string{
	"triangle": "gwesp", "triangles": "gwesp", "ttriple": "gwesp", "ttriad": "gwesp", "transitive": "gwesp", "gwesp": "gwesp", "dgwesp": "gwesp",
	"kstar": "gwdegree", "istar": "gwidegree", "ostar": "gwodegree", "b1star": "gwb1degree", "b2star": "gwb2degree", "twopath": "gwdsp",
}

// workingFormulas tries a few formulas near one that failed, and returns those that have an estimate.
func (s *session) workingFormulas(ctx context.Context, failed *attempt) (found []string, _ error) {
	// Each try gets this share of the allowance.
	const budget, wanted = 0.15, 2
	s.run.Announce("Looking for formulas that work")
	for at, text := range failed.nearbyFormulas() {
		other := *failed.request
		other.Formula, other.Start = text, nil
		if other.bayesian() {
			other.Method, other.Priors = "mle", Priors{}
		}
		estimate, err := s.roughly(ctx, at, &other, budget*s.allowance)
		if err != nil && !badinput.Is(err) {
			return nil, err
		}
		if err == nil && (estimate.Verdict == infer.Converged || estimate.Verdict == infer.Tapered) {
			found = append(found, text)
			if len(found) == wanted {
				break
			}
		}
	}
	return found, nil
}

// nearbyFormulas makes the term at fault gentler, then drops it, and then drops every dependent term.
func (a *attempt) nearbyFormulas() (formulas []string) {
	tree, err := formula.Parse(a.request.Formula)
	if err != nil || a.request.Target != nil {
		return nil
	}
	var terms, independent []string
	var gentler string
	atFault := -1
	for at, summand := range tree.Summands() {
		alone := a.request.Model
		alone.Formula, terms = summand.String(), append(terms, summand.String())
		m, err := alone.Bind(a.Model.Network)
		if err != nil {
			return nil
		}
		if (a.Failure.Statistic == mcmc.NoStatistic || slices.Contains(m.Describe().Names(), a.culprit())) && !m.Describe().Independent() {
			atFault, gentler = at, steadier[summand.Text]
		}
		if m.Describe().Independent() {
			independent = append(independent, terms[at])
		}
	}
	add := func(terms []string) {
		text := strings.Join(terms, " + ")
		if len(terms) > 0 && text != tree.String() && !slices.Contains(formulas, text) {
			formulas = append(formulas, text)
		}
	}
	if atFault >= 0 && gentler != "" {
		add(slices.Replace(slices.Clone(terms), atFault, atFault+1, gentler+"(0.1, fixed = TRUE)"))
	}
	if atFault >= 0 {
		add(slices.Delete(slices.Clone(terms), atFault, atFault+1))
	}
	add(independent)
	return formulas
}
