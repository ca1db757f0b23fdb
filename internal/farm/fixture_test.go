package farm

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/welkin-gfx/welkin/internal/device"
	"github.com/welkin-gfx/welkin/internal/device/cpu"
	"github.com/welkin-gfx/welkin/internal/engine"
	"github.com/welkin-gfx/welkin/internal/files"
	"github.com/welkin-gfx/welkin/internal/film"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/ir"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// A fixture is a server of the test's own, and all that its clients have had to say.
type fixture struct {
	testing.TB
	url        string
	access     Access // how clients connect, if not simply to url
	stopServer func()
	mutex      sync.Mutex
	notes      []string
}

func newFixture(t testing.TB) *fixture {
	if test, ok := t.(*testing.T); ok {
		test.Parallel()
	}
	r := &fixture{TB: t}
	r.serve("127.0.0.1:0")
	return r
}

func (r *fixture) serve(address string) {
	server, err := Serve(ServerOptions{Listen: address, Store: r.TempDir(), Note: r.note})
	r.check(err)
	r.stopServer = sync.OnceFunc(server.Close)
	r.Cleanup(r.stopServer)
	r.url = server.URL
}

func (r *fixture) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *fixture) note(text string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.notes = append(r.notes, text)
}

func (r *fixture) said() string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return strings.Join(r.notes, "\n")
}

func (r *fixture) until(what string, holds func() bool) {
	r.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.Fatalf("gave up waiting for %s; the notes are:\n%s", what, r.said())
		}
	}
}

func (r *fixture) hear(text string) {
	r.Helper()
	r.until(text, func() bool { return strings.Contains(r.said(), text) })
}

func (r *fixture) connect() *Conn {
	access := r.access
	access.URL = cmp.Or(access.URL, r.url)
	c, err := Connect(r.Context(), access, r.note)
	r.check(err)
	r.Cleanup(c.Close)
	return c
}

var best = cpu.Best()

// work starts a worker. Stop waits for it.
func (r *fixture) work(e engine.Engine) (stop func()) { return r.workOn(&cpu.Device{Engine: e}) }

func (r *fixture) workOn(d device.Device) (stop func()) {
	c, group := r.connect(), new(sync.WaitGroup)
	ctx, cancel := context.WithCancel(r.Context())
	group.Go(func() { c.Work(ctx, render.Options{Device: d, Threads: 1}, "test") })
	r.Cleanup(group.Wait)
	return func() {
		cancel()
		group.Wait()
	}
}

const (
	// In both, red is the frame's number.
	plainCounter    = "void mainImage(out vec4 c, vec2 p) { c = vec4(iFrame % 256) / 255.; }"
	feedbackCounter = "#iChannel0 \"self\"\nvoid mainImage(out vec4 c, vec2 p) { c = texelFetch(iChannel0, ivec2(p), 0) + vec4(iFrame > 0) / 255.; }"
)

func orderOf(source string, frames, width, height int) Order {
	return Order{
		Spec:  shader.Spec{Source: host.Source{File: lang.File{Name: "a.glsl", Text: []byte(source)}}},
		Files: NewRecorder(files.NewDisk(files.Allowed{})), Still: frames == 0,
		Options: render.Options{Device: best, Film: render.Film{First: render.Frame{Width: width, Height: height, Rate: 60}, Frames: max(frames, 1)}},
	}
}

// submit puts a job on the server, with no tasks yet.
func (r *fixture) submit(order Order) *Submission {
	s, err := r.connect().Submit(r.Context(), order)
	r.check(err)
	r.Cleanup(s.Close)
	r.check(s.open(r.Context()))
	return s
}

var errWrongFrame = errors.New("a frame is not the one that was asked for")

// collect takes a counter's frames in the background, and calls each after every one.
func (r *fixture) collect(s *Submission, each func(frame int)) <-chan error {
	p, done := s.job.Picture, make(chan error, 1)
	clip := s.Clip(film.Clip{Width: p.Width, Height: p.Height, Threads: 1})
	var group sync.WaitGroup
	r.Cleanup(group.Wait)
	group.Go(func() {
		clip.Prefetch(slices.Values(upTo(s.job.Frames)))
		picture := imageio.NewPicture(p.Width, p.Height, false)
		var err error
		for frame := 0; frame < s.job.Frames && err == nil; frame++ {
			if err = clip.Draw(r.Context(), frame, picture); err == nil && picture.Bytes[0] != byte(frame) {
				err = errWrongFrame
			} else if err == nil && each != nil {
				each(frame)
			}
		}
		done <- err
	})
	return done
}

func upTo(n int) (numbers []int) {
	for i := range n {
		numbers = append(numbers, i)
	}
	return numbers
}

// take acts as a worker that has got as far as holding a task.
func (r *fixture) take(s *Submission) (msg jetstream.Msg) {
	consumer, err := s.store.consumer(r.Context(), s.record.ID)
	r.check(err)
	r.until("a task", func() bool {
		msg, _ = next(consumer)
		return msg != nil
	})
	return msg
}

func (r *fixture) fails(done <-chan error, text string) {
	r.Helper()
	if err := <-done; err == nil || !strings.Contains(err.Error(), text) {
		r.Errorf("the error is %v, want %q", err, text)
	}
}

// isEmpty waits until the server has no bucket, consumer or task.
func (r *fixture) isEmpty(c *Conn) {
	r.Helper()
	r.until("nothing is left", func() bool {
		account, err := c.js.AccountInfo(r.Context())
		tasks, _ := c.js.Stream(r.Context(), taskStream)
		return err == nil && account.Streams == 3 && account.Consumers == 0 && tasks.CachedInfo().State.Msgs == 0
	})
}

// A spy is an engine that is told of each batch that it has run.
type spy struct {
	engine.Engine
	ran func(*engine.Batch)
}

type spyCode struct {
	engine.Code
	spy spy
}

type spyWorker struct {
	engine.Worker
	spy spy
}

func (s spy) Load(p *ir.Program) (engine.Code, error) {
	code, err := s.Engine.Load(p)
	return spyCode{code, s}, err
}

func (c spyCode) NewWorker() engine.Worker { return spyWorker{c.Code.NewWorker(), c.spy} }

func (w spyWorker) Run(ctx context.Context, batch *engine.Batch, first, end int) (int, error) {
	defer w.spy.ran(batch)
	return w.Worker.Run(ctx, batch, first, end)
}

func counting(batches *atomic.Int64) engine.Engine {
	return spy{best, func(*engine.Batch) { batches.Add(1) }}
}
