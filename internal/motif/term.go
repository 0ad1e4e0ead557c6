package motif

// Term is a motif with its coefficient β. It adds β·n²·t(H, x) to a model's exponent.
type Term struct {
	Motif
	Coefficient float64
}
