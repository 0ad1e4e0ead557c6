// Package cli is the command line: a command for each analysis, and those that run
// and look after a site.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"ergmlab/internal/analysis"
	_ "ergmlab/internal/analysis/all"  // registers the kinds
	_ "ergmlab/internal/cli/collector" // paces the garbage collector
	"ergmlab/internal/common/badinput"
)

// The exit statuses.
const (
	exitResult   = 0
	exitFailure  = 1
	exitBadInput = 2
)

// errInconclusive follows a report that claims no answer.
var errInconclusive = errors.New("no answer is claimed; the notes say why")

// console is where a command writes: results to out, all else to log.
type console struct{ out, log io.Writer }

// command is one word of the command line. Kong fills in flags, a pointer to a struct.
type command struct {
	name, help, group string
	flags             any
	run               func(context.Context, console) error
}

// commands leaves out the other analyses if one is named, as making all their flags takes longer than a small fit.
func commands(named string) []command {
	for _, kind := range analysis.Kinds() {
		if kind.Name() == named {
			return []command{analysisCommand(kind)}
		}
	}
	var all []command
	for _, group := range []analysis.Group{analysis.Models, analysis.Geometry, analysis.Limits} {
		for _, kind := range analysis.Kinds() {
			if kind.Group == group {
				all = append(all, analysisCommand(kind))
			}
		}
	}
	return append(all, serveCommand(), workerCommand(), backupCommand(), datasetsCommand(), convertCommand(), versionCommand())
}

// Main runs the command that args names and returns the exit status.
func Main(args []string, stdout, stderr io.Writer) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	err := run(ctx, args, console{stdout, stderr})
	if err == nil {
		return exitResult
	}
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	fmt.Fprintln(stderr, "ergmlab:", err)
	if badinput.Is(err) {
		return exitBadInput
	}
	return exitFailure
}

func run(ctx context.Context, args []string, to console) error {
	switch {
	case len(args) == 0:
		args = []string{"--help"}
	case args[0] == "help":
		args = append(args[1:len(args):len(args)], "--help")
	case args[0] == "--version":
		args = []string{"version"}
	}
	helped := false
	options := []kong.Option{
		kong.Name("ergmlab"),
		kong.Description("Fit, simulate and explore statistical network models."),
		kong.Writers(to.out, to.log),
		kong.Exit(func(int) { helped = true }),
		kong.WithHyphenPrefixedParameters(true),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
	}
	byName := map[string]command{}
	for _, c := range commands(args[0]) {
		byName[c.name] = c
		options = append(options, kong.DynamicCommand(c.name, c.help, c.group, c.flags))
	}
	parser, err := kong.New(&struct{}{}, options...)
	if err != nil {
		return err
	}
	parsed, err := parser.Parse(args)
	switch {
	case helped:
		return nil
	case err != nil:
		return badinput.Errorf("%w", err)
	}
	return byName[parsed.Selected().Name].run(ctx, to)
}

func versionCommand() command {
	return command{name: "version", help: "Print the version.", group: toolGroup, flags: &struct{}{},
		run: func(_ context.Context, to console) error {
			_, err := fmt.Fprintln(to.out, "ergmlab", analysis.Version)
			return err
		}}
}
