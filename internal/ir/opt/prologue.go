package opt

import (
	"math"
	"slices"

	"github.com/welkin-gfx/welkin/internal/ir"
)

// The prologue cannot be interrupted, so these bound the operations of one construct that moves there, and
// of all the loops that do.
const maxPrologueWork, maxPrologueLoopWork = 1 << 20, 1 << 24

// SplitPrologue moves all that is the same for every pixel of a frame out of p, and into the program
// that it returns. That one's outputs fill the words of p's PrologueBuffer. The nth run of an Output,
// counting from 0, writes word plane+n.
//
// A pure instruction moves if its operands do. A whole construct moves if it has no effect, is known to
// end soon, and refers to nothing outside itself that stays. A parameter moves if every call gives it one
// value that does, such as a global that holds the time.
func SplitPrologue(p *ir.Program) (prologue *ir.Program, words int) {
	s := &splitter{program: p, depth: make([]int32, p.NumValues), moves: make([]bool, p.NumValues), replacements: make([]*ir.Value, p.NumValues)}
	s.fixedArgs = make([][]*ir.Value, len(p.Funcs))
	for _, f := range slices.Backward(p.Funcs) {
		s.takeFixedArgs(f)
		s.classify(f.Root.Body, 1)
		s.extract(f.Root.Body)
	}
	prologue = ir.NewProgram()
	prologue.Masked = true                                    // with one lane, the two forms are the same
	prologue.Table, prologue.NumValues = p.Table, p.NumValues // what moves keeps its number
	b := ir.NewBuilder(prologue, false)
	b.Func("prologue", nil, nil, func([]*ir.Value, ir.Slot, *ir.Label) {
		b.Adopt(s.moved)
		for i, v := range s.exported {
			b.Output(i, v)
		}
		words = tabulate(p, b, s.exported)
	})
	return prologue, words
}

type splitter struct {
	program      *ir.Program
	depth        []int32 // of the region that defines each value; for a construct, of the region that holds it
	moves        []bool
	loopWork     int
	moved        []*ir.Value
	exported     []*ir.Value
	replacements []*ir.Value
	// fixedArgs has, for each parameter of each function, what moves and is passed by every call so far, or nil.
	fixedArgs [][]*ir.Value
}

// classify marks what moves. It returns the least depth of anything staying that the region refers to,
// with 0 for an effect, and a bound on the region's work.
func (s *splitter) classify(region *ir.Region, depth int32) (reach int32, work int) {
	reach = math.MaxInt32
	for _, v := range region.Code {
		s.depth[v.ID] = depth
		needs, cost := int32(math.MaxInt32), v.Op.Size()
		v.Operands(func(x *ir.Value) {
			if !x.Op.IsLeaf() && !s.moves[x.ID] {
				needs = min(needs, s.depth[x.ID])
			}
		})
		switch {
		case v.Op == ir.OpBreak:
			needs = min(needs, s.depth[v.Target.ID]+1)
		case v.Op == ir.OpRepeat:
		case v.Op.IsConstruct():
			for _, param := range v.Params {
				s.depth[param.ID] = depth + 1
			}
			for _, inner := range []*ir.Region{v.Body, v.Else} {
				if inner != nil {
					innerReach, innerWork := s.classify(inner, depth+1)
					needs, cost = min(needs, innerReach), cost+innerWork
				}
			}
			if v.Op == ir.OpLoop {
				cost *= v.Trips
			}
			if cost == 0 || cost > maxPrologueWork || v.Op == ir.OpLoop && s.loopWork > maxPrologueLoopWork {
				needs, cost = 0, 1
			}
		case !v.Op.IsPure() || v.Op == ir.OpInput:
			needs = 0
		}
		s.moves[v.ID] = needs == math.MaxInt32 && v.Op != ir.OpRepeat || v.Op.IsConstruct() && needs > depth
		if v.Control != nil {
			for _, result := range v.Results {
				s.depth[result.ID], s.moves[result.ID] = depth, s.moves[v.ID]
			}
		}
		if !s.moves[v.ID] {
			reach = min(reach, needs)
		}
		if work += cost; v.Op == ir.OpLoop && s.moves[v.ID] {
			s.loopWork += cost
		}
	}
	return reach, work
}

func (s *splitter) extract(region *ir.Region) {
	kept := region.Code[:0]
	for _, v := range region.Code {
		if s.moves[v.ID] {
			s.moved = append(s.moved, v)
			continue
		}
		if kept = append(kept, v); v.Op == ir.OpCall {
			s.noteArgs(v)
		}
		v.Replace(s.replacement)
		if v.Op.IsConstruct() {
			s.extract(v.Body)
			if v.Else != nil {
				s.extract(v.Else)
			}
		}
	}
	region.Code = kept
}

func (s *splitter) replacement(v *ir.Value) *ir.Value {
	if v.Op.IsLeaf() || !s.moves[v.ID] {
		return v
	}
	if s.replacements[v.ID] == nil {
		leaf := s.program.Leaf(ir.OpUniform, v.Type, ir.PrologueBuffer, uint32(len(s.exported)))
		s.replacements[v.ID], s.exported = leaf, append(s.exported, v)
	}
	return s.replacements[v.ID]
}

func (s *splitter) noteArgs(call *ir.Value) {
	fixed := &s.fixedArgs[call.Callee.Index]
	if *fixed == nil {
		*fixed = slices.Clone(call.Inputs)
	}
	for i, arg := range call.Inputs {
		if arg != (*fixed)[i] || !arg.Op.IsLeaf() && !s.moves[arg.ID] {
			(*fixed)[i] = nil
		}
	}
}

// takeFixedArgs puts those values in the place of their parameters, once every caller has been seen.
func (s *splitter) takeFixedArgs(f *ir.Func) {
	fixed := s.fixedArgs[f.Index]
	if fixed == nil {
		return
	}
	f.Root.Body.Walk(func(v *ir.Value) {
		v.Replace(func(x *ir.Value) *ir.Value {
			if x.Op == ir.OpParam && x.Region == f.Root.Body && fixed[x.Aux] != nil {
				return fixed[x.Aux]
			}
			return x
		})
	})
}
