//go:build unix

package main

import (
	"bytes"
	"context"
	"errors"
	"os"
	"runtime/debug"
	"runtime/pprof"
	"slices"

	pprofile "github.com/google/pprof/profile"
)

// profile rewrites the profiles that guide the compiler. Run it from the repository's root.
func (b *bench) profile(ctx context.Context) error {
	if build, _ := debug.ReadBuildInfo(); build == nil || !slices.Contains(build.Settings, debug.BuildSetting{Key: "-trimpath", Value: "true"}) {
		return errors.New("run it with go run -trimpath, so that the profiles hold no paths of this machine")
	}
	if _, err := b.network(ctx, large); err != nil {
		return err
	}
	bodies := []fields{largeModel.with(fields{"kind": "fit"})}
	for _, t := range wholeFits {
		if _, err := b.network(ctx, t.network); err != nil {
			return err
		}
		for _, k := range []string{"none", "observed"} {
			bodies = append(bodies, fields{"kind": "fit", "network": t.network, "formula": t.formula, "k": k}.with(t.ours))
		}
	}
	bodies = append(bodies, fields{"kind": "fit", "network": "faux.mesa.high", "formula": "edges + triangle", "k": "observed"},
		fields{"kind": "fit", "network": "faux.desert.high", "formula": directed + " + gwidegree(0.5, fixed = TRUE)", "taper": 2},
		fields{"kind": "fit", "network": "kapferer", "formula": "edges + gwdegree(0.5, fixed = TRUE)" + closure, "taper": 2})
	if _, err := b.network(ctx, largeDirected); err != nil {
		return err
	}
	bodies = append(bodies, fields{"kind": "fit", "network": largeDirected, "formula": directedFormula, "k": "none"})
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
	// The mappings name this program's file, and the compiler needs only the functions.
	parsed, err := pprofile.Parse(&profile)
	if err != nil {
		return err
	}
	for _, mapping := range parsed.Mapping {
		mapping.File = ""
	}
	profile.Reset()
	if err := parsed.Write(&profile); err != nil {
		return err
	}
	for _, program := range []string{"cmd/ergmlab", "cmd/server", "bench"} {
		if err := os.WriteFile(program+"/default.pgo", profile.Bytes(), 0o600); err != nil {
			return err
		}
	}
	return nil
}
