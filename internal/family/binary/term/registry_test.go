package term

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/common/rng"
	"ergmlab/internal/data/network"
)

var kinds = []string{"undirected", "directed", "two-mode"}

// sample is a small network with attributes. testdata/arguments.R builds the same.
func sample(kind string) *network.Network {
	const n = 14
	net := network.Empty(n)
	net.Name, net.Directed, net.FirstMode = kind, kind == "directed", 6*one(kind == "two-mode")
	net.Attributes = []network.Attribute{
		{Name: "group", Kind: network.Textual}, {Name: "sex", Kind: network.Textual}, {Name: "age", Kind: network.Numeric},
	}
	for v := range n {
		a := net.Attributes
		a[0].Texts, a[1].Texts = append(a[0].Texts, "xyxzyxx"[v%7:][:1]), append(a[1].Texts, "FMMFF"[v%5:][:1])
		a[2].Numbers = append(a[2].Numbers, float64(v*5%6+7))
	}
	distance := network.Covariate{Name: "distance", Values: map[network.Tie]float64{}}
	for _, pair := range allPairsOf(net) {
		i, j := pair.From, pair.To
		if distance.Values[pair] = float64((i + 2*j) % 4); (i*i*7+j*5+i*j*3+j*j*j)%11 < 5 && i < 13 && j < 13 {
			net.Ties = append(net.Ties, pair)
		}
	}
	net.Covariates = []network.Covariate{distance}
	net.Workspace = sampleWorkspace(n)
	return net
}

func sampleWorkspace(n int32) network.Objects {
	m, near, clubs := map[network.Tie]float64{}, map[network.Tie]float64{}, map[network.Tie]float64{}
	people := []network.Attribute{{Name: "club_a"}, {Name: "club_b"}, {Name: "lon"}, {Name: "lat"}, {Name: "town", Kind: network.Textual}}
	for i := range n {
		for j := range n {
			if x := (i*i + 3*j + i*j) % 5; x > 0 && (i+j)%3 > 0 {
				m[network.Tie{From: i, To: j}] = float64(x)
			}
			if (i-j)*(i-j) == 4 {
				near[network.Tie{From: i, To: j}] = 1
			}
			if j < 4 && (i+1)*(j+1)%5 < 2 {
				clubs[network.Tie{From: i, To: j}] = 1
			}
		}
		for at, x := range []float64{clubs[network.Tie{From: i}], clubs[network.Tie{From: i, To: 1}], float64(20*i - 130), float64(i*37%140 - 70)} {
			people[at].Kind, people[at].Numbers = network.Numeric, append(people[at].Numbers, x)
		}
		people[4].Texts = append(people[4].Texts, []string{"Bern", "Basel", "Chur"}[i%3])
	}
	return network.Objects{
		"m": {Matrix: network.NewMatrix(int(n), int(n), m)}, "near": {Matrix: network.NewMatrix(int(n), int(n), near)},
		"clubs": {Matrix: network.NewMatrix(int(n), 4, clubs)}, "people": {Table: people},
	}
}

func allPairsOf(net *network.Network) (pairs []network.Tie) {
	for i := range net.Size() {
		for j := range net.Size() {
			if i != j && (net.Directed || i < j) && (!net.TwoMode() || i < net.FirstMode && j >= net.FirstMode) {
				pairs = append(pairs, network.Tie{From: int32(i), To: int32(j)})
			}
		}
	}
	return pairs
}

func TestArgumentsAndTwoModeTermsMatchErgm(t *testing.T) {
	compareWithErgm(t, "testdata/arguments.json", sample)
}

// ergm computes tripercent in single precision, and prints 16.0919547, 14.2857149, 12.5, 33.3333343 and 0.
func TestTrianglePercentagesAreErgmsInFullPrecision(t *testing.T) {
	expectStatistics(t, sample("undirected"), `tripercent + tripercent("sex") + tripercent("group", diff = TRUE)`,
		[]string{"tripercent", "tripercent.sex", "tripercent.group.x", "tripercent.group.y", "tripercent.group.z"}, []float64{1400.0 / 87, 100.0 / 7, 12.5, 100.0 / 3, 0})
}

func TestCovariatesInsideSMayCoverTheWholeNetwork(t *testing.T) {
	net := sample("directed")
	for inside, same := range map[string]string{
		`S(~edgecov(m), ~c(9, 2:7))`: `S(~edgecov(m[c(9, 2:7), c(9, 2:7)]), ~c(9, 2:7))`, `S(~hamming(m), 9:13 ~ 1:5)`: `S(~hamming(m[9:13, 1:5]), 9:13 ~ 1:5)`,
		`S(~nodecov(~rowSums(m)), ~sex == "F")`: `F(~nodecov(~rowSums(m)), ~nodematch("sex", levels = "F"))`,
	} {
		if got, want := recount(net, mustBind(t, net, inside), net.Ties), recount(net, mustBind(t, net, same), net.Ties); !near(got, want) || got[0] == 0 {
			t.Errorf("%s is %v, and %s is %v", inside, got, same, want)
		}
	}
}

// usages gives calls of a term that between them use most of its parameters.
func usages(d Definition) []string {
	example := strings.Replace(d.Example, `"grade"`, `"age"`, 1)
	stem := strings.TrimSuffix(example, ")") + ", "
	if example == d.Name {
		stem = d.Name + "("
	}
	calls := []string{example}
	has := func(name string) bool { return strings.Contains(d.Signature(), name+" = ") }
	extras := map[string][]string{
		"attr": {`attr = "sex"`, `attr = "group", levels = 1:2`}, "by": {`by = "group", levels = -2`}, "same": {`same = "sex", diff = TRUE`},
		"homophily": {`by = "sex", homophily = TRUE`}, "pow": {"pow = 2"}, "semi": {"semi = TRUE"}, "alpha": {"alpha = 0.5"}, "beta": {"beta = 0.5"},
		"byb1attr": {`alpha = 0.2, diff = TRUE, byb1attr = "sex"`},
		"type":     {`type = "ITP"`, `type = "OSP"`, `type = "ISP"`, `type = "RTP"`},
	}
	for _, p := range d.Params {
		for _, extra := range extras[p.Name] {
			if p.Default != "" {
				calls = append(calls, stem+extra+")")
			}
		}
	}
	if has("attr") && has("diff") && d.Params[0].Default != "" {
		calls = append(calls, stem+`attr = "group", diff = TRUE)`)
	}
	if has("decay") {
		calls = append(calls, d.Name, d.Name+"(0)")
	}
	if len(d.Params) > 0 && d.Params[0].Name == "d" {
		calls = append(calls, d.Name+"(c(0:3, 99))")
	}
	return calls
}

func TestEveryTermKeepsItsPromises(t *testing.T) {
	for _, kind := range kinds {
		net := sample(kind)
		texts := []string{
			`F(~gwdsp + isolates + cycle(4, semi = TRUE), ~!nodematch("sex"))`, `F(~twopath + nodecov("age"), ~edgecov(distance) > 0)`,
			`F(~F(~dsp(1, type = "RTP"), ~nodematch("sex")), ~absdiff("age") < 4)`, `mm(sex ~ group)`,
			`nodefactor("group") * nodefactor("age") + edgecov(distance):nodemix("sex") + nodemix("sex"):absdiff("age")`,
		}
		texts = append(texts, `S(~gwdsp + nodematch("group") + edgecov(m) + S(~isolates + hamming(m, m), ~age > 7), ~age < 12)`,
			`Sum(list(~nodefactor("group"), c(2, 3) ~ nodecov(~cbind(age, age^2))), "a") + Sum("sum" ~ isolates + edges + F(~dsp(1), ~nodematch("sex")), "b")`)
		if net.TwoMode() {
			texts = append(texts, `Proj1(~nodecovar + atmost(1) + nodematch("sex")) + Proj2(~transitiveweights + B(~gwesp(1, TRUE), ~atleast(2)))`, `b1starmix(3, "sex", diff = FALSE)`)
		} else {
			texts = append(texts, `S(~b1degree(0:2) + b2factor("group") + b1dsp(1) + edgecov(m), sex == "F" ~ sex == "M")`)
		}
		if net.Directed {
			for _, rule := range []string{"weak", "strong", "upper", "lower"} {
				texts = append(texts, `Symmetrize(~nodematch("sex") + degree(0:2) + gwesp + tripercent, "`+rule+`")`)
			}
			texts = append(texts, "cycle(2) + cycle(2:3) + cycle(5)")
		}
		for _, d := range Registry() {
			if d.Help == "" || d.Citation == "" || len(d.Motif.Nodes) < 2 {
				t.Errorf("%s lacks help, a citation or a picture", d.Name)
			}
			if terms, err := Bind(net, usages(d)[0]); (err == nil) != d.Suits.Network(net) {
				t.Errorf("%s on a %s network: %v", d.Name, kind, err)
			} else if err == nil {
				if d.Family != operatorFamily && (d.Independent || d.Name == "dyadcov" && !net.Directed) != (terms[0].Value != nil) {
					t.Errorf("%s is wrong about being dyad-independent", d.Name)
				}
				texts = append(texts, usages(d)...)
			}
		}
		for _, text := range texts {
			t.Run(kind+"/"+text, func(t *testing.T) {
				terms, err := Bind(net, text)
				if err != nil {
					t.Fatal(err)
				}
				for _, bound := range terms {
					checkOnRandomGraphs(t, net, bound)
				}
			})
		}
	}
}

func checkOnRandomGraphs(t *testing.T, net *network.Network, bound Term) {
	t.Helper()
	random, pairs, w := rng.New(7), allPairsOf(net), newWalker(net, bound)
	promised := map[string][]float64{}
	for _, percent := range []int{45, 8, 80, 15, 25} {
		for _, p := range pairs {
			if w.g.Has(p.From, p.To) != (random.Below(100) < percent) {
				w.flip(p.From, p.To)
			}
		}
		// The two recounts add the ties in unrelated orders, to a fresh evaluator.
		before := recount(net, bound, w.g.TieList())
		for range 8 {
			p := pairs[random.Below(len(pairs))]
			change, sign := w.change(p.From, p.To), 1-2*indicator(w.g.Has(p.From, p.To))
			w.flip(p.From, p.To)
			after := recount(net, bound, w.g.SortedTies())
			if floats.AddScaled(before, sign, change); !near(before, after) || !near(change, w.change(p.From, p.To)) {
				t.Fatalf("%v: the change at %v leads to %v, and a recount to %v", bound.Names, p, before, after)
			}
		}
		for _, p := range pairs {
			change := w.change(p.From, p.To)
			if !net.Directed && !near(change, w.change(p.To, p.From)) {
				t.Fatalf("%v: the order of %v matters", bound.Names, p)
			}
			if class := w.class(net, p); class != "" {
				if other, seen := promised[class]; seen && !near(change, other) {
					t.Fatalf("%v: reach %d is broken by %v and %v", bound.Names, bound.Reach, change, other)
				}
				promised[class] = change
			}
		}
	}
	dst := make([]float64, len(bound.Names))
	if testing.AllocsPerRun(4, func() {
		for _, p := range pairs {
			w.changeInto(p.From, p.To, dst)
			w.flip(p.From, p.To)
			w.flip(p.From, p.To)
		}
	}) > 0 {
		t.Errorf("%v allocates", bound.Names)
	}
}

// class names all that the term's Reach lets a pair's change depend on; "" if it promises nothing.
func (w *walker) class(net *network.Network, p network.Tie) string {
	g, i, j := w.g, p.From, p.To
	joined := func(u, v int32) bool { return g.Has(u, v) || g.Has(v, u) }
	far := !joined(i, j)
	for k := range int32(net.Size()) {
		far = far && (!joined(i, k) || !joined(j, k))
		for l := range int32(net.Size()) {
			far = far && (w.Reach != DistantDegrees || !joined(i, k) || !joined(k, l) || !joined(l, j))
		}
	}
	if w.Reach == Anywhere || w.Reach != Pair && !far {
		return ""
	}
	class := []float64{indicator(net.Directed && g.Has(j, i))}
	for _, v := range []int32{i, j} {
		for _, key := range w.NodeKeys {
			class = append(class, key[v])
		}
		if w.Reach.ReadsDegrees() {
			class = append(class, float64(g.Out.Degree(v)), float64(g.In.Degree(v)))
		}
	}
	return fmt.Sprint(class)
}

func TestCurvedTermsGiveTheFixedStatisticAndItsDerivative(t *testing.T) {
	for _, kind := range kinds {
		net := sample(kind)
		for _, d := range Registry() {
			if !strings.HasPrefix(d.Name, "gw") || !d.Suits.Network(net) {
				continue
			}
			statistics := func(bound Term) []float64 { return recount(net, bound, net.Ties) }
			fixed := func(decay float64) float64 {
				return statistics(mustBind(t, net, fmt.Sprintf(`F(~%s(%v, TRUE), ~absdiff("age") < 5)`, d.Name, decay)))[0]
			}
			curved := mustBind(t, net, `F(~`+d.Name+`, ~absdiff("age") < 5)`)
			for _, decay := range []float64{0, 0.7, 4} {
				const h = 1e-5
				moved := curved.Curve.At(1).Curve.At(decay)
				got, slope := statistics(moved), (4*fixed(decay+h)-3*fixed(decay)-fixed(decay+2*h))/(2*h)
				if !near(got[:1], []float64{fixed(decay)}) || math.Abs(got[1]-slope) > 1e-5 {
					t.Errorf("%s at %v: %v, want %v and %v", d.Name, decay, got, fixed(decay), slope)
				}
				if moved.Curve.Decay != decay || !slices.Equal(moved.Names, curved.Names) {
					t.Errorf("%s moved to %v is %v at %v", d.Name, decay, moved.Names, moved.Curve.Decay)
				}
			}
		}
	}
}

func TestCurvedAlternatingStarsGiveTheFixedStatisticAndItsDerivative(t *testing.T) {
	net := sample("undirected")
	fixed := func(lambda float64) float64 {
		return recount(net, mustBind(t, net, fmt.Sprintf("altkstar(%v, TRUE)", lambda)), net.Ties)[0]
	}
	for _, lambda := range []float64{0.6, 1, 3} {
		const h = 1e-6
		got, slope := recount(net, mustBind(t, net, "altkstar").Curve.At(lambda), net.Ties), (fixed(lambda+h)-fixed(lambda-h))/(2*h)
		if !near(got[:1], []float64{fixed(lambda)}) || math.Abs(got[1]-slope) > 1e-5 {
			t.Errorf("at %v: %v, want %v and %v", lambda, got, fixed(lambda), slope)
		}
	}
}

func mustBind(tb testing.TB, net *network.Network, text string) Term {
	tb.Helper()
	terms, err := Bind(net, text)
	if err != nil {
		tb.Fatal(err)
	}
	return terms[0]
}
