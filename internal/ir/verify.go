package ir

import (
	"fmt"
	"slices"
)

// Verify returns the first way in which the program breaks the package's rules.
func (p *Program) Verify() error {
	c := verifier{program: p, visible: make([]bool, p.NumValues)}
	for _, f := range p.Funcs {
		c.function = f
		c.construct(f.Root, f.Params)
		if c.err != nil {
			return fmt.Errorf("in %s: %w", f.Name, c.err)
		}
	}
	return nil
}

type verifier struct {
	program  *Program
	function *Func
	visible  []bool // for a construct: it encloses this point
	err      error
}

// require is small enough to be inlined, since tests verify every instruction after every pass.
func (c *verifier) require(holds bool, v *Value, problem string) {
	if !holds {
		c.fail(v, problem)
	}
}

func (c *verifier) fail(v *Value, problem string) {
	if c.err == nil {
		c.err = fmt.Errorf("%s #%d %s", v.Op, v.ID, problem)
	}
}

func (c *verifier) show(values []*Value, visible bool) {
	for _, v := range values {
		c.visible[v.ID] = visible
	}
}

func (c *verifier) construct(v *Value, params []*Value) {
	c.visible[v.ID] = true
	c.show(params, true)
	c.region(v.Body, v)
	if v.Op == OpIf {
		c.region(v.Else, v)
	}
	c.show(params, false)
	c.visible[v.ID] = false
}

func (c *verifier) region(r *Region, owner *Value) {
	c.require(r.Owner == owner && len(r.Code) > 0, owner, "has an empty or stray region")
	for i, v := range r.Code {
		c.require(v.Region == r, v, "is not in the region that it names")
		v.Operands(func(x *Value) { c.require(x.Op.IsLeaf() || c.visible[x.ID], v, "uses a value that is not visible") })
		ends := v.Op == OpBreak || v.Op == OpRepeat || v.Op.IsConstruct() && len(v.Breaks) == 0
		c.require(ends == (i == len(r.Code)-1), v, "disagrees with the end of its region")
		if v.Control == nil {
			c.operation(v)
			c.visible[v.ID] = true
		} else {
			c.control(v)
			c.show(v.Results, true)
		}
	}
	for _, v := range r.Code {
		c.visible[v.ID] = false
		if v.Control != nil {
			c.show(v.Results, false)
		}
	}
}

func (c *verifier) operation(v *Value) {
	switch v.Op {
	case OpLoad, OpStore:
		c.require(int(v.Aux) < c.program.Vars[v.Space].Size, v, "is outside its variable")
		return
	case OpDerivX, OpDerivY:
		c.require(!c.program.Masked, v, "has outlived masking")
	}
	for i, arg := range v.Args {
		c.require((arg != nil) == (i < v.Op.Arity()), v, "has the wrong number of arguments")
		want := Word
		if v.Op == OpSelect && i == 0 {
			want = Mask
		} else if v.Op == OpSelect || v.Op >= OpAnd && v.Op <= OpAndNot {
			want = v.Type
		}
		c.require(arg == nil || arg.Type == want, v, "has an argument of the wrong type")
	}
}

func (c *verifier) control(v *Value) {
	var receivers []*Value
	switch v.Op {
	case OpCall:
		c.require(v.Callee.Index < c.function.Index, v, "calls a later function")
		receivers = v.Callee.Params
	case OpBreak:
		c.require(c.visible[v.Target.ID] && slices.Contains(v.Target.Breaks, v), v, "names no enclosing construct")
		c.require(v.Target.Op != OpIf || v.Region.Owner == v.Target, v, "names an outer if")
		receivers = v.Target.Results
	case OpRepeat:
		c.require(v.Region.Owner == v.Target && v.Target.Op == OpLoop, v, "does not end its loop")
		receivers = v.Target.Params
	default:
		c.require(v.Op != OpIf || v.Args[0].Type == Mask, v, "tests a word")
		receivers = v.Params
		c.construct(v, v.Params)
	}
	c.require(slices.Equal(TypesOf(v.Inputs), TypesOf(receivers)), v, "passes the wrong values")
}
