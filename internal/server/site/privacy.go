package site

import (
	"bytes"
	"encoding/json"
	"slices"

	"ergmlab/internal/analysis"
	"ergmlab/internal/render/report"
	"ergmlab/internal/server/store"
)

// access is how much of a run a viewer sees.
type access int

const (
	nothing access = iota
	// estimates leaves out the request, the private blocks and notes, the downloads, the
	// live figures and the reason for a failure.
	estimates
	// contents hides only the ids of uploads and stored fits, and the actions that would need them.
	contents
	whole
)

var accessGiven = map[Share]access{Private: nothing, Estimates: estimates, Everything: contents}

// hiddenUpload stands where an upload's id stood.
const hiddenUpload = "NETWORK"

// accessOf is the one place that decides who sees what of a run. It gives ErrNotFound to
// a viewer who may see nothing.
func accessOf(v Viewer, run store.Run) (access, error) {
	owned, level := v.ownsRun(run), accessGiven[run.Share]
	switch {
	case v.Preview != "" && owned:
		level = accessGiven[v.Preview]
	case owned || len(run.Uploads) == 0:
		level = whole
	}
	if level == nothing {
		return nothing, ErrNotFound
	}
	return level, nil
}

// ownsRun needs all of the run's uploads, since a viewer may join their own to one that a recovery link gave them.
func (v Viewer) ownsRun(run store.Run) bool {
	return len(run.Owners) > 0 && !slices.ContainsFunc(run.Owners, func(id string) bool { return !v.owns(store.Person{ID: id, Anonymous: run.Anonymous}) })
}

func describe(stored store.Run, level access) *Run {
	ofUpload := len(stored.Uploads) > 0
	run := &Run{
		ID: stored.ID, Kind: stored.Kind, Title: stored.Title, Progress: Progress{State: stored.State},
		Failure: stored.Failure, BadInput: stored.BadInput,
		Share: stored.Share, OfUpload: ofUpload, Owned: ofUpload && level == whole, Withheld: level == estimates,
		Created: stored.Created,
		access:  level,
	}
	if kind, err := analysis.Lookup(run.Kind); err == nil && run.Title == "" {
		run.Title = kind.Title
	}
	request := []byte(stored.Request)
	if level != whole {
		run.secrets = secretsOf(stored)
		request = replaceIDs(request, run.secrets, "")
		run.Title = string(replaceIDs([]byte(run.Title), run.secrets, hiddenUpload))
		run.Failure = string(replaceIDs([]byte(run.Failure), run.secrets, hiddenUpload))
	}
	if level > estimates {
		run.Request, _ = analysis.DecodeDraft(request) // a report outlives the form of its request
	} else if run.Failure != "" {
		run.Failure = "the reason may name nodes, so only the network's owner sees it"
	}
	return run
}

func replaceIDs(text []byte, ids []string, replacement string) []byte {
	for _, id := range ids {
		text = bytes.ReplaceAll(text, []byte(id), []byte(replacement))
	}
	return text
}

// redact decodes a report as a viewer with this access may see it.
func redact(text []byte, secrets []string, level access) (*report.Report, error) {
	hide := func(text []byte) []byte { return replaceIDs(text, secrets, hiddenUpload) }
	if level != whole {
		text = hide(text)
	}
	r := new(report.Report)
	if err := json.Unmarshal(text, r); err != nil || level == whole {
		return r, err
	}
	r.Blocks = redactBlocks(r.Blocks, level, hide)
	if r.View != nil {
		r.View.Blocks = redactBlocks(r.View.Blocks, level, hide)
	}
	if level == estimates {
		r.PrivateNotes = nil
	}
	return r, nil
}

func redactBlocks(blocks []report.Block, level access, hide func([]byte) []byte) []report.Block {
	if level == estimates {
		blocks = report.PublicBlocks(blocks)
	}
	for i := range blocks {
		block := &blocks[i]
		block.Actions = slices.DeleteFunc(block.Actions, func(action report.Action) bool {
			return bytes.Contains(action.Request, []byte(hiddenUpload))
		})
		if level == estimates {
			block.Downloads = nil
		}
		for j := range block.Downloads {
			block.Downloads[j].Content = hide(block.Downloads[j].Content)
		}
	}
	return slices.DeleteFunc(blocks, func(b report.Block) bool {
		return b.Verdict == nil && b.Table == nil && b.Code == nil &&
			len(b.Text)+len(b.Facts)+len(b.Figures)+len(b.Downloads)+len(b.Actions) == 0
	})
}
