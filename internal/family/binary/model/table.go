package model

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"ergmlab/internal/common/numeric"
	"ergmlab/internal/common/rng"
	"ergmlab/internal/data/dyads"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family/binary/block"
	"ergmlab/internal/family/binary/term"
)

// Table sorts pairs of nodes into kinds. All pairs of a kind get the same values from
// the tabled terms, which are the dyad-independent terms that take few values.
type Table struct {
	// Holds marks the statistics that are tabled.
	Holds []bool
	Kinds []Kind
	// Members lists the nodes of each cell that Block names.
	Members [][]int32
	// Free holds the pairs that are not fixed.
	Free *dyads.Set
	// Listed holds the pairs that untabled terms single out, such as the ties of an earlier wave.
	Listed []network.Tie

	classes dyads.Classes
	kindOf  []int32
	dim     int
	rows    []float64
	// twins is how far each kind is from its fixed twin, or 0 if no pair is fixed.
	twins int32
}

// Kind is a set of pairs that the tabled terms cannot tell apart.
type Kind struct {
	// Blocks holds its free pairs, and any exceptions among them that Table.Free makes.
	Blocks []Block
	Pairs  float64
	// Typical is Row plus the rough mean of the untabled dyad-independent terms.
	Typical []float64
	// Fixed pairs stay as observed. Kind 0 is fixed and stands for impossible pairs.
	Fixed bool
}

// Block is all pairs from one cell of nodes to another.
type Block struct {
	From, To int
	Pairs    float64
}

// These keep the table within a core's cache and new coefficients cheap to set.
const (
	maxClasses       = 256
	maxKinds         = 4096
	maxBinnedClasses = 32
	blocksPerNode    = 16
)

// Kind returns the kind of the pair from i to j.
func (t *Table) Kind(i, j int32) int32 {
	kind := t.kindOf[int(t.classes.Of[i])*t.classes.Count+int(t.classes.Of[j])]
	if t.twins > 0 && !t.Free.Has(i, j) {
		return kind + t.twins
	}
	return kind
}

// Fetch starts to bring into the cache what Kind will read.
func (t *Table) Fetch(i, j int32) {
	block.Fetch(&t.classes.Of[i], &t.classes.Of[j], &t.classes.Of[i], &t.classes.Of[j])
}

// Row returns what a tie of this kind adds to each tabled statistic, and zero for the others.
func (t *Table) Row(kind int32) []float64 { return t.rows[int(kind)*t.dim:][:t.dim] }

func newTable(m *Model) *Table {
	free := m.Support.Free
	if free == nil {
		free = dyads.All(m.Network)
	}
	// Terms join in order while the table stays small; the first few nearly always fit.
	for limit := maxClasses; ; limit /= 2 {
		tabled, finest := chooseTabled(m, free.Classes, limit)
		classes := splitByBins(m, tabled, finest)
		table, cells := fillTable(m, tabled, classes), free.Cells(classes)
		fewBlocks := free.Listed || free.Blocks.Count == 1 || cells.Pairings() <= maxClasses*maxClasses+blocksPerNode*float64(m.Network.Size())
		if len(table.Kinds) <= maxKinds && fewBlocks || limit <= maxBinnedClasses {
			table.place(free, cells)
			table.list(m)
			if m.Support.Free != nil {
				table.addFixedTwins()
			}
			return table
		}
	}
}

// place gives each kind its free pairs.
func (t *Table) place(free *dyads.Set, cells dyads.Cells) {
	t.Free, t.Members = free, cells.Members
	free.EachBlock(cells, func(a, b int, pairs float64) {
		kind := &t.Kinds[t.Kind(cells.Members[a][0], cells.Members[b][0])]
		kind.Blocks, kind.Pairs, kind.Fixed = append(kind.Blocks, Block{a, b, pairs}), kind.Pairs+pairs, false
	})
}

func (t *Table) list(m *Model) {
	for at, bound := range m.Terms {
		if from, _ := m.Span(at); bound.Exceptions != nil && !t.Holds[from] {
			t.Listed = append(t.Listed, t.Free.Members(bound.Exceptions())...)
		}
	}
	slices.SortFunc(t.Listed, network.Tie.Compare)
	t.Listed = slices.Compact(t.Listed)
}

// addFixedTwins gives each kind a fixed one with the same values, since a fixed tie counts in the statistics too.
func (t *Table) addFixedTwins() {
	t.twins, t.rows = int32(len(t.Kinds)), slices.Repeat(t.rows, 2)
	for _, kind := range t.Kinds {
		t.Kinds = append(t.Kinds, Kind{Typical: kind.Typical, Fixed: true})
	}
}

func chooseTabled(m *Model, classes dyads.Classes, limit int) ([]bool, dyads.Classes) {
	tabled := make([]bool, len(m.Terms))
	for t, bound := range m.Terms {
		if bound.Value == nil {
			continue
		}
		finer := classes.Split(bound.NodeKeys...)
		if bound.Reach == term.Anywhere {
			finer = classes.Singletons()
		}
		if finer.Count <= max(limit, classes.Count) {
			tabled[t], classes = true, finer
		}
	}
	return tabled, classes
}

// splitByBins lets proposals follow the untabled covariates roughly.
func splitByBins(m *Model, tabled []bool, classes dyads.Classes) dyads.Classes {
	for t, bound := range m.Terms {
		if tabled[t] || bound.Value == nil {
			continue
		}
		for _, key := range bound.NodeKeys {
			if bins := min(8, maxBinnedClasses/classes.Count); bins > 1 {
				classes = classes.Split(binned(key, bins))
			}
		}
	}
	return classes
}

// binned replaces each value by its place among equally full bins.
func binned(key []float64, bins int) []float64 {
	sorted := slices.Sorted(slices.Values(key))
	places := make([]float64, len(key))
	for v, value := range key {
		rank, _ := slices.BinarySearch(sorted, value)
		places[v] = float64(rank * bins / len(key))
	}
	return places
}

func fillTable(m *Model, tabled []bool, classes dyads.Classes) *Table {
	dim := m.Dim()
	table := &Table{
		Holds: make([]bool, dim), Members: classes.Members(), classes: classes, dim: dim,
		Kinds:  []Kind{{Fixed: true, Typical: make([]float64, dim)}},
		kindOf: make([]int32, classes.Count*classes.Count), rows: make([]float64, dim),
	}
	for t := range m.Terms {
		for s, to := m.Span(t); s < to; s++ {
			table.Holds[s] = tabled[t]
		}
	}
	known, random := map[string]int32{}, rng.New(0)
	typical, name := make([]float64, dim), []byte(nil)
	dyads.EachBlock(m.Network, table.Members, func(a, b int, _ float64) {
		table.describe(m, a, b, random, typical)
		name = numeric.AppendKey(name[:0], typical)
		kind, ok := known[string(name)]
		if !ok {
			kind = table.addKind(typical)
			known[string(name)] = kind
		}
		table.kindOf[a*classes.Count+b] = kind
		if !m.Network.Directed {
			table.kindOf[b*classes.Count+a] = kind
		}
	})
	return table
}

// describe fills dst with a block's typical values.
func (t *Table) describe(m *Model, a, b int, random *rng.Stream, dst []float64) {
	const draws = 16
	senders, receivers := t.Members[a], t.Members[b]
	i, j := senders[0], receivers[len(receivers)-1]
	clear(dst)
	for at, bound := range m.Terms {
		from, to := m.Span(at)
		switch {
		case t.Holds[from]:
			bound.Value(i, j, dst[from:to])
		case bound.Value != nil && t.classes.Count <= maxBinnedClasses:
			drawn := make([]float64, to-from)
			for range draws {
				u, v := senders[random.Below(len(senders))], receivers[random.Below(len(receivers))]
				if u == v {
					u, v = i, j
				}
				bound.Value(u, v, drawn)
				floats.AddScaled(dst[from:to], 1.0/draws, drawn)
			}
		case bound.Value != nil:
			// One value for every block keeps the kinds few, and still cancels a covariate's large mean.
			bound.Value(0, int32(m.Network.Size()-1), dst[from:to])
		}
	}
}

// addKind adds one that is fixed until it is given free pairs.
func (t *Table) addKind(description []float64) int32 {
	typical := slices.Clone(description)
	for s, value := range typical {
		if !t.Holds[s] {
			value = 0
		}
		t.rows = append(t.rows, value)
	}
	t.Kinds = append(t.Kinds, Kind{Typical: typical, Fixed: true})
	return int32(len(t.Kinds) - 1)
}

// Fixed reports whether the pair from i to j stays as observed.
func (t *Table) Fixed(i, j int32) bool { return t.Kinds[t.Kind(i, j)].Fixed }
