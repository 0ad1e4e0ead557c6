package sampler

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// census guesses a pair's log-odds: its kind's typical value, plus the mean excess of the tested pairs of its class.
type census struct {
	typical      []float64
	sums, counts [pairClasses]float64
}

func (c *census) add(class int, excess float64) {
	// A fixed pair's is NaN.
	if !math.IsNaN(excess) {
		c.sums[class], c.counts[class] = c.sums[class]+excess, c.counts[class]+1
	}
}

// odds takes a class that was never met to be like the nearest simpler one.
func (c *census) odds(kind int32, class int) float64 {
	for class > 0 && c.counts[class] == 0 {
		class = max(0, class-2)
	}
	return math.Exp(c.typical[kind] + c.sums[class]/max(1, c.counts[class]))
}

// scanPays reports whether a pass reads few enough words of the graph's rows for each tie.
// It can afford more where closure holds the other proposals back.
func (c *Chain) scanPays(closureMatters bool) bool {
	ties := len(c.model.Network.Ties) + 8
	// Births and deaths speed up as the graph empties, and a pass does not.
	if c.graph.Large() || c.aside > 0 || 4*c.graph.Ties() < ties {
		return false
	}
	words := c.graph.Size() * len(c.graph.Out.Row(0))
	if !c.graph.Directed() {
		words /= 2
	}
	return ties >= fewTies && words <= ties || closureMatters && 2*words <= 7*ties
}

const (
	// A pair is tested generosity times as often as its guessed odds say, since odds vary within a class.
	generosity = 1.6
	// Pairs with even odds would alternate for ever if they were always tested.
	mostSixteenths = 13
	// The census tests at least censusTests pairs, each near one with a chance of censusSixteenths.
	censusTests, censusSixteenths = 256, 4
	// Far pairs are offered between so many times for each tie.
	fewestOffers, mostOffers = 0.3, 1.5
)

// startScan sets the chances from a census of the pairs. Any positive chances give the same distribution.
func (c *Chain) startScan() {
	// A far start will come back to the size of the observed network.
	s, n, ties := &c.scan, c.graph.Size(), float64(max(len(c.model.Network.Ties), c.graph.Ties()/4)+8)
	words := len(c.graph.Out.Row(0))
	*s = scan{words: words, offered: make([]uint64, n*words), census: new(census)}
	for _, pairs := range c.table.Kinds {
		s.census.typical = append(s.census.typical, floats.Dot(pairs.Typical, c.coefficients))
	}
	c.setChances(ties/2, func(int32, int) int { return censusSixteenths })
	for s.tests < censusTests {
		c.scanRows(n)
	}
	offers := 0.0
	for kind, pairs := range c.table.Kinds {
		offers += pairs.Pairs * min(1, generosity*s.census.odds(int32(kind), 0))
	}
	c.setChances(min(max(offers, fewestOffers*ties), mostOffers*ties), func(kind int32, class int) int {
		return int(math.Ceil(min(mostSixteenths, 16*generosity*s.census.odds(kind, class))))
	})
	counted := s.tests
	s.census = nil
	c.scanRows(n)
	s.rowsPerStep = float64(n) / max(float64(s.tests-counted), ties)
	c.extraSteps += s.tests
}

func (c *Chain) setChances(offers float64, sixteenths func(kind int32, class int) int) {
	s, n := &c.scan, c.graph.Size()
	byKind := make([][pairClasses]int, len(c.table.Kinds))
	for kind := range byKind {
		for class := 1; class < pairClasses; class++ {
			byKind[kind][class] = max(1, sixteenths(int32(kind), class))
		}
	}
	s.chances = make([][]classChances, n)
	// places holds the receivers of one word by kind, and met lists those kinds.
	places, met := make([]uint64, len(byKind)), []int32(nil)
	for _, senders := range c.table.Members {
		row := make([]classChances, s.words)
		for word := range row {
			for j := int32(word << 6); j < int32(min(n, word<<6+64)); j++ {
				// The first sender has no pair with itself, and the last one's stands in.
				i := senders[0]
				if i == j {
					i = senders[len(senders)-1]
				}
				kind := c.table.Kind(i, j)
				if places[kind] == 0 {
					met = append(met, kind)
				}
				places[kind] |= 1 << (j & 63)
			}
			for _, kind := range met {
				for class, count := range &byKind[kind] {
					row[word][class].set(places[kind], count)
				}
				places[kind] = 0
			}
			met = met[:0]
		}
		for _, i := range senders {
			s.chances[i] = row
		}
	}
	s.offers = offers
	c.weighOffers()
}
