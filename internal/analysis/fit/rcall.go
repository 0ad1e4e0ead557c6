package fit

import (
	"fmt"
	"strings"

	"ergmlab/internal/formula"
)

// inR is the call that fits the same unrestricted model in R. Formulas are printed from
// their syntax trees, so users' text can only be a string or a name.
func (r *Request) inR() string {
	reprint := func(text string) string {
		if tree, err := formula.Parse(text); err == nil {
			return tree.String()
		}
		return "."
	}
	vector := func(values []float64) string {
		spelled := make([]string, len(values))
		for at, value := range values {
			spelled[at] = formula.Spell(value)
		}
		return "c(" + strings.Join(spelled, ", ") + ")"
	}
	arguments := []string{"net ~ " + reprint(r.Formula)}
	if strings.TrimSpace(r.Constraints) != "" {
		arguments = append(arguments, "constraints = ~"+reprint(r.Constraints))
	}
	if len(r.Offset) > 0 {
		arguments = append(arguments, "offset.coef = "+vector(r.Offset))
	}
	if len(r.Target) > 0 {
		arguments = append(arguments, "target.stats = "+vector(r.Target))
	}
	if r.Method == "mple" {
		arguments = append(arguments, `estimate = "MPLE"`)
	}
	return fmt.Sprintf("library(ergm)\n# net is this network as a statnet network object.\nfit <- ergm(%s)\nsummary(fit)\n", strings.Join(arguments, ",\n            "))
}
