// Package bootstrap refits the pseudolikelihood of a binary model to its networks, drawn with
// replacement (Desmarais and Cranmer 2012).
package bootstrap

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"ergmlab/internal/common/badinput"
	"ergmlab/internal/common/logit"
	"ergmlab/internal/common/numeric"
	"ergmlab/internal/common/parallel"
	"ergmlab/internal/common/rng"
	"ergmlab/internal/family"
)

// Problem is the pseudolikelihood of each network, about their joint estimate.
type Problem struct {
	designs  []*logit.Design
	estimate []float64
	free     []int
	// at holds each design's evaluation at the estimate, which makes every draw's first step free.
	at []numeric.Evaluation
}

// New takes the parts of a model, its estimate, and the coefficients that are refitted.
func New(ctx context.Context, parts []family.Part, estimate []float64, free []int) (*Problem, error) {
	p := &Problem{estimate: estimate, free: free}
	for _, part := range parts {
		own, err := part.Neighbours(ctx, family.Exhaustive)
		if err != nil {
			return nil, err
		}
		if own.Sampled {
			return nil, badinput.Errorf("a network has too many distinct pairs for the bootstrap; round the continuous covariates")
		}
		design := part.Links.Lift(own, len(estimate))
		p.designs, p.at = append(p.designs, design), append(p.at, design.Evaluate(estimate))
	}
	return p, nil
}

// Draw returns the free coefficients of the draws numbered [from, to). One that diverges is infinite, and one that
// the draw does not identify is NaN. done is called after each, from any goroutine.
func (p *Problem) Draw(ctx context.Context, seed uint64, from, to, threads int, done func()) ([][]float64, error) {
	estimates := make([][]float64, to-from)
	return estimates, parallel.Each(ctx, threads, to-from, func(draw int) (err error) {
		weights, random := make([]float64, len(p.designs)), rng.New(seed, uint64(from+draw))
		for range weights {
			weights[random.Below(len(weights))]++
		}
		if estimates[draw] = p.refitQuickly(ctx, weights); estimates[draw] == nil {
			estimates[draw], err = p.refit(ctx, weights)
		}
		done()
		return err
	})
}

// refitQuickly takes BFGS steps, which need only the score. It gives nil unless they plainly converge.
func (p *Problem) refitQuickly(ctx context.Context, weights []float64) []float64 {
	// The last step is under a tenth of a pseudo standard error, and the error after it far less.
	// A variance that grows by mostGrowth may be on its way to infinity.
	const tolerance, mostSteps, mostGrowth = 1e-3, 30, 20
	score, curvature := make([]float64, len(p.estimate)), mat.NewSymDense(len(p.estimate), nil)
	for at, weight := range weights {
		floats.AddScaled(score, weight, p.at[at].Gradient)
		curvature = numeric.PlusSquare(curvature, weight, p.at[at].Curvature)
	}
	inverse := numeric.Invert(numeric.PickSquare(curvature, p.free))
	if inverse == nil {
		return nil
	}
	first, coefficients, gradient := mat.NewSymDense(len(p.free), nil), p.estimate, numeric.Pick(score, p.free)
	first.CopySym(inverse)
	for range mostSteps {
		step := numeric.Times(inverse, gradient)
		for c := range p.free {
			if !(inverse.At(c, c) < mostGrowth*first.At(c, c)) || ctx.Err() != nil {
				return nil
			}
		}
		if coefficients = numeric.Moved(coefficients, p.free, 1, step); floats.Dot(step, gradient) < tolerance {
			return numeric.Pick(coefficients, p.free)
		}
		clear(score)
		for at, weight := range weights {
			if weight > 0 {
				p.designs[at].AddScore(score, weight, coefficients)
			}
		}
		next := numeric.Pick(score, p.free)
		updateInverse(inverse, step, numeric.Minus(gradient, next))
		gradient = next
	}
	return nil
}

// updateInverse is the BFGS update, for a step over which the score fell by so much.
func updateInverse(inverse *mat.SymDense, step, fall []float64) {
	along, moved := floats.Dot(step, fall), numeric.Times(inverse, fall)
	s := mat.NewVecDense(len(step), step)
	inverse.RankTwo(inverse, -1/along, s, mat.NewVecDense(len(step), moved))
	inverse.SymRankOne(inverse, (1+floats.Dot(fall, moved)/along)/along, s)
}

// refit is the full logit fit, which finds the coefficients that have no estimate.
func (p *Problem) refit(ctx context.Context, weights []float64) ([]float64, error) {
	whole := &logit.Design{Dim: len(p.estimate), Options: 2}
	for at, design := range p.designs {
		for group := 0; group < design.Groups() && weights[at] > 0; group++ {
			floats.ScaleTo(whole.Counts(whole.Add(design.Change(group, 1))), weights[at], design.Counts(group))
		}
	}
	fit, err := logit.Maximize(ctx, whole, p.estimate, p.free)
	if err != nil {
		return nil, err
	}
	relations, direction := fit.Collinear, make([]float64, len(p.estimate))
	if fit.Divergence != nil {
		relations, direction = slices.Concat(relations, fit.Divergence.Relations), fit.Divergence.Direction
	}
	for _, relation := range relations {
		for c, weight := range relation.Null() {
			if weight != 0 {
				fit.Coefficients[c] = math.NaN()
			}
			if weight != 0 && math.Abs(direction[c]) > 1e-6*floats.Norm(direction, math.Inf(1)) {
				fit.Coefficients[c] = math.Copysign(math.Inf(1), direction[c])
			}
		}
	}
	return numeric.Pick(fit.Coefficients, p.free), nil
}
