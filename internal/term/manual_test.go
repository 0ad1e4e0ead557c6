package term

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"ergmlab/internal/formula"
)

var update = flag.Bool("update", false, "rewrite the generated part of docs/terms.md")

const (
	manualPath = "../../docs/terms.md"
	manualMark = "<!-- The rest is generated: go test ./internal/term -run Manual -update -->\n"
)

func TestManualIsCurrent(t *testing.T) {
	content, err := os.ReadFile(manualPath)
	if err != nil {
		t.Fatal(err)
	}
	opening, _, _ := strings.Cut(string(content), manualMark)
	want := opening + manualMark + manual()
	if *update {
		if err := os.WriteFile(manualPath, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if string(content) != want {
		t.Error("docs/terms.md is stale; run go test ./internal/term -run Manual -update")
	}
}

func manual() string {
	var b strings.Builder
	fmt.Fprintf(&b, "\n## Functions in expressions\n\n`%s`.\n", strings.Join(formula.Functions(), "`, `"))
	var family Family
	for _, d := range Registry() {
		if d.Family != family {
			family = d.Family
			fmt.Fprintf(&b, "\n## %s\n", family)
		}
		fmt.Fprintf(&b, "\n### %s\n\n`%s`, for %s networks.", d.Name, d.Signature(), d.Suits)
		if d.Independent {
			b.WriteString(" Dyad-independent.")
		}
		if len(d.Aliases) > 0 {
			fmt.Fprintf(&b, " Also written `%s`.", strings.Join(d.Aliases, "`, `"))
		}
		fmt.Fprintf(&b, "\n\n%s\n\n", escapeTildes(d.Help))
		for _, p := range d.Params {
			fmt.Fprintf(&b, "- `%s`: %s\n", p.Name, escapeTildes(p.Help))
		}
		fmt.Fprintf(&b, "%s%s.\n", strings.Repeat("\n", min(1, len(d.Params))), d.Citation)
	}
	return b.String()
}

// Markdown strikes out what stands between two tildes.
func escapeTildes(text string) string { return strings.ReplaceAll(text, "~", `\~`) }
