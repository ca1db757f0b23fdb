package cpu

import (
	"context"
	"math"
	"unsafe"

	"github.com/welkin-gfx/welkin/internal/device"
	"github.com/welkin-gfx/welkin/internal/engine"
)

// Points runs code that has the output device.Words over lists of points. It serves one goroutine.
type Points struct {
	code   *Code
	worker engine.Worker
	batch  *engine.Batch
	groups [][][]uint32 // the buffers for each group of results
	size   int          // of a point's results
}

// Bind gives the code, the uniforms and the textures for the runs that follow.
func (p *Points) Bind(c *Code, call device.Call) {
	if p.code != c {
		*p = Points{code: c, worker: c.kernel.NewWorker(), batch: new(engine.Batch), size: len(c.pass.IR.Main().Root.Results) - 1}
	}
	p.groups = p.groups[:0]
	for group := 0; group*engine.Planes < p.size; group++ {
		p.groups = append(p.groups, p.code.start(call, group).buffers)
	}
	p.worker.Bind(p.groups[0])
}

// Run fills the results, a point after another, from inputs that are laid out likewise. A result that is not a float
// has its bits in one. It allocates nothing.
func (p *Points) Run(ctx context.Context, inputs, results []float32) error {
	count := len(results) / p.size
	for first := 0; first < count; first += engine.BatchLanes {
		if err := ctx.Err(); err != nil {
			return err
		}
		lanes, dimensions := min(count-first, engine.BatchLanes), len(inputs)/count
		whole := (lanes + engine.QuadLanes - 1) &^ (engine.QuadLanes - 1)
		p.fill(inputs[first*dimensions:][:lanes*dimensions], dimensions)
		for plane := range dimensions {
			for lane := lanes; lane < whole; lane++ {
				p.batch.In[plane][lane] = p.batch.In[plane][lanes-1]
			}
		}
		for group, buffers := range p.groups {
			if len(p.groups) > 1 {
				p.worker.Bind(buffers)
			}
			if err := engine.Run(ctx, p.code.kernel, p.worker, p.batch, whole); err != nil {
				return p.code.explain(err)
			}
			if p.size == 1 {
				copy(results[first:], floatsOf(&p.batch.Out[0])[:lanes])
				break
			}
			for plane := range min(p.size-group*engine.Planes, engine.Planes) {
				to := results[first*p.size+group*engine.Planes+plane:]
				for lane, word := range p.batch.Out[plane][:lanes] {
					to[lane*p.size] = math.Float32frombits(word)
				}
			}
		}
	}
	return nil
}

func floatsOf(words *plane) *[engine.BatchLanes]float32 {
	return (*[engine.BatchLanes]float32)(unsafe.Pointer(words))
}

// fill gives each plane one coordinate of the points. That can take a fifth as long as a noise does, so pairs and
// triples have loops with no bounds checks.
func (p *Points) fill(points []float32, dimensions int) {
	x, y, z := floatsOf(&p.batch.In[0]), floatsOf(&p.batch.In[1]), floatsOf(&p.batch.In[2])
	switch first := unsafe.Pointer(unsafe.SliceData(points)); dimensions {
	case 2:
		for lane, point := range unsafe.Slice((*struct{ x, y float32 })(first), len(points)/2) {
			x[uint8(lane)], y[uint8(lane)] = point.x, point.y
		}
	case 3:
		for lane, point := range unsafe.Slice((*struct{ x, y, z float32 })(first), len(points)/3) {
			x[uint8(lane)], y[uint8(lane)], z[uint8(lane)] = point.x, point.y, point.z
		}
	default:
		for plane := range dimensions {
			to := floatsOf(&p.batch.In[plane])[:len(points)/dimensions]
			for lane := range to {
				to[lane] = points[lane*dimensions+plane]
			}
		}
	}
}
