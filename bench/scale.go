//go:build unix

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"ergmlab/internal/analysis/fit"
	"ergmlab/internal/data/network"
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
	forgetPeak()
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

// forgetPeak lowers this process's peak memory, which Linux would pass on to a child as its own.
func forgetPeak() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // only Linux has it, or needs it
}

// scaleTask is a command that is timed on networks of every size.
type scaleTask struct {
	name      string
	arguments []string
}

func commaSeparated(values []float64) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(values), "[]"), " ", ",")
}

func scaleTasks(truth []float64) []scaleTask {
	model, coef := "--formula="+groupedFormula, "--coef="+commaSeparated(truth)
	return []scaleTask{
		{"Fit, unbounded", []string{"fit", model, "--k=none"}},
		{"Fit, observed k", []string{"fit", model, "--k=observed"}},
		{"Pseudolikelihood, observed k", []string{"fit", model, "--k=observed", "--method=mple"}},
		{"100 simulations, observed k", []string{"simulate", model, coef, "--k=observed", "--samples=100"}},
		{"Goodness of fit, observed k", []string{"gof", model, coef, "--k=observed"}},
		{"Import and exact fit", []string{"fit", `--formula=edges + nodematch("group")`, "--k=none"}},
		{"Import, describe and draw", []string{"describe"}},
	}
}

// scale runs the command, on two cores, on networks drawn from known coefficients.
func (b *bench) scale(ctx context.Context) error {
	heading("Scale: "+groupedFormula, "Work", "Nodes", "Ties", "Wall s", "CPU s", "Peak MB", "Growth in CPU time and memory", "Furthest from the truth, in standard errors")
	smaller := map[string]usage{}
	for n := 1000; n <= b.largest; n *= 10 {
		net, truth, err := grouped(ctx, n)
		if err != nil {
			return err
		}
		files, err := b.save(net)
		if err != nil {
			return err
		}
		for _, t := range scaleTasks(truth) {
			if !b.only.MatchString(t.name) {
				continue
			}
			output, took, err := b.timeCommand(ctx, slices.Concat(t.arguments, files, []string{"--threads=2", "--json"})...)
			if err != nil {
				return err
			}
			growth := "–"
			if before, known := smaller[t.name]; known {
				growth = fmt.Sprintf("%.1f, %.1f", took.cpu/before.cpu, took.megabytes/before.megabytes)
			}
			smaller[t.name] = took
			row(t.name, fmt.Sprint(n), fmt.Sprint(len(net.Ties)), figure(took.wall), figure(took.cpu), figure(took.megabytes), growth, furthest(output, truth))
		}
	}
	return nil
}

// fitBy runs the command's fit on two cores.
func (b *bench) fitBy(ctx context.Context, files []string, settings ...string) ([]byte, usage, error) {
	return b.timeCommand(ctx, slices.Concat([]string{"fit", "--threads=2", "--json"}, files, settings)...)
}

// million makes the largest fits, which are too long for a run of every section.
func (b *bench) million(ctx context.Context) error {
	heading("The largest fits", "Fit", "Nodes", "Ties", "Wall s", "CPU s", "Peak MB", "Furthest from the truth, in standard errors", "From the ordinary fit")
	for _, model := range []struct {
		name, formula string
		draw          func(context.Context, int) (*network.Network, []float64, error)
	}{{"Undirected", groupedFormula, grouped}, {"Directed", directedFormula, groupedDirected}} {
		name := func(k string) string { return model.name + ", k = " + k }
		bounds := slices.DeleteFunc([]string{"none", "observed"}, func(k string) bool { return !b.only.MatchString(name(k)) })
		if len(bounds) == 0 {
			continue
		}
		net, truth, err := model.draw(ctx, b.huge)
		if err != nil {
			return err
		}
		files, err := b.save(net)
		if err != nil {
			return err
		}
		for _, k := range bounds {
			output, took, err := b.fitBy(ctx, files, "--formula="+model.formula, "--k="+k)
			if err != nil {
				return err
			}
			row(name(k), fmt.Sprint(b.huge), fmt.Sprint(len(net.Ties)), figure(took.wall), figure(took.cpu), figure(took.megabytes), furthest(output, truth), widestShift(output))
		}
	}
	return nil
}

// copies fits a school alone, and ten disjoint copies of it as one network. Where no tie may join two
// copies, the estimate is the school's own.
func (b *bench) copies(ctx context.Context) error {
	const formula = "--formula=" + homophily + closure
	heading("Ten copies of a school: "+homophily+closure, "Fit", "Nodes", "Ties", "Wall s", "CPU s", "Peak MB", "Growth in CPU time", "Furthest from the school's own, in standard errors")
	for _, name := range []string{"faux.mesa.high", "faux.magnolia.high"} {
		if !b.only.MatchString(name) {
			continue
		}
		school, err := b.network(ctx, name)
		if err != nil {
			return err
		}
		var alone usage
		var estimate []float64
		for _, c := range []struct {
			name, constraints string
			copies            int
		}{{"alone", "", 1}, {"ten copies, kept apart", `blockdiag("copy")`, 10}, {"ten copies, free to be tied", "", 10}} {
			net := copied(school, c.copies)
			files, err := b.save(net)
			if err != nil {
				return err
			}
			output, took, err := b.fitBy(ctx, files, formula, "--k=none", "--constraints="+c.constraints)
			if err != nil {
				return err
			}
			distance := "–"
			if c.copies == 1 {
				alone, estimate = took, estimates(output)
			} else if c.constraints != "" {
				distance = furthest(output, estimate)
			}
			row(name+", "+c.name, fmt.Sprint(net.Size()), fmt.Sprint(len(net.Ties)), figure(took.wall), figure(took.cpu), figure(took.megabytes), figure(took.cpu/alone.cpu), distance)
		}
	}
	return nil
}

// fitIn is empty unless the output is a fit's.
func fitIn(output []byte) (result fit.Result) {
	if json.Unmarshal(output, &result) != nil {
		return fit.Result{}
	}
	return result
}

func estimates(output []byte) (values []float64) {
	for _, c := range fitIn(output).Coefficients {
		values = append(values, float64(c.Estimate))
	}
	return values
}

// furthest is the largest distance of an estimate from its true value, if the output holds them all.
func furthest(output []byte, truth []float64) string {
	coefficients := fitIn(output).Coefficients
	if len(coefficients) != len(truth) {
		return "–"
	}
	distance := 0.0
	for at, c := range coefficients {
		distance = max(distance, math.Abs((float64(c.Estimate)-truth[at])/float64(c.StdError)))
	}
	return fmt.Sprintf("%.1f", distance)
}

// widestShift is the furthest that a bound moved a coefficient, in standard errors, if the ordinary model had an estimate.
func widestShift(output []byte) string {
	shifts, widest := fitIn(output).Shifts, 0.0
	if len(shifts) == 0 {
		return "–"
	}
	for _, shift := range shifts {
		widest = max(widest, math.Abs(float64(shift.InErrors)))
	}
	return fmt.Sprintf("%.1f", widest)
}
