package fit

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"ergmlab/internal/data/formula"
	"ergmlab/internal/family"
	"ergmlab/internal/family/catalog"
	"ergmlab/internal/infer"
	"ergmlab/internal/mcmc"
	"ergmlab/internal/render/report"
)

func (f *fitted) verdict() report.Verdict {
	v := f.ownVerdict()
	switch {
	case f.Verdict == infer.NotConverged:
		v.Detail = strings.Join(slices.Concat([]string{v.Detail}, f.wordAlsoFailed(), []string{f.wordAdvice()}), " ")
		return v
	case len(f.passedOver) > 0:
		v.Tone, v.Headline = report.Caution, fmt.Sprintf("%s (the %s, as the %s has no usable estimate)", v.Headline, f.Model.Name, f.passedOver[0].Model.Name)
		v.Detail = strings.Join(append(f.wordPassedOver(), v.Detail), " ")
	default:
		v.Headline += " (" + f.Model.Name + ")"
	}
	if f.Model.Taper != nil {
		meaning := "the log-odds that a unit of its statistic adds to a tie"
		if catalog.KindOf(f.Model.Base).Weighted {
			meaning = "what a unit of its statistic adds to the log-probability of a weight"
		}
		v.Detail += " A tapered model is the ordinary one times a penalty on networks whose statistics lie far from the observed ones. " +
			"Each coefficient is " + meaning + " in networks like this one; it says nothing of far denser or sparser ones. " +
			"The standard errors hold if the tapered model drew the data, and are the smaller the stiffer the taper."
	}
	return v
}

// wordAlsoFailed says of the tapers only how the stiffest fared.
func (f *fitted) wordAlsoFailed() (sentences []string) {
	for at, a := range f.passedOver {
		if a.Model.Taper == nil {
			sentences = append(sentences, fmt.Sprintf("Nor was there one for the %s: %s", a.Model.Name, a.wordFailure()))
		} else if at == len(f.passedOver)-1 {
			sentences = append(sentences, fmt.Sprintf("No taper helped. In the %s, %s", a.Model.Name, a.wordFailure()))
		}
	}
	return sentences
}

func (f *fitted) wordPassedOver() (sentences []string) {
	for _, a := range f.passedOver {
		sentences = append(sentences, fmt.Sprintf("The %s was passed over: %s", a.Model.Name, a.wordFailure()))
	}
	return sentences
}

func (f *fitted) ownVerdict() report.Verdict {
	switch atEdge := f.named(infer.AtEdge); {
	case f.Verdict == infer.NotConverged && f.request.bayesian():
		return report.Verdict{Tone: report.Bad, Headline: "Not converged: no posterior is claimed", Detail: "There is no usable posterior of the " + f.Model.Name + ": " + f.wordFailure()}
	case f.Verdict == infer.NotConverged:
		return report.Verdict{Tone: report.Bad, Headline: "Not converged: no estimate is claimed", Detail: "There is no usable estimate of the " + f.Model.Name + ": " + f.wordFailure()}
	case f.Verdict == infer.Posterior:
		return f.posteriorVerdict()
	case f.Verdict == infer.Multimodal:
		return report.Verdict{Tone: report.Caution, Headline: "Converged, but the fitted model has separate modes", Detail: fmt.Sprintf(
			"This is the maximum-likelihood estimate. It matches the data only on average: the model's networks gather in %d separate groups "+
				"by %s, and the observed one may be typical of none. %s", len(f.Density.Modes), f.densityAxis(), f.Model.Advice)}
	case f.Verdict == infer.Infinite:
		return report.Verdict{Tone: report.Caution, Headline: "Some coefficients are infinite", Detail: "The observed network is as extreme as " +
			"any can be in some statistic, so the likelihood has no finite maximum. The other coefficients are those of its limit. The notes say which and why."}
	case f.Verdict == infer.Pseudolikelihood:
		return report.Verdict{Tone: report.Caution, Headline: "A pseudolikelihood estimate", Detail: "This is not the maximum-likelihood estimate. " +
			"It treats each tie as independent given the rest, so its standard errors are usually too small, and its pseudo-log-likelihood, AIC and BIC " +
			"cannot be compared with true ones."}
	case len(atEdge) > 0:
		return report.Verdict{Tone: report.Caution, Headline: "The maximum lies on the edge of where the model is known to exist", Detail: "The likelihood is still rising where " +
			formula.List(atEdge) + " can go no further, so that value is a limit and not an estimate, and the model does not reproduce that statistic. The notes say more."}
	case f.Method == infer.Exact:
		return report.Verdict{Tone: report.Good, Headline: "Converged: an exact estimate", Detail: "This model's likelihood has a closed form, so nothing was simulated."}
	case f.Method == infer.Enumerated:
		return report.Verdict{Tone: report.Good, Headline: "Converged: an exact estimate", Detail: "Every network that this model allows was listed, so nothing was simulated."}
	}
	check := "Fresh chains from sparse and dense starts both came to networks like the observed one."
	if f.Method == infer.Umbrella {
		check = "Overlapping windows covered all the range that chains from sparse and dense starts came to, and found one mode."
	}
	percent := 5.0
	for _, row := range f.Rows {
		if row.Status == infer.Free {
			percent = max(percent, math.Ceil(100*row.MCError/row.StdError))
		}
	}
	return report.Verdict{Tone: report.Good, Headline: "Converged", Detail: fmt.Sprintf(
		"This is the maximum-likelihood estimate, with Monte Carlo errors under %.0f%% of the standard errors. %s", percent, check)}
}

// named lists the rows that have a status.
func (f *fitted) named(status infer.Status) (names []string) {
	for _, row := range f.Rows {
		if row.Status == status {
			names = append(names, row.Name)
		}
	}
	return names
}

// culprit is the name of the statistic most at fault in a failure.
func (a *attempt) culprit() string {
	if a.Failure.Statistic == mcmc.NoStatistic {
		return "the statistics"
	}
	if statistic := a.Model.Statistics[a.Failure.Statistic]; statistic.Role != family.Internal {
		return statistic.Name
	}
	return "the number of ties"
}

// wordFailure completes a sentence.
func (a *attempt) wordFailure() string {
	if a.Failure.Cause == mcmc.Unsettled && a.Model.Statistics[a.Failure.Statistic].Role == family.Shape {
		return a.culprit() + " did not settle, as the data may say little about it. Hold it with fixed = TRUE."
	}
	return fmt.Sprintf(map[mcmc.Cause]string{
		mcmc.RanAway:       "it is degenerate. Its chains ran away to networks far denser than the data, driven by %s.",
		mcmc.Outweighed:    "it is degenerate. Where its chains match the data, %s makes a far denser network, or the empty one, more probable than all of theirs.",
		mcmc.SeparateModes: "its networks have either much less or much more %s than the observed one, which lies in a trough between separate modes.",
		mcmc.Disagreed:     "chains from sparse and dense starts settle at different values of %s.",
		mcmc.TooSlow:       "its chains move too slowly in %s to give a trustworthy estimate within the budget.",
		mcmc.Unsettled:     "its coefficients did not settle, and simulated values of %s stay away from the observed one.",
		mcmc.Level:         "the observed pairs say almost nothing about %s. Its likelihood is level, and may rise without end.",
		mcmc.NoMaximum: "no maximum of the likelihood was found. It may rise without end along %s, as when all weights are equal, " +
			"or the weights may be on a very different scale from the base.",
	}[a.Failure.Cause], a.culprit())
}

// wordAdvice says what to try after a failure.
func (f *fitted) wordAdvice() string {
	var advice []string
	if len(f.workingFormulas) > 0 {
		advice = append(advice, "These formulas were tried, and have an estimate: "+strings.Join(f.workingFormulas, "; ")+".")
	}
	if effort := f.effortNeeded(); effort > 0 {
		advice = append(advice, fmt.Sprintf("An effort (--effort) of about %g may be enough.", effort))
	}
	if len(f.passedOver) == 0 && f.request.bounded(f.Model) != nil && anotherModelMayHelp(f.Failure) {
		advice = append(advice, fmt.Sprintf("Bounding the degeneracy at the observed k = %s rules out the dense networks.", f.Model.ObservedK()))
	}
	if f.mayTaper {
		advice = append(advice, fmt.Sprintf("A taper (--taper %g) holds the networks near the observed one.", f.nextTaper()))
	}
	return strings.Join(append(advice, f.Model.Advice), " ")
}

// effortNeeded is a round effort at which the forecast work would fit the budget, or 0 if none is known to.
func (f *fitted) effortNeeded() float64 {
	const margin = 2
	if f.Failure.Needed == 0 || f.Failure.Cause != mcmc.TooSlow {
		return 0
	}
	effort := math.Exp2(math.Ceil(math.Log2(max(2, margin*f.Failure.Needed/(ordinaryBudget*f.allowance))))) * f.request.Effort
	if effort > mostEffort {
		return 0
	}
	return effort
}

// nextTaper is the usual R, or a stiffer one than that which failed.
func (f *fitted) nextTaper() float64 {
	if f.request.Taper == 0 {
		return autoTapers[0]
	}
	return f.request.Taper / 2
}
