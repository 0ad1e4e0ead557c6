package state

import "math/bits"

// Side holds a set of neighbours for each node, twice: as a list to walk and as a row
// of bits to test and intersect. In a large sparse graph the rows are folded to a few
// words, so memory stays linear; a set bit is then only a hint that the list confirms.
type Side struct {
	lists [][]Link
	rows  []uint64
	words int
	// fold masks a node's number to its bit.
	fold   int32
	folded bool
	// mirror lists the same ties from their other ends.
	mirror *Side
}

// Link is one entry of a neighbour list.
type Link struct {
	Node int32
	end  int32
}

const (
	// Up to this many nodes, whole rows still fit in a core's cache.
	wholeRowNodes = 4096
	foldedWords   = 4
	// Rows this short are intersected faster than any list is walked.
	shortRowWords = 8
	longList      = 32
)

func newSide(nodes, listed int) *Side {
	s := &Side{lists: make([][]Link, nodes), words: (nodes + 63) / 64, fold: -1}
	meanDegree := listed / max(1, nodes)
	if nodes > wholeRowNodes && s.words > 4*meanDegree {
		s.words, s.fold, s.folded = foldedWords, 64*foldedWords-1, true
	}
	s.rows = make([]uint64, nodes*s.words)
	room := min(nodes, 2*meanDegree+4)
	slab := make([]Link, nodes*room)
	for v := range s.lists {
		s.lists[v] = slab[v*room : v*room : (v+1)*room]
	}
	return s
}

// Links lists v's neighbours in no set order, until the graph next changes.
func (s *Side) Links(v int32) []Link { return s.lists[v] }

// Degree is the number of v's neighbours.
func (s *Side) Degree(v int32) int { return len(s.lists[v]) }

// Has reports whether u is a neighbour of v.
func (s *Side) Has(v, u int32) bool {
	return s.hinted(v, u) && (!s.folded || listed(s.lists[v], u))
}

func (s *Side) hinted(v, u int32) bool {
	bit := u & s.fold
	return s.rows[int(v)*s.words+int(bit>>6)]>>(bit&63)&1 != 0
}

// HubHas is Has for a v that may be a hub: it searches the shorter of the two
// nodes' lists. Has stays apart because it is small enough to inline.
func (s *Side) HubHas(v, u int32) bool {
	if s.folded && len(s.lists[v]) > longList && len(s.mirror.lists[u]) < len(s.lists[v]) {
		return s.mirror.Has(u, v)
	}
	return u != v && s.Has(v, u)
}

func listed(links []Link, node int32) bool {
	for _, link := range links {
		if link.Node == node {
			return true
		}
	}
	return false
}

func (s *Side) row(v int32) []uint64 { return s.rows[int(v)*s.words:][:s.words] }

// link lists u as a neighbour of v and returns its index.
func (s *Side) link(v, u, end int32) int32 {
	bit := u & s.fold
	s.rows[int(v)*s.words+int(bit>>6)] |= 1 << (bit & 63)
	s.lists[v] = append(s.lists[v], Link{u, end})
	return int32(len(s.lists[v]) - 1)
}

// unlink removes an entry and returns the tie end that took its index.
func (s *Side) unlink(e end) int32 {
	links := s.lists[e.node]
	last := len(links) - 1
	bit, moved := links[e.index].Node&s.fold, links[last]
	links[e.index] = moved
	s.lists[e.node] = s.lists[e.node][:last]
	if s.folded {
		for _, link := range links[:last] {
			if link.Node&s.fold == bit {
				return moved.end
			}
		}
	}
	s.rows[int(e.node)*s.words+int(bit>>6)] &^= 1 << (bit & 63)
	return moved.end
}

// CountShared counts the nodes that are neighbours of v on this side and of u on the other.
func (s *Side) CountShared(v int32, other *Side, u int32) int {
	if s.words <= shortRowWords {
		if count := overlap(s.row(v), other.row(u)); !s.folded || count == 0 {
			return count
		}
	}
	links, side, node := s.shorter(v, other, u)
	count := 0
	switch {
	case s.folded:
		for _, link := range links {
			if side.hinted(node, link.Node) && side.HubHas(node, link.Node) {
				count++
			}
		}
	case len(links) > s.words:
		count = overlap(s.row(v), other.row(u))
	default:
		row := side.row(node)
		for _, link := range links {
			count += int(row[link.Node>>6] >> (link.Node & 63) & 1)
		}
	}
	return count
}

// AppendShared appends to dst the nodes that CountShared counts.
func (s *Side) AppendShared(dst []int32, v int32, other *Side, u int32) []int32 {
	a, b := s.row(v), other.row(u)
	if s.words <= shortRowWords {
		// Finding the words that overlap without a branch spares a wrong guess at each.
		overlapping := uint(0)
		for w, word := range a {
			word &= b[w]
			overlapping |= uint((word|-word)>>63) << (w & 63)
		}
		if !s.folded || overlapping == 0 {
			for ; overlapping != 0; overlapping &= overlapping - 1 {
				w := bits.TrailingZeros(overlapping)
				dst = appendBits(dst, w, a[w]&b[w])
			}
			return dst
		}
	}
	if links, side, node := s.shorter(v, other, u); s.folded || len(links) <= s.words {
		for _, link := range links {
			if side.hinted(node, link.Node) && (!s.folded || side.HubHas(node, link.Node)) {
				dst = append(dst, link.Node)
			}
		}
		return dst
	}
	for w, word := range a {
		dst = appendBits(dst, w, word&b[w])
	}
	return dst
}

// appendBits appends the nodes whose bits are set in word w of a row.
func appendBits(dst []int32, w int, word uint64) []int32 {
	for ; word != 0; word &= word - 1 {
		dst = append(dst, int32(w<<6+bits.TrailingZeros64(word)))
	}
	return dst
}

// shorter returns the shorter of the two lists, and the side and node of the longer.
func (s *Side) shorter(v int32, other *Side, u int32) ([]Link, *Side, int32) {
	if len(s.lists[v]) <= len(other.lists[u]) {
		return s.lists[v], other, u
	}
	return other.lists[u], s, v
}

func overlap(a, b []uint64) int {
	b = b[:len(a)]
	count := 0
	for w, word := range a {
		count += bits.OnesCount64(word & b[w])
	}
	return count
}

// Fetch reads the start of what is held on v, so that it is in the cache when a step
// needs it. The caller must keep the result, or the reads would be compiled away.
func (s *Side) Fetch(v int32) uint64 {
	return s.rows[int(v)*s.words] + uint64(s.lists[v][:1][0].Node)
}
