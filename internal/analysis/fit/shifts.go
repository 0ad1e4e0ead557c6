package fit

import (
	"context"
	"fmt"
	"math"

	"ergmlab/internal/analysis"
	"ergmlab/internal/common/badinput"
	"ergmlab/internal/render/report"
)

// Shift is how far a bound moved one coefficient from the ordinary model's estimate.
type Shift struct {
	Name     string        `json:"name"`
	Ordinary report.Number `json:"ordinary"`
	// InErrors is the bounded estimate less the ordinary one, in the former's standard errors.
	InErrors report.Number `json:"in_std_errors"`
}

// boundShifts fits the ordinary model roughly beside a bounded one. It returns nil if that has no estimate.
func (s *session) boundShifts(ctx context.Context, bounded *attempt) (shifts []Shift, _ error) {
	// The rough fit may take what the bounded one took, between these shares of the allowance. It needs far
	// less, but its search and check are no shorter than a full fit's, and each may use only part of a budget.
	const least, most = 0.03, 1.5
	ordinary := bounded.request.warm(bounded.Estimate)
	ordinary.K = analysis.NoBound
	estimate, err := s.roughly(ctx, "ordinary", ordinary, min(max(s.run.Spent(), least*s.allowance), most*s.allowance))
	if badinput.Is(err) {
		return nil, nil
	} else if err != nil || estimate.Failure != nil {
		return nil, err
	}
	for at, row := range bounded.Rows {
		other := estimate.Rows[at].Estimate
		shifts = append(shifts, Shift{Name: row.Name, Ordinary: report.Number(other), InErrors: report.Number((row.Estimate - other) / row.StdError)})
	}
	return shifts, nil
}

// wordShifts says how far the bound moved the estimate.
func (f *fitted) wordShifts() string {
	const negligible = 0.25
	if f.shifts == nil {
		return "How far the bound moved the estimate cannot be known here, as no estimate of the ordinary ERGM was found to set beside it."
	}
	size := func(at int) float64 {
		if row, shift := f.Rows[at], f.shifts[at]; math.IsInf(row.Estimate, 0) != math.IsInf(float64(shift.Ordinary), 0) {
			return math.Inf(1)
		} else if !math.IsNaN(float64(shift.InErrors)) {
			return math.Abs(float64(shift.InErrors))
		}
		return 0
	}
	widest := 0
	for at := range f.shifts {
		if size(at) > size(widest) {
			widest = at
		}
	}
	if size(widest) < negligible {
		return "The bound hardly moved the estimate: every coefficient lies within a quarter of a standard error of the ordinary ERGM's."
	}
	row, distance := f.Rows[widest], ""
	if !math.IsInf(size(widest), 1) {
		distance = fmt.Sprintf(", %.1f standard errors away", size(widest))
	}
	return fmt.Sprintf("The bound moved the estimate most in %s: it is %s here and %s in the ordinary ERGM%s.",
		row.Name, report.Format(row.Estimate, 3), report.Format(float64(f.shifts[widest].Ordinary), 3), distance)
}
