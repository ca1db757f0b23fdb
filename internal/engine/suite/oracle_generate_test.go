package suite

import (
	"fmt"
	"slices"
	"strings"
)

// A flow is how a statement ended.
type flow int

const (
	onward flow = iota
	broke
	continued
	returned
)

type action func(*run) flow

// A term is an int expression, as text and as Go. A condition yields 0 or 1.
type term struct {
	text string
	eval func(*run) int32
}

// A cell is a variable of one int, or of several: an ivec4 or an array.
type cell struct {
	name     string
	size     int
	writable bool
}

func (c cell) typ() string {
	switch c.size {
	case 1:
		return "int"
	case 2, 4:
		return vectorOf("int", c.size)
	}
	return fmt.Sprintf("int[%d]", c.size)
}

// An lvalue finds its ints when it is evaluated.
type lvalue struct {
	text string
	find func(*run) []*int32
}

type routine struct {
	name       string
	params     []cell
	qualifiers []string
	body       action
	cost       int
}

// An integerGenerator writes a program and builds its meaning side by side.
type integerGenerator struct {
	*writer
	scope                     []cell
	routines                  []routine
	loops, switches           int
	repeats, spent, allowance int
	inMain                    bool
	derivatives, discards     bool
}

var cellSizes = []int{1, 2, 3, 4, 7}

func integerProgram(seed uint64) (source string, main action) {
	g := &integerGenerator{writer: newWriter(seed), repeats: 1}
	g.derivatives, g.discards = g.oneIn(2), g.oneIn(3)
	g.line("#define X int(gl_FragCoord.x)")
	g.line("#define Y int(gl_FragCoord.y)")
	g.line("int trace, slopes;")
	var start []action
	for _, size := range cellSizes {
		start = append(start, g.declare(size))
	}
	for range g.IntN(4) {
		g.routine(g.name("f"), g.IntN(4), 2+g.IntN(4))
	}
	g.inMain = true
	body := g.routine("body", 0, 5+g.IntN(6)).body
	g.line("void mainImage(out vec4 colour, vec2 position) {")
	g.line("int result = body();")
	var finish []action
	for _, c := range g.scope {
		for i := range c.size {
			finish = append(finish, g.note(read(g.element(c, constant(int32(i))))))
		}
	}
	g.line("colour = vec4(intBitsToFloat(ivec3(trace, slopes, result)), 1);")
	g.line("}")
	return g.text.String(), func(r *run) flow {
		sequence(start)(r)
		body(r)
		return sequence(finish)(r)
	}
}

func sequence(actions []action) action {
	return func(r *run) flow {
		for _, act := range actions {
			if f := act(r); f != onward {
				return f
			}
		}
		return onward
	}
}

func (g *integerGenerator) routine(name string, params, statements int) routine {
	f, outer := routine{name: name}, len(g.scope)
	var texts []string
	for range params {
		c, qualifier := cell{g.name("p"), pick(g.writer, 1, pick(g.writer, cellSizes...)), true}, pick(g.writer, "in", "out", "inout")
		f.params, f.qualifiers = append(f.params, c), append(f.qualifiers, qualifier)
		texts = append(texts, qualifier+" "+c.typ()+" "+c.name)
	}
	g.scope = append(g.scope, f.params...)
	g.spent, g.allowance = 0, 25*statements
	g.line("int %s(%s) {", name, strings.Join(texts, ", "))
	f.body = sequence([]action{g.statements(statements, 3), g.returns()})
	g.line("}")
	f.cost, g.scope = g.spent, g.scope[:outer]
	g.routines = append(g.routines, f)
	return f
}

func (g *integerGenerator) declare(size int) action {
	c := cell{g.name("v"), size, true}
	var parts []term
	var texts []string
	if g.oneIn(4) {
		g.line("%s %s;", c.typ(), c.name)
	} else {
		for i := range size {
			parts = append(parts, g.term(1))
			texts = append(texts, parts[i].text)
		}
		g.line("%s %s = %[1]s(%[3]s);", c.typ(), c.name, strings.Join(texts, ", "))
	}
	g.scope = append(g.scope, c)
	return func(r *run) flow {
		values := make([]int32, size)
		for i, part := range parts {
			values[i] = part.eval(r)
		}
		r.cells[c.name] = values
		return onward
	}
}

func (g *integerGenerator) note(x term) action {
	g.line("trace = %s + trace * 31;", x.text)
	return func(r *run) flow {
		value := x.eval(r)
		r.trace = value + r.trace*31
		return onward
	}
}

func (g *integerGenerator) returns() action {
	x := g.term(1)
	g.line("return %s;", x.text)
	return func(r *run) flow {
		r.returned = x.eval(r)
		return returned
	}
}

func (g *integerGenerator) statements(count, depth int) action {
	var actions []action
	for range count {
		g.spent += g.repeats
		actions = append(actions, g.statement(depth))
	}
	return sequence(actions)
}

func (g *integerGenerator) block(depth int, jumps bool) action {
	outer := len(g.scope)
	body := g.statements(1+g.IntN(3), depth)
	if jumps {
		body = sequence([]action{body, g.jump()})
	}
	g.scope = g.scope[:outer]
	return body
}

func (g *integerGenerator) jump() action {
	switch n := g.IntN(7); {
	case n < 3 && g.loops > 0:
		g.line("continue;")
		return func(*run) flow { return continued }
	case n < 6 && g.loops+g.switches > 0:
		g.line("break;")
		return func(*run) flow { return broke }
	}
	return g.returns()
}

func (g *integerGenerator) statement(depth int) action {
	switch n := g.IntN(20); {
	case n < 5 && depth > 0 || n < 3 && g.loops > 0:
		cond := g.condition(2)
		g.line("if (%s) {", cond.text)
		arms := [2]action{sequence(nil), g.block(depth-1, depth <= 0 || g.oneIn(3))}
		if g.oneIn(2) {
			g.line("} else {")
			arms[0] = g.block(depth-1, g.oneIn(6))
		}
		g.line("}")
		return func(r *run) flow { return arms[cond.eval(r)](r) }
	case n < 9 && depth > 0 && g.spent+6*g.repeats < g.allowance:
		return g.loop(depth - 1)
	case n == 9 && depth > 0:
		return g.switchOn(depth - 1)
	case n == 10:
		return g.declare(pick(g.writer, cellSizes...))
	// A helper leaves a loop that can discard, so programs with derivatives keep their discards out of loops.
	case n == 11 && g.discards && (!g.derivatives || g.inMain && g.loops == 0):
		cond := g.condition(1)
		g.line("if (%s && (X + 2 * Y) %% 5 == 0) discard;", cond.text)
		return func(r *run) flow {
			if cond.eval(r) != 0 && (r.x+2*r.y)%5 == 0 {
				r.discarded = true
			}
			return onward
		}
	case n < 14 && g.derivatives:
		x, vertical, site := g.term(1), g.oneIn(2), g.site()
		g.line("slopes += int(%s(float(%s + X * Y & 255)));", map[bool]string{false: "dFdx", true: "dFdy"}[vertical], x.text)
		return func(r *run) flow {
			value := (x.eval(r) + r.x*r.y) & 255
			r.within(site, 0, func() { r.slopes[r.moment] = slope{value, vertical} })
			return onward
		}
	case n < 16:
		return g.note(g.term(2))
	}
	x := g.assignment(2)
	g.line("%s;", x.text)
	return func(r *run) flow {
		x.eval(r)
		return onward
	}
}

func (g *integerGenerator) site() int {
	g.names++
	return g.names
}

func (g *integerGenerator) loop(depth int) action {
	most, counter, site := int32(1+g.IntN(5)), cell{name: g.name("i"), size: 1}, g.site()
	i, kind, repeats := counter.name, g.IntN(3), g.repeats
	g.loops, g.repeats = g.loops+1, repeats*int(most+1)
	bound := constant(most)
	if !g.oneIn(3) {
		bound = binary("%", binary("&", g.term(1), constant(255)), constant(most+1))
	}
	extra := term{"true", func(*run) int32 { return 1 }}
	if g.oneIn(4) {
		extra = g.condition(1)
	}
	outer, end := len(g.scope)+1, "}"
	switch kind {
	case 0:
		g.line("for (int %s = 0; %[1]s < %s && %s; %[1]s++) {", i, bound.text, extra.text)
		outer--
	case 1:
		g.line("int %s = 0;", i)
		g.line("while (%s++ < %s && %s) {", i, bound.text, extra.text)
	case 2:
		g.line("int %s = 0;", i)
		g.line("do {")
		end = fmt.Sprintf("} while (%s++ < %s && %s);", i, bound.text, extra.text)
	}
	g.scope = append(g.scope, counter)
	body := g.block(depth, g.oneIn(12))
	g.line("%s", end)
	g.loops, g.repeats, g.scope = g.loops-1, repeats, g.scope[:outer]

	return func(r *run) (ended flow) {
		count := []int32{0}
		r.cells[i] = count
		test := func() bool {
			before := count[0]
			if kind != 0 {
				count[0]++
			}
			return before < bound.eval(r) && extra.eval(r) != 0
		}
		for pass, more := 0, true; more; pass++ {
			r.within(site, pass, func() {
				if more = kind == 2 || test(); !more {
					return
				}
				switch body(r) {
				case returned:
					more, ended = false, returned
				case broke:
					more = false
				default:
					if more = kind != 2 || test(); kind == 0 {
						count[0]++
					}
				}
			})
		}
		return ended
	}
}

func (g *integerGenerator) switchOn(depth int) action {
	const fallback = 4
	selector := binary("&", g.term(1), constant(3))
	g.line("switch (%s) {", selector.text)
	g.switches++
	labels := g.Perm(fallback + 1)[:2+g.IntN(3)]
	var cases []action
	for _, label := range labels {
		if label == fallback {
			g.line("default:")
		} else {
			g.line("case %d:", label)
		}
		cases = append(cases, g.block(depth, g.oneIn(2)))
	}
	g.switches--
	g.line("}")
	return func(r *run) flow {
		first := slices.Index(labels, int(selector.eval(r)))
		if first < 0 {
			first = slices.Index(labels, fallback)
		}
		if first >= 0 {
			if f := sequence(cases[first:])(r); f != broke {
				return f
			}
		}
		return onward
	}
}
