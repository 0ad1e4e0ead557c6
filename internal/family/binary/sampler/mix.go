package sampler

import (
	"math"
	"slices"

	"ergmlab/internal/family/binary/model"
	"ergmlab/internal/family/binary/term"
)

// Proposal is one way of choosing a move.
type Proposal int

// The proposals. See the method of the same name for each.
const (
	BirthAndDeath Proposal = iota
	TwoPath
	Reciprocate
	AnyPair
	TieNoTie
	JoinAndLeave
	TriangleBirthAndDeath
	MutualPair
	AttachAndDetach
	RewireReceiver
	RewireSender
	RewireAndSwap
	Reverse
	regrow
	listedPair
	unobservedPair
	moveTie
	moveSeveralTies
	swapReceivers
	rotateReceivers
	reverseCycle
	tradeDegrees
	runContinuously
	scanPairs
	proposalCount
)

var proposals = [proposalCount]func(*Chain, int){
	(*Chain).birthAndDeath, (*Chain).twoPath, (*Chain).reciprocate, (*Chain).anyPair, (*Chain).tieNoTie,
	(*Chain).joinAndLeave, (*Chain).triangleBirthAndDeath, (*Chain).mutualPair, (*Chain).attachAndDetach,
	(*Chain).rewireReceiver, (*Chain).rewireSender, (*Chain).rewireAndSwap, (*Chain).reverse, (*Chain).regrow,
	(*Chain).listedPair, (*Chain).unobservedPair, (*Chain).moveTie, (*Chain).moveSeveralTies,
	(*Chain).swapReceivers, (*Chain).rotateReceivers, (*Chain).reverseCycle, (*Chain).tradeDegrees, (*Chain).runContinuously,
	(*Chain).scanPairs,
}

// Mix gives each proposal its number of steps in a round. Proposals take turns, so
// that the processor need not guess which comes next.
type Mix [proposalCount]int

// drawsTies reports whether any of the proposals needs the graph's slots.
func (m Mix) drawsTies() bool {
	m[runContinuously], m[scanPairs], m[listedPair], m[regrow] = 0, 0, 0, 0
	return m != Mix{}
}

type turn struct {
	propose func(*Chain, int)
	steps   int
}

// UseMix fixes the mix in place of the one that Tune would choose.
func (c *Chain) UseMix(mix Mix) {
	c.setMix(mix)
	c.pinned = true
}

func (c *Chain) setMix(mix Mix) {
	c.mix, c.schedule, c.turn, c.done = mix, c.schedule[:0], 0, 0
	c.graph.KeepSlots(mix.drawsTies())
	c.constraints.skeleton.KeepSlots(mix.drawsTies())
	for proposal, steps := range mix {
		if steps > 0 {
			c.schedule = append(c.schedule, turn{proposals[proposal], steps})
		}
	}
}

const turnSteps = 32

// resumeDefaultMix must come before any change to the graph that no proposal makes.
func (c *Chain) resumeDefaultMix() {
	if c.mix[runContinuously]+c.mix[scanPairs] > 0 {
		c.continuousTime, c.scan = continuousTime{}, scan{}
		c.setMix(defaultMix(c.model))
	}
}

// defaultMix holds every proposal that may help the model.
func defaultMix(m *model.Model) Mix {
	switch support := m.Support; {
	case !slices.ContainsFunc(m.Table.Kinds, func(kind model.Kind) bool { return !kind.Fixed }):
		// Nothing can move, and births would have no pair to draw.
		return Mix{AnyPair: turnSteps}
	case support.OnlyUnobserved:
		return Mix{unobservedPair: turnSteps}
	case support.FixesCounts():
		return exchangeMix(m)
	}
	mix := Mix{BirthAndDeath: turnSteps}
	if listed := len(m.Table.Listed); listed > 0 {
		mix[listedPair] = 1 + turnSteps*min(listed, len(m.Network.Ties))/(2*len(m.Network.Ties)+1)
	}
	if closesTriangles(m) {
		mix[TwoPath] = turnSteps * 5 / 8
	}
	if respondsToReciprocity(m) {
		mix[Reciprocate] = turnSteps / 4
	}
	return mix
}

func respondsToClosure(m *model.Model) bool {
	return slices.ContainsFunc(m.Terms, func(t term.Term) bool { return t.Closure })
}

func respondsToReciprocity(m *model.Model) bool {
	return m.Network.Directed && slices.ContainsFunc(m.Terms, func(t term.Term) bool { return t.Reciprocity })
}

func closesTriangles(m *model.Model) bool { return respondsToClosure(m) && !m.Network.TwoMode() }

// Tune warms the chain up for a number of steps, chooses the mix from how the proposals
// fare, and then leaves it alone. It counts moves and never time, so runs repeat.
func (c *Chain) Tune(steps int) {
	c.rota.restart()
	mix := defaultMix(c.model)
	if c.pinned || mix[BirthAndDeath] == 0 {
		c.Run(steps)
		return
	}
	c.resumeDefaultMix()
	c.Run(steps / 2)
	trial := max(64, steps/8)
	c.searchNext(2 * trial)
	births := c.acceptance(BirthAndDeath, trial)
	dense, twoPaths := c.acceptance(AnyPair, trial) > births, c.twoPathsPerPair()
	// Where many pairs share a neighbour, few triangles stand alone.
	clustered := mix[TwoPath] > 0 && births < stuckAcceptance && c.addCliqueMoves(&mix, !dense && twoPaths <= 1.2)
	rigid := births < rigidAcceptance && c.addExchanges(&mix, births, trial)
	if c.valleys = c.findValleys(); len(c.valleys) > 0 {
		mix[regrow] = turnSteps
	}
	// The continuous-time sampler takes turns with no other proposal.
	needsOthers := clustered || rigid || mix[regrow] > 0 || mix[listedPair] > 0 || c.aside > 0
	manyTies, closingsAreRare := len(c.model.Network.Ties)+c.graph.Ties() >= 2*fewTies, mix[TwoPath] > 0 && twoPaths <= 0.2
	switch {
	case c.scanPays(mix[TwoPath] > 0 && births < freeAcceptance(len(c.model.Network.Ties))):
		c.startScan()
		mix[BirthAndDeath], mix[TwoPath], mix[Reciprocate], mix[scanPairs] = 0, 0, 0, 2*turnSteps
	case dense:
		mix[AnyPair], mix[BirthAndDeath] = turnSteps, turnSteps/8
	case !needsOthers && manyTies && (c.graph.Large() || closingsAreRare):
		c.startContinuousTime(c.chooseRates(mix))
		return
	}
	c.setMix(mix)
}

// addCliqueMoves adds them if many links lie in triangles, and reports whether it added those of whole triangles.
func (c *Chain) addCliqueMoves(mix *Mix, trianglesStandAlone bool) bool {
	if c.shareInTriangles() <= clusteredShare {
		return false
	}
	if mix[AttachAndDetach] = turnSteps / 4; trianglesStandAlone {
		mix[JoinAndLeave], mix[TriangleBirthAndDeath], mix[MutualPair] = 6, 4, mix[Reciprocate]*3/4
	}
	return trianglesStandAlone
}

// Under rigidAcceptance of single births and deaths, it is worth finding out whether ties can be moved instead.
const rigidAcceptance = 0.1

// addExchanges adds those that are accepted more often than births and deaths, and reports whether there were any.
func (c *Chain) addExchanges(mix *Mix, births float64, trial int) (added bool) {
	candidates := []Proposal{RewireReceiver, RewireSender, RewireAndSwap}
	if c.reciprocates {
		// Every tie may have to be returned, or every pair to have just one, as in a tournament.
		candidates = append(candidates, MutualPair, Reverse)
	}
	for _, proposal := range candidates {
		if c.acceptance(proposal, trial) > births {
			mix[proposal], added = turnSteps/2, true
		}
	}
	return added
}

// freeAcceptance is the share of single births and deaths over which closure hardly holds a chain back.
// With few ties, many are refused for changing their number alone.
func freeAcceptance(ties int) float64 { return 1 - 1.5/math.Sqrt(float64(min(ties+1, fewTies))) }

// With fewer ties than this, the lifted chain does better than the continuous-time sampler and, unless closure holds it back, than the scan.
const fewTies = 100

// Moves of whole triangles repay their cost where over clusteredShare of the links lie in triangles,
// and under stuckAcceptance of single births and deaths are accepted.
const clusteredShare, stuckAcceptance = 0.4, 0.3

func (c *Chain) shareInTriangles() float64 {
	const draws = 256
	count := 0.0
	for range c.stepsIfTied(draws) {
		if i, j, _ := c.drawEnd(); len(c.partners(i, j)) > 0 {
			count++
		}
	}
	return count / draws
}

func (c *Chain) twoPathsPerPair() float64 {
	side, n, ends := c.constraints.skeleton.Out, c.graph.Size(), 0
	for v := range int32(n) {
		ends += side.Degree(v) * (side.Degree(v) - 1)
	}
	return float64(ends) / float64(n*(n-1)) * float64(c.model.Network.Pairs()) / c.table.Free.Count()
}

// acceptance runs one proposal alone and returns the share of its moves that were made.
func (c *Chain) acceptance(proposal Proposal, steps int) float64 {
	var alone Mix
	alone[proposal] = steps
	c.setMix(alone)
	before := c.accepted
	c.Run(steps)
	return float64(c.accepted-before) / float64(steps)
}
