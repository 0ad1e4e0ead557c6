package goodness

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"ergmlab/internal/analysis/fit"
	"ergmlab/internal/analysis/hypothesis"
	"ergmlab/internal/analysis/kit/spec"
	"ergmlab/internal/common/badinput"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family"
	"ergmlab/internal/infer/score"
	"ergmlab/internal/render/report"
)

// Suggestion is the score test of a term that the model lacks.
type Suggestion struct {
	Term     string `json:"term"`
	Question string `json:"question"`
	// Answer is the one to which the test points: yes, or the opposite.
	Answer string `json:"answer"`
	// Formula is the model's with the term added.
	Formula string        `json:"formula"`
	Score   report.Number `json:"score"`
	DF      int           `json:"df"`
	P       report.Number `json:"p"`
	// Sign is that of the coefficient which the term would get, or 0 if it has several.
	Sign int `json:"sign"`
	// Gain is a rough forecast of how far the term would lower the AIC.
	Gain report.Number `json:"aic_gain"`
}

const (
	// mostTried bounds the statistics that are counted on each draw, and mostTriedCells those times the pairs of a weighted model.
	mostTried, mostTriedCells = 120, 1e7
	mostOffered               = 6
)

// trial holds the terms to try: those of the network's hypotheses that the model does not yet ask.
type trial struct {
	// counter is nil if there is nothing to try.
	*counter
	sheet      *hypothesis.Sheet
	hypotheses []hypothesis.Hypothesis
	// untried lists the terms that were too many, or too slow to count.
	untried []string
}

func (d data) trialOf(ctx context.Context, model *spec.Model, fitted *family.Description) (*trial, error) {
	sheet, err := hypothesis.For(ctx, hypothesis.DataOf(d.sample, d.net, model.Base), model.Formula)
	if err != nil {
		return nil, err
	}
	t, statistics, room := &trial{sheet: sheet}, 0, mostTried
	if fitted.Outcome != family.Ties {
		room = min(room, int(mostTriedCells/max(1, fitted.Pairs)))
	}
	var terms []string
	slow := walkSeconds(fitted.Network) > mostWalkSeconds(fitted.Network)
	for _, h := range sheet.Hypotheses {
		switch {
		case sheet.Asked(h) != "" || !d.keepsWaves(model.Formula, h.Term()):
		case statistics+h.Statistics > room, h.WalksPaths() && slow:
			t.untried = append(t.untried, h.Term())
		default:
			t.hypotheses, terms, statistics = append(t.hypotheses, h), append(terms, h.Term()), statistics+h.Statistics
		}
	}
	if terms == nil {
		return t, nil
	}
	if t.counter, err = d.counterOf(model, fitted, strings.Join(terms, " + ")); err != nil {
		return nil, err
	} else if len(t.names) != statistics {
		return nil, badinput.Errorf("the networks do not agree on the levels of their attributes")
	}
	return t, nil
}

// mostWalkSeconds bounds the walk along one draw's two-paths, which a hub or a dense network makes long.
func mostWalkSeconds(net *network.Network) float64 { return 0.25 * max(1, float64(len(net.Ties))/1e6) }

// walkSeconds forecasts the counting of shared partners, which searches two nodes' neighbours at each two-path.
func walkSeconds(net *network.Network) float64 {
	degrees := make([]float64, net.Size())
	for _, tie := range net.Ties {
		degrees[tie.From]++
		degrees[tie.To]++
	}
	twoPaths, search := floats.Dot(degrees, degrees)/2, min(stat.Mean(degrees, nil), float64(net.Size())/64)
	return 1e-9 * twoPaths * (15 + search)
}

// keepsWaves reports whether a term leaves as they are the waves that a formula models.
func (d data) keepsWaves(formula, term string) bool {
	if d.sample == nil {
		return true
	}
	// Both have been read before.
	modelled, _ := d.sample.Lag(formula)
	lag, _ := d.sample.Lag(term)
	return lag == 0 || lag == modelled
}

// suggest tests each term, and puts first those that would lower the AIC most.
func (c *check) suggest(observed, simulated []*measured) {
	column := func(value func(*measured) float64) (column score.Column) {
		for _, m := range simulated {
			column.Draws = append(column.Draws, value(m))
		}
		for _, m := range observed {
			column.Observed += value(m) / float64(len(observed))
		}
		return column
	}
	var fitted []score.Column
	for _, s := range c.With(family.Estimated, family.Shape) {
		fitted = append(fitted, column(func(m *measured) float64 { return m.own[s] }))
	}
	tester, first := score.New(len(simulated), fitted), 0
	for _, h := range c.trial.hypotheses {
		var added []score.Column
		for s := range h.Statistics {
			own := column(func(m *measured) float64 { return m.tried[first+s] })
			own.Counts = c.Outcome != family.Reals && c.trial.dependent(first+s) || !slices.ContainsFunc(own.Draws, func(x float64) bool { return x != math.Trunc(x) })
			added = append(added, own)
		}
		first += h.Statistics
		if test, enough := tester.Test(added); !enough {
			c.drawsWanted = max(c.drawsWanted, score.DrawsFor(len(fitted), len(added)))
		} else if test.DF > 0 {
			c.suggestions = append(c.suggestions, Suggestion{
				Term: h.Term(), Question: h.FullQuestion(), Answer: h.Answer(test.Sign), Formula: c.trial.sheet.With(h),
				Score: report.Number(test.Statistic), DF: test.DF, P: report.Number(test.P), Sign: test.Sign, Gain: report.Number(test.Gain()),
			})
		}
	}
	slices.SortStableFunc(c.suggestions, func(a, b Suggestion) int { return cmp.Compare(b.Gain, a.Gain) })
}

// promising lists the first terms that pass the test.
func (c *check) promising() []Suggestion {
	passed := slices.DeleteFunc(slices.Clone(c.suggestions), func(s Suggestion) bool { return s.P > level || s.Gain <= 0 })
	return passed[:min(len(passed), mostOffered)]
}

func (c *check) suggestionBlocks() []report.Block {
	if len(c.suggestions) == 0 && c.drawsWanted == 0 {
		return nil
	}
	block, promising := report.Block{Heading: "What to try next (exploratory)"}, c.promising()
	switch {
	case len(promising) > 0:
		block.Text = []string{fmt.Sprintf("Of %d further terms that were tested on the same simulated networks, these would improve the fit most. "+
			"They were picked by looking at the data, so they are leads and not findings: one term in twenty passes by chance, "+
			"and the p-value of a term that was added for this reason is too small. Add one at a time, since several may mend the same fault. "+
			"If one leaves the model without an estimate, come back and take the next.", len(c.suggestions))}
		block.Table = c.leadsTable(promising)
	case len(c.suggestions) > 0:
		block.Text = []string{fmt.Sprintf("None of the %d further terms that were tested on the same simulated networks would clearly improve the fit.", len(c.suggestions))}
	}
	if c.drawsWanted > 0 {
		block.Text = append(block.Text, fmt.Sprintf("Some terms could not be tested with so few simulated networks. They need samples of at least %d.", c.drawsWanted))
	}
	for _, s := range promising {
		block.Actions = append(block.Actions, fit.FollowUp(c.request, "Fit with "+s.Term, "fit", map[string]any{"formula": s.Formula})...)
	}
	return []report.Block{block}
}

func (c *check) allSuggestionsBlock() []report.Block {
	if len(c.suggestions) == 0 {
		return nil
	}
	column, footnote := c.wordGain()
	table := &report.Table{
		ID: "score-tests", Columns: []string{"Term", "Sign", "Score", "df", "p", column},
		Footnote: footnote + " Sign is that of the coefficient which the term would get.",
	}
	for _, s := range c.suggestions {
		table.Rows = append(table.Rows, []report.Cell{
			report.Text(s.Term), report.Text([]string{"−", "", "+"}[s.Sign+1]), tenths(s.Score), report.Integer(s.DF), report.Probability(float64(s.P)), tenths(s.Gain),
		})
	}
	return []report.Block{{Heading: "Score tests of all the further terms", Folded: true, Table: table}}
}

// wordGain heads and explains the column of gains. A posterior has no AIC for them to forecast.
func (c *check) wordGain() (column, footnote string) {
	const tests = "Exploratory score tests, adjusted for the fitted terms. "
	if c.Posterior != nil {
		return "Gain", tests + "The gain only ranks the terms, and is no Bayes factor: compare the models for their evidence."
	}
	return "AIC gain", tests + "The gain is a rough forecast of the fall in AIC, and the rougher the larger it is."
}

func (c *check) leadsTable(suggestions []Suggestion) *report.Table {
	column, footnote := c.wordGain()
	table := &report.Table{ID: "suggestions", Columns: []string{"Question", "Points to", "Term", column, "p"}, Footnote: footnote}
	for _, s := range suggestions {
		table.Rows = append(table.Rows, []report.Cell{report.Text(s.Question), report.Text(s.Answer), report.Text(s.Term), tenths(s.Gain), report.Probability(float64(s.P))})
	}
	return table
}

// tenths shows a number near zero as 0.0, where report.Decimal would turn to scientific notation.
func tenths(x report.Number) report.Cell {
	return report.Cell{Text: fmt.Sprintf("%.1f", float64(x)), Value: &x}
}
