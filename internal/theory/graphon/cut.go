package graphon

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"ergmlab/internal/common/rng"
	"ergmlab/internal/family/weighted/motif"
)

// ExactBlocks is the most blocks on which a cut norm is found exactly.
const ExactBlocks = 22

// Bounds encloses a distance.
type Bounds struct{ Low, High float64 }

// Exact reports whether the bounds meet.
func (b Bounds) Exact() bool { return b.High-b.Low <= 1e-12*b.High }

// CutDistance bounds d(a, b), the largest |∫ (a - b)| over any rectangle S×T, with the
// kernels laid over one another as they stand. If either is constant, no relabelling
// changes it. It is exact when their common partition has at most ExactBlocks blocks.
func CutDistance(a, b motif.Kernel) Bounds {
	d := difference(a, b)
	if len(d.Masses) <= ExactBlocks {
		norm := exactCutNorm(d)
		return Bounds{norm, norm}
	}
	low := searchCut(d.Masses, func(sums, chosen []float64) {
		for row := range sums {
			sums[row] = floats.Dot(d.Row(row), chosen)
		}
	})
	return Bounds{low, max(low, cutNormCeiling(d))}
}

// difference is a - b on the common refinement of their partitions.
func difference(a, b motif.Kernel) (d motif.Kernel) {
	const sliver = 1e-12
	var inA, inB []int
	for i, j, doneA, doneB := 0, 0, 0.0, 0.0; i < len(a.Masses) && j < len(b.Masses); {
		mass := min(a.Masses[i]-doneA, b.Masses[j]-doneB)
		d.Masses, inA, inB = append(d.Masses, mass), append(inA, i), append(inB, j)
		doneA += mass
		if a.Masses[i]-doneA < sliver {
			i, doneA = i+1, 0
		}
		doneB += mass
		if b.Masses[j]-doneB < sliver {
			j, doneB = j+1, 0
		}
	}
	d.Values = make([]float64, 0, len(inA)*len(inA))
	for row := range inA {
		rowA, rowB := a.Row(inA[row]), b.Row(inB[row])
		for column := range inA {
			d.Values = append(d.Values, rowA[inA[column]]-rowB[inB[column]])
		}
	}
	return d
}

// exactCutNorm tries every set of rows, in Gray code order. The best columns for each are
// those whose sums share a sign.
func exactCutNorm(d motif.Kernel) (norm float64) {
	n := len(d.Masses)
	var signed [2][][]float64
	for a, mass := range d.Masses {
		row := floats.MulTo(make([]float64, n), d.Row(a), d.Masses)
		signed[0] = append(signed[0], floats.ScaleTo(make([]float64, n), -mass, row))
		signed[1] = append(signed[1], floats.ScaleTo(row, mass, row))
	}
	sums := make([]float64, n)
	for step := uint(1); step < 1<<n; step++ {
		flipped := bits.TrailingZeros(step)
		var total, size float64
		for b, change := range signed[(step^step>>1)>>flipped&1][flipped] {
			sums[b] += change
			total, size = total+sums[b], size+math.Abs(sums[b])
		}
		norm = max(norm, (size+math.Abs(total))/2)
	}
	return norm
}

// searchCut finds a large rectangle, and so a lower bound on the cut norm, by choosing
// rows and columns in turn. apply multiplies the kernel by the masses of a chosen set.
func searchCut(masses []float64, apply func(sums, chosen []float64)) (best float64) {
	const starts, turns = 12, 40
	r := rng.New(1)
	sums, chosen := slices.Clone(masses), slices.Clone(masses)
	for start := range starts {
		sign := float64(1 - start%2*2)
		for a, mass := range masses {
			chosen[a] = mass
			if start >= 2 {
				chosen[a] *= float64(r.Below(2))
			}
		}
		for turn, last := 0, 0.0; turn < turns; turn++ {
			apply(sums, chosen)
			for a, mass := range masses {
				chosen[a] = 0
				if sign*sums[a] > 0 {
					chosen[a] = mass
				}
			}
			value := sign * floats.Dot(sums, chosen)
			if value <= last {
				break
			}
			last, best = value, max(best, value)
		}
	}
	return best
}

// cutNormCeiling is the least of three upper bounds: the larger of the positive and
// negative parts; the operator norm; and what comes of writing each set as (1 + signs)/2,
// which charges the operator norm only a quarter.
func cutNormCeiling(d motif.Kernel) float64 {
	var total, size, degrees float64
	for a, mass := range d.Masses {
		degree := floats.Dot(d.Row(a), d.Masses)
		total, degrees = total+mass*degree, degrees+mass*math.Abs(degree)
		for b, value := range d.Row(a) {
			size += mass * d.Masses[b] * math.Abs(value)
		}
	}
	ceiling := (size + math.Abs(total)) / 2
	if spectrum, ok := spectrumOf(d, false); ok {
		operator := floats.Norm(spectrum.Values(nil), math.Inf(1))
		ceiling = min(ceiling, operator, (math.Abs(total)+2*degrees+operator)/4)
	}
	return ceiling
}

// spectrumOf factorises a kernel as an operator on functions of [0, 1].
func spectrumOf(k motif.Kernel, vectors bool) (spectrum *mat.EigenSym, ok bool) {
	operator := mat.NewSymDense(len(k.Masses), nil)
	for a, mass := range k.Masses {
		for b, value := range k.Row(a)[:a+1] {
			operator.SetSym(a, b, value*math.Sqrt(mass*k.Masses[b]))
		}
	}
	spectrum = new(mat.EigenSym)
	return spectrum, spectrum.Factorize(operator, vectors)
}
