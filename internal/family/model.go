package family

import (
	"context"
	"math"

	"ergmlab/internal/common/logit"
	"ergmlab/internal/common/numeric"
	"ergmlab/internal/common/rng"
	"ergmlab/internal/data/network"
)

// Model is a Family bound to an observed network. It never changes, and every vector that
// it takes or gives covers all of Description.Statistics.
type Model interface {
	Family
	Describe() *Description
	// Observed counts the network's statistics, with unobserved pairs as absent.
	Observed(ctx context.Context) ([]float64, error)
	// Conditional is the model with the observed pairs held as they are, or nil if all are observed.
	Conditional() Model

	// At maps parameters, as Description.Parameters names them, to the model and the finite
	// coefficients whose chains draw from that distribution.
	At(ctx context.Context, parameters []float64) (Model, []float64, error)
	// Reshaped returns the model at other values of its curved parameters, keyed by statistic.
	Reshaped(ctx context.Context, shapes map[int]float64) (Model, error)
	// Standardised returns an equivalent model whose free statistics are far from collinear,
	// and its basis. The basis is nil if they are so already.
	Standardised(ctx context.Context, free []int) (Model, *Basis, error)

	// Guess refuses a fit that cannot be made. Otherwise it returns coefficients from which
	// Newton's method can start, with the offsets and the held coefficients in place.
	Guess(offsets []float64) ([]float64, error)
	// Finite reports whether the normaliser is finite. The set of such coefficients is convex.
	Finite(coefficients []float64) bool
	// Neighbours gives the changes in the statistics that changing one observed pair can make, or nil.
	Neighbours(ctx context.Context, coverage Coverage) (*logit.Design, error)
	// Pseudolikelihood is nil where no pair can change alone. Unless Exhaustive, it may be rough.
	Pseudolikelihood(ctx context.Context, coverage Coverage) (Likelihood, error)
	// ClosedForm is the likelihood itself, or nil if it cannot be computed.
	ClosedForm(ctx context.Context) (*ClosedForm, error)
	// Enumerate visits every network of the support, unless there may be more than the limit.
	Enumerate(ctx context.Context, limit float64, visit func(statistics []float64, logBase float64)) (bool, error)
	// Reference returns a member of the family with independent pairs, fitted to the data in
	// its free coefficients. Its other dyad-independent coefficients are the given ones.
	Reference(ctx context.Context, coefficients []float64, free []int) (*Reference, error)
	// Extreme returns a network that chains might never find although the coefficients favour
	// it, such as the complete graph. It may return nil.
	Extreme(ctx context.Context, coefficients []float64) (*Extreme, error)
	// Settled counts the pairs that infinite coefficients in this direction settle, each by
	// itself, and may word which they are.
	Settled(ctx context.Context, direction []float64) (pairs float64, words string, err error)
}

// Reference is a distribution whose normaliser is known.
type Reference struct {
	Coefficients []float64
	// Covers lists the coefficients that may be other than zero.
	Covers []int
	// LogNormalizer is that of Relaxed, or else of the model itself. It is NaN if unknown.
	LogNormalizer func(coefficients []float64) float64
	// Relaxed, if set, is the family without some constraints, which its chains check in Settle.
	Relaxed Family
	// Sparser, if set, is a direction of the coefficients in which those constraints hold more often.
	Sparser []float64
}

// Extreme is a network far from the data.
type Extreme struct {
	Statistics []float64
	// LogWeight is its unnormalised log probability.
	LogWeight float64
	// Escaped is set if a chain that reached it would count as escaped.
	Escaped bool
	// Offered is set if there may be modes on the way to it that a dense start would miss.
	Offered bool
	// LogVolume, if set, bounds the log of the number of networks as large as the given one.
	LogVolume func(like *network.Network) float64
}

// Outweighs reports whether the network is far likelier than all networks of another's size
// would be together, if each had that other's log weight.
func (e *Extreme) Outweighs(other *network.Network, logWeight float64) bool {
	// The margin covers the swing of a chain's weight from one draw to the next.
	margin := 30 + 10*math.Sqrt(float64(len(other.Ties)))
	return e.LogVolume != nil && e.LogWeight > logWeight+e.LogVolume(other)+margin
}

// Profiled is a Model whose data depend on further parameters, as a GERGM's do on its regression.
type Profiled interface {
	// Profile replaces coefficients · observed statistics in the log-likelihood: it is the
	// maximum of the data's part over those parameters, or -Inf if there is none.
	Profile(ctx context.Context, coefficients []float64) numeric.Evaluation
	// Nuisance returns those parameters at the maximum, or nil if there is none.
	Nuisance(ctx context.Context, coefficients []float64) ([]Nuisance, error)
}

// Nuisance is a parameter that a profile likelihood has maximised over.
type Nuisance struct {
	Name string
	// Variance is that at fixed coefficients.
	Estimate, Variance float64
	// Slopes is how far it moves for a unit of each coefficient.
	Slopes []float64
}

// Matcher is a Model that can be fitted to target statistics in place of a network's.
type Matcher interface {
	// CheckTarget refuses a target at little cost.
	CheckTarget(target []float64) error
	// TargetTies is about how many ties a network with these statistics has.
	TargetTies(target []float64) float64
	// Matching returns the model of a network whose statistics are the target, or near it.
	Matching(ctx context.Context, target []float64, random *rng.Stream) (Model, error)
}

// Coverage says how far a model goes to look at every pair before it turns to a sample of them.
type Coverage int

const (
	// Quick serves a first look.
	Quick Coverage = iota
	// Thorough serves a fit that has other evidence, such as its chains.
	Thorough
	// Exhaustive serves a fit that rests on the pairs alone.
	Exhaustive
)

// Conditioner is a Model that gives the log-odds of one tie, given the rest of the network.
type Conditioner interface {
	// Toggle returns what the tie adds to each statistic. held says why the support keeps the
	// pair as it is, or is empty.
	Toggle(ctx context.Context, pair network.Tie) (change []float64, held string, err error)
	// Toggles readies the observed network for questions about many pairs.
	Toggles(ctx context.Context) (Toggles, error)
}

// Toggles tells what each pair's tie adds to the observed network. It serves one goroutine.
type Toggles interface {
	// Change fills dst with what the tie adds to each statistic, unless the pair is fixed.
	Change(pair network.Tie, dst []float64) PairState
	// EachGroup visits one example, and the size, of each group of free pairs that Change cannot tell apart
	// and whose nodes agree in the key, which may be nil. If the groups are too many it visits a
	// weighted sample, and is not exact. Unless thorough, it does so sooner. It may visit fixed pairs too.
	EachGroup(ctx context.Context, key []float64, thorough bool, visit func(example network.Tie, pairs float64)) (exact bool, err error)
}

// PairState is how a pair stands in the observed network.
type PairState struct {
	Tied, Unobserved bool
	// Fixed is set if the constraints hold the pair as observed, and Forbidden if
	// its tie would pass the degeneracy bound or a cap on degrees.
	Fixed, Forbidden bool
}
