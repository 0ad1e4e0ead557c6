// Package family says what inference may ask of a network model. The binary and weighted
// models in the folders below implement it, and wrappers such as Tapered stack on any of them.
package family

import (
	"context"

	"ergmlab/internal/common/rng"
	"ergmlab/internal/data/network"
)

// Family is the distributions proportional to exp(coefficients · statistics) on some support.
type Family interface {
	// Sweep is about the number of steps in which a chain touches each part of its state.
	Sweep() int
	// NewChain returns a chain that follows the given coefficients from the given start.
	NewChain(ctx context.Context, start Start, coefficients []float64, random *rng.Stream) (Chain, error)
}

// Chain is a Markov chain of a Family. Package mcmc runs it.
type Chain interface {
	SetCoefficients(coefficients []float64)
	// SetBias multiplies the distribution by a function of the statistics, or by none if nil.
	SetBias(bias Bias)
	// Tune is Run, except that the chain may adapt its proposals.
	Tune(steps int)
	Run(steps int)
	// Settle must follow Run before the chain is read. It returns false if the network breaks
	// a lazily checked constraint; the chain must then run on.
	Settle() bool
	// Enforce goes back to a recent network within the support, and checks every constraint
	// at every step from then on. It returns false if the chain did so already.
	Enforce(ctx context.Context) (bool, error)
	// Escaped reports that the chain has run so far from the data that it is of no use.
	Escaped() bool
	// Work forecasts the CPU seconds of all steps so far. It counts and never times, so that runs repeat.
	Work() float64

	// Statistics may return a slice that changes as the chain runs.
	Statistics() []float64
	// Network returns a copy of the current network.
	Network() *network.Network
	// Save returns the current network, for Start.Saved.
	Save() []byte
}

// Parted is a Chain of parts that are independent unless it has a bias.
type Parted interface {
	Biased() bool
	// AppendRecords appends the statistics after each of so many runs of a chain that has no bias and checks nothing
	// lazily. It takes one part through all of them before the next, since many parts do not fit in a core's cache.
	// If running a part fails, it appends only the statistics at which it stopped.
	AppendRecords(records []float64, runs, steps int, run func(part Chain, steps int) error) ([]float64, error)
}

// Origin is a kind of starting network.
type Origin string

// The origins. For a weighted family, sparse and dense mean low and high weights.
const (
	Observed Origin = "observed"
	Sparse   Origin = "sparse"
	Dense    Origin = "dense"
	// Densest is the network of Model.Extreme. It is used only if that offers it.
	Densest Origin = "densest"
)

// Start is where a chain begins: at Saved if that is not nil, else at its Origin.
type Start struct {
	Origin Origin
	Saved  []byte
}

// Starts returns a start for each origin.
func Starts(origins ...Origin) []Start {
	starts := make([]Start, len(origins))
	for at, origin := range origins {
		starts[at].Origin = origin
	}
	return starts
}
