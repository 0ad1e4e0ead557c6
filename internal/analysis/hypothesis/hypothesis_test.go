package hypothesis

import (
	"math"
	"slices"
	"strings"
	"testing"

	"ergmlab/datasets"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family"
	"ergmlab/internal/family/catalog"
	"ergmlab/internal/testenv/testnet"
)

func sheetOf(t *testing.T, data Data, formula string) *Sheet {
	t.Helper()
	s, err := For(t.Context(), data, formula)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func one(net *network.Network, base string) Data { return DataOf(nil, net, base) }

func waves(t *testing.T) *catalog.Sample {
	return &catalog.Sample{Series: true, Networks: []*network.Network{testnet.Load(t, "samplk1"), testnet.Load(t, "samplk2"), testnet.Load(t, "samplk3")}}
}

func twoMode() *network.Network {
	net := network.Empty(7).WithTies([]network.Tie{{From: 0, To: 4}, {From: 0, To: 5}, {From: 1, To: 4}, {From: 2, To: 6}, {From: 3, To: 5}}, nil)
	nan := math.NaN()
	net.FirstMode, net.Attributes = 4, []network.Attribute{
		{Name: "sex", Kind: network.Textual, Texts: []string{"f", "f", "m", "m", "", "", ""}},
		{Name: "room size", Kind: network.Numeric, Numbers: []float64{nan, nan, nan, nan, 30, 12.5, 8}},
	}
	return net
}

func (s *Sheet) terms(onlyAsked bool) (terms []string) {
	for _, h := range s.Hypotheses {
		if !onlyAsked || s.Asked(h) != "" {
			terms = append(terms, h.Term())
		}
	}
	return terms
}

// bindsAll ticks every question, binds what that writes, and unticks them again.
func bindsAll(t *testing.T, s *Sheet, bind func(formula string) (family.Model, error)) {
	t.Helper()
	statistics := 0
	for _, h := range s.Hypotheses {
		s.Set(h.Term(), true)
		if statistics += h.Statistics; len(h.Motif.Nodes) == 0 {
			t.Errorf("%s has no picture", h.Term())
		}
	}
	m, err := bind(s.Formula())
	if err != nil {
		t.Fatalf("%s: %v", s.Formula(), err)
	}
	if names := m.Describe().Names(); !s.kind.OfQuantiles && len(names) != statistics || !slices.Equal(s.terms(true), s.terms(false)) {
		t.Errorf("%s has %d statistics, not %d, or asks only %q", s.Formula(), len(names), statistics, s.terms(true))
	}
	for _, h := range s.Hypotheses {
		s.Set(h.Term(), false)
	}
	if s.Formula() != "" {
		t.Errorf("%s is left", s.Formula())
	}
}

func TestEveryQuestionWritesATermThatBinds(t *testing.T) {
	networks := []*network.Network{twoMode()}
	for _, dataset := range datasets.All() {
		networks = append(networks, testnet.Load(t, dataset.Name))
	}
	for _, net := range networks {
		for _, base := range []string{"", "poisson(1)", "normal(0,1)", "gergm"} {
			if base == "" || net.Size() < 40 && (base != "gergm" || !net.TwoMode()) {
				bindsAll(t, sheetOf(t, one(net, base), ""), func(formula string) (family.Model, error) {
					return catalog.Bind(net, catalog.Spec{Formula: formula, Base: base})
				})
			}
		}
	}
	for _, formula := range []string{"", "edges"} {
		bindsAll(t, sheetOf(t, DataOf(waves(t), nil, ""), formula), func(formula string) (family.Model, error) {
			return catalog.BindSample(waves(t), catalog.Spec{Formula: formula})
		})
	}
}

func TestOnlyWhatTheDataAllow(t *testing.T) {
	path := network.Empty(6).WithTies([]network.Tie{{From: 0, To: 1}, {From: 1, To: 2}, {From: 2, To: 3}, {From: 3, To: 4}, {From: 4, To: 5}}, nil)
	numbers := func(name string, values ...float64) network.Attribute {
		return network.Attribute{Name: name, Kind: network.Numeric, Numbers: values}
	}
	path.Directed, path.Attributes = true, []network.Attribute{
		numbers("row", 0, 1, 2, 3, 4, 5), numbers("studentId", 71, 15, 33, 48, 92, 60), numbers("class_id", 7, 7, 3, 3, 9, 9), numbers("grid", 4, 1, 8, 2, 9, 5),
		numbers("year", 1, 1, 1, 1, 1, 1), numbers("age", 3, 9, math.NaN(), 4, 4, 5), numbers("side", 0, 1, 0, 1, 0, 1),
		{Name: "email", Kind: network.Textual, Texts: strings.Fields("a b c d e e")},
	}
	path.Covariates = []network.Covariate{
		{Name: "near", Values: map[network.Tie]float64{{From: 0, To: 1}: 2, {From: 0, To: 5}: 1}}, {Name: "apart", Values: map[network.Tie]float64{{From: 0, To: 5}: 1}},
		{Name: "gaps", Values: map[network.Tie]float64{{From: 0, To: 1}: math.NaN()}}, {Name: "copy", Values: map[network.Tie]float64{}},
	}
	for _, tie := range path.Ties {
		path.Covariates[3].Values[tie] = 3
	}
	for _, test := range []struct {
		data              Data
		offered, withheld string
	}{
		{one(path, ""), `gwidegree nodematch("class_id") absdiff("grid") nodeifactor("side") edgecov(near)`,
			`mutual gwesp isolates gwdegree "row" "studentId" cov("class_id") "year" "age" "email" nodematch("side") apart gaps copy`},
		{one(testnet.Load(t, "flomarriage"), ""), `gwesp(0.5, gwdegree isolates nodecov("wealth") edgecov(flobusiness)`, `triangle mutual "name" nodematch("wealth") edgecov(flomarriage)`},
		{one(testnet.Load(t, "samplike"), ""), `mutual ITP nodematch("group") nodeofactor("group")`, "isolates nodefactor"},
		{one(testnet.Load(t, "zach"), "poisson(1)"), `sum nonzero transitiveweights nodecovar nodematch("club")`, "gwesp edges mutual"},
		{one(twoMode(), ""), `gwb1degree gwb2dsp b1factor("sex") b1nodematch("sex" b2cov("room`, `gwesp gwdsp b2factor b1cov absdiff`},
		{DataOf(waves(t), nil, ""), `Form(~mutual) Persist(~nodematch("group")) delrecip timecov`, "memory edgecov"},
	} {
		terms := strings.Join(sheetOf(t, test.data, "").terms(false), " ")
		for term := range strings.FieldsSeq(test.offered + " " + test.withheld) {
			if offered := strings.Contains(terms, term); offered != slices.Contains(strings.Fields(test.offered), term) {
				t.Errorf("%s is offered: %t, among %s", term, offered, terms)
			}
		}
	}
}

func TestTicksFollowTheFormulaHoweverItIsWritten(t *testing.T) {
	const closure, group = "gwesp(0.5, fixed = TRUE)", `nodematch("group")`
	monks := one(testnet.Load(t, "samplike"), "")
	for formula, want := range map[string][]string{
		`net ~ edges + nodematch('Group') +`: {"edges", group}, `match(~GROUP, diff = TRUE)`: {group}, `nodematch(attr = group)`: {group},
		`gwesp(0.25, TRUE, type = "otp")`: {closure}, "triangle": {closure}, `N(~edges + mutual)`: {"edges", "mutual"},
		`mutual(same = "group") + triangle("group") + offset(edges) + gwesp(type = "OSP") + nodematch(c("group", "group3"))`: nil, "edges + mutual(": nil,
	} {
		if got := sheetOf(t, monks, formula).terms(true); !slices.Equal(got, want) {
			t.Errorf("%s asks %q, want %q", formula, got, want)
		}
	}
}

func TestTicksEditTheFormula(t *testing.T) {
	monks, series := one(testnet.Load(t, "samplike"), ""), DataOf(waves(t), nil, "")
	for _, test := range []struct {
		data                  Data
		formula, change, want string
	}{
		{monks, "", "+mutual", "edges + mutual"},
		{monks, "net ~ edges + ", "+mutual", "net ~ edges + mutual"},
		{monks, "edges  # a start", "+mutual", "edges + mutual  # a start"},
		{monks, "edges + triangle + mutual + gwesp(1)", "-gwesp(0.5, fixed = TRUE)", "edges + mutual"},
		{monks, "edges + (", "+mutual", "edges + ("},
		{monks, "edges", "+no such question", "edges"},
		{series, "", "+Form(~mutual)", "Form(~edges + mutual) + Persist(~edges)"},
		{series, "Form(~edges, ~.Time)", "+Form(~mutual)", "Form(~edges, ~.Time) + Form(~mutual)"},
		{series, "Form(~edges) + Diss(~mutual)", "-Persist(~mutual)", "Form(~edges)"},
		{series, "edges", "+memory", "edges + memory"},
	} {
		s := sheetOf(t, test.data, test.formula)
		if s.Set(test.change[1:], test.change[0] == '+'); s.Formula() != test.want {
			t.Errorf("%q with %s gives %q, want %q", test.formula, test.change, s.Formula(), test.want)
		}
	}
}
