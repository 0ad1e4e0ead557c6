package estimate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/numeric"
)

// flatSearch finds the estimate where ordinary chains cannot cross between modes. Its
// chains follow a law that is flat along one axis, and their draws are weighted back.
type flatSearch struct {
	search
	chains       *team
	coefficients []float64
	landscape    *landscape
	// crossing is the estimated number of steps from one end of the range to the other.
	crossing   float64
	roundTrips int
	spent      float64
}

const (
	leastRoundTrips = 24
	recordsPerRound = 8000
	// A wall matters if the mass beside it could shift the mean by this many deviations.
	wallInfluence = 0.004
	// flatBudget is in units of greatestPatience.
	flatBudget = 1000
)

// calm halves the dependent terms' coefficients, which leaves one mode that ordinary chains can sample.
func (p *Problem) calm(coefficients []float64) []float64 {
	calm := slices.Clone(coefficients)
	for _, c := range p.Free {
		if p.Dependent[c] {
			calm[c] /= 2
		}
	}
	return calm
}

// start chooses a first range that covers the data, the calm law and any given statistics.
func (f *flatSearch) start(ctx context.Context, mustCover []float64) error {
	p := f.problem
	a := p.axis(f.coefficients)
	scouts := f.engine.newTeam(p.Family, Sparse, Sparse)
	defer dismiss(ctx, scouts.walkers)
	draws, err := scouts.draw(ctx, p.calm(f.coefficients), 100*scouts.time)
	if err != nil {
		return err
	}
	places, observed := slices.Concat(draws.Map(a.place)...), a.place(p.Observed)
	low, high := min(observed, floats.Min(places)), max(observed, floats.Max(places))
	// The data lie near one end of that interval, and need as much room on their other side.
	if room := max(high-low, 1e-6); observed-low < high-observed {
		low = observed - room
	} else {
		high = observed + room
	}
	if mustCover != nil {
		low, high = min(low, a.place(mustCover)), max(high, a.place(mustCover))
	}
	f.landscape, f.crossing = newLandscape(a, low, high), 50*float64(p.Family.Sweep())
	f.chains = f.engine.newTeam(p.Family, fourObserved...)
	return nil
}

// run returns the top once it is precise, the range is wide enough, and fresh ordinary
// chains from sparse and dense starts settle inside the range.
func (f *flatSearch) run(ctx context.Context, mustCover []float64) (*summit, error) {
	f.engine.begin("Mapping the law with flat-histogram chains", 0.85, 0)
	defer f.finish(ctx)
	if err := f.start(ctx, mustCover); err != nil {
		return nil, err
	}
	defer dismiss(ctx, f.chains.walkers)
	steps, learnt := 0.0, false
	for range maxRounds {
		if !learnt {
			if err := f.learn(ctx); err != nil {
				return nil, err
			}
			steps, learnt, f.roundTrips = 0, true, 0
		}
		surface, err := f.produce(ctx, max(steps, 16*f.crossing))
		if err != nil {
			return nil, err
		}
		move, top := surface.advance(f.coefficients)
		f.coefficients = move.to
		f.engine.visit(f.coefficients)
		fitted := surface.whole.at(f.coefficients)
		f.landscape = f.landscape.levelled(fitted)
		if learnt = !f.widenAtWalls(fitted); !learnt || top == nil {
			continue
		}
		if roughness := f.roughness(top, f.problem.calm(f.coefficients)); roughness > 1 || f.roundTrips < leastRoundTrips {
			steps = max(f.stepsWanted(top, roughness), 2*f.crossing*float64(leastRoundTrips-f.roundTrips))
			continue
		}
		if learnt, err = f.coversFreshChains(ctx); err != nil || learnt {
			return top, err
		}
	}
	return nil, f.unsettled(f.coefficients)
}

// spend fails once the search has had its share of steps.
func (f *flatSearch) spend(steps float64) error {
	if f.spent += steps; f.spent > flatBudget*greatestPatience(f.problem.Family) {
		return &Trouble{Cause: TooSlow, Statistic: f.landscape.leading, Coefficients: f.coefficients}
	}
	return nil
}

// produce draws under the frozen landscape and pools the draws.
func (f *flatSearch) produce(ctx context.Context, steps float64) (*surface, error) {
	if err := f.spend(steps); err != nil {
		return nil, err
	}
	follow := law{f.coefficients, f.landscape}
	interval := int(math.Ceil(steps / recordsPerRound))
	draws, err := f.chains.sample(ctx, follow, int(f.crossing/4), f.chains.recordsFor(steps, interval), interval)
	if err != nil {
		return nil, err
	}
	places := draws.Map(f.landscape.place)
	all, count := slices.Concat(places...), 0
	for _, chain := range places {
		passages := newCrossings(floats.Min(all), floats.Max(all))
		for _, place := range chain {
			passages.see(place)
		}
		count += passages.count
	}
	f.roundTrips += count / 2
	f.crossing = draws.steps() / float64(count+2)
	return f.add(ctx, run{follow, draws, places.EffectiveSize()})
}

// widenAtWalls widens the range wherever the fitted law presses against its end.
func (f *flatSearch) widenAtWalls(fitted *tilt) bool {
	l := f.landscape
	masses, rows := l.masses(fitted)
	mean := l.place(fitted.pool.centre) + l.place(fitted.mean)
	deviation := math.Sqrt(numeric.Quadratic(fitted.covariance(), l.direction))
	edge, low, high := max(2, len(masses)/12), l.low, l.high()
	presses := func(from, to int, wall float64) bool {
		reached := slices.Max(rows[from:to]) > 0
		return reached && floats.Sum(masses[from:to])*math.Abs(wall-mean) > wallInfluence*deviation
	}
	// Widening past what any network can reach costs nothing but empty bins.
	if presses(0, min(edge, len(masses)), low) {
		low -= (l.high() - l.low) / 4
	}
	if presses(max(0, len(masses)-edge), len(masses), high) {
		high += (l.high() - l.low) / 2
	}
	if low == l.low && high == l.high() {
		return false
	}
	f.landscape = l.widened(low, high)
	return true
}

// coversFreshChains reports whether ordinary chains at the estimate come into the range
// from both kinds of start. If one stays outside, there is a mode there to be weighed,
// and the range is widened to it.
func (f *flatSearch) coversFreshChains(ctx context.Context) (bool, error) {
	fresh := f.engine.newTeam(f.problem.Family, sparseAndDense...)
	defer dismiss(ctx, fresh.walkers)
	l := f.landscape
	for try := range 4 {
		draws, err := fresh.sample(ctx, law{coefficients: f.coefficients}, 0, 64, int(f.crossing/64)<<try+1)
		if err != nil {
			return false, err
		}
		low, high := l.low, l.high()
		for _, places := range draws.from(32).Map(l.place) {
			if floats.Min(places) >= l.high() || floats.Max(places) < l.low {
				low, high = min(low, floats.Min(places)), max(high, floats.Max(places))
			}
		}
		if low == l.low && high == l.high() {
			f.landscape = l
			return true, nil
		}
		f.landscape = l.widened(low, high)
	}
	return false, nil
}
