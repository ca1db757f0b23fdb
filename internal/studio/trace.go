package studio

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lab/trace"
)

type traceRequest struct {
	File string `json:"file"` // the one that is open
	X    int    `json:"x"`
	Y    int    `json:"y"`
}

type traceResult struct {
	findings
	trace.Outcome
	Pass   string `json:"pass"`
	Births []note `json:"births"`
}

func (s *session) trace(j job, t traceRequest) (*traceResult, error) {
	spec, err := s.player.last()
	if err != nil {
		return nil, err
	}
	subject, err := spec.build.subject(spec.frame(spec.Width, spec.Height), &s.player.feedback, t.File)
	if err != nil {
		return nil, err
	}
	pass, err := passFor(subject, t.File)
	if err != nil {
		return nil, err
	}
	layout, _, err := pass.Compiled.Plan(spec.Width, spec.Height)
	if err != nil {
		return nil, err
	}
	pixel := trace.Pixel{X: t.X * layout.Width / spec.Width, Y: t.Y * layout.Height / spec.Height}
	found, err := trace.Run(j, subject, pass, pixel, trace.Options{Depth: -1, Library: host.InLibrary(t.File), LastVisits: true})
	if err != nil {
		return nil, err
	}
	result := &traceResult{findings: findings{Revision: spec.build.Revision, Notes: found.ByLine()}, Outcome: found.Outcome, Births: []note{}}
	if slices.Contains(subject.Program.Viewable(), pass.Compiled.Name) {
		result.Pass = pass.Compiled.Name
	}
	for _, e := range found.Births {
		result.Births = append(result.Births, note{File: e.File, Line: e.Line, Text: e.Brief()})
	}
	return result, nil
}
