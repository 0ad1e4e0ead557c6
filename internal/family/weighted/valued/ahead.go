package valued

import "ergmlab/internal/common/rng"

// ahead holds choices that a sparse chain makes one turn early, so that their nodes reach the cache in time.
type ahead struct {
	far              pair
	hasFar, farDrawn bool
	// tie is uniform below ties.
	tie, ties int
}

// nextFar is drawFar.
func (b *births) nextFar(s *State, random *rng.Stream) (p pair, drawn bool) {
	a := &b.ahead
	if p, drawn = a.far, a.farDrawn; !a.hasFar {
		p, drawn = b.drawFar(random)
	}
	a.far, a.farDrawn = b.drawFar(random)
	a.hasFar = true
	s.fetch(a.far)
	return p, drawn
}

// nextTie draws a uniform place among the ties, whose number may have changed since the early choice.
func (b *births) nextTie(s *State, random *rng.Stream) int {
	const mostBirths = 16
	a, count := &b.ahead, len(b.ties)
	at := a.tie
	if at >= count || count > a.ties {
		at = random.Below(count)
	}
	a.ties = count + mostBirths
	if a.tie = random.Below(a.ties); a.tie < count {
		s.fetch(b.ties[a.tie])
	}
	return at
}
