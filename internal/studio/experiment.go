package studio

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lab/cost"
	"github.com/welkin-gfx/welkin/internal/lab/sweep"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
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
	return &findings{spec.build.Revision, sharesWithCalls(pass, report), fmt.Sprintf(
		"Each line's share of the work, with what it calls. The mean pixel takes %v issue slots.", report.Work.Mean)}, nil
}

// sharesWithCalls adds the work of each function to the lines that call it, by how often they run.
// Otherwise a line that calls the library, where most work is, would look cheap.
func sharesWithCalls(pass *lab.Pass, report *cost.Report) []note {
	type place = diag.Location
	placeOf := func(span diag.Span) place {
		at := pass.Locate(span)
		return place{File: at.File, Line: at.Line}
	}
	own, runs := map[place]float64{}, map[place]float64{}
	for _, line := range report.Lines {
		at := place{File: line.File, Line: line.Line}
		own[at], runs[at] = line.Share, line.Runs
	}
	type site struct {
		at     place
		caller *tree.Func
		runs   float64
	}
	// A function comes after all that it calls.
	var order []*tree.Func
	sites, seen := map[*tree.Func][]site{}, map[*tree.Func]bool{}
	total, owner := map[*tree.Func]float64{}, map[place]*tree.Func{}
	var visit func(*tree.Func)
	visit = func(f *tree.Func) {
		seen[f] = true
		often := 0.0 // a line with no arithmetic of its own has no count, and runs about as often as the last
		tree.Walk(f.Body, func(node tree.Node) bool {
			at := placeOf(node.(interface{ Span() diag.Span }).Span())
			if often = cmp.Or(runs[at], often); owner[at] == nil {
				owner[at], total[f] = f, total[f]+own[at]
			}
			if call, calls := node.(*tree.Call); calls {
				if sites[call.Func] = append(sites[call.Func], site{at, f, cmp.Or(often, 1)}); !seen[call.Func] {
					visit(call.Func)
				}
			}
			return true
		})
		order = append(order, f)
	}
	visit(pass.Program.Main)
	shares := maps.Clone(own)
	for _, f := range order {
		all := 0.0
		for _, s := range sites[f] {
			all += s.runs
		}
		for _, s := range sites[f] {
			part := total[f] * s.runs / all
			// A macro may put a function and its caller on one line.
			if total[s.caller] += part; s.at != placeOf(f.At) {
				shares[s.at] += part
			}
		}
	}
	notes := []note{}
	for at, share := range shares {
		if share = min(share, 1); share > 0 && at.Line > 0 && (own[at] > 0 || pass.Shows(owner[at])) {
			notes = append(notes, note{at.File, at.Line, lab.Percent(share), lab.Percent(own[at]) + " without what it calls", share})
		}
	}
	slices.SortFunc(notes, func(a, b note) int {
		return cmp.Or(cmp.Compare(b.Weight, a.Weight), a.Line-b.Line, strings.Compare(a.File, b.File))
	})
	return notes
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
