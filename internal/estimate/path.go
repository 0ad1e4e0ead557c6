package estimate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"ergmlab/internal/numeric"
	"ergmlab/internal/parallel"
)

// Path is a way from known coefficients to those at which a normaliser is wanted.
type Path struct {
	Family Family
	From   Anchor
	To     []float64
	// Bend lists coefficients that may leave the straight line so as to hold their
	// statistics steady, which shortens the way as the chains feel it.
	Bend []int
	// Allowed and StationSteps are as in Problem.
	Allowed      func(coefficients []float64) bool
	StationSteps float64
	Tolerance    float64
	// AtEnd, if set, holds draws at To that are already made.
	AtEnd *Draws
}

// station is a point on a path, with the draws made there.
type station struct {
	position     float64
	coefficients []float64
	draws        *Draws
	// time is the autocorrelation time of the slowest statistic, in steps.
	time       float64
	mean       []float64
	covariance *mat.SymDense
}

const (
	firstStations = 9
	maxStations   = 129
)

// LogNormalizer integrates the mean statistics along a path. Between stations it uses
// the cubic Hermite rule, whose slopes are the variances. Stations are added where the
// rule is rough, and draws go where they lower the error most.
func (e *Engine) LogNormalizer(ctx context.Context, path Path) (Measured, error) {
	known := path.From.LogNormalizer
	if floats.Equal(path.From.Coefficients, path.To) {
		return known, nil
	}
	ends := []*station{{position: 0, coefficients: path.From.Coefficients}, {position: 1, coefficients: path.To}}
	if path.AtEnd != nil {
		_, time := path.AtEnd.slowest()
		ends[1].take(path.AtEnd, time)
	}
	if err := e.scout(ctx, path, ends); err != nil {
		return Measured{}, err
	}
	place := path.curve(ends[0], ends[1])
	stations := []*station{ends[0]}
	for at := 1; at < firstStations-1; at++ {
		stations = append(stations, place(float64(at)/(firstStations-1)))
	}
	stations = append(stations, ends[1])

	tolerance := left(path.Tolerance, known.Error)
	for {
		if err := e.scout(ctx, path, stations); err != nil {
			return Measured{}, err
		}
		errors := stationErrors(stations)
		total := floats.Norm(errors, 2)
		finer := refine(stations, place, max(total, tolerance))
		if path.Allowed != nil && len(finer) == len(stations) {
			finer = halve(stations, place, func(pair int) bool { return steep(stations[2*pair:][:3]) })
		}
		if len(finer) > len(stations) {
			if len(finer) > maxStations {
				return Measured{}, &Trouble{Cause: Disagreed, Coefficients: path.To}
			}
			stations = finer
			continue
		}
		if total <= tolerance {
			return Measured{known.Value + integral(stations...), math.Hypot(total, known.Error)}, nil
		}
		if err := e.reinforce(ctx, path.Family, stations, errors, tolerance); err != nil {
			return Measured{}, err
		}
	}
}

// left is what remains of a tolerance once an independent error is spent, but at least half.
func left(tolerance, spent float64) float64 {
	return math.Sqrt(max(tolerance*tolerance-spent*spent, tolerance*tolerance/4))
}

// take adds draws, made at the station's interval, to those that it has.
func (s *station) take(draws *Draws, time float64) {
	if s.draws == nil {
		s.draws, s.time = &Draws{Dim: draws.Dim, Interval: draws.Interval}, time
	}
	s.draws.Chains = append(s.draws.Chains, draws.Chains...)
	s.mean, s.covariance = s.draws.moments()
}

// scout makes a short run at each station that has no draws.
func (e *Engine) scout(ctx context.Context, path Path, stations []*station) error {
	var fresh []*station
	var teams []*team
	// The slow stations, which lie late, go first so that the threads finish together.
	for _, s := range slices.Backward(stations) {
		if s.draws == nil {
			scouts := e.newTeam(path.Family, Observed)
			// Most stations mix faster than the estimate does.
			scouts.time /= 2
			fresh, teams = append(fresh, s), append(teams, scouts)
		}
	}
	return e.eachTeam(ctx, teams, func(at int) error {
		draws, err := teams[at].draw(ctx, fresh[at].coefficients, path.StationSteps)
		if err == nil {
			fresh[at].take(draws, teams[at].time)
		}
		return err
	})
}

// eachTeam runs a task for each team of one chain, and returns the first team's Trouble if any.
func (e *Engine) eachTeam(ctx context.Context, teams []*team, task func(at int) error) error {
	troubles := make([]*Trouble, len(teams))
	err := parallel.Each(ctx, e.Threads, len(teams), func(at int) error {
		err := task(at)
		if troubles[at] = asTrouble(err); err != nil && troubles[at] == nil {
			return err
		}
		dismiss(ctx, teams[at].walkers)
		return nil
	})
	for _, trouble := range troubles {
		if err == nil && trouble != nil {
			return trouble
		}
	}
	return err
}

// curve returns the stations of a cubic that leaves and arrives in the directions
// which keep the bending statistics' means still.
func (path Path) curve(first, last *station) func(position float64) *station {
	whole := floats.SubTo(make([]float64, len(path.To)), path.To, path.From.Coefficients)
	detour := func(end *station) []float64 {
		if len(path.Bend) > 0 {
			if inverse := numeric.Invert(numeric.PickSquare(end.covariance, path.Bend)); inverse != nil {
				return numeric.Times(inverse, numeric.Pick(numeric.Times(end.covariance, whole), path.Bend))
			}
		}
		return make([]float64, len(path.Bend))
	}
	leaving, arriving := detour(first), detour(last)
	bounds := Problem{Allowed: path.Allowed}
	at := func(u, bend float64) []float64 {
		straight := between(path.From.Coefficients, path.To, u)
		return numeric.Moved(numeric.Moved(straight, path.Bend, -bend*u*(1-u)*(1-u), leaving), path.Bend, bend*u*u*(1-u), arriving)
	}
	// Variances have no bound at the edge of what is allowed, so the curve goes at most halfway there.
	bend := 1.0
	for u := 1.0 / 64; u < 1; u += 1.0 / 64 {
		for bend > 1e-6 && !bounds.allows(at(u, 2*bend)) {
			bend /= 2
		}
	}
	return func(u float64) *station {
		return &station{position: u, coefficients: bounds.inside(at(u, 0), at(u, bend))}
	}
}

func (s *station) towards(other *station) []float64 {
	return floats.SubTo(make([]float64, len(s.coefficients)), other.coefficients, s.coefficients)
}

// integral follows straight lines from station to station.
func integral(stations ...*station) float64 {
	sum := 0.0
	for at, to := range stations[1:] {
		from := stations[at]
		line := from.towards(to)
		sum += (floats.Dot(line, from.mean)+floats.Dot(line, to.mean))/2 +
			(numeric.Quadratic(from.covariance, line)-numeric.Quadratic(to.covariance, line))/12
	}
	return sum
}

// stationErrors returns each station's share of the integral's Monte Carlo error.
func stationErrors(stations []*station) []float64 {
	errors := make([]float64, len(stations))
	for at, s := range stations {
		arriving, leaving := stations[max(0, at-1)].towards(s), s.towards(stations[min(len(stations)-1, at+1)])
		meanArriving, meanLeaving := floats.Dot(arriving, s.mean), floats.Dot(leaving, s.mean)
		errors[at] = s.draws.Map(func(row []float64) float64 {
			a, b := floats.Dot(arriving, row)-meanArriving, floats.Dot(leaving, row)-meanLeaving
			return (a+b)/2 + (b*b-a*a)/12
		}).MeanError()
	}
	return errors
}

// refine halves both lines of each pair whose middle station changes the integral much.
// Halving cuts the rule's error sixteenfold, which turns that change into an estimate of it.
func refine(stations []*station, place func(float64) *station, noise float64) []*station {
	pairs := len(stations) / 2
	roughness, total := make([]float64, pairs), 0.0
	for pair := range pairs {
		a, b, c := stations[2*pair], stations[2*pair+1], stations[2*pair+2]
		roughness[pair] = math.Abs(integral(a, b, c)-integral(a, c)) / 15
		total += roughness[pair]
	}
	if total <= noise/3 {
		return stations
	}
	return halve(stations, place, func(pair int) bool { return roughness[pair] >= total/float64(2*pairs) })
}

// steep reports whether the variance along some line both matters and changes manyfold, as it
// does near the edge of what is allowed. There the rule's error hides in the noise of that variance.
func steep(stations []*station) bool {
	const negligible, manyfold = 0.25, 4
	for at, to := range stations[1:] {
		line := stations[at].towards(to)
		first, last := numeric.Quadratic(stations[at].covariance, line), numeric.Quadratic(to.covariance, line)
		if max(first, last) > manyfold*min(first, last)+negligible {
			return true
		}
	}
	return false
}

// halve adds a station to both lines of each chosen pair.
func halve(stations []*station, place func(float64) *station, chosen func(pair int) bool) []*station {
	finer := stations[:1:1]
	for pair := range len(stations) / 2 {
		for at := 2 * pair; at < 2*pair+2; at++ {
			if chosen(pair) {
				finer = append(finer, place((stations[at].position+stations[at+1].position)/2))
			}
			finer = append(finer, stations[at+1])
		}
	}
	return finer
}

// reinforce shares out new draws so as to reach the tolerance in the fewest steps.
func (e *Engine) reinforce(ctx context.Context, family Family, stations []*station, errors []float64, tolerance float64) error {
	const maxGrowth = 6
	needs := make([]float64, len(stations))
	for at, s := range stations {
		needs[at] = errors[at] * math.Sqrt(s.draws.steps())
	}
	aim := 0.96 * tolerance
	floats.Scale(floats.Sum(needs)/(aim*aim), needs)
	type task struct {
		station *station
		records int
		draws   *Draws
	}
	var tasks []task
	var teams []*team
	missing := 0.0
	for at, s := range slices.Backward(stations) {
		missing += max(0, needs[at]-s.draws.steps())
		// An error judged from a short run is itself rough, so runs grow by stages.
		steps := min(needs[at]-s.draws.steps(), maxGrowth*s.draws.steps())
		if steps <= 0 {
			continue
		}
		steps = max(steps, shortestRun/2*s.time)
		chains := math.Ceil(steps / max(floats.Sum(needs)/16, 100*s.time))
		for range int(chains) {
			tasks = append(tasks, task{station: s, records: int(math.Ceil(steps / chains / float64(s.draws.Interval)))})
			teams = append(teams, e.newTeam(family, Observed))
		}
	}
	e.expect(missing)
	if missing > 4000*greatestPatience(family) {
		worst := stations[floats.MaxIdx(needs)]
		slowest, _ := worst.draws.slowest()
		return &Trouble{Cause: TooSlow, Statistic: slowest, Coefficients: worst.coefficients}
	}
	err := e.eachTeam(ctx, teams, func(at int) (err error) {
		s := tasks[at].station
		tasks[at].draws, err = teams[at].sample(ctx, law{coefficients: s.coefficients}, int(6*s.time), tasks[at].records, s.draws.Interval)
		return err
	})
	if err != nil {
		return err
	}
	for _, done := range tasks {
		done.station.take(done.draws, 0)
	}
	return nil
}
