package ergm

import (
	"context"
	"math"
	"slices"

	"ergmlab/internal/common/logit"
	"ergmlab/internal/common/numeric"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family"
	"ergmlab/internal/family/binary/model"
	"ergmlab/internal/family/binary/state"
	"ergmlab/internal/family/binary/term"
)

// design is a model's pairs grouped by their change statistics.
type design struct {
	*logit.Design
	// complete is unset if pairs were sampled, or the bound was not asked about each.
	complete bool
	// crowded is set if it is incomplete only because its groups would not fit in memory.
	crowded bool
	// tracker holds the observed network.
	tracker *model.Tracker
}

// designer builds a design. Pairs that are near each other are visited one by one; the
// rest are counted by class, so the work is not quadratic in the nodes.
type designer struct {
	design
	model *model.Model
	// empty is a graph without ties, set when a group is a pair's two arcs together.
	empty *model.Tracker
	// check tests the absent pairs of suspects against the bound. No other pair can pass it.
	check    state.DegeneracyBound
	suspects []int32
	skeleton *network.Skeleton
	// take is given each group of pairs. The nodes of a group also agree in nodeKeys.
	take     func(i, j int32, members float64)
	nodeKeys [][]float64

	groups map[string]int
	change []float64
	key    []byte
}

// effort limits the work of a design.
type effort struct {
	// blocks is the most pairs of node classes that are sure to be visited. Up to merging of them
	// are, if they fall into few groups. Otherwise they are sampled.
	blocks, merging float64
	// suspectPairs is the most pairs that are tested against the bound, and narrows says
	// whether to look for fewer when the k-core holds more.
	suspectPairs float64
	narrows      bool
}

var (
	// startingEffort serves a first guess, and fullEffort an answer. utmostEffort is for one that chains cannot give.
	startingEffort = effort{blocks: 3e5, suspectPairs: 2e4}
	fullEffort     = effort{blocks: 1.3e7, suspectPairs: 2e7, narrows: true}
	utmostEffort   = effort{blocks: fullEffort.blocks, merging: 2e8, suspectPairs: fullEffort.suspectPairs, narrows: true}
)

// maxRemembered caps the map that merges equal groups. A continuous covariate gives
// none to merge.
const maxRemembered = 200_000

// pseudoDesign has one member for each observed pair that could be toggled.
func pseudoDesign(ctx context.Context, m *model.Model, limit effort) (design, error) {
	d, err := newDesigner(ctx, m, 2)
	if err != nil {
		return design{}, err
	}
	d.watchBound(ctx, limit)
	err = d.visitAll(ctx, limit)
	return d.design, err
}

// streamedPseudolikelihood visits the pairs anew at each evaluation, and keeps only a batch of them.
// Evaluations must come one at a time, and are NaN once the context has ended.
func streamedPseudolikelihood(ctx context.Context, m *model.Model) (family.Likelihood, error) {
	const batch = 2048
	d, err := newDesigner(ctx, m, 2)
	if err != nil {
		return nil, err
	}
	d.watchBound(ctx, fullEffort)
	d.groups = nil
	var total numeric.Evaluation
	flush := func() {
		total = total.Plus(d.Evaluate(total.At))
		d.Clear()
	}
	d.take = func(i, j int32, members float64) {
		if d.count(i, j, members); d.Groups() == batch {
			flush()
		}
	}
	return func(coefficients []float64) numeric.Evaluation {
		total = d.Evaluate(coefficients)
		if d.visitAll(ctx, effort{blocks: math.Inf(1)}) != nil {
			total.Value = math.NaN()
		}
		flush()
		return total
	}, nil
}

// dyadDesign has one member for each unordered pair of a directed network, with its
// four states as options. Each pair is visited from both ends, as half a member.
func dyadDesign(ctx context.Context, m *model.Model, limit effort) (design, error) {
	d, err := newDesigner(ctx, m, 4)
	if err != nil {
		return design{}, err
	}
	if d.empty, err = m.Track(ctx, nil); err != nil {
		return design{}, err
	}
	err = d.visitAll(ctx, limit)
	return d.design, err
}

func newDesigner(ctx context.Context, m *model.Model, options int) (*designer, error) {
	tracker, err := m.Track(ctx, m.Network.Ties)
	d := &designer{
		design: design{Design: &logit.Design{Dim: m.Dim(), Options: options}, complete: true, tracker: tracker},
		model:  m, skeleton: m.Network.Skeleton(),
		groups: map[string]int{}, change: make([]float64, (options-1)*m.Dim()),
	}
	d.take = d.count
	return d, err
}

// watchBound finds the suspects. Only nodes of the k-core can be lifted above k by a new tie.
func (d *designer) watchBound(ctx context.Context, limit effort) {
	if !d.model.Bounded() {
		return
	}
	k := d.model.Support.K
	cores, _ := d.skeleton.Cores()
	for v, core := range cores {
		if int(core) == k {
			d.suspects = append(d.suspects, int32(v))
		}
	}
	tooMany := func() bool { return float64(len(d.suspects))*float64(len(d.suspects))/2 > limit.suspectPairs }
	if limit.narrows || !tooMany() {
		undirected := state.Undirected(d.skeleton.Size(), d.model.Network.Ties, d.skeleton.Edges())
		d.suspects, d.check = narrowSuspects(ctx, undirected, k, d.suspects), state.NewDegeneracyBound(undirected, k)
	}
	if tooMany() {
		d.suspects, d.complete = nil, false
	}
}

// count adds the pair from i to j as so many members, unless it cannot be toggled.
func (d *designer) count(i, j int32, members float64) {
	g := d.tracker.Graph
	if d.model.Table.Fixed(i, j) || d.unobserved(i, j) {
		return
	}
	option := 0
	if g.Has(i, j) {
		option = 1
	} else if !d.admits(i, j) {
		return
	}
	if d.empty == nil {
		d.tracker.Change(i, j, d.change)
	} else {
		d.dyadChanges(i, j)
		if members /= 2; g.Has(j, i) {
			option += 2
		}
	}
	d.Counts(d.group())[option] += members
}

// group finds or adds the group of the latest change. Without a map of groups, none are merged.
func (d *designer) group() int {
	if d.groups == nil {
		return d.Add(d.change)
	}
	d.key = numeric.AppendKey(d.key[:0], d.change)
	group, known := d.groups[string(d.key)]
	if !known {
		if group = d.Add(d.change); len(d.groups) < maxRemembered {
			d.groups[string(d.key)] = group
		}
	}
	return group
}

// dyadChanges finds what the arc from i to j adds, then its reverse, then both.
func (d *designer) dyadChanges(i, j int32) {
	dim := d.Dim
	forward, backward, both := d.change[:dim], d.change[dim:2*dim], d.change[2*dim:]
	d.empty.Change(i, j, forward)
	d.empty.Change(j, i, backward)
	d.empty.Add(i, j)
	d.empty.Change(j, i, both)
	d.empty.Remove(i, j)
	for s := range both {
		both[s] += forward[s]
	}
}

func (d *designer) unobserved(i, j int32) bool {
	net := d.model.Network
	if i > j && !net.Directed {
		i, j = j, i
	}
	_, found := slices.BinarySearchFunc(net.Unobserved, network.Tie{From: i, To: j}, network.Tie.Compare)
	return found
}

// admits reports whether the support holds the network with this tie added.
func (d *designer) admits(i, j int32) bool {
	g, support := d.tracker.Graph, d.model.Support
	if support.MaxOut > 0 && g.Out.Degree(i) >= support.MaxOut || support.MaxIn > 0 && g.In.Degree(j) >= support.MaxIn {
		return false
	}
	if !d.suspect(i) || !d.suspect(j) || g.Has(j, i) {
		return true
	}
	admitted := d.check.Admit(i, j)
	if admitted {
		d.check.Release(i, j)
	}
	return admitted
}

func (d *designer) suspect(v int32) bool {
	_, found := slices.BinarySearch(d.suspects, v)
	return found
}

// reach is the widest reach of the model's terms, outside their exceptions.
func reach(m *model.Model) term.Reach {
	widest := term.Pair
	for _, t := range m.Terms {
		if t.Exceptions == nil {
			widest = min(widest, t.Reach)
		}
	}
	return widest
}
