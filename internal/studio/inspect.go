package studio

import (
	"errors"

	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

var errMovedOn = errors.New("the picture has moved on")

// subject opens a build for the lab, with the pass on view first. If feedback is not nil, the buffers are
// those of the picture on the page. If the picture does not use the given file, every buffer is run.
func (b *build) subject(frame render.Frame, feedback *feedback, file string) (*lab.Subject, error) {
	options := b.snapshot.config.Render
	if options.Floats = true; b.FeedsBack && feedback != nil {
		var current bool
		if options.From, current = feedback.stateBefore(b.renderer, frame); !current {
			return nil, errMovedOn
		}
	}
	subject, err := lab.Open(b.program, frame, options)
	if err != nil || file == "" || b.View != "" || len(b.Buffers) == 0 {
		return subject, err
	}
	if _, _, err := subject.File(file); err == nil {
		return subject, nil
	}
	program, err := b.snapshot.load(shader.ForEditor, b.Buffers[0])
	if err != nil {
		return nil, err
	}
	return lab.Open(program, frame, options)
}

// passFor returns the pass on view if it reads a file, and otherwise the first that does.
func passFor(subject *lab.Subject, file string) (*lab.Pass, error) {
	if _, readers, err := subject.File(file); err == nil {
		return readers[0], nil
	}
	return subject.Pass("")
}

type note = lab.Note

type findings struct {
	Revision int    `json:"revision"` // of the text that the lines are in
	Notes    []note `json:"notes"`
	Summary  string `json:"summary"`
}
