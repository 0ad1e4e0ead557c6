package catalog

import (
	"slices"
	"strings"
	"testing"
)

func TestEveryTermIsDescribedOnce(t *testing.T) {
	listed := map[string]bool{}
	for _, section := range TermSections() {
		for _, d := range section.Terms {
			name := section.Model + " " + d.Name
			if listed[name] || d.Help == "" || d.Example == "" || d.Suits == 0 || len(d.Motif.Nodes) == 0 {
				t.Errorf("%s is listed twice, or lacks help, an example, a kind of network or a picture", name)
			}
			listed[name] = true
		}
	}
	for _, name := range []string{"binary gwesp", "weighted sum", "weighted nodecov", "weighted hom_star", "gergm ttriads", "sample N", "series Form", "series timecov"} {
		if !listed[name] {
			t.Errorf("%s is not listed", name)
		}
	}
}

func TestTopicsLeadToTermsThatExist(t *testing.T) {
	for _, topic := range topics {
		for name := range strings.FieldsSeq(topic.terms) {
			if !slices.ContainsFunc([]string{BinaryModel, WeightedModel, GERGMModel, SampleModel, SeriesModel}, func(model string) bool {
				return definitions()[[2]string{model, name}].Name == name
			}) {
				t.Errorf("%s is no term", name)
			}
		}
	}
}
