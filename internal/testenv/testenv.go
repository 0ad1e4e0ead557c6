// Package testenv divides the tests into a quick run, which needs only Go, and a full run,
// which adds the long tests and fails when a tool or an input is missing.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

const (
	// fullVariable asks for the full run.
	fullVariable = "ERGMLAB_TEST_FULL"
	// outsideVariable names the folder of test data that may not be redistributed. Not
	// everyone can have that folder, so the value "none" waives it even in the full run.
	outsideVariable = "ERGMLAB_TEST_DATA"
)

// Full says whether this is the full run, for tests that have a short and a long form.
func Full() bool { return os.Getenv(fullVariable) != "" }

// Size is the first number in the quick run, and the second in the full one.
func Size(quick, full int) int {
	if Full() {
		return full
	}
	return quick
}

// Long skips a test outside the full run.
func Long(tb testing.TB) {
	tb.Helper()
	if !Full() {
		tb.Skipf("a long test: set %s=1 to run it", fullVariable)
	}
}

// Missing ends a test that lacks what it needs: a failure in the full run, otherwise a skip.
func Missing(tb testing.TB, what string) {
	tb.Helper()
	if Full() {
		tb.Fatalf("the full run needs %s", what)
	}
	tb.Skipf("this test needs %s", what)
}

// NeedProgram returns the path of a program, or reports it Missing.
func NeedProgram(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(tb, name+" on PATH")
	}
	return path
}

// NeedVariable returns an environment variable, or reports it Missing.
func NeedVariable(tb testing.TB, name string) string {
	tb.Helper()
	value := os.Getenv(name)
	if value == "" {
		Missing(tb, name+" to be set")
	}
	return value
}

// Outside returns a path inside the folder of outside data, or reports the folder Missing.
func Outside(tb testing.TB, elements ...string) string {
	tb.Helper()
	root := NeedVariable(tb, outsideVariable)
	if root == "none" {
		tb.Skipf("%s waives the data that cannot be bundled", outsideVariable)
	}
	return filepath.Join(append([]string{root}, elements...)...)
}
