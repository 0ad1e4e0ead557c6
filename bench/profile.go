//go:build unix

package main

import (
	"bytes"
	"context"
	"os"
	"runtime/pprof"
)

// profile rewrites the profiles that guide the compiler. Run it from the repository's root.
func (b *bench) profile(ctx context.Context) error {
	var bodies []fields
	for _, t := range wholeFits {
		if _, err := b.network(ctx, t.network); err != nil {
			return err
		}
		for _, k := range []string{"none", "observed"} {
			bodies = append(bodies, fields{"kind": "fit", "network": t.network, "formula": t.formula, "k": k}.with(t.ours))
		}
	}
	bodies = append(bodies, fields{"kind": "fit", "network": "faux.mesa.high", "formula": "edges + triangle"})
	var profile bytes.Buffer
	if err := pprof.StartCPUProfile(&profile); err != nil {
		return err
	}
	for _, body := range bodies {
		if _, err := b.analyse(ctx, body, 2); err != nil {
			return err
		}
	}
	pprof.StopCPUProfile()
	for _, program := range []string{"cmd/ergmlab", "cmd/server", "bench"} {
		if err := os.WriteFile(program+"/default.pgo", profile.Bytes(), 0o600); err != nil {
			return err
		}
	}
	return nil
}
