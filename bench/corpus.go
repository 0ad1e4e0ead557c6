//go:build unix

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"ergmlab/internal/analysis/fit"
	"ergmlab/internal/infer"
)

// corpusIndex is corpus.json, which lies beside the networks that it lists.
type corpusIndex struct {
	// Standard holds a textbook formula for each kind of network.
	Standard map[string]string
	Networks []corpusNetwork
}

type corpusNetwork struct {
	File, Kind string
	Ties       float64
	// R says how R ergm fared with the standard model.
	R struct{ Outcome string } `json:"r_ergm"`
	// These are an independent program's estimates of the standard model under a mild restraint,
	// and of edges + triangle tapered at R = 2. Either may be nil.
	Restrained      *corpusEstimate
	TriangleTapered *corpusEstimate `json:"triangle_tapered"`
}

type corpusEstimate struct {
	Coef, Spread   []float64
	LocallyConcave bool `json:"locally_concave"`
}

// corpusRow is one way to fit the corpus. A fit succeeds if it has an estimate within so many
// times T, which is 10 CPU seconds up to 1,000 ties and in proportion beyond.
type corpusRow struct {
	// formula is empty for the standard ones, and is otherwise for undirected networks.
	name, formula, k string
	within           float64
}

var corpusRows = []corpusRow{
	{"Standard formula, defaults, within T", "", "auto", 1},
	{"edges + triangle, defaults, within T", "edges + triangle", "auto", 1},
	{"edges + triangle, observed k, within 6T", "edges + triangle", "observed", 6},
}

func (b *bench) corpus(ctx context.Context) error {
	if b.corpusFolder == "" {
		return nil
	}
	var index corpusIndex
	data, err := os.ReadFile(filepath.Join(b.corpusFolder, "corpus.json"))
	if err == nil {
		err = json.Unmarshal(data, &index)
	}
	if err == nil {
		err = b.corpusBesideR(ctx, index)
	}
	heading("Real networks", "Fit", "Seed", "Estimates in time", "Of those, untapered", "Estimates at all", "Longest, in T", "Furthest from seed 1, in errors", "Missed", "Unlike the reference")
	for _, r := range corpusRows {
		first := map[string]*fit.Result{}
		for seed := 1; seed <= min(b.seeds, 3) && err == nil && b.only.MatchString(r.name); seed++ {
			err = b.fitCorpus(ctx, index, r, seed, first)
		}
	}
	return err
}

// corpusBesideR times the standard formula, at both sides' defaults, on the networks that R fits.
func (b *bench) corpusBesideR(ctx context.Context, index corpusIndex) error {
	var tasks []task
	for _, net := range index.Networks {
		if net.R.Outcome == "fitted" {
			name := "Beside R: " + strings.TrimSuffix(net.File, ".net")
			tasks = append(tasks, task{name: name, network: filepath.Join(b.corpusFolder, net.File), formula: index.Standard[net.Kind], ours: fields{"k": "auto"}})
		}
	}
	return b.fitBesideR(ctx, "Real networks that R fits", tasks, 0)
}

// fitCorpus prints one seed's row. first holds the earliest estimate of each network's model.
func (b *bench) fitCorpus(ctx context.Context, index corpusIndex, r corpusRow, seed int, first map[string]*fit.Result) error {
	var all, inTime, untapered, estimates int
	var missed, unlike []string
	longest, furthest := 0.0, 0.0
	for _, net := range index.Networks {
		formula := r.formula
		if formula == "" {
			formula = index.Standard[net.Kind]
		} else if net.Kind != "undirected" {
			continue
		}
		result, seconds, err := b.timeFit(ctx, filepath.Join(b.corpusFolder, net.File), "--formula", formula, "--k", r.k, "--seed", strconv.Itoa(seed))
		if err != nil {
			return fmt.Errorf("%s: %w", net.File, err)
		}
		name, time := strings.TrimSuffix(net.File, ".net"), seconds/(10*max(1, net.Ties/1000))
		if all, longest = all+1, max(longest, time); result.Verdict == infer.NotConverged {
			missed = append(missed, name+" (none)")
			continue
		}
		if estimates++; time > r.within {
			missed = append(missed, fmt.Sprintf("%s (%.1f T)", name, time))
		} else if inTime++; result.Taper == 0 {
			untapered++
		}
		if first[name+result.Model] == nil {
			first[name+result.Model] = result
		}
		furthest = max(furthest, distance(result, first[name+result.Model]))
		if !net.agreesWith(r, result) {
			unlike = append(unlike, name)
		}
	}
	row(r.name, strconv.Itoa(seed), fmt.Sprintf("%d of %d", inTime, all), strconv.Itoa(untapered), strconv.Itoa(estimates), figure(longest),
		fmt.Sprintf("%.2f", furthest), strings.Join(missed, ", "), strings.Join(unlike, ", "))
	return nil
}

func (b *bench) timeFit(ctx context.Context, arguments ...string) (result *fit.Result, cpuSeconds float64, _ error) {
	command, err := b.command(ctx, append([]string{"fit", "--threads", "1", "--json"}, arguments...)...)
	if err != nil {
		return nil, 0, err
	}
	// A fit without an estimate exits with 1, and still prints its result.
	output, exit := command.Output()
	if err := json.Unmarshal(output, &result); err != nil {
		return nil, 0, errors.Join(exit, err)
	}
	return result, (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds(), nil
}

// distance is the widest gap between two estimates' finite coefficients, in standard errors.
func distance(a, b *fit.Result) (widest float64) {
	for at, c := range a.Coefficients {
		if gap := math.Abs(float64((c.Estimate - b.Coefficients[at].Estimate) / c.StdError)); gap > widest {
			widest = gap
		}
	}
	return widest
}

// agreesWith uses the tolerances that the corpus states. It holds if there is no reference for the fitted model.
func (n corpusNetwork) agreesWith(r corpusRow, result *fit.Result) bool {
	reference, spreads := n.Restrained, 1.5
	switch {
	case r.formula != "" && result.Taper == 2:
		reference, spreads = n.TriangleTapered, 0.3
	case r.formula != "":
		return true
	case reference != nil && reference.LocallyConcave:
		spreads = 0.5
	}
	for at, c := range result.Coefficients {
		if reference != nil && !(math.Abs(float64(c.Estimate)-reference.Coef[at]) <= spreads*reference.Spread[at]) {
			return false
		}
	}
	return true
}
