package family

import (
	"slices"
	"strconv"

	"ergmlab/internal/common/logit"
	"ergmlab/internal/data/network"
)

// Part is the model of one network among several that are independent given the coefficients.
type Part struct {
	Model
	Links Links
	// Likeness, unless empty, is shared only by parts whose supports give the same statistics.
	Likeness string
}

// Links is a sparse matrix A. A part adds A s to the whole's statistics, where s holds its
// own, and so its own coefficients are Aᵀ times the whole's.
type Links []Link

// Link is an entry of Links that is not zero.
type Link struct {
	Own, Whole int
	Weight     float64
}

// Add adds a multiple of A times a part's vector to the whole's.
func (l Links) Add(whole []float64, scale float64, own []float64) {
	for _, link := range l {
		whole[link.Whole] += scale * link.Weight * own[link.Own]
	}
}

// Lift returns a part's design in the whole's statistics, of which there are so many.
func (l Links) Lift(own *logit.Design, dim int) *logit.Design {
	lifted, changes := &logit.Design{Dim: dim, Options: own.Options}, make([]float64, (own.Options-1)*dim)
	for group := range own.Groups() {
		clear(changes)
		for option := 1; option < own.Options; option++ {
			l.Add(changes[(option-1)*dim:], 1, own.Change(group, option))
		}
		copy(lifted.Counts(lifted.Add(changes)), own.Counts(group))
	}
	return lifted
}

// Coefficients returns the part's own, given the whole's.
func (p Part) Coefficients(whole []float64) []float64 {
	own := make([]float64, len(p.Describe().Statistics))
	for _, link := range p.Links {
		own[link.Own] += link.Weight * whole[link.Whole]
	}
	return own
}

// Networks lists the networks that the model is of.
func (d *Description) Networks() []*network.Network {
	if d.Parts == nil {
		return []*network.Network{d.Network}
	}
	networks := make([]*network.Network, len(d.Parts))
	for at, part := range d.Parts {
		networks[at] = part.Describe().Network
	}
	return networks
}

// Split cuts a network on the model's nodes into one for each of its Networks.
func (d *Description) Split(whole *network.Network) []*network.Network {
	if d.Parts == nil {
		return []*network.Network{whole}
	}
	networks := d.Networks()
	places, at := placesIn(networks), 0
	for p, own := range networks {
		from := at
		var ties []network.Tie
		for ; at < len(whole.Ties) && places[p].holds(whole.Ties[at].From); at++ {
			ties = append(ties, network.Tie{From: places[p].own(whole.Ties[at].From), To: places[p].own(whole.Ties[at].To)})
		}
		if networks[p] = own.WithTies(ties, nil); whole.Weighted() {
			networks[p].Weights = whole.Weights[from:at]
		}
	}
	return networks
}

// OwnK stands for K where each network is bounded at its own degeneracy, and those differ.
const OwnK = "observed"

// DiffersAtObservedK reports whether the model takes a bound, and would be another at the observed degeneracy.
func (d *Description) DiffersAtObservedK() bool {
	if d.K == "" {
		return false
	}
	ks := d.degeneracies()
	return d.K != spellK(ks) && !slices.EqualFunc(ks, d.Networks(), func(k int, net *network.Network) bool { return k >= net.MostDegeneracy() })
}

// ObservedK is what K would be if each network were bounded at its own degeneracy.
func (d *Description) ObservedK() string { return spellK(d.degeneracies()) }

func (d *Description) degeneracies() (ks []int) {
	for _, net := range d.Networks() {
		ks = append(ks, net.Skeleton().Degeneracy())
	}
	return ks
}

func spellK(ks []int) string {
	if slices.Min(ks) != slices.Max(ks) {
		return OwnK
	}
	return strconv.Itoa(ks[0])
}
