package valued

import (
	"maps"
	"slices"

	"ergmlab/internal/formula"
	"ergmlab/internal/network"
)

func bindForeign(_ *network.Network, call *formula.Node) ([]Term, error) {
	return nil, call.Errorf("weighted models have no term %s; %s", call.Text, formula.Hint(call.Text, slices.Sorted(maps.Keys(registry))))
}
