package site

import (
	"context"
	"errors"
	"time"

	"ergmlab/internal/analysis"
	"ergmlab/internal/render/report"
	"ergmlab/internal/server/jobs"
	"ergmlab/internal/server/store"
)

// State is how far a run has come.
type State = store.State

// The states of a run.
const (
	Queued    = store.Queued
	Running   = store.Running
	Done      = store.Done
	Failed    = store.Failed
	Cancelled = store.Cancelled
)

// Progress is what a viewer may know of a run before it ends.
type Progress struct {
	State State
	// Place counts from 1 while the run is queued.
	Place int
	jobs.Snapshot
}

func progressOf(status jobs.Status, level access) Progress {
	if level == estimates {
		status.Snapshot.Table, status.Snapshot.Figures = nil, nil // They are in no preview.
	}
	return Progress{status.State, status.Place, status.Snapshot}
}

// Run is an analysis as one viewer may see it.
type Run struct {
	ID, Kind string
	// Title is the report's, or the kind's until there is a report.
	Title string
	Progress
	// Request is nil if Withheld, and when this release cannot read it. For others than
	// the owner of an upload it has no network.
	Request analysis.Request
	// Standalone is Request as a command takes it, with the stored fits that it names spelled out.
	// Fits holds those, for a viewer who may open them.
	Standalone analysis.Request
	Fits       []*Run
	// Report is set when the run is done. Viewers share it: do not change it.
	Report *report.Report
	// Failure says why the run failed; BadInput, whether the request was at fault.
	Failure  string
	BadInput bool
	Share    Share
	// Preview is set for an owner who sees the run as others would at that level.
	Preview Share
	// OfUpload is set when the network is someone's upload; only then do Owned and Withheld
	// apply. Withheld means that this viewer sees only what sharing the estimates shows.
	OfUpload, Owned, Withheld bool
	// Listed is set when the run is among the viewer's results, and Name is their own name for it.
	Listed bool
	Name   string
	// A listed run that is unfinished is one of these: the viewer waits for it, or it goes on for others' sake.
	CanCancel, Withdrawn bool
	Created              time.Time

	secrets  []string
	access   access
	viewData []byte
}

func (r *Run) note(interest store.Interest) {
	r.Listed, r.Name = true, interest.Name
	r.CanCancel, r.Withdrawn = r.State.Active() && interest.Waiting, r.State.Active() && !interest.Waiting
}

// Reserve waits for memory in which to bind a formula, or refuses it as too large.
func (s *Site) Reserve(ctx context.Context, bytes float64) (release func(), _ error) {
	return s.queue.Reserve(ctx, bytes)
}

// Check finds what Submit would refuse as bad input, and forecasts the cost.
func (s *Site) Check(ctx context.Context, v Viewer, request analysis.Request) (analysis.Cost, error) {
	if !v.MayStart {
		return analysis.Cost{}, ErrClassCode
	}
	if _, err := s.accept(ctx, v, request); err != nil {
		return analysis.Cost{}, err
	}
	return s.queue.Check(ctx, request)
}

// Submit returns the id of the request's run, which it starts unless it is under way or
// done. The request must come from decoding, or from analysis.Complete.
// A share other than "" is set for a run on an upload.
func (s *Site) Submit(ctx context.Context, v Viewer, request analysis.Request, share Share) (id string, err error) {
	uploads, err := s.accept(ctx, v, request)
	if err != nil {
		return "", err
	}
	if share != "" {
		if err := checkShare(share); err != nil {
			return "", err
		}
	}
	if id, err = s.start(ctx, v, request); err != nil || share == "" || len(uploads) == 0 {
		return id, err
	}
	return id, s.Share(ctx, v, id, share)
}

func (s *Site) start(ctx context.Context, v Viewer, request analysis.Request) (id string, _ error) {
	if v.MayStart {
		return s.queue.Submit(ctx, v.Person, request)
	}
	// To find a finished result starts no work.
	if run, err := s.store.Run(ctx, s.queue.RunID(request)); err == nil && run.State == Done {
		return run.ID, nil
	}
	return "", ErrClassCode
}

// Run returns a run with its progress or its report.
func (s *Site) Run(ctx context.Context, v Viewer, id string) (*Run, error) {
	status, err := s.queue.Status(ctx, id)
	if err != nil {
		return nil, orNotFound(err)
	}
	level, err := accessOf(v, status.Run)
	if err != nil {
		return nil, err
	}
	run := describe(status.Run, level)
	run.Progress = progressOf(status, level)
	if v.ownsRun(status.Run) {
		run.Preview = v.Preview
	}
	if err := s.addFits(ctx, run, status.Run); err != nil {
		return nil, err
	}
	if level == whole {
		if interest, err := s.store.Interest(ctx, id, v.acting()); err == nil {
			run.note(interest)
		} else if !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
	}
	if status.State == Done {
		shown, err := s.report(ctx, status.Run, run.access)
		run.Report, run.viewData = shown.report, shown.viewData
		return run, orNotFound(err)
	}
	return run, nil
}

// visible finds a run of which the viewer may see something.
func (s *Site) visible(ctx context.Context, v Viewer, id string) (store.Run, error) {
	run, err := s.store.Run(ctx, id)
	if err == nil {
		_, err = accessOf(v, run)
	}
	return run, orNotFound(err)
}

// Follow calls show with a run's progress now and after each change, until the run ends
// or the viewer may no longer see it.
func (s *Site) Follow(ctx context.Context, v Viewer, id string, show func(Progress)) error {
	return orNotFound(s.queue.Follow(ctx, id, func(status jobs.Status) error {
		level, err := accessOf(v, status.Run)
		if err == nil {
			show(progressOf(status, level))
		}
		return err
	}))
}

// Audience is a viewer who sees as much of a run as this one does, and is the same for
// all but the owner of an upload. One Follow can so serve many.
func (s *Site) Audience(ctx context.Context, v Viewer, id string) (Viewer, error) {
	run, err := s.visible(ctx, v, id)
	if v.ownsRun(run) {
		return v, err
	}
	return Viewer{}, err
}

// Cancel withdraws the viewer from a run. It stops unless others asked for it too.
func (s *Site) Cancel(ctx context.Context, v Viewer, id string) error {
	if run, err := s.visible(ctx, v, id); err != nil || !run.State.Active() {
		return err
	}
	return s.queue.Cancel(ctx, v.acting(), id)
}
