package sampler

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/stat/distuv"

	"ergmlab/internal/family/binary/model"
)

// scan is the systematic-scan sampler. It passes over the pairs in order. Every tie is put to the
// Metropolis test, and a pair without one with a chance that follows a guess at its odds.
// Pairs are chosen 64 at a time, so those that are passed over cost next to nothing.
type scan struct {
	// sender is the next row, and due is how many rows are owed.
	sender           int32
	due, rowsPerStep float64
	words            int

	// offers is how many far pairs are drawn for one pass, on average. offered has a row
	// of bits for each sender, and logOffered holds each kind's chance of a bit.
	offers     float64
	offered    []uint64
	logOffered []float64
	// chances holds, for each sender and word, those of the other classes. Alike senders share theirs.
	chances [][]classChances

	// census, if set, learns from each pair that is tested.
	census *census
	tests  int
}

// A pair's class is twice its shared partners, counted up to two, plus 1 if it has the reverse tie. Class 0 is far.
const pairClasses = 6

type classChances [pairClasses]chances

// chances holds 64 chances in sixteenths, with a word for each binary digit.
type chances [4]uint64

func (c *chances) set(places uint64, sixteenths int) {
	for digit := range c {
		c[digit] |= uint64(sixteenths>>digit&1) * places
	}
}

func (c *chances) sixteenths(place int) uint64 {
	return c[0]>>place&1 | c[1]>>place&1<<1 | c[2]>>place&1<<2 | c[3]>>place&1<<3
}

// draw sets each bit with its chance, by whether adding a random number to it carries.
func (c *chances) draw(random *chances) uint64 {
	carry := c[0] & random[0]
	carry = c[1]&random[1] | carry&(c[1]|random[1])
	carry = c[2]&random[2] | carry&(c[2]|random[2])
	return c[3]&random[3] | carry&(c[3]|random[3])
}

var logSixteenths = func() (logs [16]float64) {
	for count := range logs {
		logs[count] = math.Log(float64(count) / 16)
	}
	return logs
}()

// weighOffers must follow any change in the weights of births.
func (c *Chain) weighOffers() {
	s := &c.scan
	s.logOffered = s.logOffered[:0]
	for _, logRarity := range c.births.logRarity {
		s.logOffered = append(s.logOffered, math.Log(-math.Expm1(-2*s.offers*math.Exp(-logRarity))/2))
	}
	c.drawOffers()
}

// drawOffers makes a Poisson number of draws, so that each pair is offered independently of the others.
// Two draws of a pair cancel, which keeps its chance under a half: one that was always offered could alternate for ever.
func (c *Chain) drawOffers() {
	s, directed := &c.scan, c.graph.Directed()
	clear(s.offered)
	for range int(distuv.Poisson{Lambda: s.offers, Src: &c.random}.Rand()) {
		b := c.births.draw(&c.random)
		if !directed {
			b.i, b.j = min(b.i, b.j), max(b.i, b.j)
		}
		s.offered[int(b.i)*s.words+int(b.j>>6)] ^= 1 << (b.j & 63)
	}
}

func (c *Chain) scanPairs(steps int) {
	s := &c.scan
	s.due += float64(steps) * s.rowsPerStep
	rows := int(s.due)
	s.due -= float64(rows)
	before := s.tests
	c.scanRows(rows)
	c.extraSteps += s.tests - before - steps
}

func (c *Chain) scanRows(rows int) {
	s, n := &c.scan, c.graph.Size()
	for range rows {
		i := s.sender
		// An undirected pair is visited from its lower node.
		word, ahead := int(i>>6), ^uint64(1)<<(i&63)
		if c.graph.Directed() {
			word, ahead = 0, math.MaxUint64
		}
		for ; word<<6 < n; word, ahead = word+1, math.MaxUint64 {
			if word == int(i>>6) {
				ahead &^= 1 << (i & 63)
			}
			c.scanWord(i, word, ahead)
		}
		if s.sender++; int(s.sender) == n {
			s.sender = 0
			c.drawOffers()
		}
	}
}

// scanWord passes over the pairs from a sender to some of the nodes of one word.
func (c *Chain) scanWord(i int32, word int, ahead uint64) {
	s, skeleton := &c.scan, c.constraints.skeleton.Out
	var once, twice, returned uint64
	if c.closes {
		once, twice = skeleton.Partnered(i, word)
	}
	if c.graph.Directed() {
		returned = c.graph.In.Row(i)[word]
	}
	ties, own := c.graph.Out.Row(i)[word], &s.chances[i][word]
	// chosen holds the pairs to test if they have no shared partner, one, or more, when their turn comes.
	chosen := [3]uint64{s.offered[int(i)*s.words+word]}
	if (ties|chosen[0]|once|returned)&ahead == 0 {
		return
	}
	random := chances{c.random.Uint64(), c.random.Uint64(), c.random.Uint64(), c.random.Uint64()}
	chosen[1], chosen[2] = own[2].draw(&random), own[4].draw(&random)
	if c.graph.Directed() {
		for partners := range chosen {
			chosen[partners] = chosen[partners]&^returned | own[2*partners+1].draw(&random)&returned
		}
	}
	for {
		left := (ties | chosen[0]&^once | chosen[1]&once&^twice | chosen[2]&twice) & ahead
		if left == 0 {
			return
		}
		place := bits.TrailingZeros64(left) & 63
		ahead &= ^uint64(1) << place
		j, tied := int32(word<<6+place), int(ties>>place&1)
		class, kind := 2*(once>>place&1+twice>>place&1)+returned>>place&1, c.table.Kind(i, j)
		var share, logChance float64
		if class != 0 {
			share, logChance = c.tracker.Evaluate(i, j, tied), logSixteenths[own[class].sixteenths(place)]
		} else if logChance = s.logOffered[kind]; c.closes {
			share = c.tracker.EvaluateFar(i, j, tied)
		} else {
			share = c.tracker.Evaluate(i, j, tied)
		}
		if s.tests++; s.census != nil {
			s.census.add(int(class), share+c.logOdds[kind]-s.census.typical[kind])
		}
		// Only the first tie of a pair, or the last, changes who shares partners.
		relinks := c.closes && class&1 == 0
		if tied == 1 {
			if c.tryRemovingEvaluated(i, j, kind, model.UnknownSlot, logChance-share) && relinks {
				once, twice = skeleton.Partnered(i, word)
			}
		} else if c.tryAddingEvaluated(i, j, kind, share-logChance) && relinks {
			reached := skeleton.Row(j)[word]
			once, twice = once|reached, twice|once&reached
		}
	}
}
