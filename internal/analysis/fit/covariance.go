package fit

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"ergmlab/internal/family"
	"ergmlab/internal/infer"
	"ergmlab/internal/render/report"
)

// hasNuisance reports whether some rows were profiled out, so that the covariance does not cover them.
func (f *fitted) hasNuisance() bool {
	_, profiled := f.model.(family.Profiled)
	return profiled
}

// covariance is nil unless each row is the coefficient of a statistic, and finite.
func (f *fitted) covariance() (rows [][]report.Number) {
	if f.hasNuisance() || f.Verdict == infer.Infinite {
		return nil
	}
	for s := range f.Rows {
		rows = append(rows, report.Numbers(mat.Row(nil, s, f.Covariance)[:len(f.Rows)]))
	}
	return rows
}

// vcov rescales the statistics' covariance to the table's standard errors, which include Monte
// Carlo error and give a decay its own units. Offsets have zeros, and other rows without a
// standard error are missing. It is nil if some rows were profiled out.
func (f *fitted) vcov() [][]report.Number {
	if f.hasNuisance() {
		return nil
	}
	statistics := f.Model.With(family.Estimated, family.Offset, family.Shape)
	scales := make([]float64, len(statistics))
	for at, s := range statistics {
		if f.Rows[at].Status != infer.Given {
			scales[at] = f.Rows[at].StdError / math.Sqrt(f.Covariance.At(s, s))
		}
		if f.Rows[at].Shape {
			scales[at] = math.Copysign(scales[at], f.Coefficients[f.Model.Statistics[s].Curve.Of])
		}
	}
	matrix := make([][]report.Number, len(statistics))
	for i, s := range statistics {
		for j, t := range statistics {
			matrix[i] = append(matrix[i], report.Number(scales[i]*scales[j]*f.Covariance.At(s, t)))
		}
	}
	return matrix
}
