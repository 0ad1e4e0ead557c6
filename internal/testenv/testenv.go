// Package testenv finds the optional material that the fuller tests need.
package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// OutsideVariable names the folder of test data that may not be redistributed.
const OutsideVariable = "ERGMLAB_TEST_DATA"

// Outside returns a path inside that folder, and skips the test when there is none.
func Outside(tb testing.TB, elements ...string) string {
	tb.Helper()
	root := os.Getenv(OutsideVariable)
	if root == "" {
		tb.Skipf("set %s to run tests on data that cannot be bundled", OutsideVariable)
	}
	return filepath.Join(append([]string{root}, elements...)...)
}
