package valued

import (
	"iter"
	"math/bits"
	"slices"

	lines "ergmlab/internal/family/binary/block"
)

// Side is the matrix by rows, or by columns. It holds every weight or, if sparse, only the ties.
type Side struct {
	Sums    []float64
	weights []float64
	// tied marks the non-zero weights, in rows of so many words.
	tied  []uint64
	words int
	// rows stands in for weights and tied in a sparse side.
	rows []row
}

// row is one node's ties, in three cache lines that can be fetched without a look-up.
type row struct {
	// links are in order. They lie in room until they outgrow it.
	links []link
	marks marks
	// head only gives the first line an address to fetch.
	head int32
	room [8]link
}

// marks holds a bit for each of a node's partners, which others may share. Most pairs show by
// them alone that they have no partner in common.
type marks [4]uint64

func (m *marks) add(node int) { m[node>>6&3] |= 1 << (node & 63) }

func (m *marks) mayHold(node int) bool { return m[node>>6&3]>>(node&63)&1 != 0 }

func (m *marks) meet(other *marks) bool {
	return m[0]&other[0]|m[1]&other[1]|m[2]&other[2]|m[3]&other[3] != 0
}

type link struct {
	node   int32
	weight float64
}

func newSide(n int, sparse bool) *Side {
	if sparse {
		s := &Side{Sums: make([]float64, n), rows: make([]row, n)}
		for v := range s.rows {
			s.rows[v].links = s.rows[v].room[:0]
		}
		return s
	}
	words := (n + 63) / 64
	return &Side{Sums: make([]float64, n), weights: make([]float64, n*n), tied: make([]uint64, n*words), words: words}
}

// Row returns a node's weights, which must not be changed. A sparse side has no rows.
func (s *Side) Row(node int) []float64 { return s.weights[node*len(s.Sums):][:len(s.Sums)] }

func (s *Side) ties(node int) []uint64 { return s.tied[node*s.words:][:s.words] }

// seek finds where a node's link is, or would be.
func seek(links []link, node int32) (at int, found bool) {
	for end := len(links); end-at > 8; {
		if middle := (at + end) / 2; links[middle].node <= node {
			at = middle
		} else {
			end = middle
		}
	}
	for at < len(links) && links[at].node < node {
		at++
	}
	return at, at < len(links) && links[at].node == node
}

// fetch starts to bring a sparse side's row into the cache.
func (s *Side) fetch(node int32) {
	own := &s.rows[node]
	lines.Fetch(&own.head, &own.room[0].node, &own.room[4].node, &own.head)
}

func (s *Side) at(i, j int) float64 {
	if s.rows == nil {
		return s.weights[i*len(s.Sums)+j]
	}
	if own := &s.rows[i]; own.marks.mayHold(j) {
		if at, found := seek(own.links, int32(j)); found {
			return own.links[at].weight
		}
	}
	return 0
}

func (s *Side) set(i, j int, from, to float64) {
	s.Sums[i] += to - from
	if s.rows == nil {
		if s.weights[i*len(s.Sums)+j] = to; (from == 0) != (to == 0) {
			s.tied[i*s.words+j>>6] ^= 1 << (j & 63)
		}
		return
	}
	switch at, found := seek(s.rows[i].links, int32(j)); {
	case found && to == 0:
		s.rows[i].links, s.rows[i].marks = slices.Delete(s.rows[i].links, at, at+1), marks{}
		for _, l := range s.rows[i].links {
			s.rows[i].marks.add(int(l.node))
		}
	case found:
		s.rows[i].links[at].weight = to
	case to != 0:
		s.rows[i].links = slices.Insert(s.rows[i].links, at, link{int32(j), to})
		s.rows[i].marks.add(j)
	}
}

// partners yields, in order, the nodes with which one has a tie, and the weights.
func (s *Side) partners(node int) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		if s.rows != nil {
			for _, l := range s.rows[node].links {
				if !yield(int(l.node), l.weight) {
					return
				}
			}
			return
		}
		for other, x := range s.Row(node) {
			if x != 0 && !yield(other, x) {
				return
			}
		}
	}
}

// eachShared visits the nodes that are tied to a on one side and to b on another, with both
// weights, until visit returns false.
func eachShared(first *Side, a int, second *Side, b int, visit func(node int, x, y float64) bool) {
	if first.rows != nil {
		if first.rows[a].marks.meet(&second.rows[b].marks) {
			eachSharedLink(first.rows[a].links, second.rows[b].links, visit)
		}
		return
	}
	xs, ys, others := first.Row(a), second.Row(b), second.ties(b)
	for word, own := range first.ties(a) {
		for both := own & others[word]; both != 0; both &= both - 1 {
			if k := word<<6 + bits.TrailingZeros64(both); !visit(k, xs[k], ys[k]) {
				return
			}
		}
	}
}

func eachSharedLink(first, second []link, visit func(node int, x, y float64) bool) {
	// A hub's row is searched, not walked.
	const lopsided = 16
	for len(first) > 0 && len(second) > 0 {
		switch x, y := first[0], second[0]; {
		case x.node == y.node:
			if !visit(int(x.node), x.weight, y.weight) {
				return
			}
			first, second = first[1:], second[1:]
		case x.node < y.node:
			skip := 1
			if len(first) > lopsided*len(second) {
				skip, _ = seek(first, y.node)
			}
			first = first[skip:]
		default:
			skip := 1
			if len(second) > lopsided*len(first) {
				skip, _ = seek(second, x.node)
			}
			second = second[skip:]
		}
	}
}
