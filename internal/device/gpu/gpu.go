// Package gpu is the [device.Device] that draws with OpenGL ES 3, or with OpenGL standing in for it.
//
// A pass is printed as GLSL, with a main of ours around it. A buffer is drawn straight into its texture.
// A picture is drawn a tile at a time, so it may be larger than any texture:
//
//	pass, for each sample ─▶ floats ─ sum, mean, round, turn over ─▶ result ─▶ pixel buffer ─▶ memory
//
// and one tile is copied out while the next is drawn. Each draw is cut into pieces of a few hundredths
// of a second, so that no watchdog takes it for a hang, and it can be cancelled.
//
// All GL calls are made in jobs, which run one at a time on the context's thread. A job sets all the
// state that it relies on, so any number of renderers may share a Device.
package gpu

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/welkin-gfx/welkin/internal/device/gpu/egl"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// Backend is what --backend calls it.
const Backend = "gpu"

// A Device is one GPU, or a driver that stands in for one.
type Device struct {
	Adapter    egl.Adapter
	PassedOver []egl.Adapter // as in [egl.Context]
	// SkipReadback leaves pictures on the device, and those in memory as they were. It is for timing.
	SkipReadback atomic.Bool

	gl *egl.Context
	// delivering is held by a job while it writes to its caller's memory.
	delivering sync.Mutex
	// drawingRows is held through all the jobs of one DrawRows, since they share the tile buffers.
	drawingRows sync.Mutex

	maxSteps int // of one pixel's loops; 0 if they cannot be counted

	// The rest belongs to the context's thread.
	maxSide  [3]int // by texture.Shape
	samplers map[texture.Sampler]uint32
	programs map[string]weak.Pointer[linked]
	tiles    tileBuffers
	pacer    pacer
	objects  []object
	unswept  int // bytes allocated since the last collection
}

// Open starts the device that [egl.Open] chooses.
func Open(choice string) (*Device, error) {
	gl, err := egl.Open(choice)
	if err != nil {
		return nil, err
	}
	d := &Device{
		Adapter: gl.Adapter, PassedOver: gl.PassedOver, gl: gl, pacer: pacer{gl: gl, timeout: timeout},
		samplers: map[texture.Sampler]uint32{}, programs: map[string]weak.Pointer[linked]{},
	}
	if err := d.do(context.Background(), d.setUp); err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

func (d *Device) setUp() error {
	gl := d.gl
	for shape, kind := range shapes {
		d.maxSide[shape] = min(gl.Integer(kind.maxSide), gl.Integer(egl.MaxViewportDims))
	}
	gl.BindFramebuffer(egl.Framebuffer, generate(gl.GenFramebuffers))
	gl.Disable(egl.Dither)
	gl.Enable(egl.ScissorTest)
	gl.Hint(egl.FragmentShaderDerivativeHint, egl.Nicest)
	d.setUpLoops()
	return nil
}

// Close frees the device, once nothing is drawing with it.
func (d *Device) Close() { d.gl.Close() }

func (*Device) Name() string { return Backend }

// do runs a job. Once ctx ends it returns at once, since a driver may compile for minutes in one call;
// the job then runs on until it notices, but delivers nothing more.
func (d *Device) do(ctx context.Context, job func() error) error {
	outcome := make(chan error, 1)
	run := func() {
		err := cmp.Or(ctx.Err(), d.pacer.stuck)
		if err == nil {
			err = job()
		}
		outcome <- cmp.Or(d.gl.Err(), err)
	}
	select {
	case d.gl.Jobs() <- run:
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case err := <-outcome:
		return err
	case <-ctx.Done():
		return d.deliver(ctx, nil)
	}
}

// deliver calls write, unless ctx has ended and the job's caller may be gone.
func (d *Device) deliver(ctx context.Context, write func()) error {
	d.delivering.Lock()
	defer d.delivering.Unlock()
	err := ctx.Err()
	if err == nil {
		write()
	}
	return err
}

func generate(gen func(count int32, names *uint32)) (name uint32) {
	gen(1, &name)
	return name
}

// An object is a GL texture or program, which lasts as long as the Go value that stands for it.
type object struct {
	reachable func() bool
	free      func()
}

// own arranges for free to be called once value is unreachable, so free must not refer to value.
func own[T any](d *Device, value *T, free func()) {
	pointer := weak.Make(value)
	d.objects = append(d.objects, object{func() bool { return pointer.Value() != nil }, free})
}

// makeRoom frees what has been dropped, before about so many bytes are allocated. The collector cannot
// see the device's memory, so it has to be told when to run.
func (d *Device) makeRoom(bytes int) {
	const slack = 256 << 20
	if d.unswept += bytes; d.unswept > slack {
		runtime.GC()
		d.unswept = 0
	}
	d.objects = slices.DeleteFunc(d.objects, func(o object) bool {
		dropped := !o.reachable()
		if dropped {
			o.free()
		}
		return dropped
	})
}
