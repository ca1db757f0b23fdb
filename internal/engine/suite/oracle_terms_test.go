package suite

import (
	"fmt"
	"strings"
)

func constant(n int32) term { return term{fmt.Sprintf("(%d)", n), func(*run) int32 { return n }} }

func truth(holds bool) int32 {
	if holds {
		return 1
	}
	return 0
}

// operate is the numeric contract's integer arithmetic.
func operate(op string, x, y int32) int32 {
	if y == 0 && (op == "/" || op == "%") {
		return -1
	}
	switch op {
	case "+":
		return x + y
	case "-":
		return x - y
	case "*":
		return x * y
	case "/":
		return x / y
	case "%":
		return x % y
	case "&":
		return x & y
	case "|":
		return x | y
	case "^":
		return x ^ y
	case "<<":
		return x << (y & 31)
	case ">>":
		return x >> (y & 31)
	case "<":
		return truth(x < y)
	case ">=":
		return truth(x >= y)
	case "==":
		return truth(x == y)
	case "!=", "^^":
		return truth(x != y)
	}
	panic("no operator " + op)
}

func binary(op string, x, y term) term {
	return term{fmt.Sprintf("(%s %s %s)", x.text, op, y.text), func(r *run) int32 {
		left := x.eval(r)
		if op == "&&" || op == "||" {
			if left == truth(op == "||") {
				return left
			}
			return y.eval(r)
		}
		return operate(op, left, y.eval(r))
	}}
}

func read(v lvalue) term { return term{v.text, func(r *run) int32 { return *v.find(r)[0] }} }

var (
	pixelX     = term{"X", func(r *run) int32 { return r.x }}
	pixelY     = term{"Y", func(r *run) int32 { return r.y }}
	frameIndex = term{"iFrame", func(r *run) int32 { return r.frame }}
	hiddenZero = term{"int(iMouse.z)", func(*run) int32 { return 0 }}
)

func (g *integerGenerator) operator() string {
	return pick(g.writer, "+", "+", "+", "-", "-", "*", "*", "^", "^", "/", "%", "&", "|", "<<", ">>")
}

func (g *integerGenerator) term(depth int) term {
	switch n := g.IntN(16); {
	case depth <= 0 && n < 7 || len(g.scope) == 0:
		return pick(g.writer, pixelX, pixelY, binary("+", pixelX, pixelY), frameIndex, constant(g.Int32N(12)-3), constant(g.Int32N(4)))
	case depth <= 0 || n < 3:
		return read(g.lvalue(1, false, depth))
	case n < 5:
		cond, arms := g.condition(depth-1), [2]term{g.term(depth - 1), g.term(depth - 1)}
		return term{fmt.Sprintf("(%s ? %s : %s)", cond.text, arms[1].text, arms[0].text), func(r *run) int32 { return arms[cond.eval(r)].eval(r) }}
	case n < 8 && len(g.routines) > 0:
		if f := pick(g.writer, g.routines...); g.spent+g.repeats*f.cost < g.allowance {
			return g.call(f, depth-1)
		}
	case n == 8 && g.indent > 0:
		return g.assignment(depth - 1)
	}
	return binary(g.operator(), g.term(depth-1), g.term(depth-1))
}

func (g *integerGenerator) condition(depth int) term {
	switch n := g.IntN(8); {
	case n < 2 && depth > 0:
		return binary(pick(g.writer, "&&", "||", "^^"), g.condition(depth-1), g.condition(depth-1))
	case n < 4:
		return binary(pick(g.writer, "<", ">="), g.term(depth), g.term(depth))
	case n < 6:
		return binary("==", binary("&", binary("+", g.term(depth), pick(g.writer, pixelX, pixelY)), constant(1+g.Int32N(3))), constant(0))
	}
	return binary(pick(g.writer, "==", "!="), binary("&", g.term(depth), constant(1+g.Int32N(3))), constant(0))
}

// assignment finds its target, works out its value, and only then reads the target.
func (g *integerGenerator) assignment(depth int) term {
	target := g.lvalue(1, true, depth)
	if g.oneIn(5) {
		return term{"(" + target.text + "++)", func(r *run) int32 {
			p := target.find(r)[0]
			*p++
			return *p - 1
		}}
	}
	op, value := pick(g.writer, "", g.operator()), g.term(depth)
	return term{fmt.Sprintf("(%s %s= %s)", target.text, op, value.text), func(r *run) int32 {
		p := target.find(r)[0]
		x := value.eval(r)
		if op != "" {
			x = operate(op, *p, x)
		}
		*p = x
		return x
	}}
}

// lvalue picks that many ints: a whole variable, an element or a swizzle. A global of each size makes it possible.
func (g *integerGenerator) lvalue(size int, written bool, depth int) lvalue {
	for {
		c := g.scope[max(g.IntN(len(g.scope)), g.IntN(len(g.scope)))]
		vector := c.size == 2 || c.size == 4
		switch {
		case written && !c.writable:
		case size == 1 && (depth < 0 || g.oneIn(2)):
			return g.element(c, constant(g.Int32N(int32(c.size))))
		case size == 1:
			return g.element(c, binary("+", binary("%", g.term(depth-1), constant(int32(c.size+2))), hiddenZero))
		case vector && size <= c.size && size != 3:
			components, letters := g.swizzle(c.size, size)
			return part(c, "."+letters, components)
		case size == c.size:
			return part(c, "", []int{0, 1, 2, 3, 4, 5, 6}[:size])
		}
	}
}

func part(c cell, suffix string, components []int) lvalue {
	return lvalue{c.name + suffix, func(r *run) (found []*int32) {
		for _, i := range components {
			found = append(found, &r.cells[c.name][i])
		}
		return found
	}}
}

func (g *integerGenerator) element(c cell, index term) lvalue {
	if c.size == 1 {
		return part(c, "", []int{0})
	}
	return lvalue{c.name + "[" + index.text + "]", func(r *run) []*int32 {
		i := min(max(int(index.eval(r)), 0), c.size-1)
		return []*int32{&r.cells[c.name][i]}
	}}
}

// call copies arguments in from left to right, and out again in the same order.
func (g *integerGenerator) call(f routine, depth int) term {
	g.spent += g.repeats * f.cost
	site := g.site()
	args, texts := make([]lvalue, len(f.params)), make([]string, len(f.params))
	for i, param := range f.params {
		if in := f.qualifiers[i] == "in"; in && param.size == 1 {
			x := g.term(depth)
			args[i] = lvalue{x.text, func(r *run) []*int32 { return []*int32{new(x.eval(r))} }}
		} else {
			args[i] = g.lvalue(param.size, !in, depth)
		}
		texts[i] = args[i].text
	}
	return term{f.name + "(" + strings.Join(texts, ", ") + ")", func(r *run) int32 {
		places, copies := make([][]*int32, len(args)), make([][]int32, len(args))
		for i, arg := range args {
			places[i], copies[i] = arg.find(r), make([]int32, f.params[i].size)
			for k, p := range places[i] {
				if f.qualifiers[i] != "out" {
					copies[i][k] = *p
				}
			}
		}
		for i, param := range f.params {
			r.cells[param.name] = copies[i]
		}
		r.within(site, 0, func() { f.body(r) })
		for i := range args {
			for k, p := range places[i] {
				if f.qualifiers[i] != "in" {
					*p = copies[i][k]
				}
			}
		}
		return r.returned
	}}
}
