package sampler

import (
	"math/rand/v2"

	"ergmlab/internal/family/binary/state"
)

// rota shares a chain's steps between two ways of keeping the degeneracy bound, each of which keeps the
// distribution. Searched steps can make any move, but refusing one may take half the graph.
// Timetabled steps are cheap, but hardly change which nodes are peeled last. A few of
// the first renew that for many of the second.
type rota struct {
	// A round has this many steps of each sort, and left is the rest of the current stretch.
	searched, timetabled, left int
	timetable                  *state.Timetable
	random                     *rand.Rand

	// These count the searched steps, all the steps and the searches' work since the shares were last chosen.
	trials, steps, work int
	// workBefore is the searches' work at the start of the stretch.
	workBefore int
	// The shares are chosen again when steps and work add up to patience, which then doubles.
	// So they settle, and do not follow the graph.
	patience int
}

// For each step of either sort, searches may take as long as searchAllowance of the model's cheapest steps.
const searchAllowance = 4

const longestUnwatched, leastPatience = 1024, 8192

// restart has the shares chosen again soon.
func (r *rota) restart() { r.trials, r.steps, r.work, r.patience = 0, 0, 0, 0 }

// searchNext makes so many steps searched ones, whose refusals say more of the model.
func (c *Chain) searchNext(steps int) {
	if c.constraints.timetable != nil {
		c.nextStretch()
	}
	if r := &c.rota; c.constraints.bound != nil {
		r.left, r.trials, r.steps = r.left+steps, r.trials+steps, r.steps+steps
	}
}

// nextStretch is called when a stretch of steps of one sort has ended.
func (c *Chain) nextStretch() {
	f, r := &c.constraints, &c.rota
	if f.timetable != nil {
		f.bound.Resume(f.timetable.Order())
		f.timetable, r.steps = nil, r.steps+r.timetabled
	} else if c.reviewRota(); r.timetabled > 0 {
		if r.timetable == nil {
			r.timetable, r.random = state.NewTimetable(f.skeleton, c.model.Support.K), c.random.Rand()
		}
		r.timetable.Draw(r.random)
		f.timetable, r.left = r.timetable, r.timetabled
		return
	}
	r.left, r.workBefore = r.searched, f.bound.Work()
}

func (c *Chain) reviewRota() {
	f, r := &c.constraints, &c.rota
	r.trials, r.steps, r.work = r.trials+r.searched, r.steps+r.searched, r.work+f.bound.Work()-r.workBefore
	// A round is long enough to repay drawing the timetable and taking up its order.
	round, spent := f.skeleton.Size()+2*f.skeleton.Ties(), r.steps+r.work
	if spent < max(r.patience, round, leastPatience) {
		return
	}
	allowed := searchAllowance * float64(r.trials) * StepSeconds(c.model, 0) / state.WorkSeconds
	if r.searched, r.timetabled = longestUnwatched, 0; float64(r.work) > allowed {
		r.searched = 1 + int(float64(round)*allowed/float64(r.work))
		r.timetabled = round - r.searched
	}
	r.restart()
	r.patience = 2 * spent
}
