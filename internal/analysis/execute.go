package analysis

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"ergmlab/internal/common/parallel"
	"ergmlab/internal/render/report"
)

// Version is the release. It is part of a run's identity, so raise it with any change
// that alters a result.
const Version = "0.3.2"

// VersionFact is in the provenance of every report that this release makes.
var VersionFact = report.Fact{Label: "Version", Value: "ergmlab " + Version}

// Execute runs a request and stamps its report with the version. A panic becomes an error.
func Execute(ctx context.Context, request Request, env Env) (*report.Report, error) {
	var result *report.Report
	err := parallel.Each(ctx, 1, 1, func(int) (err error) {
		if request, err = WithLeftSide(ctx, request, env.Network); err == nil {
			result, err = request.Run(ctx, env)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(result.Provenance, func(fact report.Fact) bool { return fact.Label == "Version" }) {
		result.Provenance = append(result.Provenance, VersionFact)
	}
	return result, nil
}

// ProgressInterval is the least time between two snapshots of a run.
const ProgressInterval = 200 * time.Millisecond

// Throttle lets one caller through now and then. Its zero value lets the first through.
type Throttle struct {
	busy sync.Mutex
	next time.Time
}

// Do calls act unless another call is under way or ended less than interval ago. It
// waits longer after a slow act, which so never takes over 5% of the time.
func (t *Throttle) Do(interval time.Duration, act func()) {
	if !t.busy.TryLock() {
		return
	}
	defer t.busy.Unlock()
	if start := time.Now(); !start.Before(t.next) {
		act()
		t.next = time.Now().Add(max(interval, 20*time.Since(start)))
	}
}

// PartsProgress sums up the snapshots of a run's parts, and shows the first
// unfinished one that has begun.
func PartsProgress(parts []report.Progress) report.Progress {
	var whole report.Progress
	finished := 0
	for _, part := range parts {
		whole.Fraction += part.Fraction / float64(len(parts))
		if part.Fraction >= 1 {
			finished++
		} else if whole.Stage == "" {
			whole.Stage, whole.Table, whole.Figures = part.Stage, part.Table, part.Figures
		}
	}
	switch count := fmt.Sprintf("%d of %d parts done", finished, len(parts)); {
	case whole.Stage == "":
		whole.Stage = count
	case len(parts) > 1:
		whole.Stage += " (" + count + ")"
	}
	return whole
}

// TimeLeft extrapolates from the share of the work done. It is negative while it is
// too early to say.
func TimeLeft(elapsed time.Duration, fraction float64) time.Duration {
	if !(fraction >= 0.02) || elapsed < time.Second/2 {
		return -1
	}
	return time.Duration(float64(elapsed) * max(0, 1-fraction) / fraction)
}
