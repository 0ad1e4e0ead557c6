package catalog

import (
	"math"
	"slices"
	"strings"

	"ergmlab/internal/data/formula"
	"ergmlab/internal/data/network"
	"ergmlab/internal/family/binary/term"
)

// block is one summand of a formula on several networks: terms, and a linear model for their coefficients.
type block struct {
	node *formula.Node
	// operator is N, one of tergm's, or empty for terms that are pooled.
	operator string
	// terms is nil for memory and delrecip, which have lagged.
	terms  *formula.Node
	lagged func(term.Past) term.Term
	// lag is how many waves it looks back.
	lag int
	// args holds an operator's or timecov's arguments.
	args *formula.Args

	// rows gives each network its row of the predictors and the offset, or -1 outside the subset.
	rows       []int
	predictors []formula.Predictor
	offset     []float64
}

// unwrapped looks through offset( ).
func unwrapped(node *formula.Node) (_ *formula.Node, offset bool) {
	if node.Is(formula.Call, "offset") && len(node.Args) == 1 {
		return node.Args[0].Bare(), true
	}
	return node, false
}

// UsesN reports whether a formula has the operator N, and so asks for all the networks of a list.
func UsesN(text string) bool {
	root, err := formula.Parse(text)
	return err == nil && root.Contains(func(n *formula.Node) bool { return n.Is(formula.Call, "N") })
}

func parseBlocks(text string, series bool) (blocks []*block, _ error) {
	root, err := formula.Parse(text)
	if err != nil {
		return nil, err
	}
	for _, summand := range root.Summands() {
		b := &block{node: summand, terms: summand}
		node, offset := unwrapped(summand)
		if named := node.Kind == formula.Call || node.Kind == formula.Name; named && (node.Text == "N" || series && term.OfWaves(node.Text)) {
			if err := b.read(node); err != nil {
				return nil, err
			}
			if offset && b.terms == nil {
				return nil, summand.Errorf("%s cannot be an offset; use offset(Form(~edges)) or offset(Persist(~edges))", node.Text)
			} else if offset {
				wrapped := *summand
				wrapped.Args = []*formula.Node{b.terms}
				b.terms = &wrapped
			}
		}
		blocks = append(blocks, b)
	}
	return blocks, nil
}

func (b *block) read(call *formula.Node) (err error) {
	switch call.Text {
	case "memory":
		return b.readMemory(call)
	case "delrecip":
		return b.readDelayedReciprocity(call)
	case "timecov":
		return b.readTimeCovariate(call)
	}
	if b.args, err = formula.Match(call, operatorParams); err != nil {
		return err
	}
	b.operator, b.terms = call.Text, b.args.Node("formula")
	if b.terms == nil {
		return call.Errorf("%s needs terms, as in %[1]s(~edges)", call.Text)
	}
	b.terms = b.terms.Bare()
	if b.operator != "N" {
		b.lag = 1
	}
	for _, name := range []string{"weights", "contrasts", "label"} {
		if b.args.Given(name) {
			b.args.Failf(name, "%s takes formula, lm, subset and offset here, but not %s", call.Text, name)
		}
	}
	return b.args.Err()
}

// termsOf spells a formula without the operators for several networks.
func termsOf(text string) string {
	blocks, err := parseBlocks(text, true)
	if err != nil || !slices.ContainsFunc(blocks, func(b *block) bool { return b.args != nil }) {
		return text
	}
	return joinTerms(blocks)
}

func joinTerms(blocks []*block) string {
	var terms []string
	for _, b := range blocks {
		if b.terms != nil {
			terms = append(terms, b.terms.String())
		}
	}
	return strings.Join(terms, " + ")
}

// evaluate finds the block's predictors, from a table that has a row for each network.
func (b *block) evaluate(table *network.Network, waves int) (err error) {
	scope, kept := &formula.Scope{Network: table}, make([]int, table.Size())
	for at := range kept {
		kept[at] = at
	}
	b.rows = slices.Clone(kept)
	switch {
	case b.args == nil:
		b.predictors = []formula.Predictor{{Name: "1", Values: slices.Repeat([]float64{1}, len(kept))}}
		return nil
	case b.operator == "":
		return b.evaluateTime(table, kept, waves)
	}
	if kept, err = b.subset(scope, kept, waves); err != nil {
		return err
	}
	lm := b.args.Node("lm")
	if lm == nil {
		return b.node.Errorf("lm of %s must be a formula, such as ~1 or ~log(n)", b.operator)
	}
	if b.predictors, b.offset, err = formula.ModelMatrix(lm, scope, kept); err != nil {
		return err
	}
	if offset := b.args.Node("offset"); offset != nil {
		b.offset, err = formula.AddOffset(b.offset, offset.Bare(), scope, kept)
	}
	if err == nil && b.predictors == nil && b.offset == nil {
		return lm.Errorf("this linear model has no terms")
	}
	return err
}

// subset takes flags, or positions among so many networks. Negative ones are left out, as in R.
func (b *block) subset(scope *formula.Scope, all []int, networks int) (kept []int, _ error) {
	node := b.args.Node("subset")
	if node == nil {
		return all, nil
	}
	values, err := formula.Evaluate(node.Bare(), scope)
	if err != nil {
		return nil, err
	}
	// Networks without a pair of nodes have no row, but keep their positions.
	positions := scope.Network.Attribute(idName).Numbers
	if b.lag > 0 {
		networks = len(all)
	}
	sign := 1.0
	if values.Type == formula.Numeric && values.Len() > 0 && values.Numbers[0] < 0 {
		sign = -1
	}
	chosen := func(at int) bool { return slices.Contains(values.Numbers, sign*positions[at]) == (sign > 0) }
	switch {
	case values.Type == formula.Logical:
		if values, err = formula.EvaluateRows(node.Bare(), scope, all); err != nil {
			return nil, err
		}
		chosen = func(at int) bool { return values.Numbers[at] != 0 }
	case values.Type == formula.Textual || slices.ContainsFunc(values.Numbers, func(x float64) bool { return x != math.Trunc(x) || sign*x < 1 || sign*x > float64(networks) }):
		return nil, node.Errorf("subset must be TRUE or FALSE for each network, as in ~n > 3, or positions from 1 to %d", networks)
	}
	for at := range all {
		b.rows[at] = -1
		if chosen(at) {
			b.rows[at], kept = len(kept), append(kept, at)
		}
	}
	if kept == nil {
		return nil, node.Errorf("no network is in this subset")
	}
	return kept, nil
}

// checkExtends refuses a linear model that a further wave changes for the earlier ones, to which the coefficients belong.
func (b *block) checkExtends(earlier *network.Network, waves int) error {
	fitted := *b
	if err := fitted.evaluate(earlier, waves); err != nil {
		return err
	}
	begins := func(all, first []float64) bool {
		return len(all) >= len(first) && slices.Equal(all[:len(first)], first)
	}
	same := slices.Equal(b.rows[:len(fitted.rows)], fitted.rows) && begins(b.offset, fitted.offset) &&
		slices.EqualFunc(b.predictors, fitted.predictors, func(p, q formula.Predictor) bool { return begins(p.Values, q.Values) })
	if !same {
		return b.node.Errorf("a later wave would change what these coefficients mean, as with factor(.Time) or scale(.Time); write the trend in fixed numbers, such as I(.Time - 2)")
	}
	return nil
}

// plain reports whether every network of the subset gets the same coefficients.
func (b *block) plain() bool {
	return len(b.predictors) == 1 && b.predictors[0].Name == "1" && b.offset == nil
}

// name is that of a statistic under a predictor, as ergm.multi and tergm spell it. As in ergm, offset( ) stays outermost.
func (b *block) name(statistic, predictor string) string {
	inner, offset := strings.CutPrefix(statistic, "offset(")
	if offset {
		return "offset(" + b.name(strings.TrimSuffix(inner, ")"), predictor) + ")"
	}
	switch {
	case b.args == nil:
		return statistic
	case b.operator != "":
		return b.operator + "(" + predictor + ")~" + strings.TrimPrefix(statistic, "~")
	case statistic == "edges":
		return "timecov"
	}
	return "timecov" + strings.TrimPrefix(statistic, "edgecov")
}
