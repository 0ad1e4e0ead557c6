package infer

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"ergmlab/internal/common/logit"
	"ergmlab/internal/common/numeric"
	"ergmlab/internal/family"
	"ergmlab/internal/infer/existence"
	"ergmlab/internal/infer/mcmle"
	"ergmlab/internal/mcmc"
)

// sampling is one Monte Carlo fit.
type sampling struct {
	*fitter
	run *mcmc.Run
	// own holds the network's statistics, and target those to fit.
	own, target []float64
	candidates  []int
	locate      bool

	// safe holds coefficients at which no chain escapes: the fit of independent pairs, with the offsets.
	safe     []float64
	attempts int
	// networks and completions are the latest attempt's draws, if it made any.
	networks, completions *mcmc.Draws
}

func (s *sampling) fit(ctx context.Context) (*fitted, error) {
	if err := s.findSafe(ctx); err != nil {
		return nil, err
	}
	evidence, _, err := s.neighbourEvidence(ctx, s.own, s.candidates, family.Thorough)
	if err != nil {
		return nil, err
	}
	found, err := s.fitWith(ctx, evidence)
	if s.model.Conditional() != nil && !s.locate && (err == nil || mcmc.AsFailure(err) != nil) {
		found, err = s.searchLimits(ctx, found, err)
	}
	if err == nil && found.Level != nil {
		return nil, found.Level
	}
	return found, err
}

func (s *sampling) findSafe(ctx context.Context) error {
	reference, err := s.model.Reference(ctx, s.guess, s.candidates)
	if err != nil {
		return err
	}
	s.safe = slices.Clone(s.guess)
	for _, c := range reference.Covers {
		s.safe[c] = reference.Coefficients[c]
	}
	if !s.model.Finite(s.safe) {
		s.safe = s.guess
	}
	return nil
}

// fitWith settles which coefficients exist, and estimates them. If chains then find a network
// that clears a coefficient of diverging, it starts again with that evidence.
func (s *sampling) fitWith(ctx context.Context, evidence *existence.Evidence) (*fitted, error) {
	for tries := 0; ; tries++ {
		s.attempts++
		finding, err := evidence.Survey(ctx, s.run.Part(s.attempts, "survey"), s.model, s.safe)
		if err != nil {
			return nil, err
		}
		if s.offTarget {
			// What holds of a network that only stands in for the target need not hold of the target.
			finding = finding.Finite()
		}
		found, err := s.estimate(ctx, finding)
		beyond, disproved := errors.AsType[*mcmle.BeyondFace](err)
		if !disproved {
			return found, err
		}
		if evidence.Add(beyond.Statistics); tries > 4*len(s.candidates) {
			return nil, &mcmc.Failure{Cause: mcmc.Unsettled, Statistic: floats.MaxIdx(finding.Divergence.Direction)}
		}
	}
}

func (s *sampling) estimate(ctx context.Context, finding *existence.Finding) (*fitted, error) {
	s.attempts++
	problem, err := s.pose(ctx, finding)
	if err != nil {
		return nil, err
	}
	settings, method := s.settings(), (*mcmle.Estimator).Fit
	if s.locate {
		settings.Precision, method = roughPrecision, (*mcmle.Estimator).Locate
	}
	estimator := mcmle.New(problem, settings)
	result, err := method(estimator, ctx, s.run.Part(s.attempts))
	if s.networks, s.completions = estimator.Evidence(); err != nil {
		return nil, err
	}
	if problem.Face != nil {
		result.At = numeric.Plus(result.At, limitPush, finding.Divergence.Direction)
	}
	if result.Windows != nil {
		return &fitted{result, finding, Umbrella}, nil
	}
	return &fitted{result, finding, MonteCarlo}, nil
}

// pose starts from the pseudolikelihood estimate where that exists, and else from independent pairs.
func (s *sampling) pose(ctx context.Context, finding *existence.Finding) (*mcmle.Problem, error) {
	p := &mcmle.Problem{
		Model: s.model, Observed: s.target, Free: s.byGrowth(finding.Free), Start: s.withoutRedundant(s.safe, finding),
		Information: mat.NewSymDense(len(s.own), nil), OnEstimate: s.onEstimate,
	}
	pseudo, err := s.model.Pseudolikelihood(ctx, family.Quick)
	if err != nil {
		return nil, err
	}
	if pseudo != nil && !finding.Cleared && floats.Equal(finding.Centre, s.own) {
		if p.Start, err = s.pseudoStart(ctx, pseudo, finding); err != nil {
			return nil, err
		}
	}
	if d := finding.Divergence; d != nil {
		s.approachLimit(p, pseudo, finding)
	}
	if pseudo != nil {
		p.Information = pseudo(p.Start).Curvature
	}
	if finding.Variation != nil {
		p.Information = numeric.PlusSquare(p.Information, 1, finding.Variation)
	}
	return p, nil
}

// approachLimit pushes the start along the diverging direction. Where that only forbids or forces
// some pairs, it is pushed all the way. Otherwise chains may need to step off the face to get
// about on it, so some draws are let off and then dropped.
func (s *sampling) approachLimit(p *mcmle.Problem, pseudo family.Likelihood, finding *existence.Finding) {
	const changesOff, blindPush = 0.3, 3
	d, direction := s.model.Describe(), finding.Divergence.Direction
	switch {
	case !d.Constrained && !d.InvolvesDependence(direction):
		p.Start = numeric.Plus(p.Start, limitPush, direction)
	case pseudo != nil:
		p.Face, p.Start = finding, pseudo.Pushed(p.Start, direction, changesOff)
	default:
		p.Face, p.Start = finding, numeric.Plus(p.Start, blindPush, direction)
	}
}

// pseudoStart returns the pseudolikelihood estimate, around any guesses that the data do not reject.
func (s *sampling) pseudoStart(ctx context.Context, pseudo family.Likelihood, finding *existence.Finding) ([]float64, error) {
	const tolerance = 0.01
	maximum, err := s.maximizeInLimit(ctx, pseudo, finding, s.safe, tolerance)
	if err != nil || maximum.Covariance == nil {
		return s.withoutRedundant(s.safe, finding), err
	}
	start := maximum.At
	if d := finding.Divergence; d != nil {
		return numeric.Plus(start, -limitPush, d.Direction), nil
	}
	if inside := s.offEdge(maximum); !floats.Equal(inside, start) {
		return inside, nil
	}
	guessed, rest := s.guessed(start, finding.Free)
	if len(rest) == len(finding.Free) || !s.model.Finite(guessed) {
		return start, nil
	}
	around, err := numeric.Newton{Evaluate: pseudo, Free: rest, Allowed: s.model.Finite, Tolerance: tolerance}.From(ctx, guessed)
	if around.Covariance != nil && around.Value > maximum.Value-math.Abs(maximum.Value)/2-10 {
		start = around.At
	}
	return start, err
}

// offEdge steps back from a maximum of the pseudolikelihood that lies on an edge at which the whole
// distribution has no bound. One weight given the rest cannot feel that.
func (s *sampling) offEdge(maximum numeric.Maximum) []float64 {
	if slices.ContainsFunc(maximum.Pinned, func(c int) bool { return maximum.At[c] != 0 && s.model.Describe().Statistics[c].Dependent }) {
		return numeric.Between(s.safe, maximum.At, 0.7)
	}
	return maximum.At
}

// guessed puts in what an earlier fit or the user suggests, and lists the other free coefficients.
func (s *sampling) guessed(start []float64, free []int) (guessed []float64, rest []int) {
	guessed = slices.Clone(start)
	for _, c := range free {
		statistic := s.model.Describe().Statistics[c]
		switch given, isGiven := s.Start[statistic.Name]; {
		case statistic.Role == family.Shape:
			guessed[c] = 0
		case s.curved.latest != nil:
			guessed[c] = s.curved.latest.At[c]
		case isGiven && s.basis == nil && math.Abs(given) < logit.Forbidding:
			guessed[c] = given
		default:
			rest = append(rest, c)
		}
	}
	return guessed, rest
}
