//go:build unix

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"runtime"
	"strings"
	"syscall"
	"time"

	"ergmlab/internal/analysis/fit"
)

// usage is what one run of the command took.
type usage struct{ wall, cpu, megabytes float64 }

// timeCommand returns the command's standard output.
func (b *bench) timeCommand(ctx context.Context, arguments ...string) ([]byte, usage, error) {
	command, err := b.command(ctx, arguments...)
	if err != nil {
		return nil, usage{}, err
	}
	var complaints strings.Builder
	command.Stderr = &complaints
	start := time.Now()
	output, err := command.Output()
	if err != nil {
		return nil, usage{}, fmt.Errorf("ergmlab %s: %w\n%s%s", strings.Join(arguments, " "), err, &complaints, output)
	}
	state := command.ProcessState
	megabytes := float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" {
		megabytes /= 1024
	}
	return output, usage{time.Since(start).Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), megabytes}, nil
}

// scale fits networks drawn from known coefficients, with the command on two cores.
func (b *bench) scale(ctx context.Context) error {
	heading("Scale: "+groupedFormula, "Nodes", "Ties", "k", "Verdict", "Wall s", "CPU s", "Peak MB", "Furthest from the truth, in standard errors")
	for n := 1000; n <= b.largest; n *= 10 {
		if !b.only.MatchString(fmt.Sprint(n)) {
			continue
		}
		net, truth, err := grouped(ctx, n)
		if err != nil {
			return err
		}
		files, err := b.save(net)
		if err != nil {
			return err
		}
		for _, k := range []string{"none", "observed"} {
			output, took, err := b.timeCommand(ctx, append([]string{"fit", "--formula", groupedFormula, "--k", k, "--threads", "2", "--json"}, files...)...)
			if err != nil {
				return err
			}
			var result fit.Result
			if err := json.Unmarshal(output, &result); err != nil {
				return err
			}
			furthest := 0.0
			for at, c := range result.Coefficients {
				furthest = max(furthest, math.Abs((float64(c.Estimate)-truth[at])/float64(c.StdError)))
			}
			row(fmt.Sprint(n), fmt.Sprint(len(net.Ties)), string(*result.K), string(result.Verdict),
				figure(took.wall), figure(took.cpu), figure(took.megabytes), fmt.Sprintf("%.1f", furthest))
		}
	}
	return nil
}
