package mcmc

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"maps"
	"sync"

	"ergmlab/internal/family"
)

// Journal holds what each chain has produced so far. A fit is a fixed function of its
// chains' output, so a run that replays the journal and then goes on gives the result
// of one that was never interrupted.
type Journal struct {
	mutex   sync.Mutex
	entries map[string]journalEntry
}

type journalEntry struct {
	Segments []segment
	// Saved is the network after the last segment; nil once the chain is no longer needed.
	Saved []byte
	// Parked tells a saved network without ties from none, which gob cannot.
	Parked bool
}

// segment is the output of one stretch of a chain.
type segment struct {
	Records []float64
	State   []byte
	Work    float64
	// Escaped or OverBudget is set if the chain stopped short.
	Escaped, OverBudget bool
}

// OpenJournal returns the journal that Encode wrote, or an empty one for no data.
func OpenJournal(data []byte) (*Journal, error) {
	journal := &Journal{entries: map[string]journalEntry{}}
	if len(data) == 0 {
		return journal, nil
	}
	return journal, gob.NewDecoder(bytes.NewReader(data)).Decode(&journal.entries)
}

// Encode may be called while chains run.
func (j *Journal) Encode() ([]byte, error) {
	j.mutex.Lock()
	entries := maps.Clone(j.entries)
	j.mutex.Unlock()
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(entries)
	return data.Bytes(), err
}

func (j *Journal) read(chain string) journalEntry {
	if j == nil {
		return journalEntry{}
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.entries[chain]
}

func (j *Journal) write(chain string, entry journalEntry) {
	if j == nil {
		return
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.entries[chain] = entry
}

// journaledChain works in segments. After enough steps it saves its network and starts afresh
// from it, which makes that point one from which a run can resume.
type journaledChain struct {
	run    *Run
	family family.Family
	start  family.Start

	entry journalEntry
	// segments counts those made or replayed, and unsaved the steps since the chain was parked.
	segments, unsaved int
	runner            *Runner
}

// segmentSteps is a few seconds of work. To start afresh takes about two sweeps, so a chain also goes parkSweeps between saves.
const segmentSteps, parkSweeps = 30_000_000, 50

// segment returns what work produces, or what it produced before the run was interrupted.
// work moves the chain about the given number of steps, and may spend the allowance.
func (c *journaledChain) segment(ctx context.Context, target Target, steps int, allowance float64, work func(*Runner, *segment) error) (segment, error) {
	if c.segments < len(c.entry.Segments) {
		replayed := c.entry.Segments[c.segments]
		c.segments++
		c.run.advance(replayed.Work)
		return replayed, nil
	}
	before := 0.0
	if c.runner != nil {
		before = c.runner.Work()
		c.runner.Follow(target)
	} else if err := c.restart(ctx, target); err != nil {
		return segment{}, err
	}
	var made segment
	c.runner.limit = before + allowance
	err := work(c.runner, &made)
	made.Work, made.Escaped, made.OverBudget = c.runner.Work()-before, errors.Is(err, ErrEscaped), errors.Is(err, ErrBudget)
	if err != nil && !made.Escaped && !made.OverBudget {
		return made, err
	}
	if c.segments++; c.run.Journal != nil {
		c.entry.Segments = append(c.entry.Segments, made)
	}
	if c.unsaved += steps; err == nil && c.unsaved >= max(segmentSteps, parkSweeps*c.family.Sweep()) {
		c.park()
	}
	return made, nil
}

// park keeps only the chain's network, which takes a small part of its memory.
func (c *journaledChain) park() {
	if c.runner != nil {
		c.entry.Saved, c.entry.Parked, c.runner, c.unsaved = c.runner.Save(), true, nil, 0
		c.run.Journal.write(c.run.name, c.entry)
	}
}

// From largeSweep on, a chain is parked whenever it rests, and at most largeAtOnce run together.
const largeSweep, largeAtOnce = 1 << 20, 4

// Held is how many of so many chains take memory at once.
func Held(f family.Family, chains int) int {
	if f.Sweep() >= largeSweep {
		return min(chains, largeAtOnce)
	}
	return chains
}

func (c *journaledChain) restart(ctx context.Context, target Target) (err error) {
	start := c.start
	if c.entry.Parked {
		start.Saved = append([]byte{}, c.entry.Saved...)
	}
	c.runner, err = c.run.newRunner(ctx, c.family, start, target, uint64(c.segments))
	return err
}

// close frees the chain and journals all that it produced.
func (c *journaledChain) close(ctx context.Context) {
	// An interrupted chain must go on from where it was last parked.
	if ctx.Err() == nil {
		c.run.Journal.write(c.run.name, journalEntry{Segments: c.entry.Segments})
	}
	c.runner = nil
}
