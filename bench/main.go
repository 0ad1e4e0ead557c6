//go:build unix

// Command bench times ERGM Lab beside R ergm in one run, and by itself at scale and
// through its three front ends. It prints Markdown tables. See docs/performance.md.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"ergmlab/internal/analysis"
	_ "ergmlab/internal/analysis/all"
	_ "ergmlab/internal/cli/collector" // as in the command and the server
	"ergmlab/internal/data/network"
)

// bench is one run's settings and its scratch folder.
type bench struct {
	rscript string
	seeds   int
	// patience is the CPU seconds after which one of R's fits counts as failed.
	patience      int
	only          *regexp.Regexp
	largest, huge int
	folder        string
	// corpusFolder holds real networks that cannot be bundled.
	corpusFolder string
	// listsFolder holds lists of networks with R's fits, and alliances is btergm's file of that name.
	listsFolder, alliances string
	// program is the built command, and networks those made or fetched so far.
	program  string
	networks map[string]*network.Network
}

type section struct {
	name string
	run  func(*bench, context.Context) error
}

var sections = []section{
	{"fits", (*bench).fits}, {"sampler", (*bench).sampler}, {"quick", (*bench).quick}, {"bound", (*bench).bound},
	{"cores", (*bench).cores}, {"scale", (*bench).scale}, {"copies", (*bench).copies}, {"million", (*bench).million}, {"ways", (*bench).ways},
	{"corpus", (*bench).corpus}, {"several", (*bench).several}, {"bayes", (*bench).bayes}, {"weighted", (*bench).weighted}, {"profile", (*bench).profile},
}

func main() {
	b := &bench{networks: map[string]*network.Network{}}
	flag.StringVar(&b.rscript, "rscript", "Rscript", "an Rscript that has ergm, ergm.count, ergm.multi, tergm, jsonlite and processx")
	flag.IntVar(&b.seeds, "seeds", 6, "R's seeds for each whole fit; ours has three times as many")
	flag.IntVar(&b.patience, "patience", 200, "CPU seconds after which one of R's fits is stopped and left out")
	flag.IntVar(&b.largest, "largest", 100_000, "nodes of the largest network in the scale section")
	flag.IntVar(&b.huge, "huge", 1_000_000, "nodes of the networks in the million section, which runs only if it is named")
	flag.StringVar(&b.corpusFolder, "corpus", "", "a folder of real networks with their corpus.json; without it that section is left out")
	flag.StringVar(&b.listsFolder, "lists", "", "a folder of lists of networks with their fits.json; without it those rows are left out")
	flag.StringVar(&b.alliances, "alliances", "", "btergm's alliances.RData; without it that row is left out")
	only := flag.String("only", "", "run only the rows whose name matches this regular expression")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: go run ./bench [flags] [fits] [sampler] [quick] [bound] [cores] [scale] [copies] [million] [ways] [corpus] [several] [bayes] [weighted] [profile]")
		flag.PrintDefaults()
	}
	flag.Parse()
	if err := b.run(*only, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(only string, chosen []string) (err error) {
	if b.only, err = regexp.Compile(only); err != nil {
		return err
	}
	for _, name := range chosen {
		if !slices.ContainsFunc(sections, func(s section) bool { return s.name == name }) {
			return fmt.Errorf("there is no section %q", name)
		}
	}
	if b.folder, err = os.MkdirTemp("", "ergmlab-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.folder)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	fmt.Printf("ergmlab %s, %s, %s/%s, %d cores\n", analysis.Version, runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	for _, s := range sections {
		if len(chosen) == 0 && s.name != "profile" && s.name != "million" || slices.Contains(chosen, s.name) {
			if err := s.run(b, ctx); err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
		}
	}
	return nil
}

// command returns the ergmlab command, which it builds on first use.
func (b *bench) command(ctx context.Context, arguments ...string) (*exec.Cmd, error) {
	if b.program == "" {
		b.program = filepath.Join(b.folder, "ergmlab")
		if output, err := exec.CommandContext(ctx, "go", "build", "-o", b.program, "ergmlab/cmd/ergmlab").CombinedOutput(); err != nil {
			return nil, fmt.Errorf("building the command: %w\n%s", err, output)
		}
	}
	return exec.CommandContext(ctx, b.program, arguments...), nil
}

// cpuSeconds is this process's user and system time so far.
func cpuSeconds() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it cannot fail for oneself
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}

func heading(title string, columns ...string) {
	fmt.Printf("\n### %s\n\n", title)
	row(columns...)
	fmt.Println(strings.Repeat("|---", len(columns)) + "|")
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

// figure spells a measurement to three digits, without an exponent.
func figure(x float64) string {
	places := 0
	for limit := 100.0; x < limit && places < 6; limit /= 10 {
		places++
	}
	return fmt.Sprintf("%.*f", places, x)
}
