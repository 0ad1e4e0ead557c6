package term

import (
	"slices"
	"strings"
)

// These terms each add up some types of the directed triad census.
func init() {
	for _, d := range []struct{ name, types, ties, help, citation string }{
		{"balance", "102 300", "0>1 1>0 0-2? 1-2?", "The number of balanced triads", citeDavis},
		{"nearsimmelian", "210", "0>1 1>2 2>1 0>2 2>0", "The number of triads that are one tie short of complete", citeSimmel},
	} {
		var types []int
		for name := range strings.FieldsSeq(d.types) {
			types = append(types, slices.Index(directedTriads, name))
		}
		register(Definition{
			Name: d.name, Family: closureFamily, Suits: Directed, Motif: sketch(triangleLayout, "ooo", d.ties), Citation: d.citation,
			Help: d.help + " (" + strings.ReplaceAll(d.types, " ", ", ") + ").", instead: []string{"triadcensus"},
			build: func(c *call) Term { return triadSums(c.net, []string{d.name}, [][]int{types}) },
		})
	}
}
