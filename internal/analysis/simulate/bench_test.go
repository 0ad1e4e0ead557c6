package simulate

import (
	"testing"

	"ergmlab/internal/analysis"
)

// BenchmarkMillionSamples shows the cost around the chain, which makes ten steps a sample.
func BenchmarkMillionSamples(b *testing.B) {
	request, err := analysis.Decode([]byte(`{"kind":"simulate","network":"flomarriage","formula":"edges + triangle","k":"none",
		"coef":[-1.67,0.16],"samples":1000000,"interval":10}`))
	for err == nil && b.Loop() {
		_, err = request.Run(b.Context(), &analysis.Local{MaxThreads: 1})
	}
	if err != nil {
		b.Fatal(err)
	}
}
