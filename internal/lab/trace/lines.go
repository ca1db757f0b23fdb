package trace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
)

// ByLine gives each line what happened there last, and in its detail, the first visits too.
func (t *Trace) ByLine() []lab.Note {
	const detailed = 12
	type place struct {
		file string
		line int
	}
	var order []place
	visits := map[place][][]*Event{}
	// A line that has been seen inside a loop may have visits among the iterations that the loop folds away.
	loopStart, lastSeen, afterFold := map[int]int{}, map[place]int{}, map[*Event]bool{}
	folded := map[place]bool{}
	for i, e := range t.Events {
		switch e.Kind {
		case "loop":
			loopStart[e.Depth] = i
		case "fold":
			for at, seen := range lastSeen {
				folded[at] = folded[at] || seen > loopStart[e.Depth-1]
			}
		}
		if e.Brief() == "" {
			continue
		}
		at := place{e.File, e.Line}
		lastSeen[at], afterFold[e], folded[at] = i, folded[at], false
		own := visits[at]
		if len(own) == 0 {
			order = append(order, at)
		}
		if len(own) == 0 || slices.ContainsFunc(own[len(own)-1], func(seen *Event) bool { return seen.Column == e.Column && seen.Kind == e.Kind }) {
			own = append(own, nil)
		}
		own[len(own)-1] = append(own[len(own)-1], e)
		visits[at] = own
	}
	notes := []lab.Note{}
	for _, at := range order {
		own, n := visits[at], lab.Note{File: at.file, Line: at.line}
		var lines []string
		for i, visit := range own {
			skipped := i >= detailed && i < len(own)-1
			if (skipped || afterFold[visit[0]]) && lines[len(lines)-1] != "…" {
				lines = append(lines, "…")
			}
			if !skipped {
				lines = append(lines, describeAll(visit))
			}
		}
		all, last := slices.Concat(own...), own[len(own)-1]
		isLoop := func(e *Event) bool { return e.Kind == "loop" }
		if !slices.ContainsFunc(last, isLoop) {
			for _, e := range all {
				if isLoop(e) {
					last = append([]*Event{e}, own[len(own)-1]...)
				}
			}
		}
		// A call's result is in what it is assigned to.
		if brief := slices.DeleteFunc(slices.Clone(last), func(e *Event) bool { return e.Kind == "call" }); len(brief) > 0 {
			last = brief
		}
		if slices.ContainsFunc(all, isBirth) {
			n.Weight = 1
		}
		n.Text, n.Detail = describeAll(last), strings.Join(lines, "\n")
		notes = append(notes, n)
	}
	return notes
}

func isBirth(e *Event) bool { return e.Kind == "nan" || e.Kind == "infinity" }

func describeAll(events []*Event) string {
	texts := make([]string, len(events))
	for i, e := range events {
		texts[i] = e.Brief()
	}
	return strings.Join(texts, "   ")
}

// Brief describes an event to someone who has its source beside it.
func (e *Event) Brief() string {
	values := make([]string, len(e.Values))
	for i, v := range e.Values {
		if e.Kind == "branch" {
			v.Name = ""
		}
		values[i] = v.String()
	}
	all := strings.Join(values, ", ")
	switch {
	case isBirth(e):
		return fmt.Sprintf("%s gives %v", e.Name, e.Result)
	case e.Kind == "loop":
		return diag.Count(e.Count, "iteration")
	case e.Kind == "jump":
		return e.Name
	case e.Kind == "call" && e.Result != nil:
		return fmt.Sprintf("%s(%s) → %v", e.Name, cmp.Or(all, "…"), e.Result)
	}
	return all
}
