package bayes

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"ergmlab/internal/common/numeric"
	"ergmlab/internal/common/parallel"
	"ergmlab/internal/common/rng"
	"ergmlab/internal/mcmc"
)

// sampler draws coefficients from a posterior whose likelihood can be evaluated. It proposes from a
// Student distribution that is fitted to the posterior, and those proposals also measure the evidence.
// Where few are accepted it adds elliptical slice steps (Nishihara, Murray and Adams 2014).
type sampler struct {
	*Problem
	*frame
	likelihood Likelihood
	run        *mcmc.Run
	slices     bool
	chains     []*chain
}

type chain struct {
	random *rng.Stream
	at     point
	// draws and the log weights of all proposals are those since the frame last changed.
	draws, logWeights     []float64
	accepted, evaluations int
}

// point has the log of its posterior density over its proposal density as its weight.
type point struct {
	scores, coefficients []float64
	logWeight            float64
}

func newSampler(run *mcmc.Run, p *Problem, f *frame, likelihood Likelihood) *sampler {
	s := &sampler{Problem: p, frame: f, likelihood: likelihood, run: run}
	for at := range samplerChains {
		c := &chain{random: run.Stream(uint64(at))}
		// Starts lie further apart than draws do, so that R-hat can tell.
		c.at = s.point(c, normalScores(c.random, len(f.free), 2))
		for tries := 0; !(c.at.logWeight > -math.MaxFloat64) && tries < mostShrinks; tries++ {
			c.at = s.point(c, numeric.Scaled(0.5, c.at.scores))
		}
		s.chains = append(s.chains, c)
	}
	return s
}

// freedom gives the proposals heavier tails than any posterior under a normal prior has.
func (s *sampler) freedom() float64 { return 6 + float64(len(s.free)) }

func (s *sampler) point(c *chain, scores []float64) point {
	p := point{scores: scores, coefficients: s.coefficients(scores), logWeight: math.Inf(-1)}
	if s.Model.Finite(p.coefficients) {
		c.evaluations++
		logProposal := -(s.freedom() + float64(len(scores))) / 2 * math.Log1p(floats.Dot(scores, scores)/s.freedom())
		if logWeight := s.likelihood.Log(p.coefficients) + s.Prior.LogDensity(p.coefficients) - logProposal; !math.IsNaN(logWeight) {
			p.logWeight = logWeight
		}
	}
	return p
}

// spread draws normal scores whose variance is squares over a chi-squared variable.
func (s *sampler) spread(c *chain, squares, freedom float64) []float64 {
	return normalScores(c.random, len(s.free), math.Sqrt(squares/distuv.ChiSquared{K: freedom, Src: c.random}.Rand()))
}

func (s *sampler) step(c *chain) {
	proposed := s.point(c, s.spread(c, s.freedom(), s.freedom()))
	c.logWeights = append(c.logWeights, proposed.logWeight)
	if c.random.Accept(proposed.logWeight - c.at.logWeight) {
		c.at = proposed
		c.accepted++
	}
	if s.slices {
		s.slice(c)
	}
	c.draws = append(c.draws, c.at.coefficients...)
}

func (s *sampler) slice(c *chain) {
	from := c.at.scores
	other := s.spread(c, s.freedom()+floats.Dot(from, from), s.freedom()+float64(len(from)))
	level, angle := c.at.logWeight+math.Log(c.random.Float64()), 2*math.Pi*c.random.Float64()
	low, high := angle-2*math.Pi, angle
	for range mostShrinks {
		if p := s.point(c, numeric.Plus(numeric.Scaled(math.Cos(angle), from), math.Sin(angle), other)); p.logWeight > level {
			c.at = p
			return
		}
		if angle < 0 {
			low = angle
		} else {
			high = angle
		}
		angle = low + (high-low)*c.random.Float64()
	}
}

// advance makes so many more draws in each chain.
func (s *sampler) advance(ctx context.Context, draws int) error {
	for ; draws > 0; draws -= batchDraws {
		err := parallel.Each(ctx, s.run.Threads, len(s.chains), func(at int) error {
			for n := 0; n < min(draws, batchDraws) && ctx.Err() == nil; n++ {
				s.step(s.chains[at])
			}
			return nil
		})
		if err != nil {
			return err
		}
		if s.OnDraws != nil {
			s.OnDraws(s.allDraws())
		}
		for _, c := range s.chains {
			s.run.Worked(float64(c.evaluations) * s.likelihood.Work)
			c.evaluations = 0
		}
	}
	return nil
}

// warmUp fits the proposals to the posterior, and leaves draws that show its shape roughly.
func (s *sampler) warmUp(ctx context.Context) error {
	length := warmUpDraws + warmUpDrawsEach*len(s.free)
	for round := range mostWarmUps {
		if err := s.advance(ctx, length); err != nil {
			return err
		}
		accepted := 0
		for _, c := range s.chains {
			accepted += c.accepted
		}
		s.slices = float64(accepted) < goodAcceptance*float64(length*len(s.chains))
		if !s.slices || round == mostWarmUps-1 {
			break
		}
		// The first round made no slice steps, so its chains may have stood still.
		if round > 0 {
			s.frame = s.refitted(s.draws().From(length / 4).Moments())
		}
		s.forget()
	}
	return nil
}

func (s *sampler) forget() {
	for _, c := range s.chains {
		c.at, c.draws, c.logWeights, c.accepted = s.point(c, s.scores(c.at.coefficients)), nil, nil, 0
	}
}

func (s *sampler) draws() *mcmc.Draws { return s.allDraws().AtMost(keptDraws) }

func (s *sampler) allDraws() *mcmc.Draws {
	draws := &mcmc.Draws{Dim: len(s.centre), Interval: 1}
	for _, c := range s.chains {
		draws.Chains = append(draws.Chains, c.draws)
	}
	return draws
}

// logEvidence is the importance estimate from all the proposals.
func (s *sampler) logEvidence() mcmc.Measured {
	var weights []float64
	for _, c := range s.chains {
		weights = append(weights, c.logWeights...)
	}
	top := floats.Max(weights)
	for at, logWeight := range weights {
		weights[at] = math.Exp(logWeight - top)
	}
	mean, deviation := stat.MeanStdDev(weights, nil)
	count, freedom := float64(len(s.free)), s.freedom()
	whole, _ := math.Lgamma((freedom + count) / 2)
	own, _ := math.Lgamma(freedom / 2)
	logHeight := whole - own - count/2*math.Log(freedom*math.Pi) - s.logVolume()
	return mcmc.Measured{Value: top + math.Log(mean) - logHeight, Error: deviation / mean / math.Sqrt(float64(len(weights)))}
}

// spreadSize is the number of independent draws whose mean would be as precise as the roughest standard
// deviation is. It is small where a posterior has a long tail that the chains seldom visit.
func (s *sampler) spreadSize(draws *mcmc.Draws) float64 {
	least := math.Inf(1)
	for _, c := range s.free {
		mean := draws.Series(c).Mean()
		squares := draws.Map(func(row []float64) float64 { return (row[c] - mean) * (row[c] - mean) })
		least = min(least, 4*math.Pow(squares.Mean()/squares.MeanError(), 2))
	}
	return least
}

// finish draws until every coefficient has enough effective draws, and the chains agree.
func (s *sampler) finish(ctx context.Context) (*Posterior, error) {
	s.run.Announce("Drawing from the posterior")
	s.forget()
	before := s.run.Spent()
	for length, more := 0, wantedDraws/samplerChains; ; {
		s.run.Forecast(2 * float64(more*samplerChains) * s.likelihood.Work)
		if err := s.advance(ctx, more); err != nil {
			return nil, err
		}
		length += more
		draws, evidence := s.draws(), s.logEvidence()
		slowest, time := draws.Slowest()
		apart, rHat := draws.RHat()
		size := draws.Steps() / time
		wanted := float64(wantedDraws)
		if s.run.Spent()-before > cheapWork {
			wanted = costlyDraws
		}
		growth := max(wanted/min(size, s.spreadSize(draws)), evidence.Error*evidence.Error/(evidenceTolerance*evidenceTolerance), (rHat-1)/(RHatLimit-1))
		more = min(mostDraws-length, int(float64(length)*min(2, 1.1*growth-0.95)))
		switch spent := more <= 0 || s.run.Left() == 0; {
		case growth <= 1 || spent && size >= leastDraws && rHat <= RHatLimit:
			return &Posterior{Draws: draws, LogEvidence: evidence}, nil
		case spent && rHat > RHatLimit:
			return nil, &mcmc.Failure{Cause: mcmc.Disagreed, Statistic: apart}
		case spent:
			return nil, &mcmc.Failure{Cause: mcmc.TooSlow, Statistic: slowest}
		}
		// Chains that accept most proposals can still stick in a tail.
		s.slices = s.slices || size < draws.Steps()/4
	}
}
