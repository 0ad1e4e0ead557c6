package catalog

import (
	"math"

	"ergmlab/internal/data/formula"
	"ergmlab/internal/data/netio"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family/binary/term"
)

// The terms here are btergm's (Leifeld, Cranmer and Desmarais 2018).

// memories holds the value of a pair that was tied in the earlier wave, and of one that was not.
var memories = map[string][2]float64{"stability": {1, -1}, "autoregression": {1, 0}, "innovation": {0, 1}, "loss": {-1, 0}}

func (b *block) readMemory(call *formula.Node) error {
	args, err := formula.Match(call, memoryParams)
	if err != nil {
		return err
	}
	kind := args.Choice("type", "stability", "autoregression", "innovation", "loss")
	b.readLag(args, "memory."+kind, false, memories[kind])
	return args.Err()
}

func (b *block) readDelayedReciprocity(call *formula.Node) error {
	args, err := formula.Match(call, delayedReciprocityParams)
	if err != nil {
		return err
	}
	if args.Bool("mutuality") {
		b.readLag(args, "delrecip.mutuality", true, memories["stability"])
	} else {
		b.readLag(args, "delrecip", true, memories["autoregression"])
	}
	return args.Err()
}

func (b *block) readLag(args *formula.Args, name string, reversed bool, values [2]float64) {
	b.terms, b.lag = nil, args.Integer("lag", 1, netio.MaxNodes)
	if b.lag > 1 {
		name += ".lag" + formula.Spell(float64(b.lag))
	}
	b.lagged = func(past term.Past) term.Term { return past.Lagged(name, reversed, values[0], values[1]) }
}

// readTimeCovariate makes timecov the term edges or edgecov, with a function of time as its predictor.
func (b *block) readTimeCovariate(call *formula.Node) (err error) {
	b.args, err = formula.Match(call, timeCovariateParams)
	if err != nil {
		return err
	}
	inner := *call
	inner.Kind, inner.Text, inner.Args = formula.Name, "edges", nil
	if b.args.Node("x") != nil {
		inner.Kind, inner.Text, inner.Args = formula.Call, "edgecov", []*formula.Node{b.args.Node("x")}
	}
	b.terms = &inner
	return b.args.Err()
}

func (b *block) evaluateTime(table *network.Network, all []int, waves int) error {
	first, last := b.args.Number("minimum"), math.Inf(1)
	if b.args.Node("maximum") != nil {
		last = b.args.Number("maximum")
	}
	transform := b.args.Node("transform")
	if transform == nil || transform.Kind != formula.Function || len(transform.Args) != 2 {
		b.args.Failf("transform", "transform of timecov must be a function of the wave's number, such as function(t) t^2")
	} else if first > min(last, float64(waves)) {
		b.args.Failf("minimum", "no wave lies from the minimum of timecov to its maximum")
	}
	if b.args.Err() != nil {
		return b.args.Err()
	}
	times := *table.Attribute(waveName)
	times.Name = transform.Args[0].Text
	values, err := formula.AddOffset(nil, transform.Args[1], &formula.Scope{Network: &network.Network{IDs: table.IDs, Attributes: []network.Attribute{times}}}, all)
	for at := range values {
		if time := times.Numbers[at]; time < first || time > last {
			values[at] = 0
		}
	}
	b.predictors = []formula.Predictor{{Name: "time", Values: values}}
	return err
}
