// Package ablate finds out what each part of a shader is for. It takes out each statement in turn, and
// nudges each literal, and measures how far the picture moves.
//
// Each trial is a rewrite of the typed tree, drawn small at a few moments. Its change has two parts:
// how far the pixels move, and how much texture comes or goes. Pixels alone would rank a shift of
// the camera, which leaves the same clouds, above the loss of every octave but the first.
//
// The greatest changes say least about the look: without the ray, or the line that writes the colour,
// there is no picture at all. Such statements are scaffolding, and are ranked after the others.
//
// In a large shader most trials are only estimated, so that the time stays near linear in its size.
package ablate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/render"
)

// The size at which a heavy shader's hundreds of trials take seconds.
const DefaultWidth, DefaultHeight = 160, 90

// An Effect sorts trials by what became of the picture.
type Effect string

const (
	Visible   Effect = "visible"
	Blank     Effect = "blank"     // one flat colour is left, where there was a picture
	Invisible Effect = "invisible" // some bit changes, but no pixel by as much as one 8-bit level
	None      Effect = "none"      // no bit changes
	Endless   Effect = "endless"   // a loop passes its budget, or the drawing is far slower than the original's
	// Undetected is an estimate's None or Invisible. It is kept apart, since a thumbnail misses small features.
	Undetected Effect = "undetected"
)

// A Trial is one change to the shader, and what came of it.
type Trial struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	Column   int    `json:"column"`
	Function string `json:"function,omitempty"`
	Text     string `json:"text"`
	NudgedTo string `json:"nudged_to,omitempty"`
	Result

	around   string // a literal's line
	advice   string // the Note, unless the trial is endless
	supplies bool   // without the statement, a variable or a result is left at zero
	// replace maps the nodes that change, in any pass, to what stands in their place; nil for nothing.
	replace map[tree.Node]tree.Expr
}

// A Result is what a trial does to the picture.
type Result struct {
	// Change is from 0 to 1. An Endless trial has 1, and is ranked after those that were drawn.
	Change float64 `json:"change"`
	// Pixels is diff's score. Detail is from -1, if all fine detail is lost, to 1, if all of it is new.
	Pixels float64 `json:"pixels"`
	Detail float64 `json:"detail"`
	// Largest is the most that any pixel moves.
	Largest float64 `json:"largest"`
	Effect  Effect  `json:"effect"`
	// Scaffolding marks a statement that holds the picture up, rather than giving it its look: without it
	// the picture is blank or nearly so, or is wrecked only because a variable or a result is left unset.
	Scaffolding bool `json:"scaffolding,omitempty"`
	// WorkSaved is the share of the instructions run that goes with a statement. It may be below zero.
	WorkSaved *float64 `json:"work_saved,omitempty"`
	Note      string   `json:"note,omitempty"`
	// Estimated says that the trial was drawn only as a thumbnail. It then has no WorkSaved.
	Estimated bool `json:"estimated,omitempty"`

	// The pictures are of the moment with the most change.
	moment            int
	after, difference string
}

// A Study is the trials of a shader. Once it has run, they are ranked: those that can be seen,
// then scaffolding, then the rest, each with the greatest change first.
type Study struct {
	Width      int       `json:"width"`
	Height     int       `json:"height"`
	Times      []float64 `json:"times"`
	Statements []*Trial  `json:"statements"`
	Literals   []*Trial  `json:"literals"`
	// The size at which trials were estimated, if any were.
	EstimateWidth  int `json:"estimate_width,omitempty"`
	EstimateHeight int `json:"estimate_height,omitempty"`

	subject  *lab.Subject
	options  Options
	frames   []render.Frame
	listings []*listing
	full     int // how many trials are measured in full
	original *baseline
	greatest float64      // change, of the trials that were drawn
	work     int64        // of the original; 0 if it is not known
	wasted   atomic.Int64 // nanoseconds spent on endless trials
}

// Options say what to study.
type Options struct {
	Function string    // if empty, all of the shader's own code
	Times    []float64 // in seconds; if empty, the subject's moment and two later ones
	Pictures bool      // keep them, for the report
	Exact    bool      // measure every trial in full, however long that takes
}

// New plans a study of a subject that draws floats.
func New(subject *lab.Subject, options Options) (*Study, error) {
	s := &Study{Width: subject.Frame.Width, Height: subject.Frame.Height, subject: subject, options: options}
	if options.Function != "" {
		if _, _, err := subject.Function(options.Function, ""); err != nil {
			return nil, err
		}
	}
	s.frames = moments(subject, options.Times)
	for _, frame := range s.frames {
		s.Times = append(s.Times, frame.Time)
	}
	s.plan()
	s.full = s.fullTrials()
	return s, nil
}

func moments(subject *lab.Subject, times []float64) (frames []render.Frame) {
	first := subject.Frame
	switch {
	case len(times) > 0:
		for _, seconds := range slices.Compact(slices.Sorted(slices.Values(times))) {
			frames = append(frames, first.AtTime(seconds))
		}
		return frames
	case subject.Original.FeedsBack():
		// Every frame on the way has to be drawn.
		return []render.Frame{first, first.AtIndex(first.Index + 5), first.AtIndex(first.Index + 20)}
	}
	// Not whole seconds, on which many shaders repeat.
	return []render.Frame{first, first.AtTime(first.Time + 2.7), first.AtTime(first.Time + 7.1)}
}

// Trials returns them all.
func (s *Study) Trials() []*Trial { return slices.Concat(s.Statements, s.Literals) }

// Steps returns about how many times Run will call done.
func (s *Study) Steps() int {
	all := len(s.Trials())
	if s.full < all {
		return all + s.full
	}
	return all
}

// Run runs the trials, and calls done after each estimate or measurement.
func (s *Study) Run(ctx context.Context, done func()) error {
	renderer, err := s.compile(tree.Rewrite{}, s.subject.Options)
	if err != nil {
		return err
	}
	if s.original, err = newBaseline(ctx, renderer, s.frames); err != nil {
		return err
	}
	s.work = s.countWork(ctx, &Trial{})

	trials := s.Trials()
	if s.full < len(trials) {
		if err := s.estimate(ctx, done); err != nil {
			return err
		}
		trials = s.shortlist(s.full)
	}
	group, ctx := s.newGroup(ctx)
	for _, t := range trials {
		group.Go(func() error {
			defer done()
			return s.measureInFull(ctx, t)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for _, t := range s.Trials() {
		if t.shows() {
			s.greatest = max(s.greatest, t.Change)
		}
	}
	s.rank()
	return nil
}

func (s *Study) measureInFull(ctx context.Context, t *Trial) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	renderer, err := s.compile(t.rewrite(), s.subject.Options)
	if err != nil {
		return fmt.Errorf("with %s changed: %w", s.place(t), err)
	}
	t.Result = Result{}
	if err := s.try(ctx, t, renderer, s.original, 0); err != nil {
		return err
	}
	if t.NudgedTo == "" && t.Effect != Endless && s.work > 0 {
		if work := s.countWork(ctx, t); work > 0 {
			saved := 1 - float64(work)/float64(s.work)
			t.WorkSaved = &saved
		}
	}
	return nil
}

// newGroup limits how many trials run together. A GPU takes its jobs in turn, so the clock of one trial
// would run while the driver compiled the others, and it could be given up as endless.
func (s *Study) newGroup(ctx context.Context) (*errgroup.Group, context.Context) {
	group, ctx := errgroup.WithContext(ctx)
	if !s.subject.Options.OnCPU() {
		group.SetLimit(1)
	} else {
		group.SetLimit(cmp.Or(s.subject.Options.Threads, runtime.GOMAXPROCS(0)))
	}
	return group, ctx
}

func (s *Study) rank() {
	slices.SortStableFunc(s.Statements, byRank)
	slices.SortStableFunc(s.Literals, byRank)
}

func byRank(a, b *Trial) int {
	class := func(t *Trial) int {
		if t.Scaffolding {
			return 1
		}
		return map[Effect]int{Undetected: 2, Invisible: 3, None: 4, Endless: 5}[t.Effect]
	}
	return cmp.Or(class(a)-class(b), cmp.Compare(b.Change, a.Change))
}

func (s *Study) compile(rewrite tree.Rewrite, options render.Options) (*render.Renderer, error) {
	options.Threads = 1
	return s.subject.Compile(options, rewrite)
}

// drawAll draws one variant of a program at each moment. Its buffers start from zero.
func drawAll(ctx context.Context, renderer *render.Renderer, frames []render.Frame, variant int) (pictures []imageio.Picture, err error) {
	renderer.Rewind()
	pictures = make([]imageio.Picture, len(frames))
	for i, frame := range frames {
		frame.Variant = variant
		if pictures[i], err = lab.Draw(ctx, renderer, frame); err != nil {
			return nil, err
		}
	}
	return pictures, nil
}

// A trial may take slowdown times as long as the original, or longTimeout if that is more, which is time for
// a loop to pass its budget and be named. Once endless trials have taken endlessAllowance in all, the rest get
// shortTimeout. A clock is needed because a loop may stay just within its budget for every pixel.
const (
	slowdown         = 30
	longTimeout      = 5 * time.Second
	shortTimeout     = time.Second / 2
	endlessAllowance = 10 * time.Second
)

// try draws a variant of a program, and records in t how it differs from base.
func (s *Study) try(ctx context.Context, t *Trial, renderer *render.Renderer, base *baseline, variant int) error {
	limit := max(slowdown*base.took, longTimeout)
	if time.Duration(s.wasted.Load()) > endlessAllowance {
		limit = max(slowdown*base.took, shortTimeout)
	}
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	start := time.Now()
	pictures, err := drawAll(limited, renderer, base.frames, variant)
	t.Note = t.advice
	var overBudget diag.List
	switch {
	case err == nil:
		s.compare(t, base, pictures)
		return nil
	case errors.As(err, &overBudget):
		t.Note = s.subject.Endless(overBudget)
	case ctx.Err() == nil && errors.Is(err, context.DeadlineExceeded):
		t.Note = fmt.Sprintf("given up after %d times as long as the original takes", slowdown)
	default:
		return err
	}
	t.Effect, t.Change = Endless, 1
	s.wasted.Add(int64(time.Since(start)))
	return nil
}

// place returns a trial's position as the user would type it.
func (s *Study) place(t *Trial) lab.Position {
	at := s.subject.Place(t.File, t.Line)
	if t.NudgedTo != "" {
		at.Column = t.Column
	}
	return at
}
