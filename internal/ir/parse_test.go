package ir

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Parse reads a program's text form, so that a pass can be tested with text in and text out.
func Parse(text string) (p *Program, err error) {
	r := &reader{program: NewProgram(), names: map[string]*Value{}}
	for line := range strings.Lines(strings.NewReplacer("(", " ( ", ")", " ) ").Replace(text)) {
		if words := strings.Fields(line); len(words) > 0 {
			r.lines = append(r.lines, words)
		}
	}
	defer func() {
		if problem := recover(); problem != nil {
			p, err = nil, fmt.Errorf("at %q: %v", strings.Join(r.line, " "), problem)
		}
	}()
	for len(r.lines) > 0 {
		switch words := r.next(); words[0] {
		case "masked":
			r.program.Masked = true
		case "inputbits":
			r.program.InputBits = append(r.program.InputBits, uint8(number(words[1])))
		case "var":
			r.program.Vars = append(r.program.Vars, Var{Size: int(number(words[2]))})
		default:
			r.function(words)
		}
	}
	return r.program, r.program.Verify()
}

type reader struct {
	program *Program
	lines   [][]string
	line    []string
	names   map[string]*Value
}

func (r *reader) next() []string {
	r.line, r.lines = r.lines[0], r.lines[1:]
	return r.line
}

func number(word string) uint32 {
	n, err := strconv.ParseInt(word, 0, 64)
	if err != nil {
		panic(err)
	}
	return uint32(n)
}

func typeOf(name string) Type { return Type(max(slices.Index(prefixes[:], name[:1]), 0)) }

func (r *reader) define(name string, op Op) *Value {
	r.names[name] = r.program.NewValue(op, typeOf(name))
	return r.names[name]
}

func (r *reader) phis(names []string, op Op, region *Region) (phis []*Value) {
	for i, name := range names {
		phis = append(phis, r.define(name, op))
		phis[i].Aux, phis[i].Region = uint32(i), region
	}
	return phis
}

func (r *reader) operand(word string) *Value {
	switch parts := strings.Split(word, "."); {
	case word == "_" || r.names[word] != nil:
		return r.names[word]
	case word == "true" || word == "false":
		return r.program.Leaf(OpConst, Mask, 0, truth(word == "true"))
	case parts[0] == "undef":
		return r.program.Leaf(OpUndef, typeOf(parts[1]), 0, 0)
	case parts[0] == "uniform":
		return r.program.Leaf(OpUniform, typeOf(parts[1]), int32(number(parts[2])), number(parts[3]))
	}
	if x, err := strconv.ParseFloat(word, 32); err == nil && strings.Contains(word, ".") {
		return r.program.Leaf(OpConst, Word, 0, math.Float32bits(float32(x)))
	}
	return r.program.Leaf(OpConst, Word, 0, number(word))
}

// function reads: func NAME ( PARAMS ) -> ( RESULTS ) LABEL {
func (r *reader) function(words []string) {
	arrow, label := slices.Index(words, "->"), len(words)-2
	f := &Func{Name: words[1], Index: len(r.program.Funcs), Root: r.define(words[label], OpBlock)}
	f.Root.Control = &Control{Body: &Region{Owner: f.Root}, Results: r.phis(words[arrow+2:label-1], OpResult, nil)}
	f.Params = r.phis(words[3:arrow-1], OpParam, f.Root.Body)
	r.region(f.Root.Body)
	r.program.Funcs = append(r.program.Funcs, f)
}

func (r *reader) region(region *Region) {
	for words := r.next(); words[0] != "}"; words = r.next() {
		equals := slices.Index(words, "=")
		defined, words := words[:max(equals, 0)], words[equals+1:]
		op := Op(slices.IndexFunc(ops[:], func(info opInfo) bool { return info.name == words[0] }))
		if op >= OpBlock {
			r.program.add(region, r.control(op, defined, words[1:], region))
		} else {
			r.program.add(region, r.operation(op, defined, words[1:]))
		}
	}
}

func (r *reader) operation(op Op, defined, words []string) *Value {
	v := r.define(append(defined, "-")[0], op)
	space, aux := immediates(op)
	if space {
		v.Space, words = int32(number(words[0])), words[1:]
	}
	if aux {
		v.Aux, words = number(words[0]), words[1:]
	}
	for i, word := range words {
		v.Args[i] = r.operand(word)
	}
	return v
}

func (r *reader) control(op Op, defined, words []string, region *Region) *Value {
	v := r.program.NewValue(op, None)
	v.Control = &Control{Results: r.phis(defined, OpResult, region)}
	switch op {
	case OpRepeat:
		v.Target = region.Owner
	case OpBreak:
		v.Target, words = r.names[words[0]], words[1:]
		v.Target.Breaks = append(v.Target.Breaks, v)
	case OpCall:
		funcs := r.program.Funcs
		v.Callee, words = funcs[slices.IndexFunc(funcs, func(f *Func) bool { return f.Name == words[0] })], words[1:]
	default:
		r.names[words[0]], v.Body, words = v, &Region{Owner: v}, words[1:len(words)-1]
	}
	if from := slices.Index(words, "from"); from >= 0 {
		v.Params, words = r.phis(words[:from], OpParam, v.Body), words[from+1:]
	}
	for _, word := range words {
		v.Inputs = append(v.Inputs, r.operand(word))
	}
	if v.Body != nil {
		r.region(v.Body)
	}
	if op == OpIf {
		v.Args[0], v.Inputs, v.Else = v.Inputs[0], nil, &Region{Owner: v}
		r.region(v.Else)
	}
	return v
}
