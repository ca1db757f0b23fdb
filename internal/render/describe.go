package render

import (
	"fmt"
	"io"

	"github.com/welkin-gfx/welkin/internal/shader"
)

// Describe writes all that decides a frame's bits but the texels of its media and the engine's arithmetic: each pass
// as it is lowered, its uniforms and what it reads, and the places of the samples. No later stage changes a bit, so
// the text is the same on every back end, and machines that share a picture can compare theirs.
func Describe(w io.Writer, program *shader.Program, options Options, frame Frame) error {
	program, err := program.With(options.Film.settingsAt(program.FilmSettings(options.Film.Frames), frame))
	if err != nil {
		return err
	}
	if frame, err = options.shaderFrame(program, frame); err != nil {
		return err
	}
	g := newGraph(program, program.Image, false)
	for _, t := range append(g.targets, g.root) {
		layout, steps, err := t.Plan(frame.Width, frame.Height)
		if err != nil {
			return err
		}
		words, err := uniformWords(t.Pass, g.momentOf(frame))
		if err != nil {
			return err
		}
		fmt.Fprintf(w, "pass %d %x %d %v %v %d %v\n", t.Order, t.Digest(), t.lead, t.Retains(), layout, steps, words)
		for _, b := range t.Bindings {
			if fmt.Fprintln(w, "sampler", b.Name, b.Sampler, t.ReadsLate(b)); b.Pass != nil {
				fmt.Fprintln(w, "buffer", b.Pass.Order)
			} else {
				fmt.Fprintln(w, "media", b.Picture.Layout, b.Picture.Media.Flip)
			}
		}
	}
	_, err = fmt.Fprintln(w, "samples", pattern(options.Sampling.count()))
	return err
}
