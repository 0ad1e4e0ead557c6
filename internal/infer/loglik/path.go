package loglik

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"ergmlab/internal/common/numeric"
	"ergmlab/internal/family"
	"ergmlab/internal/mcmc"
)

// Path is a way between two distributions of a family.
type Path struct {
	Family   family.Family
	From, To []float64
	// Bias, if set, is switched on along the way.
	Bias family.Bias
	// Bend lists coefficients that may leave the straight line so as to hold their
	// statistics steady, which shortens the way as the chains feel it.
	Bend []int
	// Finite, if set, says where the normaliser is finite.
	Finite func(coefficients []float64) bool
	// Tolerance is the Monte Carlo error to aim at. The result's is larger if the budget runs out.
	Tolerance float64
	// Work, if not zero, is the most that is spent on reaching it.
	Work float64
	// End, if set, is equilibrated chains at the path's end, which may be run further.
	End *mcmc.Chains
}

// node is a quadrature node. Its vectors have one more entry than the family's: the bias's
// exponent among the coefficients, and its log weight among the statistics.
type node struct {
	position     float64
	coefficients []float64
	chains       *mcmc.Chains
	draws        *mcmc.Draws
	mean         []float64
	covariance   *mat.SymDense
}

const usualLines, mostNodes = 8, 129

// rule is a way to integrate the mean statistics from nodes along a curve.
type rule interface {
	// firstLines is the fewest between the ends from which refine can judge the rule's error.
	firstLines(first, last *node) int
	// between returns the node halfway between two, as the rule spaces them.
	between(a, b *node) *node
	integral(nodes []*node) float64
	// errors returns each node's share of the integral's Monte Carlo error.
	errors(nodes []*node) []float64
	// refine adds nodes unless the rule's own error is small beside the noise.
	refine(nodes []*node, noise float64) []*node
}

// curve gives the coefficients at each position from 0 to 1.
type curve func(position float64) []float64

func (c curve) node(position float64) *node {
	return &node{position: position, coefficients: c(position)}
}

func (c curve) velocity(position float64) []float64 {
	const step = 1e-5
	return numeric.Scaled(1/(2*step), numeric.Minus(c(position+step), c(position-step)))
}

// halve adds a node after each one that is chosen.
func halve(r rule, nodes []*node, chosen func(line int) bool) []*node {
	finer := nodes[:1:1]
	for line, to := range nodes[1:] {
		if chosen(line) {
			finer = append(finer, r.between(nodes[line], to))
		}
		finer = append(finer, to)
	}
	return finer
}

func everyLine(int) bool { return true }

// Integrate returns the log of the normaliser at the path's end over that at its start, by
// path sampling (Gelman and Meng 1998). Nodes are added while the rule's own error matters,
// and draws go where they lower the Monte Carlo error most.
func (p Path) Integrate(ctx context.Context, run *mcmc.Run) (mcmc.Measured, error) {
	if floats.Equal(p.From, p.To) && p.Bias == nil {
		return mcmc.Measured{}, nil
	}
	work := min(0.8*run.Left(), cmp.Or(p.Work, math.Inf(1)))
	nodes := []*node{
		{position: 0, coefficients: append(slices.Clone(p.From), 0)},
		{position: 1, coefficients: append(slices.Clone(p.To), 1), chains: p.End},
	}
	defer func() {
		for _, n := range nodes {
			if n.chains != nil && n.chains != p.End {
				n.chains.Close(ctx)
			}
		}
	}()
	if err := p.sample(ctx, run, nodes); err != nil {
		return mcmc.Measured{}, err
	}
	method := p.rule(nodes)
	for lines := method.firstLines(nodes[0], nodes[1]); len(nodes) <= lines; {
		nodes = halve(method, nodes, everyLine)
	}
	for {
		if err := p.sample(ctx, run, nodes); err != nil {
			return mcmc.Measured{}, err
		}
		errors := method.errors(nodes)
		integral := mcmc.Measured{Value: method.integral(nodes), Error: floats.Norm(errors, 2)}
		finer := method.refine(nodes, max(integral.Error, p.Tolerance))
		if len(finer) > mostNodes {
			return integral, &mcmc.Failure{Cause: mcmc.SeparateModes, Coefficients: p.To}
		} else if len(finer) > len(nodes) {
			nodes = finer
			continue
		}
		if done, err := p.lengthen(ctx, run, nodes, errors, work); done || err != nil {
			return integral, err
		}
	}
}

// lengthen draws more, unless the errors are within the tolerance or as small as the budget allows.
func (p Path) lengthen(ctx context.Context, run *mcmc.Run, nodes []*node, errors []float64, work float64) (done bool, _ error) {
	var sets []*mcmc.Chains
	for _, n := range nodes {
		sets = append(sets, n.chains)
	}
	shares := mcmc.Affordable(sets, numeric.Scaled(1/p.Tolerance, errors), work)
	demands := besideNeighbours(sets, errors)
	if shares.Ratio() <= 1 && len(demands) == 0 {
		return true, nil
	}
	demands = append(demands, shares)
	run.Forecast(mcmc.Needed(sets, demands...))
	err := run.Refine(ctx, sets, demands...)
	if failure := mcmc.AsFailure(err); failure != nil && failure.Cause == mcmc.TooSlow {
		return true, nil
	}
	return false, err
}

// besideNeighbours asks for more steps at a node whose integrand never moved, unless it has made a
// fair share of its neighbours'. Its error looks like none, when it may only have missed a rare move.
func besideNeighbours(sets []*mcmc.Chains, errors []float64) (demands []mcmc.Errors) {
	const fairShare = 0.25
	for at, c := range sets {
		if errors[at] > 1e-9 {
			continue
		}
		longest := max(sets[max(0, at-1)].Draws().Steps(), sets[min(len(sets)-1, at+1)].Draws().Steps())
		if growth := fairShare * longest / c.Draws().Steps(); growth > 1 {
			demand := make(mcmc.Errors, len(sets))
			demand[at] = math.Sqrt(growth)
			demands = append(demands, demand)
		}
	}
	return demands
}

func (p Path) rule(ends []*node) rule {
	way := p.curve(ends[0], ends[1])
	if spectral := (chebyshev{way}); p.Finite == nil && spectral.suits(ends) {
		return spectral
	}
	return hermite{way}
}

// sample gives each new node a chain, and brings every node's moments up to date.
func (p Path) sample(ctx context.Context, run *mcmc.Run, nodes []*node) error {
	var fresh []*mcmc.Chains
	sweep, last := float64(p.Family.Sweep()), nodes[len(nodes)-1].chains
	for _, n := range nodes {
		if n.chains != nil {
			continue
		}
		target := mcmc.Target{Coefficients: n.coefficients[:len(p.To)]}
		if exponent := n.coefficients[len(p.To)]; p.Bias != nil && exponent > 0 {
			target.Bias = family.Power{Bias: p.Bias, Exponent: exponent}
		}
		n.chains = run.Part(n.position).NewChains(p.Family, target, family.Start{Origin: family.Observed})
		// Chains mix within about a sweep where pairs are independent, and slow down late on the way.
		if n.chains.Time = 2 * sweep; last != nil {
			n.chains.Time = sweep * math.Pow(max(1, last.Time/sweep), n.position*n.position)
		}
		fresh = append(fresh, n.chains)
	}
	if err := run.Equilibrate(ctx, fresh...); err != nil {
		return err
	}
	for _, n := range nodes {
		if n.draws != nil && n.draws.Steps() == n.chains.Draws().Steps() {
			continue
		}
		n.draws = n.chains.Draws().Rewritten(len(n.coefficients), func(row []float64) []float64 {
			if p.Bias == nil {
				return append(row, 0)
			}
			return append(row, p.Bias.LogWeight(row))
		})
		n.mean, n.covariance = n.draws.Moments()
	}
	return nil
}

// curve returns a rational cubic that leaves and arrives in the directions which keep the bending
// statistics' means still.
func (p Path) curve(first, last *node) curve {
	direct := p.direct(first, last)
	detour := func(end *node) []float64 {
		if len(p.Bend) > 0 {
			if inverse := numeric.Invert(numeric.PickSquare(end.covariance, p.Bend)); inverse != nil {
				return numeric.Times(inverse, numeric.Pick(numeric.Times(end.covariance, direct.velocity(end.position)), p.Bend))
			}
		}
		return make([]float64, len(p.Bend))
	}
	leaving, arriving := detour(first), detour(last)
	// Where the statistics come to rest early on the way, as towards a limit, the first direction holds only
	// that long. Kept up, it would send the bending coefficients far out, where chains freeze.
	const mostTension = 1000
	speed := func(end *node, detour []float64) float64 {
		return math.Sqrt(max(1e-12, numeric.Quadratic(end.covariance, numeric.Moved(direct.velocity(end.position), p.Bend, -1, detour))))
	}
	tension := min(mostTension, max(0, speed(first, leaving)/speed(last, arriving)-1))
	at := func(u, bend float64) []float64 {
		bend /= 1 + tension*u*(1-u)
		return numeric.Moved(numeric.Moved(direct(u), p.Bend, -bend*u*(1-u)*(1-u), leaving), p.Bend, bend*u*u*(1-u), arriving)
	}
	finite := func(coefficients []float64) bool { return p.Finite == nil || p.Finite(coefficients[:len(p.To)]) }
	// Variances have no bound at the edge of the finite region, so the curve goes at most halfway there.
	bend := 1.0
	for u := 1.0 / 64; u < 1; u += 1.0 / 64 {
		for bend > 1e-6 && !finite(at(u, 2*bend)) {
			bend /= 2
		}
	}
	return func(u float64) []float64 { return numeric.Within(finite, at(u, 0), at(u, bend)) }
}

// direct is the straight line, except that a bias comes on early and the coefficients cancel its pull
// at the means that are due at each position. It then acts as a restraint whose centre moves
// with the path, so that no chain on the way can jump between modes.
func (p Path) direct(first, last *node) curve {
	straight := func(u float64) []float64 { return numeric.Between(first.coefficients, last.coefficients, u) }
	if p.Bias == nil || p.Finite != nil {
		return straight
	}
	pull := func(end *node) []float64 {
		return append(fd.Gradient(nil, p.Bias.LogWeight, end.mean[:len(p.To)], &fd.Settings{Formula: fd.Central, Step: 1}), 0)
	}
	leaving, arriving := pull(first), pull(last)
	return func(u float64) []float64 {
		exponent := 1 - (1-u)*(1-u)*(1-u)
		coefficients := numeric.Plus(numeric.Plus(straight(u), u, arriving), -exponent, numeric.Between(leaving, arriving, u))
		coefficients[len(p.To)] = exponent
		return coefficients
	}
}
