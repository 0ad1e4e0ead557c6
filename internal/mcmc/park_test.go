package mcmc

import (
	"context"
	"encoding/binary"
	"slices"
	"testing"

	"ergmlab/internal/common/rng"
	"ergmlab/internal/family"
)

// odometers is a large family whose one statistic counts the steps.
type odometers struct{}

type odometer struct {
	family.Chain
	steps uint64
}

func (odometers) Sweep() int { return largeSweep }

func (odometers) NewChain(_ context.Context, start family.Start, _ []float64, _ *rng.Stream) (family.Chain, error) {
	steps, _ := binary.Uvarint(start.Saved)
	return &odometer{steps: steps}, nil
}

func (o *odometer) Run(steps int)                       { o.steps += uint64(steps) }
func (o *odometer) Statistics() []float64               { return []float64{float64(o.steps)} }
func (o *odometer) Save() []byte                        { return binary.AppendUvarint(nil, o.steps) }
func (*odometer) SetBias(family.Bias)                   {}
func (*odometer) Tune(int)                              {}
func (*odometer) Settle() bool                          { return true }
func (*odometer) Escaped() bool                         { return false }
func (*odometer) Work() float64                         { return 0 }
func (*odometer) Enforce(context.Context) (bool, error) { return false, nil }

func TestLargeChainsRestWithoutTheirMemoryAndGoOn(t *testing.T) {
	journal, _ := OpenJournal(nil)
	// The second run replays the first one's journal, and goes further.
	for _, want := range [][]float64{{10, 20}, {10, 20, 30}} {
		run := NewRun(Options{Threads: 2, Journal: journal})
		chains := run.NewChains(odometers{}, Target{Coefficients: []float64{0}}, family.Starts(family.Observed, family.Dense)...)
		for range want {
			if err := run.Sample(t.Context(), chains, 1, 10); err != nil {
				t.Fatal(err)
			}
		}
		for at, chain := range chains.chains {
			if got := chains.Trace().Chains[at]; chain.runner != nil || !slices.Equal(got, want) {
				t.Errorf("chain %d drew %v, want %v; it is held: %t", at, got, want, chain.runner != nil)
			}
		}
	}
}
