package fit

import (
	"context"
	"math"
	"slices"
	"sync"

	"ergmlab/internal/analysis"
	"ergmlab/internal/analysis/kit/traces"
	"ergmlab/internal/family"
	"ergmlab/internal/infer"
	"ergmlab/internal/mcmc"
	"ergmlab/internal/render/report"
)

// session runs the fits behind one report, within one budget, and shows their progress.
type session struct {
	request   *Request
	env       analysis.Env
	run       *mcmc.Run
	allowance float64

	mutex sync.Mutex
	// shown is the model whose provisional estimates are shown, and path holds them in turn.
	shown     *family.Description
	title     string
	path      [][]float64
	stdErrors []float64
	// draws, once set, gives the provisional draws from its posterior.
	draws func() *mcmc.Draws
}

// newSession resumes from the run's checkpoint, if there is one.
func newSession(env analysis.Env, r *Request, m family.Model) (*session, error) {
	journal, err := mcmc.OpenJournal(env.Resumed())
	s := &session{request: r, env: env, allowance: infer.Allowance(m, r.options(m))}
	s.run = mcmc.NewRun(mcmc.Options{
		Seed: r.Seed, Threads: env.Threads(), Journal: journal,
		OnProgress: func(snapshot func() mcmc.Progress) {
			env.Progress(func() report.Progress { return s.progress(snapshot()) })
			env.Checkpoint(journal.Encode)
		},
	}).Within(wholeBudget * s.allowance)
	return s, err
}

// try fits one model, and shows its provisional estimates.
func (s *session) try(ctx context.Context, run *mcmc.Run, r *Request, m family.Model, options infer.Options) (*attempt, error) {
	d := m.Describe()
	s.show(d, d.Name)
	if r.Taper != 0 {
		s.show(d, family.TaperedName(d.Name, r.Taper))
	}
	options.OnEstimate = func(coefficients, stdErrors []float64) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.stdErrors = stdErrors
		if len(s.path) == 0 || !slices.Equal(coefficients, s.path[len(s.path)-1]) {
			s.path = append(s.path, coefficients)
		}
	}
	options.OnDraws = func(draws func() *mcmc.Draws) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.draws = draws
	}
	listed, err := m, error(nil)
	if r.bayesian() {
		if listed, err = r.withCounts(ctx, m, s.env.Threads()); err != nil {
			return nil, err
		}
	}
	estimate, err := infer.Fit(ctx, run, listed, options)
	return &attempt{Estimate: estimate, request: r, model: m}, err
}

func (s *session) show(d *family.Description, title string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.shown, s.title, s.path, s.stdErrors, s.draws = d, title, nil, nil, nil
}

func (s *session) progress(run mcmc.Progress) report.Progress {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	progress := report.Progress{Stage: run.Stage, Fraction: run.Fraction}
	if s.draws != nil {
		marginals, pairs := s.request.posteriorFigures(s.shown, s.draws())
		progress.Stage, progress.Figures = run.Stage+" (these draws are provisional)", slices.Concat(marginals, pairs)
		return progress
	}
	if len(s.path) == 0 {
		return progress
	}
	names := s.shown.Names()
	progress.Figures = traces.Paths(names, s.path)
	progress.Table = &report.Table{
		ID: "provisional", Caption: "Provisional coefficients of the " + s.title + ": not yet checked, and no estimate", Columns: []string{"Term", "Provisional value"},
	}
	if s.stdErrors != nil && !s.request.bayesian() {
		progress.Table.Caption = "Estimates of the " + s.title + ", provisional until the log-likelihood rules out a missed mode"
		progress.Table.Columns = []string{"Term", "Estimate", "Std. error"}
	}
	for at, name := range names[:min(len(names), traces.MostPanels)] {
		row := []report.Cell{report.Text(name), report.Decimal(s.path[len(s.path)-1][at], 3)}
		if len(progress.Table.Columns) > 2 && s.stdErrors[at] > 0 && s.shown.Statistics[at].Role != family.Shape {
			row = append(row, report.Decimal(s.stdErrors[at], 3))
		} else if len(progress.Table.Columns) > 2 {
			row = append(row, report.Decimal(math.NaN(), 3))
		}
		progress.Table.Rows = append(progress.Table.Rows, row)
	}
	return progress
}

// roughly fits another model within a budget of its own, unseen.
func (s *session) roughly(ctx context.Context, name any, r *Request, budget float64) (*infer.Estimate, error) {
	m, err := r.bind(ctx, s.env)
	if err != nil {
		return nil, err
	}
	options := r.options(m)
	options.Rough, options.OneMode = true, true
	return infer.Fit(ctx, s.run.Part("rough", name).Beyond(budget), m, options)
}
