package report

import (
	"math"
	"strconv"
)

// Number is a float that survives JSON: infinities are "Inf" and "-Inf", and NaN,
// which stands for a missing value, is null.
type Number float64

// Missing is the Number that has no value.
func Missing() Number { return Number(math.NaN()) }

// Numbers converts a list of floats or integers.
func Numbers[T ~float64 | ~int | ~int32 | ~int64](values []T) []Number {
	numbers := make([]Number, len(values))
	for i, v := range values {
		numbers[i] = Number(v)
	}
	return numbers
}

// Rounded keeps so many significant digits, which keeps a figure's data small. A number with more before its point stays as it is.
func Rounded(x float64, digits int) Number {
	scale := math.Pow(10, float64(digits-1)-math.Floor(math.Log10(math.Abs(x))))
	if scale < 1 || math.IsInf(scale, 0) {
		return Number(x)
	}
	return Number(math.Round(x*scale) / scale)
}

// MarshalJSON implements json.Marshaler.
func (n Number) MarshalJSON() ([]byte, error) {
	switch x := float64(n); {
	case math.IsNaN(x):
		return []byte("null"), nil
	case math.IsInf(x, 1):
		return []byte(`"Inf"`), nil
	case math.IsInf(x, -1):
		return []byte(`"-Inf"`), nil
	default:
		format := byte('f')
		if size := math.Abs(x); size != 0 && (size < 1e-6 || size >= 1e21) {
			format = 'e'
		}
		return strconv.AppendFloat(nil, x, format, -1, 64), nil
	}
}

// UnmarshalJSON implements json.Unmarshaler.
func (n *Number) UnmarshalJSON(data []byte) error {
	switch string(data) {
	case "null":
		*n = Missing()
	case `"Inf"`:
		*n = Number(math.Inf(1))
	case `"-Inf"`:
		*n = Number(math.Inf(-1))
	default:
		x, err := strconv.ParseFloat(string(data), 64)
		*n = Number(x)
		return err
	}
	return nil
}
