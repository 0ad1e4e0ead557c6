// Package all registers every kind of analysis.
package all

import (
	// Each registers its own kinds.
	_ "ergmlab/internal/analysis/compare"
	_ "ergmlab/internal/analysis/describe"
	_ "ergmlab/internal/analysis/draw"
	_ "ergmlab/internal/analysis/effects"
	_ "ergmlab/internal/analysis/finite"
	_ "ergmlab/internal/analysis/fit"
	_ "ergmlab/internal/analysis/forecast"
	_ "ergmlab/internal/analysis/geometry"
	_ "ergmlab/internal/analysis/gergm"
	_ "ergmlab/internal/analysis/goodness"
	_ "ergmlab/internal/analysis/journal"
	_ "ergmlab/internal/analysis/kernel"
	_ "ergmlab/internal/analysis/limit"
	_ "ergmlab/internal/analysis/phase"
	_ "ergmlab/internal/analysis/separate"
	_ "ergmlab/internal/analysis/simulate"
	_ "ergmlab/internal/analysis/support"
	_ "ergmlab/internal/analysis/sweep"
	_ "ergmlab/internal/analysis/tie"
)
