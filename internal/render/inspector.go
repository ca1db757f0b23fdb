package render

import (
	"context"

	"github.com/welkin-gfx/welkin/internal/device"
	"github.com/welkin-gfx/welkin/internal/device/cpu"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// Inspect draws all that comes before the Image of a program from [shader.Program.Inspecting], and returns what
// runs that pass's pixels. It sees the pass's last step, the first face of a cube, and the first slice of a volume.
func Inspect(ctx context.Context, program *shader.Program, options Options, frame Frame) (*cpu.Inspector, error) {
	r, err := newRenderer(program, program.Image, device.Words, options)
	if err != nil {
		return nil, err
	}
	r.settings = param.Settings{} // the program cannot be compiled again
	if frame, err = r.advance(ctx, frame); err != nil {
		return nil, err
	}
	root, m := r.graph.root, r.graph.momentOf(frame)
	layout, steps, err := root.Plan(frame.Width, frame.Height)
	if err != nil {
		return nil, err
	}
	for _, t := range r.graph.targets {
		if t.read && t.Order == root.Order && t.Declared != nil {
			if err := r.draw(ctx, t, m, steps-1); err != nil {
				return nil, err
			}
		}
	}
	m.step = steps - 1
	call, err := r.call(ctx, root, m)
	if err != nil {
		return nil, err
	}
	call.Width, call.Height = layout.Width, layout.Height
	return root.code.Code.(*cpu.Code).Inspect(call), nil
}

// PacketLanes returns how many pixels of a pass a CPU back end runs in step. An inspector's code is longer, and may get fewer.
func PacketLanes(pass *shader.Pass, options Options) (int, error) {
	code, err := options.device().Compile(pass, device.Texels, nil)
	if err != nil {
		return 0, err
	}
	return code.(*cpu.Code).PacketLanes(), nil
}
