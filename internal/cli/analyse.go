package cli

import (
	"context"
	"fmt"

	"ergmlab/internal/analysis"
	"ergmlab/internal/badinput"
	"ergmlab/internal/report"
)

// maxThreads is far above any machine's cores, and keeps a slip from exhausting memory.
const maxThreads = 4096

type outputFlags struct {
	JSON    bool   `name:"json" group:"Output" help:"Print the result as JSON."`
	Out     string `group:"Output" placeholder:"DIR" help:"Also save the report, its figures, tables and downloads in this folder."`
	Threads int    `group:"Output" placeholder:"N" help:"How many cores to use; it never changes a result. Default: all."`
}

func analysisCommand(kind analysis.Kind) command {
	output := new(outputFlags)
	flags := newFlagSet(analysis.Fields(kind.New()), output)
	return command{name: kind.Name(), help: kind.Summary, group: string(kind.Group), flags: flags.target(),
		run: func(ctx context.Context, to console) error {
			request, err := kind.FromValues(flags.values())
			if err != nil {
				return err
			}
			return analyse(ctx, request, *output, to)
		}}
}

func analyse(ctx context.Context, request analysis.Request, output outputFlags, to console) error {
	if output.Threads < 0 || output.Threads > maxThreads {
		return badinput.Errorf("threads must be from 1 to %d, not %d", maxThreads, output.Threads)
	}
	bar := newProgressBar(to.log)
	result, err := analysis.Execute(ctx, request, &analysis.Local{MaxThreads: output.Threads, OnProgress: bar.show})
	bar.close()
	if err != nil {
		return err
	}
	if err := printReport(result, output, to); err != nil {
		return err
	}
	if result.Inconclusive {
		return errInconclusive
	}
	return nil
}

func printReport(result *report.Report, _ outputFlags, to console) error {
	_, err := fmt.Fprintf(to.out, "%s\n", analysis.ResultJSON(result))
	return err
}
