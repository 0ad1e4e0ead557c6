package views

import (
	"cmp"
	"fmt"
	"html"
	"math"
	"net/url"

	"ergmlab/internal/analysis"
	"ergmlab/internal/report"
	"ergmlab/internal/store"
)

// Run is a run as one viewer may see it.
type Run struct {
	store.Run
	Links Links
	// Origin is the site's scheme and host, for addresses that leave the page.
	Origin string
	// Parameters is nil if this version no longer knows the run's kind or fields.
	Parameters analysis.Request
	// Report is set once the run is done, with its view drawn at Links.State.
	Report   *report.Report
	Progress Progress
	// Problem is why the run failed, or why the address's state could not be shown.
	Problem *Problem
	// Network names the network, if the viewer may open its page.
	Network                string
	Owns, Waits, Withholds bool
}

// Progress is how far an unfinished run has come.
type Progress struct {
	report.Progress
	// Place counts from 1 while the run is queued, and is 0 after.
	Place int
	// SecondsLeft is negative while it is too early to say.
	SecondsLeft float64
}

func (p Progress) stage() string {
	switch p.Place {
	case 0:
		return cmp.Or(p.Stage, "Starting")
	case 1:
		return "Next in the queue"
	default:
		return fmt.Sprintf("Number %d in the queue", p.Place)
	}
}

func (p Progress) timeLeft() string {
	switch {
	case p.Place > 0 || p.SecondsLeft < 0:
		return ""
	case p.SecondsLeft < 90:
		return "about " + count(int(math.Ceil(p.SecondsLeft)), "second") + " left"
	default:
		return "about " + count(int(math.Round(p.SecondsLeft/60)), "minute") + " left"
	}
}

func kindTitle(name string) string {
	if kind, err := analysis.Lookup(name); err == nil {
		return kind.Title
	}
	return name
}

func (r Run) title() string {
	if r.Report != nil {
		return r.Report.Title
	}
	return kindTitle(r.Kind)
}

func (r Run) values() url.Values {
	if r.Parameters == nil {
		return nil
	}
	return analysis.Values(r.Parameters)
}

// Command is the command line that repeats the run. An upload's id means nothing there.
func (r Run) Command() string {
	request, err := analysis.Decode([]byte(r.Request))
	if err != nil {
		return ""
	}
	if source := analysis.SourceOf(request); r.Upload != "" && source != nil {
		source.Network = "NETWORK.graphml"
	}
	return analysis.Command(request)
}

// mayRerun reports whether the viewer could start another run on the same network.
func (r Run) mayRerun() bool { return r.Parameters != nil && (r.Upload == "" || r.Owns) }

func (r Run) page() Page {
	page := Page{Title: r.title(), Description: r.values().Get("formula"), Waiting: r.State.Active()}
	if r.Report == nil {
		return page
	}
	for _, block := range r.Report.Blocks {
		if block.Verdict != nil && !block.Private {
			page.Description = block.Verdict.Headline + " " + page.Description
			break
		}
	}
	if f := r.previewFigure(); f != nil {
		page.Image = r.Origin + r.Links.Address("files", f.ID+".png")
	}
	return page
}

// previewFigure is the first figure that a stranger with the link would see.
func (r Run) previewFigure() *report.Figure {
	for _, block := range r.Report.AllBlocks() {
		if len(block.Figures) > 0 && (!block.Private || r.Upload == "" || r.Shared) {
			return &block.Figures[0]
		}
	}
	return nil
}

// Single is one figure of a finished run.
type Single struct {
	Run
	Figure *report.Figure
	// Controls is set if the figure belongs to the report's view.
	Controls []report.Control
}

func (s Single) page() Page {
	return Page{Title: s.Figure.Title, Description: s.Figure.Caption, Image: s.Origin + s.Links.Address("files", s.Figure.ID+".png")}
}

func (s Single) embedOpening() string {
	return `<iframe title="` + html.EscapeString(s.Figure.Title) + `" width="720" height="560" src="` + s.Origin + Links{Run: s.ID}.Address("embed", s.Figure.ID)
}

// summary is a request in a few words, for lists.
func summary(run store.Run) string {
	request, err := analysis.Decode([]byte(run.Request))
	if err != nil {
		return ""
	}
	values := analysis.Values(request)
	text := values.Get("formula")
	for _, name := range []string{"n", "k", "base", "coef", "method", "seed"} {
		if values.Has(name) {
			text += "  " + name + "=" + values.Get(name)
		}
	}
	return text
}
