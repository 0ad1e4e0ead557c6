package hypothesis

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"

	"ergmlab/internal/data/formula"
	"ergmlab/internal/data/network"
)

const (
	// mostAttributes keeps a wide node table from making an endless list.
	mostAttributes = 50
	// fewLevels is the most groups that get a coefficient each, and the most whole numbers that may stand for groups.
	fewLevels = 12
)

// column is an attribute's values on all the nodes, or on those of one mode.
type column struct {
	*network.Attribute
	// first is the node that levels starts at. sizes counts the nodes of each level.
	first  int32
	levels []int32
	sizes  []int
	// A column that is neither a category nor a quantity has a flaw.
	category, quantity bool
	flaw               string
}

// codeName finds id, Family_ID, householdId and their like.
var codeName = regexp.MustCompile(`(?i:(^|[^\pL])(id|code|index|key))$|\p{Ll}(Id|ID)$`)

func columnOf(net *network.Network, a *network.Attribute, from, to int) column {
	c := column{Attribute: a, first: int32(from)}
	for v := from; v < to; v++ {
		if a.Missing(v) {
			c.flaw = "has missing values"
			return c
		}
	}
	numeric, whole := a.Kind == network.Numeric, true
	if a.Kind == network.Textual {
		c.levels, c.sizes = levelsOf(a.Texts[from:to])
	} else {
		c.levels, c.sizes = levelsOf(a.Numbers[from:to])
		whole = !slices.ContainsFunc(a.Numbers[from:to], func(x float64) bool { return x != math.Trunc(x) })
	}
	alone := 0
	for _, size := range c.sizes {
		if size == 1 {
			alone++
		}
	}
	shared, code := 2*alone < len(c.levels), whole && codeName.MatchString(a.Name)
	c.category = shared && (!numeric || code || whole && len(c.sizes) <= fewLevels || len(c.sizes) == 2)
	c.quantity = numeric && !code && len(c.sizes) > 2 && !numbersNodes(net, a, from, to)
	switch {
	case len(c.sizes) < 2:
		c.category, c.flaw = false, "is the same for all"
	case numeric && slices.ContainsFunc(a.Numbers[from:to], func(x float64) bool { return math.IsInf(x, 0) }):
		c.category, c.quantity, c.flaw = false, false, "has infinite values"
	case !c.category && !c.quantity:
		c.flaw = "only tells the nodes apart"
	}
	return c
}

func levelsOf[T comparable](values []T) (levels []int32, sizes []int) {
	known := map[T]int32{}
	for _, value := range values {
		level, found := known[value]
		if !found {
			level, sizes = int32(len(sizes)), append(sizes, 0)
			known[value] = level
		}
		levels = append(levels, level)
		sizes[level]++
	}
	return levels, sizes
}

// numbersNodes reports whether a number only counts the rows, or repeats the ids.
func numbersNodes(net *network.Network, a *network.Attribute, from, to int) bool {
	counts, repeats := true, true
	for v := from; v < to && (counts || repeats); v++ {
		id, err := strconv.ParseFloat(net.IDs[v], 64)
		counts, repeats = counts && a.Numbers[v] == a.Numbers[from]+float64(v-from), repeats && err == nil && id == a.Numbers[v]
	}
	return counts || repeats
}

// mixes reports whether there are ties both inside levels and between them.
func (c column) mixes(ties []network.Tie) bool {
	inside := func(tie network.Tie) bool { return c.levels[tie.From] == c.levels[tie.To] }
	return slices.ContainsFunc(ties, inside) && slices.ContainsFunc(ties, func(tie network.Tie) bool { return !inside(tie) })
}

// role is the end of a tie that a question is about.
type role struct {
	// prefix starts the names of its terms.
	prefix, nodes, verb string
	from, to            bool
}

// reachesAll reports whether every level has a tie in this role.
func (c column) reachesAll(ties []network.Tie, r role) bool {
	reached := make([]bool, len(c.sizes))
	for _, tie := range ties {
		if r.from {
			reached[c.levels[tie.From-c.first]] = true
		}
		if r.to {
			reached[c.levels[tie.To-c.first]] = true
		}
	}
	return !slices.Contains(reached, false)
}

func (s *Sheet) ofAttributes() (all []Hypothesis) {
	offered := 0
	for at := range s.net.Attributes {
		if offered == mostAttributes {
			s.LeftOut = append(s.LeftOut, fmt.Sprintf("%d further attributes", len(s.net.Attributes)-at))
			break
		}
		a := &s.net.Attributes[at]
		own, flaw := s.ofAttribute(a)
		if len(own) == 0 {
			s.LeftOut = append(s.LeftOut, a.Name+" "+flaw)
			continue
		}
		for _, h := range own {
			h.Group = a.Name
			all = append(all, h)
		}
		offered++
	}
	return all
}

func (s *Sheet) ofAttribute(a *network.Attribute) (all []Hypothesis, flaw string) {
	net, argument := s.net, "("+formula.Quote(a.Name)+")"
	whole := columnOf(net, a, 0, net.Size())
	if whole.category && whole.mixes(net.Ties) {
		all = append(all, Hypothesis{Question: "Do nodes with the same " + a.Name + " stick together?", term: "nodematch" + argument})
	}
	if whole.quantity {
		all = append(all, Hypothesis{Question: "Do nodes that are close in " + a.Name + " stick together?", Hint: negativeMeansYes, term: "absdiff" + argument})
	}
	switch {
	case net.TwoMode():
		all = slices.Concat(all,
			s.ofMode(columnOf(net, a, 0, net.FirstMode), role{"b1", "first-mode nodes", "have", true, false}),
			s.ofMode(columnOf(net, a, net.FirstMode, net.Size()), role{"b2", "second-mode nodes", "have", false, true}))
	case net.Directed:
		all = slices.Concat(all, s.ofActivity(whole, role{"nodei", "nodes", "receive", false, true}), s.ofActivity(whole, role{"nodeo", "nodes", "send", true, false}))
	default:
		all = append(all, s.ofActivity(whole, role{"node", "nodes", "have", true, true})...)
	}
	if whole.flaw == "" {
		return all, "has too few ties within or between its groups"
	}
	return all, whole.flaw
}

func (s *Sheet) ofMode(c column, r role) []Hypothesis {
	all := s.ofActivity(c, r)
	if c.category {
		// A power below 1 damps the two-paths, as a decay does.
		all = append(all, Hypothesis{
			Question: fmt.Sprintf("Do %s with the same %s share partners?", r.nodes, c.Name),
			term:     fmt.Sprintf("%snodematch(%s, beta = 0.5)", r.prefix, formula.Quote(c.Name)),
		})
	}
	return all
}

func (s *Sheet) ofActivity(c column, r role) (all []Hypothesis) {
	ties, argument := r.verb+" more ties", "("+formula.Quote(c.Name)+")"
	if s.kind.Weighted {
		ties = r.verb + " stronger ties"
	}
	if c.quantity {
		all = append(all, Hypothesis{Question: fmt.Sprintf("Do %s with higher %s %s?", r.nodes, c.Name, ties), term: r.prefix + "cov" + argument})
	}
	grouped := c.category && (!s.kind.OfQuantiles || c.Kind == network.Textual || len(c.sizes) == 2)
	if grouped && len(c.sizes) <= fewLevels && c.reachesAll(s.net.Ties, r) {
		h := Hypothesis{
			Question: fmt.Sprintf("Do %s of one %s %s than those of another?", r.nodes, c.Name, ties),
			Hint:     againstFirst, term: r.prefix + "factor" + argument, Statistics: len(c.sizes) - 1,
		}
		if c.Kind == network.Logical {
			h.Question, h.Hint = fmt.Sprintf("Do %s that are marked %s %s?", r.nodes, c.Name, ties), ""
		}
		all = append(all, h)
	}
	return all
}
