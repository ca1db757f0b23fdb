package studio

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/render"
)

const (
	frameRate = 60
	lastFrame = 1 << 30
	maxSide   = 4096
	// maxUnpainted is how many frames may be on their way to the page.
	maxUnpainted = 2
	// restDelay is how long nothing must change before the picture is drawn at full size.
	restDelay = 120 * time.Millisecond
	// draftTimeout is how long a draft may take before it is given up for a smaller or a newer one. If every
	// change ended a draft at once, none would be finished during a drag.
	draftTimeout = 150 * time.Millisecond
	// followInterval is how often the frame that the lab sees moves on, while the page plays by itself.
	followInterval = 250 * time.Millisecond
)

// A display holds the page's settings for the picture.
type display struct {
	Width   int           `json:"width"`
	Height  int           `json:"height"`
	Playing bool          `json:"playing"`
	Probe   *probeRequest `json:"probe"` // a value to show in the picture's place
	// WebGL is set while the page draws the moving picture itself. It is then sent pixels only at rest.
	WebGL bool `json:"webgl"`
}

// A frameSpec holds everything that decides what one frame looks like.
type frameSpec struct {
	display
	build *build
	index int
	input input
	// inputs counts the events of the mouse and the keyboard so far.
	inputs int
}

func (s frameSpec) frame(width, height int) render.Frame {
	return render.Frame{Width: width, Height: height, Rate: frameRate, Mouse: s.input.mouse(width, height)}.AtIndex(s.index)
}

// A player draws frames for a page: a draft as soon as anything changes, and the full size at rest.
type player struct {
	send      func(message)
	changed   signal
	unpainted chan struct{}             // holds a token for each frame that the page has yet to paint
	keys      atomic.Pointer[host.Keys] // of the frame being drawn
	probes    chan struct{}             // holds a token for each probe that is running
	feedback  feedback

	// Only the goroutine of run uses these.
	scale  draftScale
	pixels []byte

	mutex        sync.Mutex
	wanted       frameSpec
	since        time.Time // when wanted.index was the time, while playing
	seeking      bool      // the index was chosen, and the picture has yet to get there
	holdPosition bool      // the index is to be wherever the drawing has got to
	shown        frameSpec
	undrawn      bool              // the frame shown was left to the page
	interrupt    func(urgent bool) // cancels the frame that is being drawn
}

func newPlayer(send func(message)) *player {
	p := &player{send: send, changed: newSignal(), unpainted: make(chan struct{}, maxUnpainted), interrupt: func(bool) {}}
	p.scale, p.probes = firstScale, make(chan struct{}, maxCompilations)
	p.keys.Store(new(host.Keys))
	return p
}

// change alters the wanted frame. An urgent change also cancels a slow draft that is being drawn.
func (p *player) change(urgent bool, apply func(*frameSpec)) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	apply(&p.wanted)
	p.interrupt(urgent)
	p.changed.raise()
}

func (p *player) use(b *build) { p.change(true, func(s *frameSpec) { s.build = b }) }

func (p *player) setDisplay(d display) error {
	if d.Width < 1 || d.Height < 1 || d.Width > maxSide || d.Height > maxSide {
		return fmt.Errorf("each side of the picture must be from 1 to %d pixels", maxSide)
	}
	if p.keepsRest(d) {
		return nil
	}
	p.change(true, func(s *frameSpec) {
		if d.Playing != s.Playing {
			// Stay at the frame that has been drawn. Any other would make the picture jump, and going
			// back means replaying a shader that feeds back.
			p.holdPosition, p.since = !p.seeking || !d.Playing, time.Now()
		}
		s.display = d
	})
	return nil
}

// keepsRest takes a display that only says who is to draw the next move, so that a picture at rest is not drawn again.
func (p *player) keepsRest(d display) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	same := p.wanted.display
	if same.WebGL = d.WebGL; same != d || d.Playing || p.undrawn {
		return false
	}
	p.wanted.display = d
	return true
}

func (p *player) seek(index int32) error {
	p.change(true, func(s *frameSpec) { p.goTo(int(index)) })
	return nil
}

// step moves by some frames. The server counts them, because the page's frame number may lag.
func (p *player) step(frames int32) error {
	p.change(true, func(s *frameSpec) { p.goTo(s.index + int(frames)) })
	return nil
}

func (p *player) goTo(index int) {
	p.wanted.index, p.seeking, p.holdPosition = min(max(index, 0), lastFrame), true, false
}

// position returns the index of the latest frame that has been drawn.
func (p *player) position() int {
	if p.wanted.build.FeedsBack && p.shown.build != nil && p.shown.build.FeedsBack {
		return p.feedback.frame.Index
	}
	return p.shown.index
}

// keepTime brings the wanted frame up to date.
func (p *player) keepTime() {
	s := &p.wanted
	if p.holdPosition {
		s.index, p.seeking, p.holdPosition = p.position(), false, false
	}
	running := s.Playing && !p.seeking && p.shown.build != nil
	if !running {
		p.since = time.Now()
	}
	frames := time.Since(p.since) / (time.Second / frameRate)
	s.index, p.since = s.index+int(frames), p.since.Add(frames*(time.Second/frameRate))
	if s.index != p.shown.index || running {
		s.input.clearEvents(p.shown.input)
	}
	if running && s.build.FeedsBack {
		// A shader that feeds back cannot skip frames, so it slows down. A click or a key press must be
		// seen by exactly one frame.
		most := 2
		if s.input.hasEvents() {
			most = 1
		}
		s.index = min(max(s.index, p.position()+1), p.position()+most)
	}
}

// changeInput applies an event of the mouse or the keyboard. While the picture plays, the next frame ends a
// click or a key press. While it is paused there is no next frame, so the release has to.
func (p *player) changeInput(apply func(*input)) {
	p.change(false, func(s *frameSpec) {
		apply(&s.input)
		if s.inputs++; !s.Playing {
			s.input.dropUndone()
		}
	})
}

func (p *player) point(at pointerEvent) error {
	p.changeInput(func(in *input) { in.point(at) })
	return nil
}

func (p *player) press(key keyEvent) (err error) {
	p.changeInput(func(in *input) { err = in.press(key) })
	return err
}

func (p *player) painted(struct{}) error {
	p.releaseFrame()
	return nil
}

func (p *player) releaseFrame() {
	select {
	case <-p.unpainted:
	default:
	}
}

// next returns the frame that the page is about to show.
func (p *player) next() (frameSpec, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.wanted.build == nil {
		return p.wanted, errors.New("nothing has been compiled yet")
	}
	return p.wanted, nil
}

// last returns the frame that the page is showing.
func (p *player) last() (frameSpec, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.shown.build == nil {
		return p.shown, errors.New("nothing has been drawn yet")
	}
	return p.shown, nil
}

// next is what is to be done after a frame, unless something changes first.
type next int

const (
	idle next = iota
	draft
	tick   // a draft, when the clock has moved on
	follow // the same, while the page plays by itself
	refine
)

func (p *player) run(ctx context.Context) {
	var began time.Time
	for then := idle; ctx.Err() == nil; {
		var due <-chan time.Time
		if then != idle {
			due = time.After([...]time.Duration{tick: time.Second/frameRate - time.Since(began), follow: followInterval, refine: restDelay}[then])
		}
		select {
		case <-ctx.Done():
			return
		case <-p.changed:
			then = draft
		case <-due:
		}
		waiting := time.Now()
		select {
		case <-ctx.Done():
			return
		case p.unpainted <- struct{}{}:
		}
		began = time.Now()
		then = p.paint(ctx, then == refine, began.Sub(waiting))
	}
}

// begin takes the next spec, and arranges for changes to end its drawing.
func (p *player) begin(ctx context.Context, refining bool) (frameSpec, context.Context, context.CancelFunc) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	select {
	case <-p.changed:
		if refining {
			p.changed.raise()
			return frameSpec{}, ctx, func() {}
		}
	default:
	}
	if p.wanted.build != nil {
		p.keepTime()
	}
	ctx, cancel := context.WithCancel(ctx)
	started := time.Now()
	p.interrupt = func(urgent bool) {
		if refining {
			cancel()
		} else if urgent {
			time.AfterFunc(draftTimeout-time.Since(started), cancel)
		}
	}
	return p.wanted, ctx, cancel
}

// A picture tells the page of a frame.
type picture struct {
	Serial int  `json:"serial"` // of the build
	Index  int  `json:"index"`
	Wanted int  `json:"wanted"` // later than Index while feedback is being replayed
	Inputs int  `json:"inputs"` // changes with the mouse and the keyboard
	Final  bool `json:"final"`  // it is at rest, and at full size
	// Step is the seconds that each frame took, of a shader that feeds back.
	Step float64 `json:"step,omitempty"`

	Legend   *legend   `json:"legend,omitempty"`
	NoProbe  string    `json:"noProbe,omitempty"` // why there is no legend
	Problems []problem `json:"problems,omitempty"`
}

// paint draws and sends one frame. The caller has put a token in unpainted for it.
func (p *player) paint(ctx context.Context, refining bool, waited time.Duration) next {
	s, ctx, cancel := p.begin(ctx, refining)
	defer cancel()
	if s.build == nil || s.Width == 0 {
		p.releaseFrame()
		return idle
	}
	if s.WebGL && s.Probe == nil && (s.Playing || !refining && !s.build.FeedsBack) {
		return p.leaveToPage(s)
	}
	scaled := !refining && !s.build.FeedsBack
	width, height := s.Width, s.Height
	if scaled {
		width, height = p.scale.size(width, height)
	}
	// A probe's time is mostly that of compiling it, and says little of the size.
	if scaled = scaled && s.Probe == nil; scaled && p.scale.level < smallestLevel {
		defer time.AfterFunc(draftTimeout, cancel).Stop()
	}
	start, news := time.Now(), picture{Serial: s.build.Serial, Wanted: s.index, Inputs: s.inputs}
	pixels, err := p.draw(ctx, &s, width, height, &news)
	if errors.Is(err, context.Canceled) {
		if scaled {
			p.scale.took(time.Since(start), false)
		}
		p.releaseFrame()
		return draft
	}
	if err != nil {
		p.scale = firstScale // the time of a failed frame does not predict that of the corrected shader
		news.Index, news.Problems = s.index, problemsOf(err)
		p.send(message{News: "picture", Body: news})
		return idle
	}
	then := p.finish(s, news.Wanted, width == s.Width && height == s.Height, false)
	news.Index, news.Final = s.index, then == idle
	p.send(message{News: "picture", Body: news, Width: pixels.Width, Height: pixels.Height, pixels: pixels.Bytes})
	if scaled {
		// A page that lags is helped by fewer pixels, up to a point.
		if p.scale.level >= levelsToHalve {
			waited = 0
		}
		p.scale.took(time.Since(start)+min(waited, frameTime), true)
	} else if refining && s.Probe == nil {
		p.scale.expect(time.Since(start).Seconds())
	}
	return then
}

// leaveToPage is paint for a frame that the page draws. It sends no pixels.
func (p *player) leaveToPage(s frameSpec) next {
	then := p.finish(s, s.index, false, true)
	p.send(message{News: "picture", Body: picture{Serial: s.build.Serial, Index: s.index, Wanted: s.index, Inputs: s.inputs}})
	if then == tick {
		return follow
	}
	return then
}

func (p *player) finish(s frameSpec, wanted int, full, undrawn bool) next {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.shown, p.undrawn = s, undrawn
	if p.seeking && s.index == p.wanted.index {
		p.seeking, p.since = false, time.Now()
	}
	switch {
	case s.index != wanted:
		return draft
	case s.Playing:
		return tick
	case !full:
		return refine
	}
	return idle
}

// draw draws a frame. If replaying feedback takes too long, it draws an earlier one and sets s.index to it.
func (p *player) draw(ctx context.Context, s *frameSpec, width, height int, news *picture) (imageio.Picture, error) {
	renderer, frame := s.build.renderer, s.frame(width, height)
	if keys := s.input.keys; *p.keys.Swap(&keys) != keys && !s.build.FeedsBack {
		renderer.Rewind() // the renderer does not know that its buffers are out of date
	}
	if s.build.FeedsBack {
		var err error
		start, from := time.Now(), p.feedback.frame.Index
		defer func() { news.Step = time.Since(start).Seconds() / float64(max(s.index-from, 1)) }()
		if frame, err = p.feedback.seek(ctx, renderer, frame, 3*frameTime); err != nil {
			return imageio.Picture{}, err
		}
		s.index = frame.Index
	}
	if s.Probe != nil {
		pixels, legend, err := p.probe(ctx, *s, frame)
		if news.Legend = legend; err == nil || ctx.Err() != nil {
			return pixels, ctx.Err()
		}
		news.NoProbe = err.Error()
	}
	if len(p.pixels) < 4*width*height {
		p.pixels = make([]byte, 4*width*height)
	}
	pixels := imageio.Picture{Width: width, Height: height, Bytes: p.pixels[:4*width*height]}
	err := renderer.Draw(ctx, frame, pixels)
	if err == nil {
		news.Problems = problemsOf(renderer.FrameWarnings())
	}
	return pixels, err
}
