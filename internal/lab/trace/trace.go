// Package trace follows one pixel through a shader.
//
// Each assignment, branch, loop and call becomes a site, which adds records to a log when the pixel comes
// by; trace.glsl says how the log is folded and read out. The pixel runs in its own quad, so its
// derivatives are the real ones, and values are only tapped, so its colour is the picture's to the bit.
package trace

import (
	"context"
	_ "embed"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/device/cpu"
	"github.com/welkin-gfx/welkin/internal/lab"
)

//go:embed trace.glsl
var instrumentSource string

// These queries are numbered as in trace.glsl.
const (
	colourQuery = -1 - iota
	summaryQuery
	birthsQuery
	lastVisitsQuery = -1024
)

const (
	// maxRecords bounds the work, which grows with the records times the length of the pixel's run.
	maxRecords = 1 << 16
	// keptIterations is how many of a loop's first iterations are shown, beside its last.
	keptIterations = 2
	unlimited      = math.MaxInt32
)

// A Pixel is counted from the bottom left, like gl_FragCoord.
type Pixel struct {
	X int `json:"x"`
	Y int `json:"y"`
}

// Options say how much a trace shows.
type Options struct {
	Unfolded bool // every iteration of each loop
	Library  bool // the inside of the library's functions
	Depth    int  // how many calls deep to go from the entry point; below 0, all
	// LastVisits also keeps each iteration in which some statement runs for the last time, such as the one
	// before a break. It may take a second compilation.
	LastVisits bool
}

// An Outcome is how a pixel ends.
type Outcome struct {
	Pixel     Pixel `json:"pixel"`
	Discarded bool  `json:"discarded"`
	// Colour is what the pass puts out, which for a discarded pixel is zero.
	Colour [4]lab.Number `json:"colour"`
	// Truncated says that the log was too long, and its end is missing.
	Truncated bool `json:"truncated"`

	height int
}

// A Trace is what happened to a pixel.
type Trace struct {
	Outcome
	Events []*Event `json:"events"`
	// Births are the events in which a NaN or an infinity came from operands that had none.
	Births []*Event `json:"births"`

	subject *lab.Subject
}

// Run traces a pixel of a pass.
func Run(ctx context.Context, subject *lab.Subject, pass *lab.Pass, pixel Pixel, options Options) (*Trace, error) {
	sites, inspector, err := attach(ctx, subject, pass, options, nil)
	if err == nil && options.LastVisits {
		var pins []int
		if pins, err = lostVisits(ctx, inspector, pixel, len(sites.list)); len(pins) > 0 {
			sites, inspector, err = attach(ctx, subject, pass, options, pins)
		}
	}
	if err != nil {
		return nil, err
	}
	t := &Trace{subject: subject, Events: []*Event{}, Births: []*Event{}}
	log, err := t.read(ctx, inspector, pixel)
	if err != nil {
		return nil, err
	}
	births, err := readRecords(ctx, inspector, pixel, birthsQuery, -1, maxBirths*birthRecords)
	if err != nil {
		return nil, err
	}
	t.decode(sites, log, births)
	return t, nil
}

func attach(ctx context.Context, subject *lab.Subject, pass *lab.Pass, options Options, pins []int) (*sites, *cpu.Inspector, error) {
	sites := newSites(pass, newInstrument(options, pins), options.Library)
	inspector, err := subject.Attach(ctx, pass, sites.instrument, sites.rewrite())
	return sites, inspector, err
}

// lostVisits finds the sites whose last visit is folded away, and returns the pins that would keep them.
func lostVisits(ctx context.Context, inspector *cpu.Inspector, pixel Pixel, sites int) (pins []int, err error) {
	visits, err := readRecords(ctx, inspector, pixel, lastVisitsQuery, -1, sites)
	for _, visit := range visits {
		if lost := visit[1] != 0; lost {
			pins = append(pins, visit.integer(0))
		}
	}
	slices.Sort(pins)
	return slices.Compact(pins), err
}

func newInstrument(options Options, pins []int) lab.Instrument {
	kept, depth := keptIterations, unlimited
	if options.Unfolded {
		kept = unlimited
	}
	if options.Depth >= 0 {
		depth = min(options.Depth, unlimited-1) + 1
	}
	var list strings.Builder
	for _, pin := range pins {
		fmt.Fprintf(&list, "%d, ", pin)
	}
	list.WriteString("-1") // no count reaches it
	return lab.NewInstrument(instrumentSource, lab.Define("KEPT", kept), lab.Define("DEPTH", depth), lab.Define("BIRTH_RECORDS", birthRecords),
		lab.Define("FINDS_LAST", options.LastVisits && pins == nil), lab.Define("PINS", &list))
}

type record [4]float32

func (r record) integer(i int) int { return int(int32(math.Float32bits(r[i]))) }

// read finds how a pixel ends, and returns its log.
func (o *Outcome) read(ctx context.Context, inspector *cpu.Inspector, pixel Pixel) ([]record, error) {
	ends, err := readRecords(ctx, inspector, pixel, colourQuery, -1, 2)
	if err != nil {
		return nil, err
	}
	colour, length := ends[0], ends[1].integer(0)
	*o = Outcome{Pixel: pixel, Discarded: ends[1][1] != 0, Truncated: length > maxRecords, height: inspector.Height}
	for i, x := range colour {
		o.Colour[i] = lab.Number(x)
	}
	return readRecords(ctx, inspector, pixel, 0, 1, min(length, maxRecords))
}

func readRecords(ctx context.Context, inspector *cpu.Inspector, pixel Pixel, first, step, count int) ([]record, error) {
	if nearest := (Pixel{min(max(pixel.X, 0), inspector.Width-1), min(max(pixel.Y, 0), inspector.Height-1)}); nearest != pixel {
		return nil, fmt.Errorf("the pixel %d,%d is outside the picture, which runs from 0,0 at the bottom left to %d,%d; the nearest is %d,%d",
			pixel.X, pixel.Y, inspector.Width-1, inspector.Height-1, nearest.X, nearest.Y)
	}
	quads := make([]cpu.Quad, count)
	for i := range quads {
		quads[i] = cpu.Quad{X: pixel.X, Y: pixel.Y, Query: first + i*step}
	}
	readings, err := inspector.Read(ctx, quads)
	records := make([]record, count)
	for i, reading := range readings {
		records[i] = reading[pixel.Y&1<<1|pixel.X&1]
	}
	return records, err
}
