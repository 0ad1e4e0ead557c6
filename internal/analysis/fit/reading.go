package fit

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"ergmlab/internal/analysis/kit/gloss"
	"ergmlab/internal/data/formula"
	"ergmlab/internal/family"
	"ergmlab/internal/infer"
	"ergmlab/internal/render/report"
)

// mostRead is the most terms that a sentence lists before it stops being easier than the table.
const mostRead = 6

// finding is the way in which one coefficient leans.
type finding struct {
	gloss.Gloss
	// opening starts its sentence, as in "A tie is more likely".
	opening string
	// strength orders the findings of a sentence.
	strength float64
}

// reading says in words which way each term leans. The intercept only sets the level.
func (f *fitted) reading(result *Result) []string {
	var findings []finding
	var unclear, unread []string
	glossary, varies := gloss.New(f.request.Formula), false
	for at, c := range result.Coefficients {
		term := glossary.Of(c.Name)
		if c.Offset || f.Rows[at].Shape || term.Trait == gloss.Shape || term.Trait == gloss.Intercept && term.Predictor == "" {
			continue
		}
		if baseline := f.baselineOf(term, c.Name); baseline != "" {
			term = term.Against(baseline)
		}
		varies = varies || term.Predictor != "" && term.Trait != gloss.Intercept
		switch low, high := interval(result, c); {
		case math.IsInf(float64(c.Estimate), 0):
			term.When += ", without limit"
			findings = append(findings, f.newFinding(term, c))
		case math.IsNaN(float64(low)):
			unread = append(unread, term.Noun)
		case low > 0 || high < 0:
			findings = append(findings, f.newFinding(term, c))
		default:
			unclear = append(unclear, term.Noun)
		}
	}
	paragraphs := wordFindings(findings)
	if unclear != nil {
		paragraphs = append(paragraphs, "The data show no clear effect of "+formula.List(unclear)+". That does not show that there is none.")
	}
	if unread != nil {
		paragraphs = append(paragraphs, "Nothing can be said of "+formula.List(unread)+"; the notes say why.")
	}
	if findings != nil || unclear != nil {
		paragraphs = append(paragraphs, f.wordJudgement(result, varies))
	}
	return append(paragraphs, f.inflationNotes(result)...)
}

// baselineOf is the one level of a coefficient's attribute that its term leaves out, or "".
func (f *fitted) baselineOf(term gloss.Gloss, name string) (baseline string) {
	attribute := f.Model.Network.Attribute(term.Attribute)
	stem, isLevel := strings.CutSuffix(name, "."+term.Level)
	if attribute == nil || !isLevel {
		return ""
	}
	names, seen := f.names(), map[string]bool{}
	for v := range f.Model.Network.Size() {
		level := attribute.Text(v)
		if attribute.Missing(v) || seen[level] {
			continue
		}
		seen[level] = true
		if !slices.Contains(names, stem+"."+level) {
			if baseline != "" {
				return ""
			}
			baseline = level
		}
	}
	return baseline
}

// interval is a coefficient's 95% interval, from the bootstrap if there is one.
func interval(result *Result, c Coefficient) (low, high report.Number) {
	if at := slices.IndexFunc(result.Bootstrap, func(i Interval) bool { return i.Name == c.Name }); at >= 0 {
		return result.Bootstrap[at].Lower, result.Bootstrap[at].Upper
	}
	low, _, high = c.Interval()
	return low, high
}

// transitions words what a positive coefficient makes likelier under each of tergm's operators.
var transitions = map[string]string{
	"Form": "A new tie is %s likely to form", "Persist": "A tie is %s likely to last", "Diss": "A tie is %s likely to end", "Change": "A pair is %s likely to change",
}

func (f *fitted) newFinding(term gloss.Gloss, c Coefficient) finding {
	format, ways := cmp.Or(transitions[term.Operator], "A tie is %s likely"), [2]string{"more", "less"}
	switch {
	case term.Predictor != "" && term.Trait != gloss.Intercept:
		format, ways = "The coefficient is %s for", [2]string{"higher", "lower"}
		term.When = strings.TrimSuffix(term.Noun, " × "+term.Predictor) + " where " + term.Predictor + " is higher"
	case f.Model.Outcome != family.Ties && term.Trait != gloss.Presence:
		format, ways = "A tie's weight tends to be %s", [2]string{"higher", "lower"}
	}
	if term.Trait == gloss.Intercept {
		term.When = "where " + term.Predictor + " is higher" + term.When
	}
	way, strength := ways[0], math.Abs(float64(c.Estimate/c.StdError))
	if c.Estimate < 0 {
		way = ways[1]
	}
	if math.IsNaN(strength) {
		strength = math.Inf(1)
	}
	return finding{Gloss: term, opening: fmt.Sprintf(format, way), strength: strength}
}

// wordFindings makes one sentence of the findings that open alike, with the surest first.
func wordFindings(findings []finding) (sentences []string) {
	for len(findings) > 0 {
		opening := findings[0].opening
		opensSo := func(other finding) bool { return other.opening == opening }
		own := slices.DeleteFunc(slices.Clone(findings), func(other finding) bool { return !opensSo(other) })
		findings = slices.DeleteFunc(findings, opensSo)
		slices.SortStableFunc(own, func(a, b finding) int { return cmp.Compare(b.strength, a.strength) })
		var clauses []string
		for _, one := range own {
			if !slices.Contains(clauses, one.When) {
				clauses = append(clauses, one.When)
			}
		}
		if len(clauses) > mostRead+1 {
			clauses = append(clauses[:mostRead], fmt.Sprintf("in %d more ways that the table shows", len(clauses)-mostRead))
		}
		if last := len(clauses) - 1; last > 0 {
			clauses[last] = "and " + clauses[last]
		}
		sentences = append(sentences, opening+" "+strings.Join(clauses, "; ")+".")
	}
	return sentences
}

// wordJudgement says how the terms were judged, and how far the verdict lets that be trusted.
func (f *fitted) wordJudgement(result *Result, varies bool) string {
	rule := "at the 5% level"
	if result.Bootstrap != nil {
		rule = "by whether its 95% bootstrap interval holds zero"
	} else if f.Verdict == infer.Posterior {
		rule = "by whether its 95% credible interval holds zero"
	}
	text := "Each term is judged " + rule + ", with the others held equal."
	if varies {
		text += " A term that varies between networks is itself read where its predictors are 0."
	}
	switch {
	case f.Verdict == infer.Pseudolikelihood && result.Bootstrap == nil && !f.Model.Independent():
		text += " A pseudolikelihood's errors are usually too small, so some of these effects may be less clear than they seem."
	case f.Verdict == infer.Multimodal:
		text += " The fitted model has separate modes, so this reading is of an average that may be typical of no network."
	case f.Verdict == infer.Infinite:
		text += " An effect without limit has a direction but no size and no test, and a few pairs can make one."
	}
	if f.Model.Taper != nil {
		text += " The model is tapered, so this holds for networks like the observed one."
	}
	return text
}
