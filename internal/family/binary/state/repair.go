package state

import "bytes"

// walk is the scratch space of a certificate's repair.
type walk struct {
	newTie  [2]int32
	holding int
	// extra holds, for the node in each place, what the repair would add to its count of later neighbours.
	extra []int32
	// stretches flags each stretch of places in which a node ahead may have a held neighbour.
	stretches []byte
	// heldRow has a bit for each held node, if rows are so short that it is quicker for each node
	// to count its held neighbours than for them to tell it. Else it is nil.
	heldRow []uint64

	visited, moved, neighbours []int32
	moves                      []move
}

// move puts the next count of the moved nodes right after a node that stays.
type move struct{ after, count int32 }

const stretch = 64

// repair holds back the overfull node and walks forward over the nodes that held nodes
// touch. A node that would be overfull with its held neighbours behind it is held too.
// Any other stays, which relieves its held neighbours until they can be placed.
// Nodes that are still held at the end form a (k+1)-core, and the old order stands.
func (c *certificate) repair(overfull, partner int32) (mended bool) {
	w := &c.walk
	w.newTie, w.visited, w.moved, w.moves = [2]int32{overfull, partner}, w.visited[:0], w.moved[:0], w.moves[:0]
	for _, v := range w.newTie {
		place := c.nodes[v].place
		w.extra[place], w.stretches[place/stretch] = 1, 1
	}
	hold := (*certificate).holdByLists
	if w.heldRow != nil {
		hold = (*certificate).holdByRows
	}
	for place := int(c.nodes[overfull].place); ; place++ {
		if place = hold(c, place); place < 0 {
			c.refuse()
			return false
		}
		if c.settle(c.at[place]); w.holding == 0 {
			c.commit()
			return true
		}
	}
}

// holdByLists walks on from a place and holds nodes, until one with held neighbours can stay.
// It returns that one's place, or -1 at the end.
func (c *certificate) holdByLists(from int) int {
	w := &c.walk
	nodes, extra, stretches := c.nodes, w.extra, w.stretches
	for current := from / stretch; ; from = current * stretch {
		c.reads += visitReads
		for place := from; place < (current+1)*stretch; place++ {
			if extra[place] == 0 {
				continue
			}
			v := c.at[place]
			if w.visited = append(w.visited, v); nodes[v].later+extra[place] <= c.k {
				return place
			}
			nodes[v].held = true
			w.holding++
			c.reads += visitReads/2 + int(c.k)
			for _, u := range c.laterNeighbours(v) {
				ahead := uint32(nodes[u].place)
				extra[ahead]++
				stretches[ahead/stretch] = 1
			}
		}
		stretches[current] = 0
		skipped := bytes.IndexByte(stretches[current:], 1)
		if skipped < 0 {
			return -1
		}
		current += skipped
	}
}

// holdByRows is holdByLists for short rows.
func (c *certificate) holdByRows(from int) int {
	w := &c.walk
	nodes, extra, heldRow := c.nodes, w.extra, w.heldRow
	placeReads := 2 + len(heldRow)/2
	for place := from; place < len(c.at); place++ {
		v := c.at[place]
		count := extra[place] + int32(overlap(heldRow, c.side.Row(v)))
		if count == 0 {
			continue
		}
		extra[place], w.visited = count, append(w.visited, v)
		if nodes[v].later+count <= c.k {
			c.reads += (place - from) * placeReads
			return place
		}
		nodes[v].held = true
		w.holding++
		heldRow[v>>6] |= 1 << (v & 63)
	}
	c.reads += (len(c.at) - from) * placeReads
	return -1
}

// settle leaves v where it is, and notes that every held node that this relieves, directly
// or in turn, goes right after it.
func (c *certificate) settle(v int32) {
	w := &c.walk
	first, reached := len(w.moved), c.nodes[v].place
	c.relieveAround(v, int32(len(c.at)))
	for at := first; at < len(w.moved); at++ {
		u := w.moved[at]
		if c.nodes[u].held = false; w.heldRow != nil {
			w.heldRow[u>>6] &^= 1 << (u & 63)
		}
		c.relieveAround(u, reached)
	}
	if count := len(w.moved) - first; count > 0 {
		w.holding -= count
		w.moves = append(w.moves, move{v, int32(count)})
	}
}

// relieveAround takes v off the counts of its held neighbours, and of those beyond a place that it has told.
func (c *certificate) relieveAround(v, beyond int32) {
	w, neighbours := &c.walk, c.side.Neighbours(v)
	if w.heldRow != nil {
		w.neighbours = w.neighbours[:0]
		for at, word := range c.side.Row(v) {
			w.neighbours = appendBits(w.neighbours, at, word&w.heldRow[at])
		}
		neighbours = w.neighbours
	}
	c.reads += 2*visitReads + 2*len(neighbours)
	c.relieve(neighbours, beyond)
	switch v {
	case w.newTie[0]:
		c.relieve(w.newTie[1:], beyond)
	case w.newTie[1]:
		c.relieve(w.newTie[:1], beyond)
	}
}

func (c *certificate) relieve(neighbours []int32, beyond int32) {
	nodes, extra := c.nodes, c.walk.extra
	for _, u := range neighbours {
		node := &nodes[u]
		if !node.held {
			extra[node.place] -= precedes(beyond, node.place)
		} else if extra[node.place]--; node.later+extra[node.place] == c.k {
			c.walk.moved = append(c.walk.moved, u)
		}
	}
}

// refuse ends a repair that has found a core.
func (c *certificate) refuse() {
	w := &c.walk
	c.seed()
	for _, v := range w.visited {
		node := &c.nodes[v]
		w.extra[node.place], node.held = 0, false
	}
	clear(w.heldRow)
	w.holding = 0
	c.reads += 2 * len(w.visited)
}

// commit makes the moves of a repair that has placed every held node.
func (c *certificate) commit() {
	w := &c.walk
	for _, v := range w.visited {
		node := &c.nodes[v]
		node.later, node.listed = node.later+w.extra[node.place], false
		w.extra[node.place] = 0
	}
	c.reads += visitReads * len(w.visited)
	moved := w.moved
	for _, m := range w.moves {
		c.reads += c.putAfter(m.after, moved[:m.count])
		moved = moved[m.count:]
	}
}
