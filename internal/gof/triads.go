package gof

import (
	"slices"
	"strings"
)

// The triad types of Davis and Leinhardt, each with one example on the nodes a, b and c.
var (
	triadNames    = strings.Fields("003 012 102 021D 021U 021C 111D 111U 030T 030C 201 120D 120U 120C 210 300")
	triadExamples = []string{
		"", "ab", "ab ba", "ba bc", "ab cb", "ab bc", "ab ba cb", "ab ba bc", "ab cb ac", "ab bc ca",
		"ab ba bc cb", "ba bc ac ca", "ab cb ac ca", "ab bc ac ca", "ab bc cb ac ca", "ab ba bc cb ac ca",
	}
	undirectedTriadNames = []string{"0 ties", "1 tie", "2 ties", "3 ties"}
)

func triadCode(ab, ac, bc dyad) int { return int(ab|ac<<2|bc<<4) & 63 }

// triadType gives each triadCode's place in triadNames.
var triadType = func() (types [64]int) {
	for kind, example := range triadExamples {
		between := func(from, to byte) (d dyad) {
			if strings.Contains(example, string([]byte{from, to})) {
				d |= sent
			}
			if strings.Contains(example, string([]byte{to, from})) {
				d |= received
			}
			return d
		}
		for _, order := range strings.Fields("abc acb bac bca cab cba") {
			types[triadCode(between(order[0], order[1]), between(order[0], order[2]), between(order[1], order[2]))] = kind
		}
	}
	return types
}()

// triads counts the triads with three joined pairs, then two, then one, then none.
func (c *closure) triads() Distribution {
	n, counts := float64(c.skeleton.Size()), make([]float64, len(triadNames))
	add := func(ab, ac, bc dyad, count float64) {
		counts[triadType[triadCode(ab, ac, bc)]] += count
		counts[0] -= count
	}
	for code, count := range c.byCode {
		ab, ac, bc := dyad(code)&both, dyad(code>>2)&both, dyad(code>>4)
		add(ab, ac, bc, float64(count))
		// A triangle's three corners are about to be counted as open triads.
		add(ab, ac, 0, -float64(count))
		add(ab, 0, bc, -float64(count))
		add(0, ac, bc, -float64(count))
	}
	around := make([][both + 1]int32, len(c.later))
	for v, links := range c.later {
		for _, l := range links {
			around[v][l.dyad]++
			around[l.to][l.dyad.reversed()]++
			add(l.dyad, 0, 0, n-float64(c.skeleton.Degree(int32(v))+c.skeleton.Degree(l.to)-int(l.triangles)))
		}
	}
	for _, dyads := range around {
		for ab := sent; ab <= both; ab++ {
			add(ab, ab, 0, float64(dyads[ab])*float64(dyads[ab]-1)/2)
			for ac := ab + 1; ac <= both; ac++ {
				add(ab, ac, 0, float64(dyads[ab])*float64(dyads[ac]))
			}
		}
	}
	counts[0] += n * (n - 1) * (n - 2) / 6
	d := Distribution{Measure{ID: Triads, Title: "Triad census", Unit: "triads", Names: triadNames}, counts}
	if !c.directed {
		of := func(name string) float64 { return counts[slices.Index(triadNames, name)] }
		d.Names, d.Counts = undirectedTriadNames, []float64{of("003"), of("102"), of("201"), of("300")}
	}
	return d
}
