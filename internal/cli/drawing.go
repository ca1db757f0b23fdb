package cli

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/device/cpu"
	"github.com/welkin-gfx/welkin/internal/device/gpu"
	"github.com/welkin-gfx/welkin/internal/engine/backends"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// usualSize is the default of --size, and inputSize the word for the size of the first bound picture.
const usualSize, inputSize = "1280x720", "input"

// frameFlags choose a picture's size and moment.
type frameFlags struct {
	size, mouse string
	time, fps   float64
	frame       int32
}

func (f *frameFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.size, "size", usualSize, "the picture's size in pixels, as `WxH`, or input for that of the first bound picture")
	flags.Float64Var(&f.time, "time", 0, "the moment to draw, in `SECONDS`")
	flags.Int32Var(&f.frame, "frame", 0, "the moment to draw, as frame `N`")
	flags.Float64Var(&f.fps, "fps", 60, "count `N` frames to a second")
	flags.StringVar(&f.mouse, "mouse", "", "hold the mouse down at `X,Y`, in pixels from the bottom left; X,Y,Z,W gives all of iMouse")
	exclusive(cmd, "time", "frame")
}

func parseSize(text string) (width, height int, err error) {
	width, height, ok := wholePair(text, "x")
	if !ok {
		return 0, 0, usagef("--size %q is not a width and a height, such as 1920x1080", text)
	}
	if err := render.CheckSize(width, height); err != nil {
		return 0, 0, usagef("--size: %v", err)
	}
	return width, height, nil
}

func parseMouse(text string) (mouse [4]float64, err error) {
	parts := strings.Split(text, ",")
	invalid := usagef("--mouse %q is not two numbers, such as 320,180, or the four of iMouse", text)
	if len(parts) != 2 && len(parts) != len(mouse) {
		return mouse, invalid
	}
	for i, part := range parts {
		if mouse[i], err = strconv.ParseFloat(strings.TrimSpace(part), 32); err != nil || math.IsNaN(mouse[i]) || math.IsInf(mouse[i], 0) {
			return mouse, invalid
		}
	}
	if len(parts) == 2 {
		// The button is down, and was pressed before this frame.
		mouse[2], mouse[3] = mouse[0], -mouse[1]
	}
	return mouse, nil
}

func (f *frameFlags) resolve(cmd *cobra.Command) (frame render.Frame, err error) {
	size := f.size
	if size == inputSize {
		size = usualSize // until followInput
	}
	if frame.Width, frame.Height, err = parseSize(size); err != nil {
		return frame, err
	}
	const maxRate = 1e6
	if frame.Rate = f.fps; !(f.fps >= 1/maxRate && f.fps <= maxRate) {
		return frame, usagef("--fps must be above 0, and at most %.0f", maxRate)
	}
	if f.mouse != "" {
		if frame.Mouse, err = parseMouse(f.mouse); err != nil {
			return frame, err
		}
	}
	switch {
	case f.frame < 0:
		return frame, usagef("--frame counts from 0")
	case !cmd.Flags().Changed("time"):
		return frame.AtIndex(int(f.frame)), nil
	case !frame.CanReach(f.time):
		return frame, usagef("--time %v is out of range: at %v frames a second the limit is %.0f", f.time, f.fps, frame.MaxTime())
	}
	return frame.AtTime(f.time), nil
}

// followInput gives a frame the size of the first bound picture, if --size asks for that. For a filter it is the default.
func (f *frameFlags) followInput(cmd *cobra.Command, program *shader.Program, frame *render.Frame) error {
	asked := f.size == inputSize
	if !asked && !(program.Shader.Filter && f.size == usualSize && !cmd.Flags().Changed("size")) {
		return nil
	}
	if picture := program.FirstInput(!asked); picture != nil {
		frame.Width, frame.Height = picture.Layout.Width, picture.Layout.Height
	} else if asked {
		return usagef("--size input needs a picture or a clip that the shader reads: bind one, as with --channel 0=FILE")
	}
	return nil
}

var backendNames = strings.Join(backends.Names, ", ") + ", " + gpu.Backend

// engineFlags choose what does the drawing.
type engineFlags struct {
	backend string
	device  string
	threads int
}

func (f *engineFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.backend, "backend", "cpu", "draw with the back end `NAME`: "+backendNames+"; cpu is this processor's best")
	flags.StringVar(&f.device, "device", "", "for --backend gpu: the device's number, or part of its `NAME`; welkin version --devices lists them")
	flags.IntVar(&f.threads, "threads", 0, "draw on `N` threads (default: one for each core)")
}

func (f *engineFlags) resolve() (render.Options, error) {
	const maxThreads = 1024
	if f.threads < 0 || f.threads > maxThreads {
		return render.Options{}, usagef("--threads must be from 1 to %d, or 0 for one for each core", maxThreads)
	}
	if f.backend == gpu.Backend {
		opened, err := f.openGPU()
		if err != nil {
			return render.Options{}, err
		}
		return render.Options{Device: opened, Threads: f.threads}, nil
	}
	if f.device != "" {
		return render.Options{}, usagef("--device is for --backend %s", gpu.Backend)
	}
	engine, err := backends.Named(f.backend)
	if errors.Is(err, backends.ErrUnknown) {
		err = usagef("--backend %q is not one of %s", f.backend, backendNames)
	}
	if reason := backends.Fallback(); reason != nil && f.backend == "cpu" {
		note("using the interpreter, which is far slower: %v", reason)
	}
	return render.Options{Device: &cpu.Device{Engine: engine}, Threads: f.threads}, err
}

// drawingFlags are those of every command that draws.
type drawingFlags struct {
	input   inputFlags
	frame   frameFlags
	engine  engineFlags
	quality qualityFlags // zero, unless the command has added them
}

func (f *drawingFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().SortFlags = false
	f.frame.addTo(cmd)
	f.input.addTo(cmd)
	f.engine.addTo(cmd)
}

func (f *drawingFlags) resolve(cmd *cobra.Command) (render.Frame, render.Options, error) {
	frame, err := f.frame.resolve(cmd)
	if err != nil {
		return frame, render.Options{}, err
	}
	options, err := f.engine.resolve()
	if err == nil {
		err = f.quality.apply(cmd, &frame, &options)
	}
	return frame, options, err
}
