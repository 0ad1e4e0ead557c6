package mcmc

import (
	"context"
	"errors"

	"ergmlab/internal/family"
)

const (
	// chunkSteps is the most that a chain runs without looking at its context.
	chunkSteps = 1024
	// partedRecords is the most that a chain of parts records without looking at its budget.
	partedRecords = 32
	// reportWork is the work between two reports of progress.
	reportWork = 0.004
	// A lazily checked chain may stay outside its support for graceSweeps, which a dense start
	// needs, and beyond that for as long as it was inside.
	graceSweeps = 30
	// Checking lazily does not pay if a chain is read more often than this in a sweep.
	lazyReadsPerSweep = 16
)

// The reasons for which a Runner stops short.
var (
	ErrEscaped = errors.New("the chain escaped")
	ErrBudget  = errors.New("the budget is spent")
)

// Advance makes a number of steps, and returns soon after the context ends.
func Advance(ctx context.Context, chain interface{ Run(steps int) }, steps int) error {
	return inChunks(ctx, steps, func(chunk int) error {
		chain.Run(chunk)
		return nil
	})
}

func inChunks(ctx context.Context, steps int, run func(chunk int) error) error {
	for ; steps > 0 && ctx.Err() == nil; steps -= chunkSteps {
		if err := run(min(steps, chunkSteps)); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// Runner moves one chain from one reading to the next.
type Runner struct {
	family.Chain
	shared *shared
	sweep  int
	// limit is the chain's work at which it must stop, and reported that of its last report.
	limit, reported float64
	// credit is how many more steps may be spent outside the support.
	credit          int
	enforced, tuned bool
}

// Target is a distribution of a family.
type Target struct {
	Coefficients []float64
	Bias         family.Bias
}

// Follow turns the chain to a target.
func (r *Runner) Follow(target Target) {
	r.SetCoefficients(target.Coefficients)
	r.SetBias(target.Bias)
}

func (r *Run) newRunner(ctx context.Context, f family.Family, start family.Start, target Target, stream uint64) (*Runner, error) {
	chain, err := f.NewChain(ctx, start, target.Coefficients, r.Stream(stream))
	if err != nil {
		return nil, err
	}
	runner := &Runner{Chain: chain, shared: r.shared, sweep: f.Sweep(), credit: graceSweeps * f.Sweep()}
	runner.SetBias(target.Bias)
	return runner, nil
}

// Adapt lets the chain choose its proposals for the networks about it.
func (r *Runner) Adapt() {
	r.Tune(min(2*r.sweep, 8*chunkSteps))
	r.tuned = true
}

// Walk lends one chain to a function, and charges its work. The chain is not journaled.
func (r *Run) Walk(ctx context.Context, f family.Family, start family.Start, target Target, use func(*Runner) error) error {
	runner, err := r.newRunner(ctx, f, start, target, 0)
	if err != nil {
		return err
	}
	runner.limit = runner.Work() + r.Left()
	err = use(runner)
	r.Charge(runner.Work())
	return err
}

// Advance makes a number of steps, and as many again until the network is within the support.
// A stationary chain that is read only there follows its distribution given the support.
func (r *Runner) Advance(ctx context.Context, steps int) error {
	if steps*lazyReadsPerSweep < r.sweep {
		if _, err := r.enforce(ctx); err != nil {
			return err
		}
	}
	for {
		err := inChunks(ctx, steps, r.runChunk)
		switch {
		case err == nil && r.Settle():
			r.credit = min(r.credit+steps, 8*steps+graceSweeps*r.sweep)
			return nil
		case err == nil && r.credit >= steps:
			r.credit -= steps
			continue
		case err != nil && !errors.Is(err, ErrEscaped):
			return err
		}
		// Only a chain that keeps its constraints can be said to escape.
		if changed, err := r.enforce(ctx); err != nil {
			return err
		} else if !changed {
			return ErrEscaped
		}
	}
}

// Record returns the statistics after each of so many advances, or up to the point at which one failed.
func (r *Runner) Record(ctx context.Context, count, interval int) (records []float64, err error) {
	dim := len(r.Statistics())
	records = make([]float64, 0, count*dim)
	runPart := func(part family.Chain, steps int) error {
		return inChunks(ctx, steps, func(chunk int) error {
			if part.Run(chunk); part.Escaped() {
				return ErrEscaped
			}
			return nil
		})
	}
	for len(records) < count*dim && err == nil {
		if parted, is := r.Chain.(family.Parted); !is || parted.Biased() {
			err = r.Advance(ctx, interval)
			records = append(records, r.Statistics()...)
		} else if records, err = parted.AppendRecords(records, min(partedRecords, count-len(records)/dim), interval, runPart); err == nil {
			err = r.account()
		}
	}
	return records, err
}

func (r *Runner) enforce(ctx context.Context) (changed bool, err error) {
	if r.enforced {
		return false, nil
	}
	r.enforced = true
	return r.Enforce(ctx)
}

func (r *Runner) runChunk(steps int) error {
	r.Run(steps)
	return r.account()
}

// account reports the work so far, and says if the chain must stop.
func (r *Runner) account() error {
	work := r.Work()
	if work-r.reported >= reportWork {
		r.shared.advance(work - r.reported)
		r.reported = work
	}
	switch {
	case r.Escaped():
		return ErrEscaped
	case work > r.limit:
		return ErrBudget
	}
	return nil
}
