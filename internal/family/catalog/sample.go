package catalog

import (
	"fmt"
	"math"
	"slices"

	"ergmlab/internal/common/badinput"
	"ergmlab/internal/data/formula"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family/binary/term"
)

// Sample is several networks that are modelled together.
type Sample struct {
	Name     string
	Networks []*network.Network
	// Series makes them consecutive waves.
	Series bool
	// LastOnly leaves the earlier networks out of the model, though they still shape its linear models.
	LastOnly bool
}

// Lag is how many waves a formula looks back.
func (s *Sample) Lag(text string) (lag int, _ error) {
	blocks, err := parseBlocks(text, s.Series)
	for _, b := range blocks {
		lag = max(lag, b.lag)
	}
	return lag, err
}

// Then returns the sample in which only one further wave is modelled. That has the nodes of a
// given network, and the last wave's ties in place of its own.
func (s *Sample) Then(like *network.Network) *Sample {
	next := OnNodesOf(like, s.Networks[len(s.Networks)-1])
	next.Unobserved = nil
	return &Sample{Name: s.Name, Networks: append(slices.Clip(s.Networks), next), Series: true, LastOnly: true}
}

// OnNodesOf returns a network with the ties and the unobserved pairs of another, as far as it has their nodes.
func OnNodesOf(net, other *network.Network) *network.Network {
	places := placesAmong(other, net)
	moved := net.WithTies(carried(net, other.Ties, places), nil)
	moved.Unobserved = carried(net, other.Unobserved, places)
	return moved
}

// member is one network that is modelled.
type member struct {
	*network.Network
	// position is its place in the sample.
	position int
	// past holds earlier waves by their lag, and unknown the pairs that one of them left unobserved.
	past    map[int]term.Past
	unknown []network.Tie
}

func kindOf(net *network.Network) string {
	switch {
	case net.TwoMode():
		return "two-mode"
	case net.Directed:
		return "directed"
	}
	return "undirected"
}

// label tells a network from others of the same name.
func (s *Sample) label(position int) string {
	if name := s.Networks[position].Name; name != "" && name != fmt.Sprint(position+1) {
		return fmt.Sprintf("network %d (%s)", position+1, name)
	}
	return fmt.Sprintf("network %d", position+1)
}

func (s *Sample) checkAlike() error {
	for at, net := range s.Networks {
		if first := s.Networks[0]; kindOf(net) != kindOf(first) {
			return badinput.Errorf("%s is %s and %s is %s, so they cannot be modelled together; read them all as directed (--directed) or undirected (--undirected), or leave one out",
				s.label(0), kindOf(first), s.label(at), kindOf(net))
		}
	}
	return nil
}

// members lists the networks that are modelled, and says what became of the others.
func (s *Sample) members(blocks []*block) (members []member, notes []string, _ error) {
	var lags []int
	for _, b := range blocks {
		if b.lag > 0 && !slices.Contains(lags, b.lag) {
			lags = append(lags, b.lag)
		}
		if node, _ := unwrapped(b.node); node.Text == "delrecip" && b.lagged != nil && !s.Networks[0].Directed {
			return nil, nil, node.Errorf("delrecip is for directed networks; here you can use memory")
		}
	}
	first := slices.Max(append([]int{0}, lags...))
	if first >= len(s.Networks) {
		return nil, nil, badinput.Errorf("this formula looks back %d of the waves, so it needs at least %d, and there are %d", first, first+1, len(s.Networks))
	}
	var pairless, leftOut, unknown int
	for at := first; at < len(s.Networks); at++ {
		m, err := s.member(at, lags)
		if err != nil {
			return nil, nil, err
		}
		leftOut, unknown = leftOut+s.Networks[at].Size()-m.Size(), unknown+len(m.unknown)
		if m.Pairs() == 0 {
			pairless++
		} else {
			members = append(members, m)
		}
	}
	if members == nil {
		return nil, nil, badinput.Errorf("none of these networks has two nodes that could be tied")
	}
	note := func(count int, format string) {
		if count > 0 {
			notes = append(notes, fmt.Sprintf(format, count))
		}
	}
	switch {
	case first > 0:
		notes = append(notes, fmt.Sprintf("Each wave from wave %d on is modelled, given those before it.", first+1))
	case s.Series:
		notes = append(notes, fmt.Sprintf("No term looks back at an earlier wave, so all %d waves are modelled, each as independent of the others.", len(members)))
	case len(members) > 1:
		notes = append(notes, fmt.Sprintf("The model is of %d networks, each independent of the others.", len(members)))
	}
	note(pairless, "Networks without a pair of nodes say nothing of the coefficients, and were left out: %d of them.")
	note(leftOut, "A node is modelled in a wave only if it was also in those that the formula looks back at. That leaves out %d, counted once for each wave.")
	note(unknown, "Pairs that were unobserved in an earlier wave count as untied there, and are held as observed in the wave that looks back at it: %d in all.")
	return members, notes, nil
}

// member keeps the nodes that are also in the waves so many steps earlier, matched by id.
func (s *Sample) member(at int, lags []int) (member, error) {
	m := member{Network: s.Networks[at], position: at, past: map[int]term.Past{}}
	for _, lag := range lags {
		var kept []int32
		for v, place := range placesAmong(m.Network, s.Networks[at-lag]) {
			if place >= 0 && (v < m.FirstMode) != (int(place) < s.Networks[at-lag].FirstMode) {
				return m, badinput.Errorf("the node %s is of one mode in %s and of the other in %s", m.IDs[v], s.label(at-lag), s.label(at))
			} else if place >= 0 {
				kept = append(kept, int32(v))
			}
		}
		if len(kept) < 2 || m.TwoMode() && (int(kept[0]) >= m.FirstMode || int(kept[len(kept)-1]) < m.FirstMode) {
			return m, badinput.Errorf("%s and %s share no pair of nodes, so they cannot be waves of one network; nodes are matched by their ids", s.label(at-lag), s.label(at))
		} else if len(kept) < m.Size() {
			m.Network = m.Induced(kept)
		}
	}
	for _, lag := range lags {
		earlier := OnNodesOf(m.Network, s.Networks[at-lag])
		m.past[lag], m.unknown = term.NewPast(earlier), append(m.unknown, earlier.Unobserved...)
	}
	return m, nil
}

// placesAmong gives each node of a network its place in another, or -1.
func placesAmong(net, other *network.Network) []int32 {
	known := make(map[string]int32, other.Size())
	for v, id := range other.IDs {
		known[id] = int32(v + 1)
	}
	places := make([]int32, net.Size())
	for v, id := range net.IDs {
		places[v] = known[id] - 1
	}
	return places
}

// carried moves pairs to their places in a network, and sorts them.
func carried(net *network.Network, pairs []network.Tie, places []int32) (kept []network.Tie) {
	for _, pair := range pairs {
		from, to := places[pair.From], places[pair.To]
		if !net.Directed && from > to {
			from, to = to, from
		}
		if from >= 0 && to >= 0 {
			kept = append(kept, network.Tie{From: from, To: to})
		}
	}
	slices.SortFunc(kept, network.Tie.Compare)
	return kept
}

const waveName, idName = ".Wave", ".NetworkID"

// table has a node for each member, with that network's own attributes, for linear models to read.
func (s *Sample) table(members []member) *network.Network {
	table := new(network.Network)
	numbers := func(name string, of func(at int, m member) int) {
		column := network.Attribute{Name: name, Kind: network.Numeric}
		for at, m := range members {
			column.Numbers = append(column.Numbers, float64(of(at, m)))
		}
		table.Attributes = append(table.Attributes, column)
	}
	position := func(_ int, m member) int { return m.position + 1 }
	if numbers("n", func(_ int, m member) int { return m.Size() }); s.Series {
		// tergm's linear models count the transitions, and not the waves.
		for _, name := range []string{idName, ".Time", ".TimeID"} {
			numbers(name, func(at int, _ member) int { return at + 1 })
		}
		numbers(".TimeDelta", func(int, member) int { return 1 })
		numbers(waveName, position)
	} else {
		numbers(idName, position)
	}
	names := network.Attribute{Name: ".NetworkName", Kind: network.Textual}
	for _, m := range members {
		table.IDs, names.Texts = append(table.IDs, s.label(m.position)), append(names.Texts, m.Name)
		for _, own := range m.NetworkAttributes {
			if table.Attribute(own.Name) == nil {
				table.Attributes = append(table.Attributes, gathered(members, own))
			}
		}
	}
	table.Attributes = append(table.Attributes, names)
	return table
}

// gathered is a column of the members' values of one attribute. It is missing where one lacks it.
func gathered(members []member, like network.Attribute) network.Attribute {
	column := network.Attribute{Name: like.Name, Kind: like.Kind, Levels: like.Levels}
	for _, m := range members {
		if own := m.NetworkAttribute(like.Name); own != nil && own.Kind != like.Kind && !own.Missing(0) {
			column.Kind = network.Textual
		}
	}
	for _, m := range members {
		text, number := "", math.NaN()
		if own := m.NetworkAttribute(like.Name); own != nil && !own.Missing(0) {
			text = formula.VectorOf(own).Spelled()[0]
			if own.Kind != network.Textual {
				number = own.Numbers[0]
			}
		}
		if column.Kind == network.Textual {
			column.Texts = append(column.Texts, text)
		} else {
			column.Numbers = append(column.Numbers, number)
		}
	}
	return column
}
