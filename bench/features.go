//go:build unix

package main

// large and largeDirected stand for generated networks. The first has largeNodes nodes, and is uploaded.
const (
	large, largeDirected = "large", "large directed"
	largeNodes           = 10_000
)

const (
	markov        = "edges + triangle"
	groupsAlone   = `edges + nodematch("group")`
	transitive    = counts + ` + transitiveweights("min", "max", "min")`
	turnover      = "Form(~edges + mutual + transitiveties) + Persist(~edges + mutual)"
	largeModelInR = "fit <- ergmlab(net ~ " + groupedFormula + `, estimate = "MPLE"); `
)

var (
	largeModel        = fields{"network": large, "formula": groupedFormula}
	largeCoefficients = []float64{-8.053, 2, 1.303}
	largeCoefInR      = "coef = c(" + commaSeparated(largeCoefficients) + ")"
	monksWaves        = fields{"network": "samplk1", "networks": []string{"samplk2", "samplk3"}, "formula": turnover}
)

// feature is an analysis that is timed through each front end.
type feature struct {
	name    string
	request fields
	// inR, if set, does the same with the R package on the request's network, net. Its last expression is timed.
	inR string
}

var features = []feature{
	{"describe, Florentine", fields{"kind": "describe", "network": "flomarriage"}, ""},
	{"describe, 10,000 nodes", fields{"kind": "describe", "network": large}, ""},
	{"fit, Florentine", fields{"kind": "fit", "network": "flomarriage", "formula": markov, "k": 2}, "ergmlab(net ~ " + markov + ", k = 2)"},
	{"fit, 10,000 nodes", largeModel.with(fields{"kind": "fit"}), "ergmlab(net ~ " + groupedFormula + ", control = list(seed = 1))"},
	{"fit, 10,000 nodes, exact", largeModel.with(fields{"kind": "fit", "formula": groupsAlone, "k": "none"}), "ergmlab(net ~ " + groupsAlone + ")"},
	{"fit, 10,000 nodes, pseudolikelihood", largeModel.with(fields{"kind": "fit", "method": "mple"}), largeModelInR},
	{"posterior, Karate", fields{"kind": "fit", "network": "zach", "formula": "edges" + closure, "method": "bayes"}, "ergmlab(net ~ edges" + closure + `, method = "bayes")`},
	{"effects, Karate", fields{"kind": "effects", "network": "zach", "formula": "edges" + closure}, "fit <- ergmlab(net ~ edges" + closure + "); effects(fit)"},
	{"effects, 10,000 nodes, exact", largeModel.with(fields{"kind": "effects", "formula": groupsAlone}), "fit <- ergmlab(net ~ " + groupsAlone + "); effects(fit)"},
	{"compare, Karate", fields{"kind": "compare", "network": "zach", "formula": []string{"edges", "edges" + closure, `edges + nodematch("club")` + closure}}, ""},
	{"simulate, Florentine", fields{"kind": "simulate", "network": "flomarriage", "formula": markov, "coef": []float64{-1.7, 0.4}},
		"fit <- ergmlab(net ~ " + markov + `); simulate(fit, 100, coef = c(-1.7, 0.4), output = "stats")`},
	{"simulate, 10,000 nodes", largeModel.with(fields{"kind": "simulate", "coef": largeCoefficients}), largeModelInR + "simulate(fit, 100, " + largeCoefInR + `, output = "stats")`},
	{"gof, Karate", fields{"kind": "gof", "network": "zach", "formula": "edges" + closure}, "gof(ergmlab(net ~ edges" + closure + "))"},
	{"gof, 10,000 nodes", largeModel.with(fields{"kind": "gof", "coef": largeCoefficients}), largeModelInR + "gof(fit, " + largeCoefInR + ")"},
	{"sweep, Florentine", fields{"kind": "sweep", "network": "flomarriage", "formula": markov, "k": "2:4,10,none"}, ""},
	{"weighted fit, Karate", fields{"kind": "fit", "network": "zach", "formula": transitive, "base": "poisson(1)"}, "ergmlab(net ~ " + transitive + poisson + ")"},
	{"gergm, monks", fields{"kind": "gergm", "network": "samplike", "marginal": "gaussian", "formula": `nodematch("group") + mutual(alpha = 0.8)`}, ""},
	{"fit, monks' waves", monksWaves.with(fields{"kind": "fit", "series": true}), ""},
	{"forecast, monks' waves", monksWaves.with(fields{"kind": "forecast"}), ""},
	{"separate, monks' waves", monksWaves.with(fields{"kind": "separate", "formula": "edges + mutual" + closure}), ""},
	{"support, n = 30", fields{"kind": "support", "n": 30, "k": 3}, ""},
	{"geometry, n = 9", fields{"kind": "geometry", "n": 9, "k": 3, "formula": "edges + triangle"}, ""},
	{"geometry, n = 18", fields{"kind": "geometry", "n": 18, "k": 3, "formula": "edges + triangle"}, ""},
	{"limit", fields{"kind": "limit", "base": "uniform(0,1)", "formula": "hom_edge + hom_triangle", "coef": []float64{-1, 1.5}}, ""},
	{"phase, 200 by 200", fields{"kind": "phase", "base": "bernoulli(0.5)", "formula": "hom_edge + hom_triangle"}, ""},
}
