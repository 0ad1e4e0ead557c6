package state

import (
	"math/bits"
	"slices"

	"ergmlab/internal/family/binary/block"
)

// Side holds a list of neighbours for each node, in whole blocks. Unless the graph is large
// and sparse, it holds each again as a row of bits.
type Side struct {
	spans []span
	// lists has firstRoom places for each node in turn, and then the lists that outgrew theirs.
	lists     []int32
	rooms     []int32
	firstRoom int32
	// vacant holds, by their room, the starts of further places that lists have left again.
	vacant map[int32][]int32
	// ends is laid out like lists, and says which of Graph.ends each neighbour is. It is nil if those are.
	ends []int32
	rows []uint64
	// words is the length of a row, or would be.
	words int
	// mirror lists the same ties from their other ends.
	mirror *Side
	// Searches of long lists use this scratch space, so even reading is for one goroutine at a time.
	marks   []bool
	counted []int32
	// searches counts the pairs that AppendCounts has had to search, of which a hub brings many.
	searches int
}

// span locates a node's neighbours in lists.
type span struct{ start, degree int32 }

// Up to this many nodes, rows still fit in a core's cache.
const wholeRowNodes = 4096

func newSide(nodes, listed int) *Side {
	meanDegree := listed / max(1, nodes)
	room := (min(nodes, meanDegree*3/2+4) + block.Size) / block.Size * block.Size
	s := &Side{
		spans: make([]span, nodes), lists: slices.Repeat([]int32{block.Empty}, nodes*room+nodes/16*room)[:nodes*room],
		rooms: slices.Repeat([]int32{int32(room)}, nodes), firstRoom: int32(room), vacant: map[int32][]int32{}, words: max(leastWords, (nodes+63)/64),
	}
	for v := range s.spans {
		s.spans[v].start = int32(v * room)
	}
	if nodes <= wholeRowNodes || s.words <= 4*meanDegree {
		s.rows = make([]uint64, nodes*s.words)
	}
	return s
}

// Neighbours lists v's neighbours in no set order, until the graph next changes.
func (s *Side) Neighbours(v int32) []int32 {
	own := s.spans[v]
	return s.lists[own.start : own.start+own.degree]
}

// Degree is the number of v's neighbours.
func (s *Side) Degree(v int32) int { return int(s.spans[v].degree) }

// Has reports whether u is a neighbour of v.
func (s *Side) Has(v, u int32) bool {
	if s.rows == nil {
		return s.listed(v, u)
	}
	return s.rows[int(v)*s.words+int(u>>6)]>>(u&63)&1 != 0
}

// listed searches the shorter of the two nodes' lists, since one may be a hub.
func (s *Side) listed(v, u int32) bool {
	if degree := s.spans[v].degree; degree > block.Size && s.mirror.spans[u].degree < degree {
		s, v, u = s.mirror, u, v
	}
	return s.find(v, u) >= 0
}

// find returns u's index among v's neighbours, or -1.
func (s *Side) find(v, u int32) int32 {
	own := s.spans[v]
	for at := int32(0); ; {
		if places := block.Find(s.block(own.start+at), u); places != 0 {
			return at + int32(bits.TrailingZeros32(places))
		}
		if at += block.Size; at >= own.degree {
			return -1
		}
	}
}

func (s *Side) block(start int32) *block.Block { return (*block.Block)(s.lists[start:]) }

// Row is v's neighbours as bits. Only a graph that is not Large is sure to have it.
func (s *Side) Row(v int32) []uint64 { return s.rows[int(v)*s.words:][:s.words] }

// link lists u as a neighbour of v, and returns its index and its place in lists.
func (s *Side) link(v, u int32) (index, place int32) {
	own := &s.spans[v]
	if index = own.degree; index >= s.firstRoom && index == s.rooms[v] {
		s.outgrow(v)
	}
	own.degree++
	s.lists[own.start+index] = u
	if s.rows != nil {
		s.rows[int(v)*s.words+int(u>>6)] |= 1 << (u & 63)
	}
	return index, own.start + index
}

// outgrow moves a full list to twice the room.
func (s *Side) outgrow(v int32) {
	room := 2 * s.rooms[v]
	if vacant := s.vacant[room]; len(vacant) > 0 {
		s.vacant[room] = vacant[:len(vacant)-1]
		s.move(v, vacant[len(vacant)-1], room)
		return
	}
	start := int32(len(s.lists))
	if s.lists = append(s.lists, make([]int32, room)...); s.ends != nil {
		s.ends = append(s.ends, make([]int32, room)...)
	}
	s.move(v, start, room)
}

// comeHome moves a list back to its first room once it fits with ease. In a long run nearly every
// list outgrows that at some time, and Fetch looks for it nowhere else.
func (s *Side) comeHome(v int32) {
	if own := s.spans[v]; own.start != v*s.firstRoom && own.degree <= s.firstRoom*3/4 {
		s.move(v, v*s.firstRoom, s.firstRoom)
	}
}

// move takes a list to a room that no other holds.
func (s *Side) move(v, start, room int32) {
	old := s.spans[v]
	copy(s.lists[start:], s.Neighbours(v))
	for at := old.degree; at < room; at++ {
		s.lists[start+at] = block.Empty
	}
	if s.ends != nil {
		copy(s.ends[start:], s.ends[old.start:][:old.degree])
	}
	if old.start != v*s.firstRoom {
		s.vacant[s.rooms[v]] = append(s.vacant[s.rooms[v]], old.start)
	}
	s.spans[v].start, s.rooms[v] = start, room
}

// unlink removes v's neighbour at an index. The last one moves from one place in lists to another.
func (s *Side) unlink(v, index int32) (from, to int32) {
	own := &s.spans[v]
	own.degree--
	from, to = own.start+own.degree, own.start+index
	if s.rows != nil {
		u := s.lists[to]
		s.rows[int(v)*s.words+int(u>>6)] &^= 1 << (u & 63)
	}
	s.lists[to], s.lists[from] = s.lists[from], block.Empty
	return from, to
}

// home is where v's list starts unless it has outgrown its first room. It takes no look-up.
func (s *Side) home(v int32) *int32 { return &s.lists[v*s.firstRoom] }
