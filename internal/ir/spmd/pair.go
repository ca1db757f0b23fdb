package spmd

import "github.com/welkin-gfx/welkin/internal/ir"

// Pair splits each varying value of a masked program over two vectors, in place, so that a packet has
// twice the lanes. A shader is mostly one long chain of dependent operations; two copies of the chain
// keep busy the units that one would leave waiting. What is uniform is still done once.
//
// The second half has its own copy of each variable, and Space 1 in its inputs and outputs.
func Pair(p *ir.Program) {
	w := pairer{program: p, varying: Varying(p), twins: make([]*ir.Value, p.NumValues), variables: int32(len(p.Vars))}
	p.Vars, p.Halves = append(p.Vars[:len(p.Vars):len(p.Vars)], p.Vars...), 2
	for _, f := range p.Funcs {
		w.region(f.Root.Body)
	}
	for _, f := range p.Funcs {
		f.Params, f.Root.Results = w.phis(f.Params), w.phis(f.Root.Results)
	}
}

type pairer struct {
	program   *ir.Program
	varying   []bool
	twins     []*ir.Value
	variables int32
}

// twin returns the second half of v, which for a uniform value is v itself.
func (w *pairer) twin(v *ir.Value) *ir.Value {
	if !w.varying[v.ID] {
		return v
	}
	if w.twins[v.ID] == nil {
		twin := w.program.NewValue(v.Op, v.Type)
		id := twin.ID
		*twin = *v
		twin.ID, w.twins[v.ID] = id, twin
	}
	return w.twins[v.ID]
}

func (w *pairer) phis(phis []*ir.Value) []*ir.Value {
	phis = w.inputs(phis, phis)
	for i, phi := range phis {
		phi.Aux = uint32(i)
	}
	return phis
}

// inputs appends a second half for each input whose receiver varies.
func (w *pairer) inputs(inputs, receivers []*ir.Value) []*ir.Value {
	for i, receiver := range receivers {
		if w.varying[receiver.ID] {
			inputs = append(inputs, w.twin(inputs[i]))
		}
	}
	return inputs
}

func (w *pairer) region(r *ir.Region) {
	code := make([]*ir.Value, 0, 2*len(r.Code))
	for _, v := range r.Code {
		if v.Op == ir.OpIf && w.varying[v.Args[0].ID] {
			either := w.program.NewValue(ir.OpOr, ir.Mask)
			either.Args, either.Region = [3]*ir.Value{v.Args[0], w.twin(v.Args[0])}, r
			code, v.Args[0] = append(code, either), either
		}
		code = append(code, v)
		if v.Control != nil {
			w.control(v)
		} else if twin := w.twin(v); twin != v {
			twin.Replace(w.twin)
			switch v.Op {
			case ir.OpInput, ir.OpOutput:
				twin.Space = 1
			case ir.OpLoad, ir.OpStore:
				twin.Space += w.variables
			}
			code = append(code, twin)
		}
	}
	r.Code = code
}

func (w *pairer) control(v *ir.Value) {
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
