// Package analysis says what an analysis is. Each kind lives in a folder below this
// one and registers a Request type, whose fields drive its form, API call and command.
package analysis

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"ergmlab/internal/render/report"
)

// Request is a pointer to a struct that fully describes one run. Its fields, and
// those of the structs that it embeds, are parameters, described by these tags:
//
//	json     the API field; with "_" as "-" it is also the flag and the form field
//	help     one sentence for the form and for --help
//	label    the form's label, where the name would not do
//	default  the value when none is given
//	required present if there is no default
//	enum     the allowed values, comma-separated
//	labels   the form's words for each of them, comma-separated
//	arg      present on a positional argument of the command
//	expert   present if the form hides the field until asked
//	widget   "network", "formula" or "base" for a special form control, or "fit" (see FitWidget);
//	         on a site, only "network" and "fit" fields can name uploads
//	files    present if it names files, which a site takes only with an upload
//	sep      "none" on a []string whose items may hold commas (a repeated flag)
//	zero     present if 0 is a value in its own right although the default is not 0:
//	         without it, a request built in code for Parts or Offer gets the default
//
// A field is a string, bool, int, uint64, float64, Bound, []float64, []int or []string.
type Request interface {
	// Kind is the name of the command.
	Kind() string
	// Check finds bad input quickly, before the run is queued, and estimates the cost.
	Check(ctx context.Context, env Env) (Cost, error)
	// Run does the work. It refuses whatever Check refuses, and returns soon after ctx ends.
	Run(ctx context.Context, env Env) (*report.Report, error)
}

// Redrawer is a Request whose report has a View.
type Redrawer interface {
	// Redraw gives the view's blocks, within about 100 ms, from the view's Data and
	// a checked value for every control.
	Redraw(ctx context.Context, data json.RawMessage, controls map[string]string) ([]report.Block, error)
}

// Cost is a rough forecast of what a run needs.
type Cost struct {
	CPUSeconds float64
	Bytes      float64
}

// Kind describes one kind of analysis to people.
type Kind struct {
	// Title is a short phrase for menus, such as "Fit a model".
	Title string
	// Summary is one sentence on what the analysis answers.
	Summary string
	// Group is the heading under which menus list it.
	Group Group
	// New returns an empty request.
	New func() Request
	// Result is a value of the struct that its reports' Result encodes, for the API's description.
	Result any
	// Examples are worth a click by a newcomer.
	Examples []Example
}

// Group is a family of analyses.
type Group string

// The groups, in the order of the menus.
const (
	Models   Group = "Networks and models"
	Geometry Group = "Geometry of bounded models"
	Limits   Group = "Large-network limits"
)

// Example is a ready-made request.
type Example struct {
	Label string
	// Request is the body of an API request, "kind" included.
	Request string
}

// Name is the kind's command.
func (k Kind) Name() string { return k.New().Kind() }

var kinds []Kind

// Register adds a kind. Call it from an init function.
func Register(kind Kind) {
	at, _ := slices.BinarySearchFunc(kinds, kind.Name(), func(other Kind, name string) int { return strings.Compare(other.Name(), name) })
	kinds = slices.Insert(kinds, at, kind)
}

// Kinds lists the registered kinds by name.
func Kinds() []Kind { return slices.Clone(kinds) }
