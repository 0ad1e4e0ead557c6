//go:build unix

package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// task is one piece of work that both sides can do.
type task struct {
	name, network, formula string
	// ours adds to our request, and theirs to the arguments of R's ergm().
	ours   fields
	theirs string
	// coef and interval serve simulations.
	coef     []float64
	interval int
}

const (
	homophily   = `edges + nodematch("Grade") + nodematch("Race") + nodematch("Sex")`
	closure     = " + gwesp(0.25, fixed = TRUE)"
	counts      = `sum + nonzero + nodefactor("role", levels = -2) + absdiff("faction.id")`
	poisson     = `, response = "weight", reference = ~Poisson`
	degrees     = "edges + degree(2:5) + gwdegree(0.25, fixed = TRUE)"
	partners    = "edges + gwdsp(0.25, fixed = TRUE)" + closure
	modeDegrees = "edges + gwb1degree(0.5, fixed = TRUE) + gwb2degree(0.5, fixed = TRUE)"
	directed    = `edges + mutual + nodematch("grade") + gwesp(0.1, fixed = TRUE)`
)

var weighted = fields{"base": "poisson(1)", "k": nil}

var wholeFits = []task{
	{name: "Mesa, gwesp", network: "faux.mesa.high", formula: homophily + ` + nodefactor("Grade")` + closure},
	{name: "Mesa, gwesp + gwdegree", network: "faux.mesa.high", formula: homophily + ` + nodefactor("Grade") + gwdegree(0.5, fixed = TRUE)` + closure},
	{name: "Magnolia, gwesp", network: "faux.magnolia.high", formula: homophily + closure},
	{name: "E. coli, degrees", network: "ecoli2", formula: degrees},
	{name: "Karate, Poisson", network: "zach", formula: counts, ours: weighted, theirs: poisson},
	{name: "Karate, Poisson + transitive", network: "zach", formula: transitive, ours: weighted, theirs: poisson},
	{name: "Desert, directed", network: "faux.desert.high", formula: directed},
	{name: "Desert, directed degrees", network: "faux.desert.high", formula: `edges + mutual + absdiff("grade") + gwidegree(0.5, fixed = TRUE) + gwodegree(0.5, fixed = TRUE)`},
	{name: "Dixon, directed", network: "faux.dixon.high", formula: `edges + mutual + absdiff("grade") + nodematch("race") + nodematch("sex") + idegree(0:1) + odegree(0:1) + gwesp(0.1, fixed = TRUE)`},
	{name: "Mesa, curved", network: "faux.mesa.high", formula: homophily + ` + nodefactor("Grade") + gwesp(fixed = FALSE)`},
	{name: "Kapferer, dense", network: "kapferer", formula: partners},
	{name: "Mesa, 10% unobserved", network: "faux.mesa.high with gaps", formula: homophily + closure},
	{name: "Two-mode, degrees", network: "two-mode", formula: modeDegrees},
	{name: "Florentine business, curved", network: "flobusiness", formula: "edges + gwesp(fixed = FALSE)"},
	{name: "Florentine, triangle", network: "flomarriage", formula: markov},
}

// overSeeds runs a task on our side. kind is fit, simulate or gof.
func (b *bench) overSeeds(ctx context.Context, kind string, t task, seeds int, shared fields) (ours []outcome, _ error) {
	if _, err := b.network(ctx, t.network); err != nil {
		return nil, err
	}
	for seed := 1; seed <= seeds; seed++ {
		done, err := b.here(ctx, fields{"kind": kind, "network": t.network, "formula": t.formula, "k": "none", "seed": seed}.with(shared).with(t.ours))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", t.name, err)
		}
		ours = append(ours, done)
	}
	return ours, nil
}

// both runs a task on each side with so many seeds.
func (b *bench) both(ctx context.Context, kind string, t task, ourSeeds, theirSeeds int, shared fields) (ours, theirs []outcome, err error) {
	if ours, err = b.overSeeds(ctx, kind, t, ourSeeds, shared); err != nil {
		return nil, nil, err
	}
	theirs, err = b.inR(ctx, fields{"task": kind, "network": forR(b.networks[t.network]), "formula": t.formula, "arguments": t.theirs, "seeds": theirSeeds, "patience": b.patience}.with(shared))
	return ours, theirs, err
}

func succeeded(outcomes []outcome) []outcome {
	return slices.DeleteFunc(outcomes, func(o outcome) bool { return o.Error != "" })
}

func meanSeconds(outcomes []outcome) float64 {
	sum := 0.0
	for _, o := range outcomes {
		sum += o.Seconds
	}
	return sum / float64(len(outcomes))
}

// scatter returns the spread between seeds: of the coefficients as a root mean square
// in percent of their standard errors, and of the log-likelihood.
func scatter(outcomes []outcome, reference outcome) string {
	variance := func(of func(outcome) float64) float64 {
		var values []float64
		for _, o := range outcomes {
			values = append(values, of(o))
		}
		return stat.Variance(values, nil)
	}
	var shares []float64
	for c, stdError := range reference.StdErrors {
		if share := variance(func(o outcome) float64 { return float64(o.Coef[c] / stdError) }); !math.IsNaN(share) {
			shares = append(shares, share)
		}
	}
	return fmt.Sprintf("%.1f%%, %.2f", 100*math.Sqrt(stat.Mean(shares, nil)), math.Sqrt(variance(func(o outcome) float64 { return float64(o.LogLik) })))
}

func (b *bench) fits(ctx context.Context) error {
	// Ratios on shorter fits mostly reflect R's fixed costs.
	const long = 5
	if err := b.fitBesideR(ctx, "Whole fits, log-likelihood included", wholeFits, long); err != nil {
		return err
	}
	heading("edges + triangle at k = 3, which R cannot fit", "Network", "CPU s", "Longest", "Fitted")
	for _, name := range []string{"faux.mesa.high", "ecoli2"} {
		if !b.only.MatchString("k = 3, " + name) {
			continue
		}
		ours, err := b.overSeeds(ctx, "fit", task{name: name, network: name, formula: markov, ours: fields{"k": "3"}}, moreSeeds*b.seeds, nil)
		if err != nil {
			return err
		}
		longest := slices.MaxFunc(ours, func(a, b outcome) int { return cmp.Compare(a.Seconds, b.Seconds) })
		row(name, figure(meanSeconds(ours)), figure(longest.Seconds), fmt.Sprintf("%d of %d", len(succeeded(ours)), moreSeeds*b.seeds))
	}
	return nil
}

// Our fits are cheap enough for moreSeeds times as many seeds as R's, which steadies their scatter.
const moreSeeds = 3

// fitBesideR prints a row for each task, and the mean ratio over the binary ones that take R so long.
func (b *bench) fitBesideR(ctx context.Context, title string, tasks []task, leastSeconds float64) error {
	heading(title, "Fit", "Ours, CPU s", "R, CPU s", "Times faster", "Our scatter", "R's scatter", "Fitted, ours and R's")
	var ratios []float64
	for _, t := range tasks {
		if !b.only.MatchString(t.name) {
			continue
		}
		ours, theirs, err := b.both(ctx, "fit", t, moreSeeds*b.seeds, b.seeds, nil)
		if err != nil {
			return err
		}
		ours, theirs = succeeded(ours), succeeded(theirs)
		cells := []string{t.name, "–", "–", "–", "–", "–", fmt.Sprintf("%d of %d, %d of %d", len(ours), moreSeeds*b.seeds, len(theirs), b.seeds)}
		for side, outcomes := range [][]outcome{ours, theirs} {
			if len(outcomes) > 0 {
				cells[1+side] = figure(meanSeconds(outcomes))
			}
			if len(outcomes) > 1 && len(ours) > 0 {
				cells[4+side] = scatter(outcomes, ours[0])
			}
		}
		if ratio := meanSeconds(theirs) / meanSeconds(ours); !math.IsNaN(ratio) {
			if cells[3] = figure(ratio); meanSeconds(theirs) > leastSeconds && t.ours["base"] == nil {
				ratios = append(ratios, ratio)
			}
		}
		row(cells...)
	}
	if len(ratios) > 0 {
		fmt.Printf("\nGeometric mean over the %d binary fits that take R more than %g s: %s times faster; the least is %s.\n",
			len(ratios), leastSeconds, figure(stat.GeometricMean(ratios, nil)), figure(slices.Min(ratios)))
	}
	return nil
}

var (
	pseudo     = fields{"method": "mple"}
	quickTasks = []task{
		{name: "Exact: Florentine, wealth", network: "flomarriage", formula: `edges + nodecov("wealth")`},
		{name: "Exact: Mesa, 9 terms", network: "faux.mesa.high", formula: homophily + ` + nodefactor("Grade")`},
		{name: "Exact: Magnolia", network: "faux.magnolia.high", formula: homophily},
		{name: "Pseudolikelihood: Mesa, gwesp", network: "faux.mesa.high", formula: homophily + closure, ours: pseudo, theirs: `, estimate = "MPLE"`},
		{name: "Pseudolikelihood: Magnolia, gwesp", network: "faux.magnolia.high", formula: homophily + closure, ours: pseudo, theirs: `, estimate = "MPLE"`},
		{name: "Pseudolikelihood: E. coli, degrees", network: "ecoli2", formula: degrees, ours: pseudo, theirs: `, estimate = "MPLE"`},
		{name: "Goodness of fit: Florentine", network: "flomarriage", formula: `edges + nodecov("wealth")`, coef: []float64{-2.595, 0.01055}},
		{name: "Goodness of fit: Mesa, gwesp", network: "faux.mesa.high", formula: homophily + closure, coef: mesaCoefficients},
		{name: "Goodness of fit: Magnolia, gwesp", network: "faux.magnolia.high", formula: homophily + closure, coef: magnoliaCoefficients},
	}
)

func (b *bench) quick(ctx context.Context) error {
	heading("Exact fits, pseudolikelihood and goodness of fit", "Work", "Ours, CPU s", "R, CPU s", "Times faster")
	for _, t := range quickTasks {
		if !b.only.MatchString(t.name) {
			continue
		}
		kind, shared := "fit", fields(nil)
		if t.coef != nil {
			kind, shared = "gof", fields{"coef": t.coef}
		}
		ours, theirs, err := b.both(ctx, kind, t, b.seeds, b.seeds, shared)
		if err != nil {
			return err
		}
		us, them := meanSeconds(succeeded(ours)), meanSeconds(succeeded(theirs))
		row(t.name, figure(us), figure(them), figure(them/us))
	}
	return nil
}
