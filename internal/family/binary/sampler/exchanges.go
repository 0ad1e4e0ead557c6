package sampler

import (
	"math"
	"math/bits"
	"slices"

	"ergmlab/internal/common/rng"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family/binary/model"
	"ergmlab/internal/family/binary/term"
)

// Each proposal here replaces some ties by as many others, to keep counts or degrees.

// exchangeMix holds the proposals that keep what a support fixes, and reach all of it.
func exchangeMix(m *model.Model) (mix Mix) {
	support := m.Support
	// Fixed pairs, a bound, a cap or an extreme coefficient can stop every move of the smallest kind.
	hindered := support.Free != nil || m.Bounded() || support.Capped() || slices.ContainsFunc(m.Terms, func(t term.Term) bool { return t.Offset })
	if out, in := support.KeepsSides(); out && in {
		mix[swapReceivers], mix[rotateReceivers] = turnSteps, turnSteps/16
		if closesTriangles(m) || respondsToReciprocity(m) {
			mix[swapReceivers], mix[RewireAndSwap] = turnSteps/8, turnSteps
		}
		if m.Network.Directed {
			mix[reverseCycle] = turnSteps / 8
		}
		if hindered {
			mix[rotateReceivers] = turnSteps / 4
		}
	} else {
		if !in {
			mix[RewireReceiver] = turnSteps
		}
		if !out {
			mix[RewireSender] = turnSteps
		}
		if !in && !out {
			mix[moveTie] = turnSteps
		}
		if hindered {
			mix[moveSeveralTies] = turnSteps / 4
		}
	}
	if support.OutDistribution && !support.OutDegrees || support.InDistribution && !support.InDegrees {
		mix[tradeDegrees] = turnSteps / 2
	}
	return mix
}

func (c *Chain) moveTie(steps int) {
	for range c.stepsIfTied(steps) {
		c.move(1)
	}
}

func (c *Chain) moveSeveralTies(steps int) {
	for range c.stepsIfTied(steps) {
		c.move(min(longestRotation, 2+bits.TrailingZeros64(c.random.Uint64())))
	}
}

// move replaces some uniform ties. Where degrees are kept on one side, each gets a uniform new end
// on the other, among those that it may have. Otherwise it becomes a weighted random pair.
func (c *Chain) move(count int) {
	out, in := c.model.Support.KeepsSides()
	old, fresh, logHastings := c.trade.old[:0], c.trade.fresh[:0], 0.0
	for range count {
		tie := c.drawSentTie()
		other, found := tie, true
		switch {
		case out:
			other.To, found = c.drawFrom(c.table.Free.Receivers(tie.From))
		case in:
			other.From, found = c.drawFrom(c.table.Free.Senders(tie.To))
		default:
			b := c.nextBirth()
			other = network.Tie{From: b.i, To: b.j}
			logHastings += c.births.logRarity[b.kind] - c.births.logRarity[c.table.Kind(tie.From, tie.To)]
		}
		if !found || c.holds(old, tie) {
			return
		}
		old, fresh = append(old, tie), append(fresh, other)
	}
	c.trade.old, c.trade.fresh = old, fresh
	c.tryExchanging(old, fresh, logHastings)
}

func (c *Chain) holds(ties []network.Tie, tie network.Tie) bool {
	return slices.Contains(ties, tie) || !c.graph.Directed() && slices.Contains(ties, network.Tie{From: tie.To, To: tie.From})
}

// swapReceivers lets two ties trade receivers.
func (c *Chain) swapReceivers(steps int) {
	for range c.stepsIfTied(steps) {
		c.rotate(2)
	}
}

const longestRotation = 16

// rotateReceivers is swapReceivers for three or more ties. Any two graphs with the same
// degrees are a few such moves apart, even where fixed pairs stop every swap.
func (c *Chain) rotateReceivers(steps int) {
	for range c.stepsIfTied(steps) {
		c.rotate(min(longestRotation, 3+bits.TrailingZeros64(c.random.Uint64())))
	}
}

// rotate passes the receivers of some ties round by one place.
func (c *Chain) rotate(length int) {
	var oldRoom, freshRoom [longestRotation]network.Tie
	old, fresh := append(oldRoom[:0], c.drawSentTie()), freshRoom[:length]
	for len(old) < length {
		tie, found := c.drawNextTie(old[len(old)-1].From)
		if !found || c.holds(old, tie) {
			return
		}
		old = append(old, tie)
	}
	for at := range fresh {
		fresh[at] = network.Tie{From: old[at].From, To: old[(at+1)%length].To}
	}
	logHastings := 0.0
	if free := c.model.Support.Free; free != nil {
		// The reverse move walks the other way, so the last sender draws a receiver in place of the first.
		logHastings = math.Log(float64(len(free.Receivers(old[0].From))) / float64(len(free.Receivers(old[length-1].From))))
	}
	c.tryExchanging(old, fresh, logHastings)
}

// drawNextTie draws a tie whose receiver the sender is to take. It is a uniform one, unless pairs are
// fixed: then it is a tie to one of the receivers that the sender may have.
func (c *Chain) drawNextTie(sender int32) (tie network.Tie, found bool) {
	free := c.model.Support.Free
	if free == nil {
		return c.drawSentTie(), true
	}
	if tie.To, found = c.drawFrom(free.Receivers(sender)); found {
		tie.From, found = c.drawFrom(c.graph.In.Neighbours(tie.To))
	}
	return tie, found
}

func (c *Chain) drawFrom(nodes []int32) (node int32, found bool) {
	if len(nodes) == 0 {
		return 0, false
	}
	return nodes[c.random.Below(len(nodes))], true
}

// reverse turns a uniform tie of a directed graph around.
func (c *Chain) reverse(steps int) {
	for range c.stepsIfTied(steps) {
		tie := c.drawTie()
		c.tryExchanging([]network.Tie{tie}, []network.Tie{{From: tie.To, To: tie.From}}, 0)
	}
}

// reverseCycle turns a directed triangle around, which swaps alone cannot do. A cycle
// is drawn from any of its three ties, so the proposal is symmetric while degrees hold.
func (c *Chain) reverseCycle(steps int) {
	for range c.stepsIfTied(steps) {
		tie := c.drawTie()
		receivers := c.graph.Out.Neighbours(tie.To)
		if len(receivers) == 0 {
			continue
		}
		i, j, k := tie.From, tie.To, receivers[c.random.Below(len(receivers))]
		if k != i && c.graph.Has(k, i) {
			c.tryExchanging(
				[]network.Tie{tie, {From: j, To: k}, {From: k, To: i}},
				[]network.Tie{{From: j, To: i}, {From: k, To: j}, {From: i, To: k}}, 0)
		}
	}
}

func (c *Chain) stepsIfTied(steps int) int { return steps * min(1, c.drawnTies()) }

// drawTie draws a uniform tie; if undirected, with its ends in random order.
func (c *Chain) drawTie() network.Tie {
	slot, rest := rng.Split(c.random.Uint64(), c.drawnTies())
	i, j := c.graph.Tie(c.aside + slot)
	if !c.graph.Directed() && rest>>63 == 1 {
		i, j = j, i
	}
	return network.Tie{From: i, To: j}
}

// drawSentTie is drawTie, but in a two-mode network the first mode sends.
func (c *Chain) drawSentTie() network.Tie {
	tie := c.drawTie()
	if int(tie.To) < c.model.Network.FirstMode {
		tie.From, tie.To = tie.To, tie.From
	}
	return tie
}

// tryExchanging is tryReplacing for ties that were drawn without regard to the graph.
func (c *Chain) tryExchanging(old, fresh []network.Tie, logHastings float64) {
	if !slices.ContainsFunc(fresh, func(tie network.Tie) bool { return tie.From == tie.To || c.graph.Has(tie.From, tie.To) }) {
		c.tryReplacing(old, fresh, logHastings)
	}
}

// tryReplacing makes all the changes but the last, puts that to the Metropolis test together
// with them, and undoes them if it is refused.
func (c *Chain) tryReplacing(old, fresh []network.Tie, logHastings float64) bool {
	if slices.ContainsFunc(old, c.isFixed) || slices.ContainsFunc(fresh, c.isFixed) {
		return false
	}
	copy(c.before, c.tracker.Statistics)
	// Most of these ties are changed and then restored.
	c.extraSteps += 2 * (len(old) + len(fresh) - 1)
	removed, added := old, fresh
	if len(fresh) > 0 {
		added = fresh[:len(fresh)-1]
	} else {
		removed = old[:len(old)-1]
	}
	c.constraints.takeLogChange()
	c.removeAll(removed)
	made := c.addAll(added)
	if made == len(added) {
		logHastings += c.constraints.takeLogChange()
		for s, coefficient := range c.coefficients {
			logHastings += coefficient * (c.tracker.Statistics[s] - c.before[s])
		}
		if len(fresh) > 0 {
			if last := fresh[made]; !c.graph.Has(last.From, last.To) && c.tryAdding(last.From, last.To, c.table.Kind(last.From, last.To), logHastings) {
				return true
			}
		} else if last := old[len(removed)]; c.tryRemoving(last.From, last.To, c.table.Kind(last.From, last.To), model.UnknownSlot, logHastings) {
			return true
		}
	}
	for _, tie := range added[:made] {
		c.constraints.release(tie.From, tie.To)
		c.tracker.Undo(tie.From, tie.To, false)
	}
	for _, tie := range removed {
		c.constraints.admit(tie.From, tie.To)
		c.tracker.Undo(tie.From, tie.To, true)
	}
	copy(c.tracker.Statistics, c.before)
	return false
}

func (c *Chain) isFixed(tie network.Tie) bool {
	return c.table.Fixed(tie.From, tie.To)
}

func (c *Chain) removeAll(ties []network.Tie) {
	for _, tie := range ties {
		c.constraints.release(tie.From, tie.To)
		c.tracker.Remove(tie.From, tie.To)
	}
}

// addAll adds ties until one is present already or not admitted, and returns how many.
func (c *Chain) addAll(ties []network.Tie) int {
	for at, tie := range ties {
		if c.graph.Has(tie.From, tie.To) || !c.constraints.admit(tie.From, tie.To) {
			return at
		}
		c.tracker.Add(tie.From, tie.To)
	}
	return len(ties)
}
