package trace

import (
	"math"
	"slices"

	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
)

// An Event is one thing that happened to a pixel.
type Event struct {
	Kind   string `json:"kind"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	// Depth counts the calls, loops and iterations around it.
	Depth  int    `json:"depth"`
	Source string `json:"source"` // the line
	// Name is a call's function, a jump's keyword, or a birth's expression.
	Name string `json:"name,omitempty"`
	// Values are what was assigned, tested or returned, a call's arguments, or a birth's operands.
	Values []Value `json:"values,omitempty"`
	Result *Value  `json:"result,omitempty"` // of a call or a birth
	// Count is a loop's iterations, an iteration's number from 1, or how many a fold hides.
	Count int `json:"count,omitempty"`

	opens   any  // the function or the loop, while it runs
	entered bool // the call's inside is shown
}

// A decoder turns records into events. Its stack has those that are still open.
type decoder struct {
	*Trace
	*sites
	stack []*Event
	lines map[string][]string
}

func (t *Trace) decode(sites *sites, log, births []record) {
	d := &decoder{Trace: t, sites: sites, lines: map[string][]string{}}
	for _, file := range sites.pass.Sources.Files() {
		if !file.Synthetic {
			d.lines[file.Name] = file.Lines()
		}
	}
	birthsBefore := func(position int) {
		for ; len(births) > 0 && births[0][2] != 0 && births[0].integer(1) <= position; births = births[birthRecords:] {
			d.birth(births)
		}
	}
	for at := 0; at < len(log); {
		birthsBefore(at)
		s := sites.list[log[at].integer(0)]
		values, records := s.decode(log[at:])
		if records == 0 {
			break
		}
		d.event(s, values)
		at += records
	}
	birthsBefore(math.MaxInt32)
}

func (d *decoder) add(kind string, at diag.Span) *Event {
	e := &Event{Kind: kind, Depth: len(d.stack)}
	d.Events = append(d.Events, d.place(e, at))
	return e
}

func (d *decoder) place(e *Event, at diag.Span) *Event {
	location := d.pass.Locate(at)
	if e.File, e.Line, e.Column = location.File, location.Line, location.Column; e.Line > 0 && e.Line <= len(d.lines[e.File]) {
		e.Source = diag.OneLine(d.lines[e.File][e.Line-1])
	}
	return e
}

// unwind closes all that is open inside a function or a loop, and returns its event, or nil.
func (d *decoder) unwind(to any) *Event {
	i := slices.IndexFunc(d.stack, func(e *Event) bool { return e.opens == to })
	if i < 0 {
		return nil
	}
	d.stack = d.stack[:i+1]
	return d.stack[i]
}

func (d *decoder) event(s site, values []Value) {
	switch s.kind {
	case iterationKind:
		loop, number := d.unwind(s.of), int(values[0].Scalars[0])
		if hidden := number - 1 - loop.Count; hidden > 0 {
			d.add(foldKind, s.at).Count = hidden
		}
		iteration := d.add(iterationKind, s.at)
		loop.Count, iteration.Count, d.stack = number, number, append(d.stack, iteration)
	case loopEndKind:
		d.unwind(s.of)
		d.stack = d.stack[:len(d.stack)-1]
	case resultKind:
		call := d.unwind(s.of)
		if call != nil {
			d.stack = d.stack[:len(d.stack)-1]
		} else if s.at.Start != 0 {
			call = d.add(callKind, s.at)
		} else {
			return
		}
		if call.Name = s.name; s.at.Start != 0 {
			d.place(call, s.at)
		}
		if len(values) > 0 {
			call.Result = &values[0]
		}
	default:
		e := d.add(s.kind, s.at)
		if e.Name, e.Values, e.opens, e.entered = s.name, values, s.of, true; s.of != nil {
			d.stack = append(d.stack, e)
		}
	}
}

func (d *decoder) birth(records []record) {
	s := d.list[records[0].integer(0)]
	kind := infinityKind
	if slices.ContainsFunc(records[1][:], func(x float32) bool { return x != x }) {
		kind = nanKind
	}
	e := d.add(kind, s.at)
	e.Name, d.Births = s.name, append(d.Births, e)
	for i, v := range s.values {
		decoded := Value{Name: v.name, Type: v.t.Name, Scalars: []lab.Number{}, text: "a " + v.t.Name}
		if !v.t.IsMatrix() {
			decoded, _ = v.decode(records[1+i][:])
		}
		if i == 0 {
			e.Result = &decoded
		} else {
			e.Values = append(e.Values, decoded)
		}
	}
}
