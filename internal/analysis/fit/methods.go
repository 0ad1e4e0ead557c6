package fit

import (
	"fmt"
	"slices"
	"strings"

	"ergmlab/datasets"
	"ergmlab/internal/analysis"
	"ergmlab/internal/analysis/kit/gloss"
	"ergmlab/internal/data/formula"
	"ergmlab/internal/family"
	"ergmlab/internal/family/catalog"
	"ergmlab/internal/infer"
	"ergmlab/internal/mcmc"
	"ergmlab/internal/render/report"
)

const methodsHeading = "Methods, for a paper"

// Methods returns the paragraph and the references of a fit's report. A fit without an estimate has none.
func Methods(fitted *report.Report) (paragraph string, references []string) {
	for _, block := range fitted.Blocks {
		if block.Heading == methodsHeading {
			return block.Text[0], block.Text[1:]
		}
	}
	return "", nil
}

// methodsWriter builds the paragraph, and lists what it cites.
type methodsWriter struct {
	*fitted
	sentences, references []string
	terms                 []gloss.Gloss
	// lag counts the first waves, which are only looked back at.
	lag int
}

// methodsBlocks describes the model that was fitted, which under k = auto need not be the first that was tried.
func (f *fitted) methodsBlocks() []report.Block {
	w, glossary := &methodsWriter{fitted: f}, gloss.New(f.request.Formula)
	for _, row := range f.Rows {
		w.terms = append(w.terms, glossary.Of(row.Name))
	}
	w.lag, _ = (&catalog.Sample{Series: f.request.Series}).Lag(f.request.Formula) // The formula has been bound.
	w.describeModel()
	w.describeTerms()
	w.describeSupport()
	w.describeData()
	w.describeEstimation()
	w.say("We used ERGM Lab %s, with the seed %d.", analysis.Version, f.request.Seed)
	slices.Sort(w.references)
	if source := f.Model.Network.Citation; source != "" {
		// A licence has no place among references. The report's provenance has it.
		for _, dataset := range datasets.All() {
			source = strings.ReplaceAll(source, dataset.Citation+" "+dataset.Terms, dataset.Citation)
		}
		w.references = append(w.references, "The data: "+source)
	}
	return []report.Block{{Heading: methodsHeading, Folded: true, Text: slices.Insert(w.references, 0, strings.Join(w.sentences, " "))}}
}

func (w *methodsWriter) say(format string, args ...any) {
	w.sentences = append(w.sentences, fmt.Sprintf(format, args...))
}

func (w *methodsWriter) cite(references ...reference) string {
	var short []string
	for _, r := range references {
		short = append(short, r.short)
		if !slices.Contains(w.references, r.full) {
			w.references = append(w.references, r.full)
		}
	}
	return strings.Join(short, "; ")
}

func (w *methodsWriter) subject() string {
	net, kind := w.Model.Network, "undirected"
	if net.Directed {
		kind = "directed"
	} else if net.TwoMode() {
		kind = "two-mode"
	}
	switch count := len(w.Model.Parts); {
	case len(w.request.Target) > 0:
		return fmt.Sprintf("target statistics of %s network of %d nodes", withArticle(kind), net.Size())
	case w.request.Series:
		return fmt.Sprintf("%d waves of %s network", count+w.lag, withArticle(kind))
	case count > 1:
		return fmt.Sprintf("%d %s networks, with %d nodes and %d ties in all,", count, kind, net.Size(), len(net.Ties))
	}
	return fmt.Sprintf("%s network of %d nodes and %d ties", withArticle(kind), net.Size(), len(net.Ties))
}

func withArticle(kind string) string {
	if kind == "undirected" {
		return "an " + kind
	}
	return "a " + kind
}

func (w *methodsWriter) describeModel() {
	switch kind := catalog.KindOf(w.Model.Base); {
	case kind.OfQuantiles:
		w.say("We modelled the weights of %s with a generalized exponential random graph model (GERGM; %s), specified as %s.", w.subject(), w.cite(citeGERGM, citeDamping), w.Model.Base)
	case kind.Weighted:
		w.say("We modelled the weights of %s with a valued exponential-family random graph model (ERGM; %s), on the reference measure %s.", w.subject(), w.cite(citeValued), w.Model.Base)
	default:
		w.say("We modelled %s with an exponential-family random graph model (ERGM; %s).", w.subject(), w.cite(citeERGM))
	}
	inseparable := func(term gloss.Gloss) bool {
		return !slices.Contains([]string{"Form", "Persist", "Diss"}, term.Operator)
	}
	switch {
	case w.Model.Parts == nil:
	case !slices.ContainsFunc(w.terms, inseparable):
		w.say("Each later wave was conditioned on the one before it, with the formation and the persistence of ties as separate processes (%s).", w.cite(citeSeparable))
	case w.lag > 0:
		w.say("Each later wave was conditioned on those before it, as in a temporal ERGM (%s).", w.cite(citeTemporal))
	case len(w.Model.Parts) > 1:
		w.say("The networks were taken as independent, given the coefficients (%s).", w.cite(citeSample))
	}
}

func (w *methodsWriter) describeTerms() {
	var estimated, given, decays []string
	for at, row := range w.Rows {
		switch noun := w.terms[at].Noun; {
		case row.Status == infer.Given:
			given = append(given, fmt.Sprintf("%s at %s", noun, formula.Spell(row.Estimate)))
		case row.Shape:
			decays = append(decays, noun)
		default:
			estimated = append(estimated, noun)
		}
	}
	if len(estimated) == 1 {
		w.say("It had a term for %s.", estimated[0])
	} else if estimated != nil {
		w.say("It had terms for %s.", formula.List(estimated))
	}
	if given != nil {
		w.say("Offsets fixed %s.", formula.List(given))
	}
	if decays != nil {
		w.say("The %s was estimated too, which makes the model a curved exponential family (%s).", strings.Join(decays, " and the "), w.cite(citeCurved))
	}
}

func (w *methodsWriter) describeSupport() {
	for _, a := range w.passedOver {
		why := "its fit did not converge"
		if slices.Contains([]mcmc.Cause{mcmc.RanAway, mcmc.Outweighed, mcmc.SeparateModes}, a.Failure.Cause) {
			why = "it was degenerate"
		}
		w.say("The %s had no usable estimate, as %s.", a.Model.Name, why)
	}
	if k := w.Model.K; k != "" && k != string(analysis.NoBound) {
		limit := "at most " + k
		if k == family.OwnK {
			limit = "at most that of each observed network"
		} else if len(w.request.Target) == 0 && k == w.Model.ObservedK() {
			limit += ", the observed value"
		}
		if w.Model.Network.Directed {
			limit += ", with the ties' direction ignored"
		}
		w.say("We restricted the model to networks whose degeneracy is %s (%s).", limit, w.cite(citeBounded))
	}
	if taper := w.Model.Taper; taper != nil {
		w.say("We tapered the model (%s): a network's probability was multiplied by exp(−τ(t − observed)²) for the statistic t of each estimated term, "+
			"with τ = 1/(R² max(1, |observed|)) and R = %g.", w.cite(citeTaper, citeTaperedERGM), taper.R)
	}
	if constraints := strings.TrimSpace(w.request.Constraints); constraints != "" {
		w.say("The sample space was constrained by %s.", constraints)
	}
}

func (w *methodsWriter) describeData() {
	switch pairs := len(w.Model.Network.Unobserved); {
	case pairs == 0:
	case w.Method == infer.Pseudo:
		w.say("The pseudolikelihood left out the unobserved pairs (%d), and took them as untied in the others' terms.", pairs)
	default:
		w.say("Unobserved pairs (%d) were taken as missing at random, and the likelihood summed over their possible values (%s).", pairs, w.cite(citeUnobserved))
	}
}

func (w *methodsWriter) describeEstimation() {
	switch w.Method {
	case infer.Exact:
		w.say("The likelihood has a closed form, and we maximised it exactly.")
	case infer.Enumerated:
		w.say("We maximised the likelihood exactly, by listing every network that the model allows.")
	case infer.Pseudo:
		w.describePseudolikelihood()
	case infer.MonteCarlo:
		w.say("We found the estimates by Monte Carlo maximum likelihood (%s), and checked them with chains from sparse and dense starts.", w.cite(citeMonteCarlo, citeCurved))
	case infer.Umbrella:
		w.say("We found the estimates by Monte Carlo maximum likelihood (%s) with umbrella sampling (%s).", w.cite(citeMonteCarlo), w.cite(citeUmbrella))
	case infer.ExactPosterior, infer.SimulatedPosterior:
		w.describePosterior()
	}
	if w.Method == infer.MonteCarlo || w.Method == infer.Umbrella {
		w.say("Standard errors come from the Fisher information, and include Monte Carlo error.")
		if w.LogLik.Error > 0 && w.Model.Taper == nil {
			w.say("The log-likelihood was estimated by path sampling (%s).", w.cite(citePath))
		}
	}
	if w.intervals != nil {
		w.say("The 95%% intervals are percentiles of %d bootstrap samples of whole networks (%s).", w.request.Bootstrap, w.cite(citeBootstrap))
	}
	switch w.Verdict {
	case infer.Multimodal:
		w.say("The fitted distribution has separate modes, so it matches the data only on average.")
	case infer.Infinite:
		w.say("The likelihood has no finite maximum; we report the diverging coefficients as infinite, and the others at their limit.")
	}
	if atEdge := w.named(infer.AtEdge); atEdge != nil {
		w.say("The maximum lies on the edge of the region where the model exists, in %s.", formula.List(atEdge))
	}
}

func (w *methodsWriter) describePseudolikelihood() {
	w.say("The estimates maximise the pseudolikelihood (%s).", w.cite(citePseudo))
	if w.intervals == nil && !w.Model.Independent() {
		w.say("Their standard errors ignore the dependence between ties, and are probably too small.")
	}
}

func (w *methodsWriter) describePosterior() {
	w.say("Inference was Bayesian (for ERGMs, see %s), with independent priors: %s.", w.cite(citeBayesian), w.request.wordPrior(w.Model))
	likelihood := "the exact likelihood"
	if w.Method == infer.SimulatedPosterior {
		likelihood = "a likelihood approximated from networks simulated across the posterior"
	}
	w.say("We drew from the posterior by Markov chain Monte Carlo, with %s, and report its means and standard deviations.", likelihood)
}
