package cli

import (
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/device/gpu"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

type benchResult struct {
	Backend   string  `json:"backend"`
	CompileMS float64 `json:"compile_ms"`
	FrameMS   float64 `json:"frame_ms"`

	// Only a GPU has these.
	Device       string  `json:"device,omitempty"`
	FirstFrameMS float64 `json:"first_frame_ms,omitempty"`
	NoReadbackMS float64 `json:"frame_no_readback_ms,omitempty"`
}

func (r *benchResult) String() string {
	text := fmt.Sprintf("%s: %.2f ms to compile, %.2f ms a frame (%.1f frames a second)", r.Backend, r.CompileMS, r.FrameMS, 1000/r.FrameMS)
	if r.Device != "" {
		text += fmt.Sprintf("\n%.2f ms a frame without readback, %.2f ms for the first, on %s", r.NoReadbackMS, r.FirstFrameMS, r.Device)
	}
	return text
}

func benchCommand() *cobra.Command {
	var flags drawingFlags
	var frames int
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "bench INPUT",
		Short: "Time a shader",
		Long: `Time a shader.

The compile time runs from source text to runnable code. The frame time is the
median over successive frames, each drawn in full to 8-bit pixels in memory.
Every buffer is drawn in each frame, as other engines do. A computed texture is
drawn only when it changes.

On a GPU, a first frame is timed apart, since a driver may finish compiling in
it. The frames are timed twice: with readback, and left on the device.`,
		Example: "  welkin bench shader.glsl --size 1920x1080 --frames 20 --json",
		Args:    oneInput,
	}
	cmd.Flags().IntVar(&frames, "frames", 10, "time `K` frames")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	flags.addTo(cmd)
	flags.quality.addTo(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if frames < 1 {
			return usagef("--frames must be at least 1")
		}
		result, err := bench(cmd, &flags, args[0], frames)
		switch {
		case err != nil:
		case asJSON:
			err = printJSON(result)
		default:
			_, err = fmt.Fprintln(cmd.OutOrStdout(), result)
		}
		return err
	}
	return cmd
}

func bench(cmd *cobra.Command, flags *drawingFlags, input string, frames int) (*benchResult, error) {
	if err := flags.input.refuseKeyframes(); err != nil {
		return nil, err
	}
	frame, options, err := flags.resolve(cmd)
	if err != nil {
		return nil, err
	}
	file, err := openInput(input)
	if err != nil {
		return nil, err
	}
	start := time.Now()
	program, err := flags.input.load(shader.Spec{Source: file, Projection: host.Projection(flags.quality.projection)})
	if err == nil {
		err = flags.frame.followInput(cmd, program, &frame)
	}
	if err != nil {
		return nil, err
	}
	options.RedrawBuffers = true
	renderer, err := render.New(program, options)
	if err != nil {
		return nil, err
	}
	if err := renderer.Compile(); err != nil {
		return nil, err
	}
	result := &benchResult{Backend: options.Device.Name(), CompileMS: milliseconds(time.Since(start))}

	picture := renderer.NewPicture(frame.Width, frame.Height)
	median := func(frames int) (float64, error) {
		var times []time.Duration
		for frame := frame; len(times) < frames; frame.Index, frame.Time = frame.Index+1, frame.Time+1/frame.Rate {
			start := time.Now()
			if err := renderer.Draw(cmd.Context(), frame, picture); err != nil {
				return 0, err
			}
			times = append(times, time.Since(start))
		}
		slices.Sort(times)
		return milliseconds((times[(frames-1)/2] + times[frames/2]) / 2), nil
	}
	if device, onGPU := options.Device.(*gpu.Device); onGPU {
		result.Device = device.Adapter.String()
		if result.FirstFrameMS, err = median(1); err != nil {
			return nil, err
		}
		renderer.Rewind()
		device.SkipReadback.Store(true)
		if result.NoReadbackMS, err = median(frames); err != nil {
			return nil, err
		}
		renderer.Rewind()
		device.SkipReadback.Store(false)
	}
	result.FrameMS, err = median(frames)
	return result, err
}

func milliseconds(d time.Duration) float64 { return float64(d.Nanoseconds()) / 1e6 }
