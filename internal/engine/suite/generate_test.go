package suite

import (
	"fmt"
	"slices"
	"strings"
)

// A generator writes a random shader that uses the whole language. Every loop has a counter that nothing
// else writes, so each ends. Values reach the picture through a running hash, the trace.
type generator struct {
	*writer
	scope     []variable
	functions []function
	uniform   bool // use only what is meant to be the same in every pixel

	result          string // of the current function
	loops, switches int    // around the current statement
	repeats, spent  int    // how often that statement may run; statements run so far, at worst
	allowance       int

	// Each program leaves some features out, since one can hide a fault in another.
	derivatives, discards, edgeCases bool
}

type variable struct {
	name, typ         string
	writable, uniform bool
}

type function struct {
	name, result string
	params       []parameter
	cost         int
}

type parameter struct{ qualifier, typ string }

const randomPrelude = `struct S { float f; vec2 v; int i; bool b; float a[3]; };
struct T { mat2 m; int n[6]; uint u; };
const float table[9] = float[9](.5, -1.25, 3., .1, 7., -.3, 2., 1.5, -4.);
uniform vec3 palette[5] = vec3[5](vec3(1, 2, 3), vec3(-.5), vec3(.1, .7, .3), vec3(4, 0, -2), vec3(.9));
uint trace = 1u;
#define NOTE(x) trace = (trace ^ trace >> 15 ^ uint(x)) * 2654435761u
#define NOTEF(x) NOTE(floatBitsToUint(x))
`

var (
	fields = map[string][][2]string{
		"S": {{"f", "float"}, {"v", "vec2"}, {"i", "int"}, {"b", "bool"}, {"a", "float[3]"}},
		"T": {{"m", "mat2"}, {"n", "int[6]"}, {"u", "uint"}},
	}
	plainTypes = []string{
		"float", "float", "float", "float", "int", "int", "uint", "bool", "bool",
		"vec2", "vec3", "vec4", "ivec2", "ivec3", "uvec2", "bvec3", "mat2", "mat3",
	}
	compoundTypes = []string{"S", "T", "float[3]", "vec2[2]", "float[9]", "float[9]", "int[6]", "bool[5]", "vec3[5]", "S[5]"}
)

func randomProgram(seed uint64) string {
	g := &generator{writer: newWriter(seed), repeats: 1}
	g.derivatives, g.discards, g.edgeCases = g.oneIn(2), g.oneIn(3), g.oneIn(2)
	g.text.WriteString(randomPrelude)
	g.scope = []variable{
		{name: "iTime", typ: "float", uniform: true}, {name: "iFrame", typ: "int", uniform: true},
		{name: "iMouse", typ: "vec4", uniform: true}, {name: "table", typ: "float[9]", uniform: true},
		{name: "palette", typ: "vec3[5]", uniform: true},
	}
	g.line("vec2 uv = gl_FragCoord.xy * .173 - 1.1;")
	g.line("ivec2 xy = ivec2(gl_FragCoord.xy);")
	g.scope = append(g.scope, variable{name: "uv", typ: "vec2"}, variable{name: "xy", typ: "ivec2"})
	for range g.IntN(5) {
		g.declare(g.anyType())
	}
	large := g.oneIn(4)
	for range g.IntN(4) {
		g.function(1 + g.IntN(4))
	}
	if large {
		g.function(14)
	}

	g.line("void mainImage(out vec4 colour, vec2 position) {")
	g.result, g.spent, g.allowance = "void", 0, 600
	g.line("colour = vec4(uv, position);")
	g.line("NOTE(xy.x + 64 * xy.y);")
	for range 2 + g.IntN(4) {
		g.declare(g.anyType())
	}
	if g.oneIn(3) { // more live values than any machine has registers
		for range 24 + g.IntN(16) {
			g.declare("float")
		}
		for range 8 + g.IntN(8) {
			g.declare("bool")
		}
	}
	g.statements(3+g.IntN(6), 3)
	if large {
		for range 7 {
			g.line("if (%s) %s;", pick(g.writer, "true", g.condition()), g.call(g.functions[len(g.functions)-1], 1))
			g.statements(1, 1)
		}
	}
	for _, v := range g.scope {
		if v.writable && !g.oneIn(6) {
			g.note(v.name, v.typ)
		}
	}
	g.line("colour = vec4(%s, %s, trace >> 8, uintBitsToFloat(trace));", g.expr("float", 0), g.expr("float", 2))
	g.line("}")
	return g.text.String()
}

func (g *generator) anyType() string {
	if g.oneIn(4) {
		return pick(g.writer, compoundTypes...)
	}
	return pick(g.writer, plainTypes...)
}

func (g *generator) function(statements int) {
	f := function{name: g.name("f"), result: pick(g.writer, "void", "float", "float", "int", "bool", g.anyType())}
	outer := len(g.scope)
	var params []string
	for range g.IntN(5) {
		p := parameter{pick(g.writer, "in", "in", "const in", "out", "inout"), g.anyType()}
		if spare := p.typ + " " + spareOf(p.typ) + ";"; strings.HasSuffix(p.qualifier, "out") && !strings.Contains(g.text.String(), spare) {
			g.line("%s", spare)
		}
		v := variable{name: g.name("p"), typ: p.typ, writable: p.qualifier != "const in"}
		f.params, g.scope = append(f.params, p), append(g.scope, v)
		params = append(params, fmt.Sprint(p.qualifier, " ", p.typ, " ", v.name))
	}
	g.line("%s %s(%s) {", f.result, f.name, strings.Join(params, ", "))
	g.result, g.spent, g.allowance = f.result, 0, 12*statements
	g.statements(statements, 2)
	g.returns()
	g.line("}")
	f.cost, g.scope = g.spent, g.scope[:outer]
	g.functions = append(g.functions, f)
}

func (g *generator) returns() {
	if g.result == "void" {
		g.line("return;")
	} else {
		g.line("return %s;", g.stored(g.result))
	}
}

func (g *generator) declare(typ string) {
	v := variable{name: g.name("v"), typ: typ, writable: true, uniform: g.oneIn(4)}
	g.uniform = v.uniform
	if g.oneIn(8) || typ == "S[5]" {
		g.line("%s %s;", typ, v.name)
	} else {
		g.line("%s %s = %s;", typ, v.name, g.stored(typ))
	}
	g.uniform = false
	g.scope = append(g.scope, v)
}

// note adds some of a value's scalars to the trace.
func (g *generator) note(text, typ string) {
	elem, count := elements(typ)
	switch {
	case typ == "float":
		g.line(pick(g.writer, "NOTEF(%s);", "NOTEF(%s);", "NOTE(int(%s * 4096.));"), text)
	case count > 0:
		for _, i := range g.Perm(count)[:min(count, 3)] {
			g.note(fmt.Sprintf("%s[%d]", text, i), elem)
		}
	case fields[typ] != nil:
		for _, field := range fields[typ] {
			g.note(text+"."+field[0], field[1])
		}
	default:
		g.line("NOTE(%s);", text)
	}
}

func (g *generator) statements(count, depth int) {
	for range count {
		g.spent += g.repeats
		g.statement(depth)
	}
}

// block writes a scope's statements, perhaps with a jump at the end.
func (g *generator) block(depth int) {
	outer := len(g.scope)
	g.statements(1+g.IntN(3), depth)
	if v := g.scope[len(g.scope)-1]; len(g.scope) > outer && slices.Contains(plainTypes, v.typ) {
		g.note(v.name, v.typ)
	}
	if g.loops+g.switches > 0 && g.oneIn(8) {
		g.jump()
	}
	g.scope = g.scope[:outer]
}

func (g *generator) statement(depth int) {
	switch n := g.IntN(20); {
	case n < 3 && depth > 0:
		g.line("if (%s) {", g.condition())
		g.block(depth - 1)
		for g.oneIn(3) {
			g.line("} else if (%s) {", g.condition())
			g.block(depth - 1)
		}
		if g.oneIn(2) {
			g.line("} else {")
			g.block(depth - 1)
		}
		g.line("}")
	case n < 7 && depth > 0 && g.spent+8*g.repeats < g.allowance:
		g.loop(depth - 1)
	case n == 7 && depth > 0:
		g.switchOn(depth - 1)
	case n < 10 && g.loops+g.switches > 0:
		g.line("if (%s) {", g.condition())
		g.guardedJump(g.IntN(2))
	case n == 10 && g.oneIn(2):
		g.line("if ((xy.x * %d + xy.y) %% 5 == 1 && %s) {", 1+g.IntN(4), g.condition())
		g.guardedJump(0)
	case n < 13:
		g.declare(g.anyType())
	case n == 13:
		g.line("NOTEF(%s);", g.expr("float", 2))
	case n < 16 && len(g.affordable("")) > 0:
		g.line("%s;", g.call(pick(g.writer, g.affordable("")...), 1))
	default:
		g.assign()
	}
}

func (g *generator) jump() {
	switch n := g.IntN(8); {
	case n < 3 && g.loops > 0:
		g.line("continue;")
	case n < 6 && g.loops+g.switches > 0:
		g.line("break;")
	case n == 6 && g.discards:
		g.line("if ((xy.x ^ xy.y) %% 3 == 1) discard;")
	default:
		g.returns()
	}
}

// guardedJump writes the rest of an if statement that ends in a jump.
func (g *generator) guardedJump(statements int) {
	outer := len(g.scope)
	g.statements(statements, 0)
	g.jump()
	g.line("}")
	g.scope = g.scope[:outer]
}

func (g *generator) assign() {
	typ := g.anyType()
	g.uniform = g.oneIn(5)
	defer func() { g.uniform = false }()
	target, ok := g.place(typ, true, 1)
	switch scalar, _ := shape(typ); {
	case !ok:
		g.line("NOTE(%s);", g.expr("int", 2))
	case scalar == "float" && g.oneIn(2):
		g.line("%s %s %s;", target, pick(g.writer, "+=", "-=", "*="), g.stored(typ))
	case (scalar == "int" || scalar == "uint") && g.oneIn(2):
		g.line("%s %s %s;", target, pick(g.writer, "+=", "-=", "*=", "^=", "|=", ">>=", "/=", "%="), g.stored(typ))
	default:
		g.line("%s = %s;", target, g.stored(typ))
	}
}

func (g *generator) loop(depth int) {
	most := pick(g.writer, 1, 2, 3, 3, 4, 5, 9)
	counter := variable{name: g.name("i"), typ: "int", uniform: true}
	bound := fmt.Sprint(most)
	if !g.oneIn(3) {
		g.uniform = g.oneIn(3)
		counter.uniform = g.uniform
		bound = fmt.Sprintf("int(uint(%s) %% %du)", g.expr("int", 1), most+1)
		g.uniform = false
	}
	if g.oneIn(4) {
		bound += " && " + g.condition()
	}
	outer, repeats, i, end := len(g.scope), g.repeats, counter.name, "}"
	switch g.IntN(7) {
	case 0:
		g.line("int %s = 0;", i)
		g.line("while (%s++ < %s) {", i, bound)
		outer++
	case 1:
		g.line("int %s = 0;", i)
		g.line("do {")
		end = fmt.Sprintf("} while (++%s < %s);", i, bound)
		outer++
	case 2:
		g.line("int %s = 0;", i)
		g.line("for (;;) { if (!(%s++ < %s)) break;", i, bound)
		outer++
	case 3:
		counter.typ = "float"
		g.line("for (float %s = %d.; %[1]s > 0.; %[1]s -= 1.1) {", i, most)
	default:
		g.line("for (int %s = %s; %[1]s < %[3]s; %[1]s++) {", i, pick(g.writer, "0", "0", "min(iFrame, 0)", "xy.x & 1"), bound)
	}
	g.scope = append(g.scope, counter)
	g.loops, g.repeats = g.loops+1, repeats*most
	g.block(depth)
	g.loops, g.repeats, g.scope = g.loops-1, repeats, g.scope[:outer]
	g.line("%s", end)
}

func (g *generator) switchOn(depth int) {
	g.uniform = g.oneIn(3)
	g.line("switch (%s %% 5) {", g.expr("int", 1))
	g.uniform = false
	g.switches++
	labels := []string{"default", "case -1", "case 0", "case 1", "case 2", "case 3"}
	for n, i := range g.Perm(len(labels))[:2+g.IntN(4)] {
		if g.line("%s:", labels[i]); n == 0 && g.oneIn(3) {
			continue
		}
		if g.block(depth); g.oneIn(2) {
			g.line("break;")
		}
	}
	g.switches--
	g.line("}")
}
