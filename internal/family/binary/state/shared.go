package state

import (
	"math/bits"
	"slices"

	"ergmlab/internal/family/binary/block"
)

const (
	// The many networks of up to 128 nodes all get rows of this length, which take no loop.
	leastWords = 2
	// Rows this short are intersected faster than blocks are.
	shortRowWords = 8
	// Past this length, a list is not met block by block; its partner's nodes are looked up.
	longList = 4 * block.Size
)

func (s *Side) leastRow(v int32) *[leastWords]uint64 {
	return (*[leastWords]uint64)(s.rows[leastWords*int(v):])
}

// CountShared counts the nodes that are neighbours of v on this side and of u on the other.
func (s *Side) CountShared(v int32, other *Side, u int32) int {
	if s.words == leastWords {
		a, b := s.leastRow(v), other.leastRow(u)
		return bits.OnesCount64(a[0]&b[0]) + bits.OnesCount64(a[1]&b[1])
	}
	if s.words <= shortRowWords {
		return overlap(s.Row(v), other.Row(u))
	}
	a, b := s.spans[v], other.spans[u]
	switch {
	case max(a.degree, b.degree) <= block.Size:
		return bits.OnesCount32(block.Meet(longerFirst(s.block(a.start), other.block(b.start))))
	case s.rows != nil && int(min(a.degree, b.degree)) > s.words/2:
		return overlap(s.Row(v), other.Row(u))
	}
	s.counted = s.appendSharedOfLong(s.counted[:0], v, other, u)
	return len(s.counted)
}

// AppendCounts appends CountShared of v and each of the nodes other than v, less some.
func (s *Side) AppendCounts(dst []int32, v int32, other *Side, nodes []int32, less int) []int32 {
	if s.words != leastWords {
		s.searches += len(nodes)
		for _, u := range nodes {
			if u != v {
				dst = append(dst, int32(s.CountShared(v, other, u)-less))
			}
		}
		return dst
	}
	a, at := *s.leastRow(v), len(dst)
	dst = slices.Grow(dst, len(nodes))[:at+len(nodes)]
	for _, u := range nodes {
		b := other.leastRow(u)
		if dst[at] = int32(bits.OnesCount64(a[0]&b[0]) + bits.OnesCount64(a[1]&b[1]) - less); u != v {
			at++
		}
	}
	return dst[:at]
}

// AppendShared appends to dst the nodes that CountShared counts.
func (s *Side) AppendShared(dst []int32, v int32, other *Side, u int32) []int32 {
	if s.words == leastWords {
		a, b := s.leastRow(v), other.leastRow(u)
		low, high := a[0]&b[0], a[1]&b[1]
		// One loop for both words ends with one wrong guess, not two.
		for low|high != 0 {
			inHigh := (low|-low)>>63 ^ 1
			dst = append(dst, int32(bits.TrailingZeros64(low)+bits.TrailingZeros64(high)&-int(inHigh)))
			low, high = low&(low-1), high&(high-inHigh)
		}
		return dst
	}
	if s.words <= shortRowWords {
		// Finding the words that overlap without a branch spares a wrong guess at each.
		a, b, overlapping := s.Row(v), other.Row(u), uint(0)
		for w, word := range a {
			word &= b[w]
			overlapping |= uint((word|-word)>>63) << (w & 63)
		}
		for ; overlapping != 0; overlapping &= overlapping - 1 {
			w := bits.TrailingZeros(overlapping)
			dst = appendBits(dst, w, a[w]&b[w])
		}
		return dst
	}
	if a, b := s.spans[v], other.spans[u]; max(a.degree, b.degree) <= block.Size {
		return appendMet(dst, s.block(a.start), other.block(b.start))
	}
	return s.appendSharedOfLong(dst, v, other, u)
}

func (s *Side) appendSharedOfLong(dst []int32, v int32, other *Side, u int32) []int32 {
	if s.Degree(v) > other.Degree(u) {
		s, v, other, u = other, u, s, v
	}
	short, long := s.spans[v], other.spans[u]
	switch {
	case s.rows != nil && int(short.degree) > s.words:
		b := other.Row(u)
		for w, word := range s.Row(v) {
			dst = appendBits(dst, w, word&b[w])
		}
	case s.rows == nil && long.degree > longList && long.degree < 16*short.degree:
		return s.appendMarked(dst, s.Neighbours(v), other.Neighbours(u))
	case s.rows != nil || long.degree > longList:
		for _, node := range s.Neighbours(v) {
			if other.Has(u, node) {
				dst = append(dst, node)
			}
		}
	default:
		for a := short.start; a < short.start+short.degree; a += block.Size {
			for b := long.start; b < long.start+long.degree; b += block.Size {
				dst = appendMet(dst, s.block(a), other.block(b))
			}
		}
	}
	return dst
}

// appendMarked intersects two long lists in time that is linear in both.
func (s *Side) appendMarked(dst, short, long []int32) []int32 {
	if s.marks == nil {
		s.marks = make([]bool, len(s.spans))
	}
	for _, node := range short {
		s.marks[node] = true
	}
	for _, node := range long {
		if s.marks[node] {
			dst = append(dst, node)
		}
	}
	for _, node := range short {
		s.marks[node] = false
	}
	return dst
}

// longerFirst puts a block that is half empty second, where block.Meet is quicker for it.
func longerFirst(a, b *block.Block) (*block.Block, *block.Block) {
	if b[block.Size/2] != block.Empty {
		a, b = b, a
	}
	return a, b
}

func appendMet(dst []int32, a, b *block.Block) []int32 {
	a, b = longerFirst(a, b)
	for places := block.Meet(a, b); places != 0; places &= places - 1 {
		dst = append(dst, a[bits.TrailingZeros32(places)%block.Size])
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

func overlap(a, b []uint64) int {
	b = b[:len(a)]
	count := 0
	for w, word := range a {
		count += bits.OnesCount64(word & b[w])
	}
	return count
}

// Partnered marks, in one word of a row, the nodes that share at least one neighbour with v, and at least two.
// The graph must be undirected and not Large.
func (s *Side) Partnered(v int32, word int) (once, twice uint64) {
	for _, middle := range s.Neighbours(v) {
		reached := s.rows[int(middle)*s.words+word]
		once, twice = once|reached, twice|once&reached
	}
	return once, twice
}
