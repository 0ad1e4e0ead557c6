package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mattn/go-shellwords"
)

var (
	codeBlock = regexp.MustCompile("(?s)```.*?```")
	// example captures a command's arguments, and its comment.
	example = regexp.MustCompile(`(?m)^\s*(?:\$ )?(?:ergmlab|go run \./cmd/ergmlab) +(.+?)(?: +# (.*))?$`)
)

// reasonNotToRun is empty for an example that a test can run.
func reasonNotToRun(command, comment string) string {
	switch {
	case slices.Contains([]string{"serve", "worker", "backup"}, command):
		return "it needs a site"
	case strings.HasPrefix(comment, "your file"):
		return "it needs the reader's file"
	case strings.HasPrefix(comment, "slow"):
		return "it is slow"
	default:
		return ""
	}
}

func TestTheManualsExamplesRun(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	must(t, err)
	front, err := filepath.Glob("../../*.md")
	must(t, err)
	found := 0
	for _, page := range append(front, pages...) {
		text, err := os.ReadFile(page)
		must(t, err)
		code := strings.ReplaceAll(strings.Join(codeBlock.FindAllString(string(text), -1), "\n"), "\\\n", " ")
		examples := example.FindAllStringSubmatch(code, -1)
		found += len(examples)
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Chdir(t.TempDir()) // One for the page, since an example may read what another wrote.
			for _, match := range examples {
				t.Run(strings.Fields(match[1])[0], func(t *testing.T) { runExample(t, match[1], match[2]) })
			}
		})
	}
	if found == 0 {
		t.Error("no example was found")
	}
}

func runExample(t *testing.T, line, comment string) {
	args, err := shellwords.Parse(line) // It stops at a pipe or a redirection.
	must(t, err)
	reason := reasonNotToRun(args[0], comment)
	if reason != "" {
		args = append(args, "--help") // Unknown flags are still refused.
	}
	if status, _, stderr := ergmlab(args...); status != exitResult {
		t.Fatalf("ergmlab %s exits with %d: %s(the comment \"# your file\" or \"# slow\" marks an example that cannot be run)", line, status, stderr)
	}
	if reason != "" {
		t.Skipf("only the flags of ergmlab %s were checked, as %s", line, reason)
	}
}
