// Package render draws the frames of a [shader.Program] on a [device.Device]. Every surface draws through it.
//
// A frame is a pure function of its number and the settings. So the Renderer replays the earlier frames that a
// frame depends on, and it skips a pass whose uniforms and inputs are as they were when the pass was last drawn.
package render

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/welkin-gfx/welkin/internal/device"
	"github.com/welkin-gfx/welkin/internal/device/cpu"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// The limits on a picture.
const (
	MaxSide   = 1 << 16
	MaxPixels = 1 << 28
)

// Options are the choices that hold for every frame.
type Options struct {
	Device  device.Device // nil: the CPU's best
	Threads int           // 0: one for each core
	// Floats keeps the shader's own numbers. Otherwise they are rounded to bytes, as GL does.
	Floats   bool
	Sampling Sampling
	// Film is the run that the frames belong to, if any.
	Film Film
	// Resolution, if set, is the size that the shader is told of, where the picture is one of its passes at that pass's size.
	Resolution image.Point
	// From, if set, is where a replay starts, in place of frame 0.
	From *State
	// RedrawBuffers draws the host's buffers in every frame, changed or not, as other engines do.
	RedrawBuffers bool
	// Replaying, if set, is told how many of the earlier frames have been drawn, on the way to a later one.
	Replaying func(done, total int)
}

func (o Options) device() device.Device {
	if o.Device == nil {
		return cpu.Best()
	}
	return o.Device
}

// OnCPU reports whether the device is one of those that all give the same bits.
func (o Options) OnCPU() bool {
	_, onCPU := o.device().(*cpu.Device)
	return onCPU
}

// A Renderer draws one shader, a frame at a time. It serves one goroutine, but renderers of one program are cheap:
// they share its code, its media and its tables.
type Renderer struct {
	options Options
	output  device.Output
	// settings are the program's, with their keyframes. The graph's program has them as they stand at one frame.
	settings param.Settings
	graph    *graph
	drawn    *Frame // the frame that the graph's textures hold, if any
	media    map[*shader.Picture]*playback

	evaluation evaluation

	// sawNumber is set once a pixel of the frame has been seen to hold no NaN.
	sawNumber atomic.Bool
	// sawColour is set once a pixel has been seen that is not all zeros, as a discarded one is.
	sawColour atomic.Bool
}

// New returns a renderer of a program's image, or of the expression that stands in its place.
func New(program *shader.Program, options Options) (*Renderer, error) {
	output := device.BytePicture
	if program.Spec.Goal == shader.ForValue {
		output = device.Words
	} else if options.Floats || options.Sampling.count() > 1 {
		output = device.FloatPicture
	}
	return newRenderer(program, program.Image, output, options)
}

func newRenderer(program *shader.Program, root *shader.Pass, output device.Output, options Options) (*Renderer, error) {
	if output == device.Words && !options.OnCPU() {
		return nil, fmt.Errorf("the %s back end cannot look inside a shader, which takes the CPU's exact bits: use --backend cpu", options.Device.Name())
	}
	options.Device, options.Threads = options.device(), cmp.Or(options.Threads, runtime.GOMAXPROCS(0))
	r := &Renderer{options: options, output: output, settings: program.FilmSettings(options.Film.Frames), media: map[*shader.Picture]*playback{}}
	r.graph = newGraph(program, root, options.RedrawBuffers)
	if film := options.Film; film.Frames > 0 && r.settings.Moves() {
		// A last value that does not compile is better found now.
		if _, err := r.graphAt(film.Frame(film.Frames - 1)); err != nil {
			return nil, err
		}
	}
	if err := r.compile(func(t *target) bool { return t.Declared == nil }); err != nil {
		return nil, err
	}
	return r, program.AwaitPictures()
}

// Compile makes the device's code for the declared passes. Otherwise each is compiled when it is first drawn, which a
// table that another renderer already has never is.
func (r *Renderer) Compile() error { return r.compile(func(*target) bool { return true }) }

// Program returns the program as it stands for the frame that was drawn last.
func (r *Renderer) Program() *shader.Program { return r.graph.program }

// SetProgram changes to another compilation of the same shader. Textures keep their texels, so feedback carries on,
// and a table that the change does not affect is not drawn again.
func (r *Renderer) SetProgram(program *shader.Program) {
	r.settings = program.FilmSettings(r.options.Film.Frames)
	r.use(r.graph.rebuilt(program))
}

// CheckSize says what is wrong with a picture's size, if anything.
func CheckSize(width, height int) error {
	switch {
	case width < 1 || height < 1 || width > MaxSide || height > MaxSide:
		return fmt.Errorf("cannot draw %dx%d: each side must be from 1 to %d pixels", width, height, MaxSide)
	case width*height > MaxPixels:
		return fmt.Errorf("cannot draw %dx%d: the limit is %d pixels in all", width, height, MaxPixels)
	}
	return nil
}

// NewPicture returns a picture of the kind that the renderer draws.
func (r *Renderer) NewPicture(width, height int) imageio.Picture {
	return imageio.NewPicture(width, height, r.options.Floats)
}

// Draw draws a whole frame into a picture from NewPicture. One made with Floats can also fill a picture of bytes.
func (r *Renderer) Draw(ctx context.Context, frame Frame, into imageio.Picture) error {
	return r.DrawRows(ctx, frame, into, 0)
}

// DrawRows draws the rows of a frame from bottom, which is even. The buffers are drawn only for the first rows that
// are asked for.
func (r *Renderer) DrawRows(ctx context.Context, frame Frame, into imageio.Picture, bottom int) error {
	drawRows, err := r.begin(ctx, frame, into.Bytes != nil)
	if err != nil {
		return err
	}
	rows := into.Height
	if r.options.Sampling.count() > 1 {
		rows = r.stripRows(frame) // only a strip's sums are kept at once
	}
	for low := 0; low < into.Height && err == nil; low += rows {
		err = drawRows(into.Rows(max(into.Height-low-rows, 0), into.Height-low), bottom+low)
	}
	return err
}

// HasBuffers reports whether any of the host's buffers has to be drawn whole before the image.
func (r *Renderer) HasBuffers() bool {
	return slices.ContainsFunc(r.graph.targets, func(t *target) bool { return t.Declared == nil })
}

// begin draws all that the image of a frame reads, and returns what draws the image's rows.
func (r *Renderer) begin(ctx context.Context, picture Frame, bytes bool) (drawRows func(into imageio.Picture, bottom int) error, err error) {
	frame, err := r.advance(ctx, picture)
	if err != nil {
		return nil, err
	}
	r.sawNumber.Store(false)
	r.sawColour.Store(false)
	g, sampling := r.graph, r.options.Sampling
	code, err := r.code(g.root)
	if err != nil {
		return nil, err
	}
	samples, clamped := pattern(sampling.count()), bytes || sampling.Clamped
	sample := func(i int) (device.Call, error) {
		m := g.momentOf(frame)
		if sampling.Shutter > 0 {
			m.Time += samples[i].time * sampling.Shutter / frame.Rate
			m.settings = r.options.Film.settingsAt(r.settings, m.Frame)
		}
		m.clamped, m.alpha, m.half = clamped, sampling.Alpha, sampling.Half
		call, err := r.rootCall(ctx, m)
		if call.Shift = samples[i].shift; g.program.Shown != nil {
			call.Width, call.Height = picture.Width, picture.Height
		}
		return call, err
	}
	return func(into imageio.Picture, bottom int) error {
		err := code.DrawRows(ctx, device.Rows{
			Into: into, Bottom: bottom, Samples: len(samples), Clamped: clamped, Alpha: sampling.Alpha && len(samples) > 1,
			Sample: sample, SawNumber: &r.sawNumber,
		})
		if g.root.Discards && !r.sawColour.Load() && (anySet(into.Bytes) || anySet(into.Floats)) {
			r.sawColour.Store(true)
		}
		return err
	}, nil
}

func anySet[T byte | float32](numbers []T) bool {
	return slices.ContainsFunc(numbers, func(x T) bool { return x != 0 })
}

// FrameWarnings says what is suspect about the frame that was drawn last, if there is one.
func (r *Renderer) FrameWarnings() diag.List {
	if r.drawn == nil || r.sawNumber.Load() && (r.sawColour.Load() || !r.graph.root.Discards) {
		return nil
	}
	return BlankWarning(r.Program())
}

// BlankWarning is for a frame of a program in which no pixel shows.
func BlankWarning(program *shader.Program) diag.List {
	if program.Image.Discards {
		return diag.List{diag.Warnf(diag.BlankPicture, "%s: every pixel is discarded, clear black or NaN; welkin trace shows which", program.Shader.Name)}
	}
	return diag.List{diag.Warnf(diag.BlankPicture, "%s: every pixel is NaN, which shows as black; look for 0/0, normalize of a zero vector, "+
		"or sqrt, log or pow of a negative number", program.Shader.Name)}
}

// stripBytes is about how much of a frame is in hand at once.
const stripBytes = 4 << 20

// stripRows returns the height of the strips of the frame that has been begun. Under a shutter, each strip draws the
// passes that move again for each sample, so it is made large enough to be worth that.
func (r *Renderer) stripRows(frame Frame) int {
	pixels, redrawn := stripBytes/4, 0
	if r.options.Floats {
		pixels /= 4
	}
	for _, t := range r.graph.targets {
		if r.options.Sampling.Shutter > 0 && t.read && t.momentary && (!t.table || r.settings.Moves()) {
			redrawn += t.layout.Width * t.layout.Height * t.layout.Depth
		}
	}
	return ((max(pixels, redrawn)-1)/frame.Width/cpu.TileSide + 1) * cpu.TileSide
}

// Stream draws a frame in strips, the top one first. A strip lasts until emit returns.
func (r *Renderer) Stream(ctx context.Context, frame Frame, emit func(strip imageio.Picture) error) error {
	stream, err := r.beginStream(ctx, frame, emit)
	if err != nil {
		return err
	}
	return stream()
}

// beginStream is begin for Stream. It returns what draws and emits all the strips.
func (r *Renderer) beginStream(ctx context.Context, frame Frame, emit func(strip imageio.Picture) error) (stream func() error, err error) {
	drawRows, err := r.begin(ctx, frame, !r.options.Floats)
	if err != nil {
		return nil, err
	}
	rows := r.stripRows(frame)
	buffer := r.NewPicture(frame.Width, min(rows, frame.Height))
	return func() error {
		for bottom := (frame.Height - 1) / rows * rows; bottom >= 0; bottom -= rows {
			strip := buffer.Rows(0, min(rows, frame.Height-bottom))
			if err := drawRows(strip, bottom); err != nil {
				return err
			}
			if err := emit(strip); err != nil {
				return err
			}
		}
		return nil
	}, nil
}
