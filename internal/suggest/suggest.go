// Package suggest finds the name that a person probably meant.
package suggest

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the known name that is fewest edits from name, ignoring case, if
// it is close enough to be a slip.
func Nearest(name string, known []string) (nearest string, found bool) {
	name = strings.ToLower(name)
	best := min(2+len(name)/4, len(name)/2+1)
	for _, candidate := range known {
		if len(name) > len(candidate)+best {
			continue
		}
		if edits := levenshtein.ComputeDistance(name, strings.ToLower(candidate)); edits <= best && (!found || edits < best) {
			nearest, best, found = candidate, edits, true
		}
	}
	return nearest, found
}
