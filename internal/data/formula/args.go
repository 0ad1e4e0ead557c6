package formula

import (
	"math"
	"slices"
	"strings"
	"sync"
)

// Param declares one parameter of a term or a function.
type Param struct {
	Name string
	// Default is written in formula syntax, as "1", "FALSE" or "NULL". A parameter
	// without one is required.
	Default string
	Help    string
}

// Signature prints a declaration as "absdiff(attr, pow = 1)".
func Signature(name string, params []Param) string {
	if len(params) == 0 {
		return name
	}
	parts := make([]string, len(params))
	for at, p := range params {
		if parts[at] = p.Name; p.Default != "" {
			parts[at] += " = " + p.Default
		}
	}
	return name + "(" + strings.Join(parts, ", ") + ")"
}

// Args is a call matched to its parameters. Its readers return harmless values after
// a fault, and Err gives the first fault, so several can be read before one check.
type Args struct {
	Call *Node

	params []Param
	given  map[string]*Node
	err    error
}

// Match pairs the arguments of a Call, or of a bare Name, with parameters as R does:
// by whole name, then by the start of a name, then by position.
func Match(call *Node, params []Param) (*Args, error) {
	if call.Kind != Call && call.Kind != Name {
		return nil, call.Errorf("expected a name, with any arguments in parentheses, and found %s", call.describe())
	}
	a := &Args{Call: call, params: params, given: map[string]*Node{}}
	var unnamed []*Node
	for _, arg := range call.Args {
		if len(params) == 0 {
			return nil, arg.Errorf("%s takes no arguments", call.Text)
		}
		if arg.Label == "" {
			unnamed = append(unnamed, arg)
		} else if err := a.matchLabel(arg); err != nil {
			return nil, err
		}
	}
	for _, p := range params {
		switch {
		case a.given[p.Name] != nil:
		case len(unnamed) > 0:
			a.given[p.Name], unnamed = unnamed[0], unnamed[1:]
		case p.Default == "":
			return nil, call.Errorf("%s needs its argument %s, as in %s", call.Text, p.Name, Signature(call.Text, params))
		}
	}
	if err := a.decimalComma(); err != nil {
		return nil, err
	}
	if len(unnamed) > 0 {
		return nil, unnamed[0].Errorf("too many arguments for %s; several values go together as c(1, 2)", Signature(call.Text, params))
	}
	return a, nil
}

func (a *Args) matchLabel(arg *Node) error {
	var names, matches []string
	for _, p := range a.params {
		if names = append(names, p.Name); strings.HasPrefix(p.Name, arg.Label) {
			matches = append(matches, p.Name)
		}
	}
	if slices.Contains(matches, arg.Label) {
		matches = []string{arg.Label}
	}
	switch {
	case len(matches) == 0:
		return arg.labelPlace.errorf("%s has no argument %s; %s", a.Call.Text, arg.Label, Hint(arg.Label, names))
	case len(matches) > 1:
		return arg.labelPlace.errorf("%s could be short for %s", arg.Label, List(matches))
	case a.given[matches[0]] != nil:
		return arg.labelPlace.errorf("%s is given twice", matches[0])
	}
	a.given[matches[0]] = arg
	return nil
}

func (n *Node) describe() string {
	if n.Kind == Infix || n.Kind == Prefix {
		return "the operator " + n.Text
	}
	return n.String()
}

// Err returns the first fault met in reading.
func (a *Args) Err() error { return a.err }

// Fail records a fault unless there is an earlier one. It ignores nil.
func (a *Args) Fail(err error) {
	if a.err == nil {
		a.err = err
	}
}

// Failf records a fault that points at an argument, or at the call if it was left out.
func (a *Args) Failf(name, format string, args ...any) {
	node := a.given[name]
	if node == nil {
		node = a.Call
	}
	a.Fail(node.Errorf(format, args...))
}

// Given reports whether the call has this argument, even if as NULL.
func (a *Args) Given(name string) bool { return a.given[name] != nil }

// Node returns an argument or its default, or nil for NULL and undeclared names.
func (a *Args) Node(name string) *Node {
	node := a.given[name]
	if at := slices.IndexFunc(a.params, func(p Param) bool { return p.Name == name }); node == nil && at >= 0 {
		var err error
		if node, err = parseDefault(a.params[at].Default); err != nil {
			a.Fail(err)
			return nil
		}
		node.place = a.Call.place
	}
	if node == nil || node.Is(Name, "NULL") {
		return nil
	}
	return node
}

// plainDefaults holds, by their text, the defaults that are a single name or value. Each network of a sample asks for them anew.
var plainDefaults sync.Map

func parseDefault(text string) (*Node, error) {
	if known, found := plainDefaults.Load(text); found {
		return new(known.(Node)), nil
	}
	node, err := Parse(text)
	if err == nil && len(node.Args) == 0 {
		plainDefaults.Store(text, *node)
	}
	return node, err
}

// Vector evaluates an argument. NULL is empty.
func (a *Args) Vector(name string) Vector {
	node := a.Node(name)
	if node == nil {
		return Vector{}
	}
	v, err := Evaluate(node, nil)
	a.Fail(err)
	return v
}

func (a *Args) mustBe(name, what string) {
	a.Failf(name, "%s of %s must be %s", name, a.Call.Text, what)
}

// Numbers reads one or more numbers, which may be infinite but not NA.
func (a *Args) Numbers(name string) []float64 {
	v := a.Vector(name)
	if v.Type != Numeric || v.Len() == 0 || slices.ContainsFunc(v.Numbers, math.IsNaN) {
		a.mustBe(name, "numeric")
		return []float64{1}
	}
	return v.Numbers
}

// Number reads one number, which may be infinite but not NA.
func (a *Args) Number(name string) float64 {
	numbers := a.Numbers(name)
	if len(numbers) > 1 {
		a.mustBe(name, "one number")
	}
	return numbers[0]
}

// Between reads one number from low to high.
func (a *Args) Between(name string, low, high float64) float64 {
	x := a.Number(name)
	if x < low || x > high {
		a.mustBe(name, "from "+Spell(low)+" to "+Spell(high))
		return low
	}
	return x
}

// Integers reads one or more whole numbers from low to high.
func (a *Args) Integers(name string, low, high int) []int {
	var whole []int
	for _, x := range a.Numbers(name) {
		if x != math.Trunc(x) || x < float64(low) || x > float64(high) {
			a.mustBe(name, "whole and from "+Spell(float64(low))+" to "+Spell(float64(high))+", not "+Spell(x))
			return []int{low}
		}
		whole = append(whole, int(x))
	}
	return whole
}

// Integer reads one whole number from low to high.
func (a *Args) Integer(name string, low, high int) int {
	whole := a.Integers(name, low, high)
	if len(whole) > 1 {
		a.mustBe(name, "one number")
	}
	return whole[0]
}

// Bool reads TRUE or FALSE. An undeclared or NULL argument is FALSE.
func (a *Args) Bool(name string) bool {
	if a.Node(name) == nil {
		return false
	}
	v := a.Vector(name)
	if v.Type == Textual || v.Len() != 1 || v.Numbers[0] != 0 && v.Numbers[0] != 1 {
		a.mustBe(name, "TRUE or FALSE")
		return false
	}
	return v.Numbers[0] == 1
}

// Text reads a string, or a bare name as if it were quoted.
func (a *Args) Text(name string) string {
	node := a.Node(name)
	if node == nil || node.Kind != String && node.Kind != Name {
		a.mustBe(name, "a name in quotes")
		return ""
	}
	return node.Text
}

// Choice reads one of the options, in any letter case.
func (a *Args) Choice(name string, options ...string) string {
	text := a.Text(name)
	for _, option := range options {
		if strings.EqualFold(text, option) {
			return option
		}
	}
	a.mustBe(name, "one of "+List(options))
	return options[0]
}
