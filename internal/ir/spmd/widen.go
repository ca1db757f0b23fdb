package spmd

import (
	"math/bits"

	"github.com/welkin-gfx/welkin/internal/ir"
)

// Turns bounds how many instructions of one part come before the next part's. That should be few enough for
// the processor to see all the parts at once, and overlap them; but what lives only within a turn needs
// one register, not one a part.
type Turns struct{ Shortest, Longest int }

// Widen splits each varying value of a masked program over several vectors, in place, so that a packet has
// that many times the lanes. A shader is mostly one long chain of dependent operations; more copies of
// the chain keep busy the units that one would leave waiting. What is uniform is still done once.
//
// Parts share any value that they are known to agree on. Where four vectors of so many lanes lie two by two in a
// picture, all that depends on x alone or on y alone is done twice, and not four times.
//
// Each part has its own copy of each variable, and its number as the Space of its inputs and outputs.
func Widen(p *ir.Program, parts, lanes int, turns Turns) {
	w := widener{
		Turns: turns, program: p, parts: parts, bits: laneBits(p), laneShift: bits.TrailingZeros(uint(lanes)), variables: int32(len(p.Vars)),
		copies: make([]*ir.Value, parts*p.NumValues), readers: make([]int32, p.NumValues),
	}
	p.LaneBits = append(make([]uint8, 0, parts*p.NumValues), w.bits...)
	p.Walk(func(v *ir.Value) {
		v.Operands(func(x *ir.Value) { w.readers[x.ID], w.copies[int(x.ID)*parts] = w.readers[x.ID]+1, x })
	})
	vars := p.Vars
	p.Vars, p.Parts = nil, parts
	for range parts {
		p.Vars = append(p.Vars, vars...)
	}
	for _, f := range p.Funcs {
		w.region(f.Root.Body)
	}
	for _, f := range p.Funcs {
		f.Params, f.Root.Results = w.phis(f.Params), w.phis(f.Root.Results)
	}
}

type widener struct {
	Turns
	program   *ir.Program
	parts     int
	laneShift int // a lane's number has its part above so many bits
	bits      []uint8
	copies    []*ir.Value // by ID and part. The first part of an operand is itself
	readers   []int32     // that are yet to be copied
	variables int32
}

// owner returns the first part that is known to have the same v as this one.
func (w *widener) owner(v *ir.Value, part int) int { return part & int(w.bits[v.ID]>>(w.laneShift&7)) }

// part returns one part of v. That is v itself for the first, and for all that agree with it.
func (w *widener) part(v *ir.Value, part int) *ir.Value {
	part = w.owner(v, part)
	if copied := w.copies[int(v.ID)*w.parts+part]; copied != nil {
		return copied
	}
	return w.copy(v, part)
}

// copy makes another part of v, as yet with no arguments.
func (w *widener) copy(v *ir.Value, part int) *ir.Value {
	copied := w.newValue(v.Op, v.Type, w.bits[v.ID])
	copied.Aux, copied.Space, copied.Region = v.Aux, v.Space, v.Region
	w.copies[int(v.ID)*w.parts+part] = copied
	return copied
}

func (w *widener) newValue(op ir.Op, typ ir.Type, bits uint8) *ir.Value {
	w.program.LaneBits = append(w.program.LaneBits, bits)
	return w.program.NewValue(op, typ)
}

func (w *widener) phis(phis []*ir.Value) []*ir.Value {
	phis = w.inputs(phis, phis)
	for i, phi := range phis {
		phi.Aux = uint32(i)
	}
	return phis
}

// inputs appends the other parts of each input whose receiver has them.
func (w *widener) inputs(inputs, receivers []*ir.Value) []*ir.Value {
	for part := 1; part < w.parts; part++ {
		for i, receiver := range receivers {
			if w.owner(receiver, part) == part {
				inputs = append(inputs, w.part(inputs[i], part))
			}
		}
	}
	return inputs
}

func (w *widener) region(r *ir.Region) {
	code := make([]*ir.Value, 0, w.parts*len(r.Code))
	for rest := r.Code; len(rest) > 0; {
		v := rest[0]
		if v.Control == nil {
			length := w.turn(rest)
			code, rest = w.repeat(code, rest[:length]), rest[length:]
			continue
		}
		v.Operands(func(x *ir.Value) { w.readers[x.ID]-- })
		if cond := v.Args[0]; v.Op == ir.OpIf {
			for part := 1; part < w.parts; part++ {
				if w.owner(cond, part) != part {
					continue
				}
				either := w.newValue(ir.OpOr, ir.Mask, w.bits[cond.ID])
				either.Args, either.Region = [3]*ir.Value{v.Args[0], w.part(cond, part)}, r
				code, v.Args[0] = append(code, either), either
			}
		}
		w.control(v)
		code, rest = append(code, v), rest[1:]
	}
	r.Code = code
}

// turn returns the length of the next turn, which ends where the fewest values are live.
func (w *widener) turn(code []*ir.Value) (length int) {
	live, fewest := 0, 1<<30
	read := func(code []*ir.Value, by int32) {
		for _, v := range code {
			for _, arg := range v.Args {
				if arg != nil {
					w.readers[arg.ID] += by
				}
			}
		}
	}
	n := 0
	for ; n < w.Longest && code[n].Control == nil; n++ {
		v := code[n]
		for _, arg := range v.Args {
			if arg != nil {
				if w.readers[arg.ID]--; w.readers[arg.ID] == 0 && w.bits[arg.ID] != 0 {
					live--
				}
			}
		}
		if w.bits[v.ID] != 0 && v.Type != ir.None {
			live++
		}
		if (n+1 >= w.Shortest || code[n+1].Control != nil) && live <= fewest {
			length, fewest = n+1, live
		}
	}
	read(code[length:n], 1)
	return length
}

// repeat appends a turn for each part.
func (w *widener) repeat(code, turn []*ir.Value) []*ir.Value {
	code = append(code, turn...)
	for part := 1; part < w.parts; part++ {
		for _, v := range turn {
			if w.owner(v, part) != part {
				continue
			}
			copied := w.copy(v, part)
			for i, arg := range v.Args {
				if arg != nil {
					copied.Args[i] = w.part(arg, part)
				}
			}
			switch v.Op {
			case ir.OpInput, ir.OpOutput:
				copied.Space = int32(part)
			case ir.OpLoad, ir.OpStore:
				copied.Space += int32(part) * w.variables
			}
			code = append(code, copied)
		}
	}
	return code
}

func (w *widener) control(v *ir.Value) {
	switch v.Op {
	case ir.OpBreak:
		v.Inputs = w.inputs(v.Inputs, v.Target.Results)
	case ir.OpRepeat:
		v.Inputs = w.inputs(v.Inputs, v.Target.Params)
	case ir.OpCall:
		v.Inputs = w.inputs(v.Inputs, v.Callee.Params)
	default:
		w.region(v.Body)
		if v.Else != nil {
			w.region(v.Else)
		}
		v.Inputs = w.inputs(v.Inputs, v.Params)
	}
	v.Params, v.Results = w.phis(v.Params), w.phis(v.Results)
}
