package studio

import (
	"github.com/welkin-gfx/welkin/internal/analysis"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// analyse returns the shader as the page last sent it, if a file is a part of it.
func (e *editor) analyse(file string) (*analysis.Shader, bool) {
	e.mutex.Lock()
	latest, media := e.latest, e.media
	e.mutex.Unlock()
	snapshot := e.project.read(latest, nil, media)
	s := analysis.Open(shader.Spec{Source: snapshot.input, Options: snapshot.options})
	return s, s.Reads(file)
}

func (e *editor) complete(_ job, at diag.Location) ([]analysis.Completion, error) {
	if s, reads := e.analyse(at.File); reads {
		return s.Completions(at), nil
	}
	return nil, nil
}

func (e *editor) hover(_ job, at diag.Location) (*analysis.Description, error) {
	if s, reads := e.analyse(at.File); reads {
		if d, _, found := s.Hover(at); found {
			return &d, nil
		}
	}
	return nil, nil
}
