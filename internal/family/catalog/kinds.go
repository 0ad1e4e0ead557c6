package catalog

import (
	"strings"

	"ergmlab/internal/family/binary/term"
	"ergmlab/internal/family/weighted/gergm"
)

// Kind is what a base measure says of a model before that is bound to a network.
type Kind struct {
	// Weighted is set if the model is of the ties' weights, and not only of their presence.
	Weighted bool
	// OfQuantiles is set if a regression turns the weights into quantiles, on which the dependent terms are counted.
	// Its covariates take any number as a quantity, and no term outside the model can be counted on its draws.
	OfQuantiles bool
	// TakesWaves is set if a series of networks can be modelled.
	TakesWaves bool

	registry string
	respell  func(call string) string
}

// KindOf reads a base measure, which is empty for a binary model.
func KindOf(base string) Kind {
	switch {
	case strings.TrimSpace(base) == "":
		return Kind{TakesWaves: true, registry: BinaryModel}
	case gergm.Named(base):
		return Kind{Weighted: true, OfQuantiles: true, registry: GERGMModel, respell: gergm.InOwnWords}
	}
	return Kind{Weighted: true, registry: WeightedModel}
}

// Spell rewrites a call of a binary term with this kind's name for it.
func (k Kind) Spell(call string) string {
	if k.respell == nil {
		return call
	}
	return k.respell(call)
}

// LookupTerm finds one of this kind's terms by its name or an alias.
func (k Kind) LookupTerm(name string) (d term.Definition, found bool) {
	if d, found = definitions()[[2]string{k.registry, name}]; !found && k.TakesWaves {
		d, found = definitions()[[2]string{SeriesModel, name}]
	}
	return d, found
}
