package engine

import (
	"sync"

	"github.com/welkin-gfx/welkin/internal/budget"
	"github.com/welkin-gfx/welkin/internal/ir"
	"github.com/welkin-gfx/welkin/internal/ir/machine"
)

// A Kernel is a program that is ready to run.
type Kernel struct {
	Code
	// ReadsNeighbours is set if a lane's outputs may depend on the other lanes of its quad.
	ReadsNeighbours bool

	table    []uint32
	prologue *ir.Program
	hoisted  int       // words in the prologue buffer
	machines sync.Pool // that run the prologue; to make one takes longer than to run it
}

// Compile takes a lowered program through the passes, and loads the result. It leaves p as it was. Without
// optimisation it gives the same bits, which is what the passes are tested by. A nil budget is a new one.
func Compile(e Engine, p *ir.Program, optimise bool, b *budget.Budget) (_ *Kernel, err error) {
	k := &Kernel{table: p.Table}
	c := &compilation{Kernel: k, program: p, optimise: optimise, target: e.Target(), budget: b.OrNew()}
	for _, pass := range passes {
		if !pass.when(c) {
			continue
		}
		pass.run(c)
		if inspector, ok := e.(Inspector); ok {
			inspector.Inspect(pass.name, c.program)
		}
	}
	if k.Code, err = e.Load(c.program); err != nil {
		return nil, err
	}
	return k, nil
}

// Buffers runs the prologue for a frame, and returns what to Bind.
func (k *Kernel) Buffers(uniforms []uint32, textures ...[]uint32) [][]uint32 {
	buffers := append([][]uint32{ir.UniformBuffer: uniforms, ir.TableBuffer: k.table, ir.PrologueBuffer: make([]uint32, k.hoisted)}, textures...)
	for i, buffer := range buffers {
		if len(buffer) < MinBuffer {
			buffers[i] = make([]uint32, MinBuffer)
			copy(buffers[i], buffer)
		}
	}
	if k.hoisted > 0 {
		m, _ := k.machines.Get().(*machine.Machine)
		if m == nil {
			m = machine.New(k.prologue, 1)
		}
		defer k.machines.Put(m)
		m.Bind(buffers)
		given := make([]uint32, k.hoisted) // by plane
		m.Output = func(v *ir.Value, lanes []uint32) {
			buffers[ir.PrologueBuffer][v.Aux+given[v.Aux]] = lanes[0]
			given[v.Aux]++
		}
		m.Tick = func(*ir.Value) bool { return true }
		m.Run()
	}
	return buffers
}
