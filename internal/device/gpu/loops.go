package gpu

import (
	"context"

	"github.com/welkin-gfx/welkin/internal/device/gpu/egl"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
)

// A GPU cannot be interrupted, so a pixel counts the passes of its own loops, and one that runs out says
// which loop that was in a storage buffer. A driver without those has only its watchdog, and the pacer's timeout.
const (
	hardwareSteps = 1 << 22
	softwareSteps = 60000 // llvmpipe leaves every loop after 65,535 passes in all, and says nothing
)

func (d *Device) setUpLoops() {
	if !d.gl.StoresFromFragments() {
		return
	}
	if d.maxSteps = hardwareSteps; d.Adapter.Software {
		d.maxSteps = softwareSteps
	}
	d.gl.BindBufferBase(egl.ShaderStorageBuffer, 0, generate(d.gl.GenBuffers))
}

// job runs something that draws with the program, and then looks for a loop that has run out.
func (p *program) job(ctx context.Context, draw func() error) error {
	return p.owner.do(ctx, func() error {
		if len(p.loops) > 0 {
			p.gl.BufferData(egl.ShaderStorageBuffer, 4, &new([4]byte)[0], egl.StreamRead)
		}
		if err := draw(); err != nil {
			return err
		}
		return p.checkLoops(ctx)
	})
}

// checkLoops stalls the device, if the program has such loops at all.
func (p *program) checkLoops(ctx context.Context) error {
	if len(p.loops) == 0 {
		return nil
	}
	if err := p.owner.pacer.settle(ctx); err != nil {
		return err
	}
	p.gl.MemoryBarrier(egl.BufferUpdateBarrierBit)
	report := (*uint32)(p.gl.MapBufferRange(egl.ShaderStorageBuffer, 0, 4, egl.MapReadBit))
	if report == nil {
		return errReadbackLost
	}
	loop := int(*report)
	if !p.gl.UnmapBuffer(egl.ShaderStorageBuffer) || loop > len(p.loops) {
		return errReadbackLost
	}
	if loop == 0 {
		return nil
	}
	return diag.List{p.sources.Errorf(diag.EndlessLoop, p.loops[loop-1],
		"this loop seems endless: it passed the limit of %d steps for one pixel on %s; --backend cpu allows more", p.owner.maxSteps, p.gl.Name)}
}
