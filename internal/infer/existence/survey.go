package existence

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"ergmlab/internal/common/logit"
	"ergmlab/internal/common/numeric"
	"ergmlab/internal/family"
	"ergmlab/internal/mcmc"
)

const (
	// Each chain of a survey is read so many times, closely at first and then a sweep apart.
	surveyDraws = 40
	// Small networks get runs of this length in place of a sweep, which cost little and find rare corners.
	leastStride = 500
	mostRounds  = 24
	// holdingPush keeps a chain on a face, and sidePush moves it along a supposed relation.
	holdingPush, sidePush = 24, 4
)

// Weak pushes let a chain hop off a face to get about on it. Strong ones find the top.
var facePushes = []float64{0.25, 1, 2, 4, 8, holdingPush}

// Survey sends chains to look for networks that overturn what the evidence suggests. A statistic
// can be stuck under every change of one pair and yet not be constant, nor at its extreme.
// For dependent terms this is a search and not a proof. safe holds coefficients at which no
// chain escapes, with the offsets in place.
func (e *Evidence) Survey(ctx context.Context, run *mcmc.Run, m family.Model, safe []float64) (*Finding, error) {
	local, err := e.Judge(ctx)
	if err != nil || local.AllFree() || e.proves(m.Describe(), local) {
		return local, err
	}
	s := &survey{Evidence: e, run: run, model: m}
	for _, origin := range []family.Origin{family.Observed, family.Sparse, family.Dense} {
		if err := s.look(ctx, origin, safe); err != nil {
			return nil, err
		}
	}
	finding, err := e.Judge(ctx)
	for round := 0; round < mostRounds && err == nil && !finding.AllFree(); round++ {
		suspected, before := finding, len(e.others)
		if err = s.challenge(ctx, suspected, safe); err != nil {
			return nil, err
		}
		finding, err = e.Judge(ctx)
		beyond := func(row []float64) bool { return suspected.Height(numeric.Plus(e.centre, 1, row)) > Tolerance }
		if err == nil && slices.Equal(finding.Free, suspected.Free) && len(finding.Collinear) == len(suspected.Collinear) &&
			!slices.ContainsFunc(e.others[before:], beyond) {
			break
		}
	}
	if err != nil {
		return nil, err
	}
	finding.Cleared, finding.Variation = local.Cleared || !slices.Equal(finding.Free, local.Free), s.variation()
	return finding, nil
}

// proves reports whether the neighbours alone settle a finding: pairs change freely, and each
// adds the same to the suspected statistics whatever the rest of the network is.
func (e *Evidence) proves(d *family.Description, f *Finding) bool {
	return !d.Constrained && e.neighbours.Groups() > 0 &&
		!slices.ContainsFunc(f.Relations(), func(r logit.Relation) bool { return d.InvolvesDependence(r.Null()) })
}

type survey struct {
	*Evidence
	run   *mcmc.Run
	model family.Model
	looks int
	// increments holds the changes in the statistics over short stretches of the first chain.
	increments *mat.SymDense
}

// challenge pushes chains along the diverging direction, and both ways across the relations.
func (s *survey) challenge(ctx context.Context, f *Finding, safe []float64) error {
	var probes [][]float64
	held := safe
	if d := f.Divergence; d != nil {
		for _, push := range facePushes {
			probes = append(probes, numeric.Plus(safe, push, d.Direction))
		}
		held = probes[len(probes)-1]
	}
	across, random := make([]float64, len(safe)), s.run.Stream(uint64(s.looks))
	for _, relation := range f.Collinear {
		floats.AddScaled(across, float64(2*random.Below(2)-1), relation.Null())
	}
	if floats.Norm(across, 1) > 0 {
		probes = append(probes, numeric.Plus(safe, sidePush, across), numeric.Plus(safe, -sidePush, across))
	}
	// On the face, a statistic may vary only between networks that lie far apart.
	if d := f.Divergence; d != nil && len(d.Relations) > 1 {
		for _, relation := range d.Relations {
			floats.AddScaled(across, float64(2*random.Below(2)-1), relation.Null())
		}
		for _, from := range [][]float64{held, numeric.Between(safe, held, 0.25)} {
			probes = append(probes, numeric.Plus(from, sidePush/2, across), numeric.Plus(from, -sidePush/2, across))
		}
	}
	for _, coefficients := range probes {
		if err := s.look(ctx, family.Observed, coefficients); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) look(ctx context.Context, origin family.Origin, coefficients []float64) error {
	if s.looks++; !s.model.Finite(coefficients) {
		return nil
	}
	stride := max(s.model.Sweep(), leastStride)
	err := s.run.Part(s.looks).Walk(ctx, s.model, family.Start{Origin: origin}, mcmc.Target{Coefficients: coefficients}, func(chain *mcmc.Runner) (err error) {
		if s.increments == nil {
			err = s.measureIncrements(ctx, chain)
		}
		for draw := 0; draw < surveyDraws && err == nil; draw++ {
			// The closely read draws come first, and the rest may need other proposals.
			if s.Add(chain.Statistics()); draw == surveyDraws/2 {
				chain.Adapt()
			}
			err = chain.Advance(ctx, max(stride>>max(0, surveyDraws/4-draw/2), 1))
		}
		return err
	})
	if errors.Is(err, mcmc.ErrEscaped) || errors.Is(err, mcmc.ErrBudget) {
		return nil
	}
	return err
}

// measureIncrements follows a chain closely as it leaves the observed network. The sum of its
// squared moves over a sweep is about the information in that network, and needs no pseudolikelihood.
func (s *survey) measureIncrements(ctx context.Context, chain *mcmc.Runner) error {
	const stretches = 256
	steps := max(1, s.model.Sweep()/stretches)
	s.increments = mat.NewSymDense(len(s.centre), nil)
	for range stretches {
		before := slices.Clone(chain.Statistics())
		if err := chain.Advance(ctx, steps); err != nil {
			return err
		}
		s.Add(chain.Statistics())
		move := mat.NewVecDense(len(before), numeric.Minus(chain.Statistics(), before))
		s.increments.SymRankOne(s.increments, float64(s.model.Sweep())/float64(2*steps*stretches), move)
	}
	return nil
}

func (s *survey) variation() *mat.SymDense {
	// Far networks count for little, but keep the matrix positive wherever anything varied.
	const farShare = 1e-3
	if len(s.others) == 0 {
		return s.increments
	}
	var far mat.SymDense
	rows := append(slices.Concat(s.others...), make([]float64, len(s.centre))...)
	stat.CovarianceMatrix(&far, mat.NewDense(len(s.others)+1, len(s.centre), rows), nil)
	return numeric.PlusSquare(s.increments, farShare, &far)
}
