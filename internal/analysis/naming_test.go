package analysis_test

import (
	"encoding/json"
	"testing"

	"ergmlab/internal/analysis"
	"ergmlab/internal/analysis/describe"
	"ergmlab/internal/analysis/tie"
	"ergmlab/internal/testenv/testnet"
)

func TestNamesNodes(t *testing.T) {
	monks := testnet.Load(t, "samplike")
	for formula, want := range map[string]bool{
		`edges + mutual + nodematch("group") + idegree(1:3)`: false,
		`sender("group") + receiver( 'group')`:               false,
		`edges + sender`:                                     true,
		`edges + receiver(nodes = 2:3)`:                      true,
		`nodefactor(~name)`:                                  true,
		`nodefactor("vertex.names")`:                         true,
		`edges # without John Bosco`:                         true,
	} {
		if got := analysis.NamesNodes(&describe.Request{Formula: formula}, monks); got != want {
			t.Errorf("%s: %t", formula, got)
		}
	}
	var pair tie.Request
	if err := json.Unmarshal([]byte(`{"from": "`+monks.IDs[0]+`"}`), &pair); err != nil || !analysis.NamesNodes(&pair, monks) {
		t.Errorf("a chosen pair does not name nodes (%v)", err)
	}
}
