package catalog

import (
	"sync"

	"ergmlab/internal/family/binary/term"
	"ergmlab/internal/family/weighted/gergm"
	"ergmlab/internal/family/weighted/valued"
)

// TermSection is the terms that one kind of model has under one heading.
type TermSection struct {
	// Model is that of one network, or else SampleModel or SeriesModel, whose terms add to those.
	Model   string
	Heading term.Family
	Terms   []term.Definition
}

// The kinds of model that have terms of their own.
const (
	BinaryModel   = "binary"
	WeightedModel = "weighted"
	GERGMModel    = "gergm"
	SampleModel   = "sample"
	SeriesModel   = "series"
)

var models = []struct {
	name  string
	terms func() []term.Definition
}{
	{BinaryModel, term.Registry},
	{SampleModel, sampleTerms},
	{SeriesModel, seriesTerms},
	{WeightedModel, valued.Registry},
	{GERGMModel, gergm.Registry},
}

// TermSections lists every term, by model and then by heading, for the pages and the manual.
func TermSections() (sections []TermSection) {
	for _, model := range models {
		var heading term.Family
		for _, d := range model.terms() {
			if d.Family != heading {
				heading = d.Family
				sections = append(sections, TermSection{Model: model.name, Heading: heading})
			}
			last := &sections[len(sections)-1]
			last.Terms = append(last.Terms, d)
		}
	}
	return sections
}

var definitions = sync.OnceValue(func() map[[2]string]term.Definition {
	all := map[[2]string]term.Definition{}
	for _, model := range models {
		for _, d := range model.terms() {
			for _, name := range append([]string{d.Name}, d.Aliases...) {
				all[[2]string{model.name, name}] = d
			}
		}
	}
	return all
})
