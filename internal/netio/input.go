// Package netio turns the files that people have into networks, and back.
package netio

// File is a named file's content. The name serves only in messages.
type File struct {
	Name    string
	Content []byte
}

// Input is the files that together describe one network.
type Input struct {
	Ties File
	// Nodes is an optional node table.
	Nodes *File
	// Covariates are dyadic tables or matrices.
	Covariates []File
}

// Options overrides the guesses of Read. The zero value guesses everything. The tags
// make each field a flag, an API field and a control in the preview.
type Options struct {
	Directed   bool   `json:"directed,omitempty" help:"Read ties as directed."`
	Undirected bool   `json:"undirected,omitempty" help:"Read ties as undirected: a tie in either direction counts."`
	Name       string `json:"name,omitempty" help:"Which network to read from a file that holds several."`
}
