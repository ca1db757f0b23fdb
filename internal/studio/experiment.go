package studio

import (
	"fmt"
	"slices"

	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lab/cost"
	"github.com/welkin-gfx/welkin/internal/lab/sweep"
	"github.com/welkin-gfx/welkin/internal/render"
)

const (
	// lastReplayed is the latest frame of a shader that feeds back at which variants are compared. Each
	// has to be played from the start.
	lastReplayed = 60
	cellWidth    = 320
	maxCells     = 12
)

// small returns the spec's frame for a tool that draws many variants.
func (s frameSpec) small(width int) render.Frame {
	if s.build.FeedsBack {
		s.index = min(s.index, lastReplayed)
	}
	width = min(width, s.Width)
	return s.frame(width, min(max(width*s.Height/s.Width, 1), 2*width))
}

type costRequest struct {
	File string `json:"file"` // the one that is open
}

// cost weighs each line by its share of the work.
func (s *session) cost(j job, open costRequest) (*findings, error) {
	spec, err := s.player.last()
	if err != nil {
		return nil, err
	}
	// The lines' shares come from about so many pixels anyway.
	const sampleWidth = 256
	frame := spec.small(sampleWidth)
	subject, err := spec.build.subject(frame, nil, open.File)
	if err != nil {
		return nil, err
	}
	pass, err := passFor(subject, open.File)
	if err != nil {
		return nil, err
	}
	report, err := cost.Run(j, subject, pass)
	if err != nil {
		return nil, err
	}
	return &findings{spec.build.Revision, report.ByLine(pass), fmt.Sprintf(
		"Each line's share of the work, with what it calls. The mean pixel takes %v issue slots.", report.Work.Mean)}, nil
}

type sweepRequest struct {
	File   string   `json:"file"`
	Line   int      `json:"line"`
	Column int      `json:"column"`
	Values []string `json:"values"`
}

// sweep sends a picture for each value of a number with which the shader compiles.
func (s *session) sweep(j job, w sweepRequest) (struct{}, error) {
	spec, err := s.player.last()
	if err != nil {
		return struct{}{}, err
	}
	if len(w.Values) == 0 || len(w.Values) > maxCells || slices.Contains(w.Values, "") {
		return struct{}{}, fmt.Errorf("a sweep has from 1 to %d values", maxCells)
	}
	subject, err := spec.build.subject(spec.small(cellWidth), nil, w.File)
	if err != nil {
		return struct{}{}, err
	}
	axis := sweep.Axis{What: lab.Position{File: w.File, Line: w.Line, Column: w.Column}.String(), Values: w.Values}
	if valid := sweep.Valid(subject, axis); valid != nil {
		axis.Values = valid
	}
	result, err := sweep.Run(j, subject, []sweep.Axis{axis}, j.counter(len(axis.Values)))
	if err != nil {
		return struct{}{}, err
	}
	for _, cell := range result.Cells {
		m := message{Body: cell, Width: cell.Picture.Width, Height: cell.Picture.Height}
		for _, x := range cell.Picture.Floats {
			m.pixels = append(m.pixels, uint8(imageio.Quantise(x, 255)))
		}
		j.send(m)
	}
	return struct{}{}, nil
}
