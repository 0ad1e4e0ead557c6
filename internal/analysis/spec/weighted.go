package spec

import (
	"context"
	"strings"

	"ergmlab/internal/analysis"
	"ergmlab/internal/badinput"
	"ergmlab/internal/valued"
)

// LoadWeighted binds the base and the formula to the network that the request names.
func (s *Model) LoadWeighted(ctx context.Context, env analysis.Env) (*valued.Model, error) {
	if _, numeric := s.K.Number(); numeric {
		return nil, badinput.Errorf("a weighted model has no degeneracy bound; leave out k, or leave out the base for a binary model")
	}
	if strings.TrimSpace(s.Constraints) != "" {
		return nil, badinput.Errorf("a weighted model takes no constraints; leave them out, or leave out the base for a binary model")
	}
	net, err := env.Network(ctx, s.Source)
	if err != nil {
		return nil, err
	}
	return valued.Bind(net, s.Base, s.Formula)
}
