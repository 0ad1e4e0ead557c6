package state

import "math/bits"

// DegeneracyBound keeps an undirected graph's degeneracy within a bound. It must hear of every change.
type DegeneracyBound interface {
	// Admit reports whether the graph stays within the bound when the absent tie between
	// i and j is added, and if so records it. Call it before adding the tie.
	Admit(i, j int32) bool
	// Cheap reports whether Admit will answer without a long search, or has made few so far.
	Cheap(i, j int32) bool
	// Release records that the tie between i and j is removed.
	Release(i, j int32)
	// Resume catches up with changes that it did not hear of, given an order of the nodes in which
	// none has more than k later neighbours.
	Resume(order []int32)
	// Work measures the searches so far, in units of about WorkSeconds. It is counted, never timed.
	Work() int
}

// WorkSeconds is the forecast time for a unit of work on the bound.
const WorkSeconds = 60e-9

// NewDegeneracyBound returns a degeneracy check for g, or nil if its degeneracy passes k already.
func NewDegeneracyBound(g *Graph, k int) DegeneracyBound {
	certificate := certify(g, k)
	switch {
	case certificate == nil:
		return nil
	case g.Size() <= wordPeelerNodes:
		return &wordPeeler{rows: g.Out.rows, k: k}
	default:
		return certificate
	}
}

// wordPeeler checks a graph whose rows fit in their first words. Peeling all nodes at once takes
// a few instructions each and no branches, which beats mending an order.
type wordPeeler struct {
	rows     []uint64
	k, reads int
}

const wordPeelerNodes = 64

func (*wordPeeler) Cheap(_, _ int32) bool { return true }

func (*wordPeeler) Release(_, _ int32) {}

func (*wordPeeler) Resume([]int32) {}

func (p *wordPeeler) Work() int { return p.reads / workReads }

// Admit peels nodes of degree at most k. A new (k+1)-core would hold both ends of the
// tie, so it is settled as soon as either would go.
func (p *wordPeeler) Admit(i, j int32) bool {
	rows, k := p.rows, p.k
	ends := uint64(1)<<(i&63) | 1<<(j&63)
	for left := ^uint64(0); ; {
		if min(bits.OnesCount64(rows[leastWords*i]&left), bits.OnesCount64(rows[leastWords*j]&left)) < k {
			return true
		}
		p.reads += len(rows) * 2 / (3 * leastWords)
		var kept uint64
		for v := len(rows) - leastWords; v >= 0; v -= leastWords {
			kept = kept<<1 | uint64(k-bits.OnesCount64(rows[v]&left))>>63
		}
		if kept = (kept | ends) & left; kept == left {
			return false
		}
		left = kept
	}
}
