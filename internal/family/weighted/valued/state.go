// Package valued holds models of weighted networks: their terms, their Markov chain, the
// coefficients at which they exist, and their fits.
package valued

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"ergmlab/internal/data/network"
)

// MaxNodes limits the models in which every pair of nodes holds a weight.
const MaxNodes = 2000

// State is a matrix of weights with its running sums.
type State struct {
	// Out holds the weights that each node sends, and In those it receives. In an
	// undirected network they are the same Side.
	Out, In *Side
	// Total is the sum of the whole matrix, so an undirected weight counts twice.
	Total float64
	n     int
	both  [2]*Side
	// square is the matrix times itself, kept only once a term has asked for it.
	square []float64
}

// NewState returns a matrix of zeros.
func NewState(n int, directed bool) *State { return newState(n, directed, false) }

func newState(n int, directed, sparse bool) *State {
	s := &State{Out: newSide(n, sparse), n: n}
	if s.In = s.Out; directed {
		s.In = newSide(n, sparse)
	}
	s.both = [2]*Side{s.Out, s.In}
	return s
}

// StateOf returns a network's weights. The ties of an unweighted one weigh 1.
func StateOf(net *network.Network) *State { return stateOf(net, false) }

func stateOf(net *network.Network, sparse bool) *State {
	s := newState(net.Size(), net.Directed, sparse)
	for at, tie := range net.Ties {
		s.Set(int(tie.From), int(tie.To), weightOf(net, at))
	}
	return s
}

func weightOf(net *network.Network, tie int) float64 {
	if net.Weighted() {
		return net.Weights[tie]
	}
	return 1
}

// Size is the number of nodes.
func (s *State) Size() int { return s.n }

// Directed reports whether the weights from i to j and from j to i are separate.
func (s *State) Directed() bool { return s.Out != s.In }

// At is the weight from i to j.
func (s *State) At(i, j int) float64 { return s.Out.at(i, j) }

func (s *State) sparse() bool { return s.Out.rows != nil }

// fetch starts to bring in what a step on a pair of a sparse state will read.
func (s *State) fetch(p pair) {
	for _, side := range s.sides() {
		side.fetch(p.i)
		side.fetch(p.j)
	}
}

// sides lists Out and, if it is another, In.
func (s *State) sides() []*Side {
	if s.Directed() {
		return s.both[:]
	}
	return s.both[:1]
}

// eachTie visits the weights that are not zero, in the order of network.Tie.Compare.
func (s *State) eachTie(visit func(i, j int, x float64)) {
	for i := range s.n {
		for j, x := range s.Out.partners(i) {
			if j > i || s.Directed() {
				visit(i, j, x)
			}
		}
	}
}

// eachMapped visits the pairs at which a function of the weight is not zero, with its value.
// In a sparse state it must be 0 at 0.
func (s *State) eachMapped(f func(x float64) float64, visit func(i, j int, y float64)) {
	mapped := func(i, j int, x float64) {
		if y := f(x); y != 0 {
			visit(i, j, y)
		}
	}
	if f(0) == 0 {
		s.eachTie(mapped)
		return
	}
	for i := range s.n {
		for j, x := range s.Out.Row(i) {
			if j > i || j < i && s.Directed() {
				mapped(i, j, x)
			}
		}
	}
}

// Matrix returns the weights by rows. They change with the state.
func (s *State) Matrix() []float64 { return s.Out.weights }

// Set changes the weight from i to j.
func (s *State) Set(i, j int, x float64) { s.move(i, j, s.At(i, j), x) }

func (s *State) move(i, j int, from, to float64) {
	change := to - from
	if s.square != nil {
		s.followSquare(i, j, change)
	}
	s.Out.set(i, j, from, to)
	s.In.set(j, i, from, to)
	if s.Total += change; !s.Directed() {
		s.Total += change
	}
}

// Map returns a state that holds a function of each weight.
func (s *State) Map(f func(x float64) float64) *State {
	mapped := newState(s.n, s.Directed(), s.sparse())
	s.eachMapped(f, mapped.Set)
	return mapped
}

// Network returns the non-zero weights as ties among another network's nodes.
func (s *State) Network(nodes *network.Network) *network.Network {
	ties, weights := []network.Tie{}, []float64{}
	s.eachTie(func(i, j int, x float64) {
		ties, weights = append(ties, network.Tie{From: int32(i), To: int32(j)}), append(weights, x)
	})
	return nodes.WithTies(slices.Clip(ties), slices.Clip(weights))
}

// keepSquare makes an undirected state keep its two-step weights, at O(n) a change.
func (s *State) keepSquare() {
	if s.square == nil {
		s.square = make([]float64, s.n*s.n)
		whole := mat.NewDense(s.n, s.n, s.Matrix())
		mat.NewDense(s.n, s.n, s.square).Mul(whole, whole)
	}
}

func (s *State) twoSteps(node int) []float64 { return s.square[node*s.n:][:s.n] }

func (s *State) followSquare(i, j int, change float64) {
	for _, ends := range [2][2]int{{i, j}, {j, i}} {
		row := s.twoSteps(ends[0])
		floats.AddScaled(row, change, s.Out.Row(ends[1]))
		row[ends[0]] += change * (s.At(i, j) + change)
		for other, value := range row {
			s.square[other*s.n+ends[0]] = value
		}
	}
}
