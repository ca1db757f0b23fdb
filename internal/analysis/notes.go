package analysis

import (
	"context"
	"slices"
	"strconv"

	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lab/cost"
	"github.com/welkin-gfx/welkin/internal/lab/trace"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

var pixelComment = syntax.Pattern(`//\s*welkin:\s*pixel\s+(\d{1,9})\s*,\s*(\d{1,9})`)

// pixel returns the one that a comment in the file or in the shader's own chooses, or else the middle one.
func (s *Shader) pixel(width, height int, files ...string) trace.Pixel {
	for _, file := range files {
		for _, line := range s.Lines(file) {
			if match := pixelComment().FindStringSubmatch(line); match != nil {
				x, _ := strconv.Atoi(match[1]) // they are all digits
				y, _ := strconv.Atoi(match[2])
				return trace.Pixel{X: x, Y: y}
			}
		}
	}
	return trace.Pixel{X: width / 2, Y: height / 2}
}

// Notes runs the shader. It returns for a file's lines their values at one pixel, and then their shares of the work.
// A shader with errors, or with no picture, has none. After an error, it returns those that it has found so far.
func (s *Shader) Notes(ctx context.Context, file string, frame render.Frame) (notes []lab.Note, err error) {
	program := s.picture()
	if program == nil {
		return nil, nil
	}
	options := render.Options{Floats: true}
	subject, pass, err := openPass(program, file, frame, options)
	if pass == nil {
		return nil, err
	}
	layout, _, err := pass.Compiled.Plan(frame.Width, frame.Height)
	if err != nil {
		return nil, err
	}
	values, err := trace.Run(ctx, subject, pass, s.pixel(layout.Width, layout.Height, file, pass.Name), trace.Options{Depth: -1, LastVisits: true})
	if err != nil {
		return nil, err
	}
	notes = slices.DeleteFunc(values.ByLine(), func(n lab.Note) bool { return n.File != file })

	const sampleWidth = 128 // shares hardly change with the size
	width := min(frame.Width, sampleWidth)
	frame.Width, frame.Height = width, max(width*frame.Height/frame.Width, 1)
	if subject, pass, err = openPass(program, file, frame, options); pass == nil {
		return notes, err
	}
	work, err := cost.Run(ctx, subject, pass)
	if err != nil {
		return notes, err
	}
	const leastShare = 0.01
	for _, n := range work.ByLine(pass) {
		if n.File == file && n.Weight >= leastShare {
			n.Text += " of the work"
			notes = append(notes, n)
		}
	}
	return notes, nil
}

// openPass returns the first pass that draws with a file, which is nil if there is none.
func openPass(program *shader.Program, file string, frame render.Frame, options render.Options) (*lab.Subject, *lab.Pass, error) {
	subject, err := lab.Open(program, frame, options)
	if err != nil {
		return nil, nil, err
	}
	if _, readers, err := subject.File(file); err == nil && readers[0].Compiled != program.Sound {
		return subject, readers[0], nil
	}
	return nil, nil, nil
}
