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
	"runtime"
	"slices"
	"strconv"
	"strings"

	"ergmlab/internal/analysis"
	"ergmlab/internal/analysis/fit"
	"ergmlab/internal/common/rng"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family"
	"ergmlab/internal/family/catalog"
	"ergmlab/internal/mcmc"
)

func (b *bench) several(ctx context.Context) error {
	if err := b.listsBesideR(ctx); err != nil {
		return err
	}
	heading("Many networks, by the command on all cores, as means over seeds", "Fit", "Verdicts", "Seconds", "CPU seconds", "Peak MB")
	for _, count := range []int{100, 1000} {
		if name := fmt.Sprintf("%d classrooms of 25", count); b.only.MatchString(name) {
			file, err := b.classrooms(ctx, count)
			if err == nil {
				err = b.timeWhole(ctx, name, file, "--group-column", "room", "--directed", "--formula", "N(~"+classroomFormula+")")
			}
			if err != nil {
				return err
			}
		}
	}
	if name := "20 years of alliances, 500 bootstrap draws"; b.alliances != "" && b.only.MatchString(name) {
		return b.timeWhole(ctx, name, b.alliances, "--series", "--method", "mple", "--bootstrap", "500", "--formula", alliancesFormula)
	}
	return nil
}

const (
	classroomFormula = "edges + mutual + gwesp(0.25, fixed = TRUE)"
	alliancesFormula = `allyNet ~ edges + gwesp(0, fixed = TRUE) + edgecov(lNet) + edgecov(LSP) + edgecov(warNet) + edgecov(contigMat) +
		nodecov("polity") + nodecov("cinc") + absdiff("polity") + absdiff("cinc")`
)

// listsBesideR sets the CPU time of a fit whose file is read already, as R's is, beside R's.
func (b *bench) listsBesideR(ctx context.Context) error {
	if b.listsFolder == "" {
		return nil
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var index struct {
		Fits []struct {
			File, Formula string
			Series, Exact bool
			Coef, SE      []float64
		}
	}
	data, err := os.ReadFile(filepath.Join(b.listsFolder, "fits.json"))
	if err != nil {
		return err
	} else if err := json.Unmarshal(data, &index); err != nil {
		return err
	}
	heading("Lists of networks beside ergm.multi and tergm", "File", "Formula", "R sampled", "R, CPU s", "Ours", "Ratio", "Furthest from R, in errors")
	for _, want := range index.Fits {
		if !b.only.MatchString(want.File + " " + want.Formula) {
			continue
		}
		env, request := &analysis.Local{MaxThreads: 1}, new(fit.Request)
		request.Network, request.Formula, request.Series = filepath.Join(b.listsFolder, want.File), want.Formula, want.Series
		if _, err := request.Load(ctx, env); err != nil {
			return err
		}
		start, furthest := cpuSeconds(), 0.0
		for request.Seed = 1; request.Seed <= uint64(b.seeds); request.Seed++ {
			done, err := env.Run(ctx, request)
			if err != nil {
				return err
			}
			result, err := fit.ResultOf(done)
			if err != nil || len(result.Coefficients) != len(want.Coef) {
				return errors.Join(err, fmt.Errorf("%s has no estimate", want.Formula))
			}
			for at, c := range result.Coefficients {
				furthest = max(furthest, math.Abs(float64(c.Estimate)-want.Coef[at])/want.SE[at])
			}
		}
		ours := (cpuSeconds() - start) / float64(b.seeds)
		theirs, err := b.inR(ctx, fields{"task": "list", "file": request.Network, "formula": want.Formula, "series": want.Series, "seeds": b.seeds})
		if err != nil {
			return err
		}
		them := meanSeconds(theirs)
		row(want.File, "`"+want.Formula+"`", strconv.FormatBool(!want.Exact), figure(them), figure(ours), figure(them/ours), fmt.Sprintf("%.2f", furthest))
	}
	return nil
}

// classrooms writes one edge list of independent networks, in which a pupil names about four others.
func (b *bench) classrooms(ctx context.Context, count int) (string, error) {
	const stepsApart = 50_000
	nodes := network.Empty(25)
	nodes.Directed = true
	m, err := catalog.Bind(nodes, catalog.Spec{Formula: classroomFormula})
	if err != nil {
		return "", err
	}
	chain, err := m.NewChain(ctx, family.Start{Origin: family.Sparse}, []float64{-2.7, 1.8, 0.4}, rng.New(1))
	if err != nil {
		return "", err
	}
	var text strings.Builder
	text.WriteString("from,to,room\n")
	for room := range count {
		if err := mcmc.Advance(ctx, chain, stepsApart); err != nil {
			return "", err
		}
		for _, tie := range chain.Network().Ties {
			fmt.Fprintf(&text, "%d,%d,%d\n", tie.From+1, tie.To+1, room+1)
		}
	}
	file := filepath.Join(b.folder, fmt.Sprint(count, "-classrooms.csv"))
	return file, os.WriteFile(file, []byte(text.String()), 0o600)
}

func (b *bench) timeWhole(ctx context.Context, name string, arguments ...string) error {
	var total usage
	var verdicts []string
	for seed := 1; seed <= b.seeds; seed++ {
		output, used, err := b.timeCommand(ctx, append([]string{"fit", "--json", "--seed", strconv.Itoa(seed)}, arguments...)...)
		if err != nil {
			return err
		}
		var result fit.Result
		if err := json.Unmarshal(output, &result); err != nil {
			return err
		}
		total, verdicts = usage{total.wall + used.wall, total.cpu + used.cpu, total.megabytes + used.megabytes}, append(verdicts, string(result.Verdict))
	}
	seeds := float64(b.seeds)
	row(name, strings.Join(slices.Compact(verdicts), ", "), figure(total.wall/seeds), figure(total.cpu/seeds), figure(total.megabytes/seeds))
	return nil
}
