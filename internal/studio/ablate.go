package studio

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/welkin-gfx/welkin/internal/lab/ablate"
	"github.com/welkin-gfx/welkin/internal/render"
)

// ablate weighs each line by how far the picture moves without it.
//
// A small picture is quick, but misses a line that works in pixels, such as if (at.x > 300.0), and one that
// waits for the mouse. So a line that shows no change is tried again at full size, and then with the button held.
func (s *session) ablate(j job, _ struct{}) (*findings, error) {
	spec, err := s.player.last()
	if err != nil {
		return nil, err
	}
	type round struct {
		frame     render.Frame
		condition string
	}
	small, full := spec.small(ablate.DefaultWidth), spec.small(spec.Width)
	full.Height, full.Mouse = spec.Height, spec.input.mouse(spec.Width, spec.Height)
	rounds := []round{{frame: small}}
	if full != small {
		rounds = append(rounds, round{frame: full})
	}
	if spec.build.ReadsMouse {
		full.Mouse = spec.input.held().mouse(spec.Width, spec.Height)
		rounds = append(rounds, round{full, ", while the mouse button is held"})
	}
	result := &findings{Revision: spec.build.Revision, Notes: []note{}, Summary: fmt.Sprintf(
		"How far the picture at %.2f s moves without each line, from 0 to 1. These give it its look:", small.Time)}
	for i, round := range rounds {
		if i > 0 {
			// The later rounds may be slow, and the page need not wait for them to show the other lines.
			known := *result
			if known.Notes = slices.DeleteFunc(slices.Clone(result.Notes), showsNoChange); len(known.Notes) == len(result.Notes) {
				break
			}
			j.send(message{Body: known})
		}
		notes, err := weighLines(j, spec.build, round.frame, func(t *ablate.Trial) bool {
			at := indexOfLine(result.Notes, t.File, t.Line)
			return at >= 0 && !showsNoChange(result.Notes[at])
		})
		if err != nil {
			return nil, err
		}
		for _, n := range notes {
			if at := indexOfLine(result.Notes, n.File, n.Line); at < 0 {
				result.Notes = append(result.Notes, n)
			} else if n.Text != noChange {
				n.Detail += round.condition
				lighter := slices.IndexFunc(result.Notes[:at], func(other note) bool { return other.Weight < n.Weight })
				if result.Notes[at] = n; lighter >= 0 {
					result.Notes = slices.Insert(slices.Delete(result.Notes, at, at+1), lighter, n)
				}
			}
		}
	}
	return result, nil
}

// These are shown beside a line without which the picture looks the same.
const (
	noChange     = "none"
	unseenChange = "unseen"
)

func showsNoChange(n note) bool { return n.Text == noChange || n.Text == unseenChange }

func indexOfLine(notes []note, file string, line int) int {
	return slices.IndexFunc(notes, func(n note) bool { return n.File == file && n.Line == line })
}

// weighLines takes out in turn each statement that is not to be skipped, and gives each line its greatest
// change. The lines are ranked, so the picture's ingredients come before its scaffolding.
func weighLines(j job, b *build, frame render.Frame, skip func(*ablate.Trial) bool) (notes []note, err error) {
	subject, err := b.subject(frame, nil, "")
	if err != nil {
		return nil, err
	}
	study, err := ablate.New(subject, ablate.Options{Times: []float64{frame.Time}})
	if err != nil {
		return nil, err
	}
	study.Statements, study.Literals = slices.DeleteFunc(study.Statements, skip), nil
	if err := study.Run(j, j.counter(len(study.Trials()))); err != nil {
		return nil, err
	}
	for _, t := range study.Statements {
		text := map[ablate.Effect]string{ablate.None: noChange, ablate.Invisible: unseenChange, ablate.Endless: "endless"}[t.Effect]
		if t.Change < 0.01 {
			text = cmp.Or(text, "<0.01")
		}
		weighed := note{File: t.File, Line: t.Line, Text: cmp.Or(text, fmt.Sprintf("%.2f", t.Change)), Detail: cmp.Or(t.Note, "without "+t.Text), Weight: t.Change}
		if at := indexOfLine(notes, t.File, t.Line); at < 0 {
			notes = append(notes, weighed)
		} else if weighed.Weight > notes[at].Weight {
			notes[at] = weighed
		}
	}
	return notes, nil
}
