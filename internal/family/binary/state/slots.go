package state

// end says where one end of a tie is listed: at this index among the node's neighbours.
// ends[2s] is the sending end of the tie in slot s, and ends[2s+1] its receiving end.
type end struct{ node, index int32 }

// KeepSlots starts or stops numbering the ties from 0 to Ties()-1, which lets one be drawn
// at random but triples the memory that a change touches. Removal moves the last into the gap.
func (g *Graph) KeepSlots(keep bool) {
	if !keep {
		g.ends, g.Out.ends, g.In.ends = nil, nil, nil
	}
	if !keep || g.ends != nil {
		return
	}
	ties := g.TieList()
	g.ends, g.Out.ends = make([]end, 0, 3*len(ties)+64), make([]int32, len(g.Out.lists))
	if g.Directed() {
		g.In.ends = make([]int32, len(g.In.lists))
	}
	number := func(s *Side, v, u int32) {
		index := s.find(v, u)
		s.ends[s.spans[v].start+index] = int32(len(g.ends))
		g.ends = append(g.ends, end{v, index})
	}
	for at, tie := range ties {
		g.FetchAhead(ties, at)
		number(g.Out, tie.From, tie.To)
		number(g.In, tie.To, tie.From)
	}
}

// Tie returns the tie in a slot. An undirected tie's ends come in either order.
func (g *Graph) Tie(slot int) (i, j int32) { return g.ends[2*slot].node, g.ends[2*slot+1].node }

// End returns the node at one of the 2·Ties() tie ends, and the tie's index among
// that node's neighbours.
func (g *Graph) End(which int) (node int32, index int) {
	e := g.ends[which]
	return e.node, int(e.index)
}

// slot finds the tie from i to j, which must exist.
func (g *Graph) slot(i, j int32) int {
	s := g.Out
	if g.In.Degree(j) < s.Degree(i) {
		s, i, j = g.In, j, i
	}
	return int(s.ends[s.spans[i].start+s.find(i, j)] >> 1)
}

// RemoveSlot deletes the tie in a slot.
func (g *Graph) RemoveSlot(slot int) {
	ends, gap, last := g.ends, 2*slot, len(g.ends)-2
	from, to := ends[gap], ends[gap+1]
	ends[g.Out.unlinkEnd(from)].index = from.index
	ends[g.In.unlinkEnd(to)].index = to.index
	if gap != last {
		from, to := ends[last], ends[last+1]
		ends[gap], ends[gap+1] = from, to
		g.Out.ends[g.Out.spans[from.node].start+from.index] = int32(gap)
		g.In.ends[g.In.spans[to.node].start+to.index] = int32(gap + 1)
	}
	g.ends = g.ends[:last]
	g.ties--
	g.bringHome(from.node, to.node)
}

// unlinkEnd removes an entry and returns the tie end that took its index.
func (s *Side) unlinkEnd(e end) int32 {
	from, to := s.unlink(e.node, e.index)
	s.ends[to] = s.ends[from]
	return s.ends[to]
}
