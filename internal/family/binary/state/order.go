package state

import "slices"

// order holds the nodes in a row with vacant places between them, so that moving one shifts few others.
type order struct {
	nodes []ranked
	// at holds the node in each place.
	at []int32
	// shifted counts the places that moves have passed over since the nodes were spread evenly.
	shifted int
}

const vacant = -1

func newOrder(nodes, placesPerNode int) order {
	return order{nodes: make([]ranked, nodes), at: make([]int32, placesPerNode*nodes)}
}

// spread spaces out the nodes, which must fill the first places.
func (o *order) spread() {
	o.shifted = 0
	placesPerNode := len(o.at) / max(1, len(o.nodes))
	for place := len(o.nodes); place < len(o.at); place++ {
		o.at[place] = vacant
	}
	for rank, v := range slices.Backward(o.at[:len(o.nodes)]) {
		o.at[rank] = vacant
		o.put(v, int32(rank*placesPerNode))
	}
}

func (o *order) put(v, place int32) { o.at[place], o.nodes[v].place = v, place }

func (o *order) inOrder(i, j int32) (earlier, later int32) {
	if o.nodes[i].place > o.nodes[j].place {
		return j, i
	}
	return i, j
}

// precedes is 1 if place a is before b, and else 0. It takes no branch.
func precedes(a, b int32) int32 { return int32(uint32(a-b) >> 31) }

// putAfter moves some earlier nodes to right after the anchor, and returns how many places it wrote.
func (o *order) putAfter(anchor int32, nodes []int32) int {
	for _, v := range nodes {
		o.at[o.nodes[v].place] = vacant
	}
	last := o.nodes[anchor].place
	first := last
	for needed := len(nodes); needed > 0; {
		if first--; o.at[first] == vacant {
			needed--
		}
	}
	next := first
	for _, row := range [...][]int32{o.at[first : last+1], nodes} {
		for _, v := range row {
			if v != vacant {
				o.put(v, next)
				next++
			}
		}
	}
	return o.noteShift(last - first)
}

// putBefore moves a later node to right before the anchor, and returns how many places it wrote.
func (o *order) putBefore(anchor, v int32) int {
	o.at[o.nodes[v].place] = vacant
	first := o.nodes[anchor].place
	place := first
	for ; v != vacant; place++ {
		displaced := o.at[place]
		o.put(v, place)
		v = displaced
	}
	return o.noteShift(place - first)
}

// noteShift spreads the nodes again once crowding has cost as much as that does.
func (o *order) noteShift(places int32) int {
	if o.shifted += int(places); o.shifted < 2*len(o.at) || len(o.at) == len(o.nodes) {
		return int(places)
	}
	o.at = slices.DeleteFunc(o.at, func(v int32) bool { return v == vacant })[:len(o.at)]
	o.spread()
	return int(places) + len(o.at)
}
