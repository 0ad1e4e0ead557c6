package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ergmlab/internal/common/badinput"
	"ergmlab/internal/data/formula"
	"ergmlab/internal/family"
	"ergmlab/internal/family/binary/term"
	"ergmlab/internal/family/product"
	"ergmlab/internal/family/weighted/gergm"
)

// binder binds a formula to the networks of a sample, one after another.
type binder struct {
	*Sample
	spec   Spec
	blocks []*block
	peers  *term.Peers
	whole  product.Spec
	// firsts holds what each block gave in the first network that had it.
	firsts []*bound
}

// bound is a block's statistics in one network.
type bound struct {
	position   int
	statistics []family.Statistic
	// estimated and internal are the places of the block's first statistic of each sort in the whole.
	estimated, internal int
}

// BindSample returns the model of several networks.
func BindSample(sample *Sample, spec Spec) (family.Model, error) {
	spec.Base = strings.TrimSpace(spec.Base)
	switch {
	case gergm.Named(spec.Base):
		return nil, badinput.Errorf("a GERGM is of one network; for several, choose another base")
	case spec.Base != "" && sample.Series:
		return nil, badinput.Errorf("waves are modelled by their ties, so a series takes no base measure; leave out one of the two")
	}
	blocks, err := parseBlocks(spec.Formula, sample.Series)
	if err = cmp.Or(sample.checkAlike(), err); err != nil {
		return nil, err
	}
	members, notes, err := sample.members(blocks)
	if err != nil {
		return nil, err
	}
	table := sample.table(members)
	for _, b := range blocks {
		if err := b.evaluate(table, len(sample.Networks)); err != nil {
			return nil, err
		}
		if sample.LastOnly && b.args != nil && len(members) > 1 {
			if err := b.checkExtends(sample.table(members[:len(members)-1]), len(sample.Networks)-1); err != nil {
				return nil, err
			}
		}
	}
	b := &binder{Sample: sample, spec: spec, blocks: blocks, peers: term.NewPeers(family.Union(sample.Networks)), firsts: make([]*bound, len(blocks))}
	b.whole = product.Spec{Name: sample.Name, Citation: sample.Citation(), Notes: notes, DataNotes: sample.notes()}
	if err := b.bindAll(members); err != nil {
		return nil, err
	}
	return checked(product.New(b.whole))
}

// Citation gives the source of each bundled network, once.
func (s *Sample) Citation() string {
	var citations []string
	for _, net := range s.Networks {
		if net.Citation != "" && !slices.Contains(citations, net.Citation) {
			citations = append(citations, net.Citation)
		}
	}
	return strings.Join(citations, " ")
}

// notes says what was assumed in reading the networks, each note once.
func (s *Sample) notes() (notes []string) {
	const most = 20
	for _, net := range s.Networks {
		for _, note := range net.Notes {
			if !slices.Contains(notes, note) && len(notes) < most {
				notes = append(notes, note)
			}
		}
	}
	return notes
}

func (b *binder) bindAll(members []member) error {
	counts := make([][]int, len(members))
	for row, m := range members {
		if b.LastOnly && row < len(members)-1 {
			continue
		}
		part, own, err := b.bind(m, row)
		if err != nil {
			return badinput.Errorf("in %s: %w", b.label(m.position), err)
		}
		if err := b.compare(m, part.Describe().Statistics, own); err != nil {
			return err
		}
		b.whole.Parts, counts[row] = append(b.whole.Parts, part), own
	}
	if err := b.listStatistics(); err != nil {
		return err
	}
	skipped := len(members) - len(b.whole.Parts)
	for at := range b.whole.Parts {
		b.whole.Parts[at].Links = b.links(skipped+at, counts[skipped+at])
	}
	b.countTies()
	return nil
}

// bind returns the model of one network, and how many of its statistics each block gave.
func (b *binder) bind(m member, row int) (part family.Part, counts []int, err error) {
	if b.spec.Base != "" {
		return b.bindWeighted(m)
	}
	var terms []term.Term
	admitted := b.peers.Admit(m.Network)
	for _, block := range b.blocks {
		var own []term.Term
		switch transition, derives := term.Transitions[block.operator]; {
		// A network that is modelled alone needs every term, to name the coefficients.
		case block.rows[row] < 0 && !b.LastOnly:
		case block.lagged != nil:
			own = []term.Term{block.lagged(m.past[block.lag])}
		default:
			if own, err = term.BindNode(admitted, block.terms); err != nil {
				return part, nil, err
			} else if derives {
				own = transition.Apply(m.past[1], own)
			}
		}
		terms, counts = append(terms, own...), append(counts, term.CountStatistics(own))
		if err := term.CheckCount(block.node, terms); err != nil {
			return part, nil, err
		}
	}
	if part.Model, err = bindTerms(m.Network, terms, b.spec, m.unknown); err == nil && !b.Series {
		part.Likeness = b.likeness(part.Describe(), terms)
	}
	return part, counts, err
}

// bindWeighted gives every network all the terms. The first shows how many statistics each block has.
func (b *binder) bindWeighted(m member) (part family.Part, counts []int, err error) {
	spec := b.spec
	for at, block := range b.blocks {
		if b.firsts[at] != nil {
			counts = append(counts, len(b.firsts[at].statistics))
			continue
		}
		spec.Formula = block.terms.String()
		alone, err := Bind(m.Network, spec)
		if err != nil {
			return part, nil, err
		}
		counts = append(counts, len(alone.Describe().Statistics))
		b.firsts[at] = &bound{position: m.position, statistics: alone.Describe().Statistics}
	}
	spec.Formula = joinTerms(b.blocks)
	part.Model, err = Bind(b.peers.Admit(m.Network), spec)
	return part, counts, err
}

// compare refuses a network in which a block has other statistics than in the first. Node tables may
// differ in the letter case of their headings.
func (b *binder) compare(m member, statistics []family.Statistic, counts []int) error {
	names := func(statistics []family.Statistic) (names []string) {
		for _, statistic := range statistics {
			name, _, _ := strings.Cut(statistic.Name, "#")
			names = append(names, strings.TrimPrefix(name, "~"))
		}
		return names
	}
	for at, count := range counts {
		own := statistics[:min(count, len(statistics))]
		statistics = statistics[len(own):]
		if first := b.firsts[at]; first == nil && count > 0 {
			b.firsts[at] = &bound{position: m.position, statistics: own}
		} else if count > 0 && !slices.EqualFunc(names(first.statistics), names(own), strings.EqualFold) {
			return b.blocks[at].node.Errorf("this has the statistics %s in %s, but %s in %s; name the levels or nodes that count, so that they are the same in all",
				formula.List(names(first.statistics)), b.label(first.position), formula.List(names(own)), b.label(m.position))
		}
	}
	return nil
}

// listStatistics gives the whole a statistic for each of a block's and each of its predictors. Its offset
// makes one more for each, whose coefficient is 1.
func (b *binder) listStatistics() error {
	var shown, internal []family.Statistic
	seen := map[string]int{}
	for at, block := range b.blocks {
		first := b.firsts[at]
		first.estimated, first.internal = len(shown), len(internal)
		if len(shown)+len(first.statistics)*len(block.predictors) > term.MaxStatistics {
			return block.node.Errorf("this brings the formula to more than %d statistics", term.MaxStatistics)
		}
		for _, own := range first.statistics {
			if (own.Curve != nil || own.Given != nil) && !block.plain() {
				return block.node.Errorf("an estimated decay, or a coefficient given by Offset, cannot vary between networks; leave out lm and offset, or fix the decay with fixed = TRUE")
			}
			for _, predictor := range block.predictors {
				name := block.name(own.Name, predictor.Name)
				seen[name]++
				if seen[name] > 1 {
					name += fmt.Sprint("#", seen[name])
				}
				shown = append(shown, family.Statistic{Name: name, Role: own.Role, Given: own.Given})
			}
			if block.offset != nil {
				internal = append(internal, family.Statistic{Name: block.name(own.Name, "offset"), Role: family.Internal, Given: new(1.0)})
			}
		}
	}
	if shown == nil {
		return badinput.Errorf("this formula has only offsets of linear models, and no coefficient")
	}
	for _, first := range b.firsts {
		first.internal += len(shown)
	}
	b.whole.Statistics = slices.Concat(shown, internal)
	return nil
}

func (b *binder) links(row int, counts []int) (links family.Links) {
	add := func(own, whole int, weight float64) {
		if weight != 0 {
			links = append(links, family.Link{Own: own, Whole: whole, Weight: weight})
		}
	}
	from := 0
	for at, block := range b.blocks {
		first, within := b.firsts[at], block.rows[row]
		for s := 0; s < counts[at] && within >= 0; s++ {
			for p, predictor := range block.predictors {
				add(from+s, first.estimated+s*len(block.predictors)+p, predictor.Values[within])
			}
			if block.offset != nil {
				add(from+s, first.internal+s, block.offset[within])
			}
		}
		from += counts[at]
	}
	return links
}

// countTies makes sure that a statistic counts all ties, since the likelihood under a bound is measured from sparser networks.
func (b *binder) countTies() {
	whole := &b.whole
	if b.spec.Base != "" || !slices.ContainsFunc(whole.Parts, func(part family.Part) bool { return part.Describe().Constrained }) {
		return
	}
	isCount := func(statistic family.Statistic) bool { return statistic.Name == "edges" }
	having := make([]int, len(whole.Statistics))
	for _, part := range whole.Parts {
		for _, link := range part.Links {
			if link.Weight == 1 && isCount(part.Describe().Statistics[link.Own]) {
				having[link.Whole]++
			}
		}
	}
	count := slices.Index(having, len(whole.Parts))
	if count < 0 {
		count, whole.Statistics = len(whole.Statistics), append(whole.Statistics, family.Statistic{Name: "edges", Role: family.Internal})
		for at, part := range whole.Parts {
			whole.Parts[at].Links = append(whole.Parts[at].Links, family.Link{Own: slices.IndexFunc(part.Describe().Statistics, isCount), Whole: count, Weight: 1})
		}
	}
	whole.TieCount = make([]float64, len(whole.Statistics))
	whole.TieCount[count] = 1
}
