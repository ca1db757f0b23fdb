package studio

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"github.com/coder/websocket"

	"github.com/welkin-gfx/welkin/internal/host/scene"
)

// maxRequestBytes bounds a message from the page, which may hold all its unsaved text.
const maxRequestBytes = 8 << 20

// A session is one page's socket.
//
// The page sends JSON: an op, its arguments, and an id if it wants an answer. Each message to it is the
// length of some JSON, in four bytes, then the JSON, then perhaps the pixels of a picture.
type session struct {
	*Server
	ctx     context.Context
	conn    *websocket.Conn
	work    sync.WaitGroup
	cancels map[string]context.CancelFunc // of the latest job of each op

	// These are set once a project is open.
	editor   *editor
	player   *player
	uploaded []byte // what has come so far of a file
}

type request struct {
	ID   int             `json:"id"`
	Op   string          `json:"op"`
	Args json.RawMessage `json:"args"`
}

// A message is news, or else has the ID of a request, whose last message is Done.
type message struct {
	News  string `json:"news,omitempty"`
	ID    int    `json:"id,omitempty"`
	Done  bool   `json:"done,omitempty"`
	Error string `json:"error,omitempty"`
	Body  any    `json:"body,omitempty"`
	// The picture, if any, is opaque RGBA with its top row first.
	Width  int `json:"width,omitempty"`
	Height int `json:"height,omitempty"`
	pixels []byte
}

func (s *Server) runSession(ctx context.Context, conn *websocket.Conn) {
	ctx, stop := context.WithCancel(ctx)
	session := &session{Server: s, ctx: ctx, conn: conn, cancels: map[string]context.CancelFunc{}}
	defer session.work.Wait()
	defer conn.CloseNow()
	defer stop()
	conn.SetReadLimit(maxRequestBytes)
	for {
		_, data, err := conn.Read(ctx)
		var r request
		if err != nil || json.Unmarshal(data, &r) != nil {
			return
		}
		if err := session.dispatch(r); err != nil {
			session.answer(r, nil, err)
		}
	}
}

// send drops a message that cannot be written: the reading then fails too, and ends the session.
func (s *session) send(m message) {
	for i := 3; i < len(m.pixels); i += 4 {
		m.pixels[i] = 0xff
	}
	head, err := json.Marshal(m)
	if err != nil {
		head, _ = json.Marshal(message{ID: m.ID, Done: true, Error: err.Error()})
	}
	w, err := s.conn.Writer(s.ctx, websocket.MessageBinary)
	if err != nil {
		return
	}
	defer w.Close()
	for _, part := range [][]byte{binary.LittleEndian.AppendUint32(nil, uint32(len(head))), head, m.pixels} {
		_, _ = w.Write(part)
	}
}

func (s *session) answer(r request, body any, err error) {
	m := message{ID: r.ID, Done: true, Body: body}
	if err != nil {
		m.Body, m.Error = nil, err.Error()
	}
	s.send(m)
}

func (s *session) dispatch(r request) error {
	switch {
	case r.Op == "hello":
		return call(s, r, s.hello)
	case r.Op == "open" && s.editor == nil:
		return call(s, r, s.openProject)
	case r.Op == "gallery":
		return start(s, r, s.gallery)
	case r.Op == "courses":
		return call(s, r, courses)
	case r.Op == "covers":
		return start(s, r, s.covers)
	case r.Op == "new":
		return call(s, r, s.newShader)
	case r.Op == "cancel":
		return notify(r, func(op string) error {
			if cancel := s.cancels[op]; cancel != nil {
				cancel()
			}
			return nil
		})
	case s.editor == nil:
		return errors.New("no shader is open")
	}
	switch r.Op {
	case "edit":
		return notify(r, s.editor.edit)
	case "save":
		return call(s, r, s.editor.save)
	case "copy":
		return call(s, r, s.editor.saveCopy)
	case "display":
		return notify(r, s.player.setDisplay)
	case "seek":
		return notify(r, s.player.seek)
	case "step":
		return notify(r, s.player.step)
	case "pointer":
		return notify(r, s.player.point)
	case "key":
		return notify(r, s.player.press)
	case "painted":
		return notify(r, s.player.painted)
	case "complete":
		return start(s, r, s.editor.complete)
	case "hover":
		return start(s, r, s.editor.hover)
	case "trace":
		return start(s, r, s.trace)
	case "cost":
		return start(s, r, s.cost)
	case "ablate":
		return start(s, r, s.ablate)
	case "sweep":
		return start(s, r, s.sweep)
	case "graph":
		return start(s, r, s.graph)
	case "channels":
		return start(s, r, s.channels)
	case "upload":
		return call(s, r, s.upload)
	case "buffer":
		return call(s, r, s.newBuffer)
	case "webgl":
		return start(s, r, s.webGL)
	case "sound":
		return start(s, r, s.sound)
	case "command":
		return call(s, r, s.command)
	case "export":
		return start(s, r, s.export)
	}
	return fmt.Errorf("there is no op %.40q here", r.Op)
}

// notify runs an op that has no answer.
func notify[A any](r request, op func(A) error) error {
	var args A
	if err := json.Unmarshal(r.Args, &args); err != nil {
		return err
	}
	return op(args)
}

// call runs a quick op, and answers it.
func call[A, R any](s *session, r request, op func(A) (R, error)) error {
	return notify(r, func(args A) error {
		result, err := op(args)
		s.answer(r, result, err)
		return nil
	})
}

// A job is a slow op that is running.
type job struct {
	context.Context
	send func(message) // a part of its answer
}

// start begins a slow op, and cancels the last of its kind.
func start[A, R any](s *session, r request, op func(job, A) (R, error)) error {
	return notify(r, func(args A) error {
		if cancel := s.cancels[r.Op]; cancel != nil {
			cancel()
		}
		ctx, cancel := context.WithCancel(s.ctx)
		s.cancels[r.Op] = cancel
		s.work.Go(func() {
			defer cancel()
			result, err := op(job{ctx, func(m message) { m.ID = r.ID; s.send(m) }}, args)
			s.answer(r, result, err)
		})
		return nil
	})
}

// counter returns what to call after each of so many steps, from any goroutine.
func (j job) counter(steps int) func() {
	var mutex sync.Mutex
	done := 0
	return func() {
		mutex.Lock()
		defer mutex.Unlock()
		if done++; 200*done/steps > 200*(done-1)/steps {
			j.send(message{Body: float64(done) / float64(steps)})
		}
	}
}

type helloResult struct {
	Input  string   `json:"input"`
	Folder string   `json:"folder"` // where files are made
	Scenes []string `json:"scenes"`
}

func (s *session) hello(struct{}) (helloResult, error) {
	return helloResult{s.config.Input, s.folder, scene.Names()}, nil
}

type opened struct {
	Label string   `json:"label"`
	Fixed []string `json:"fixed"` // the parameters that --set overrides
}

func (s *session) openProject(name string) (opened, error) {
	p, err := s.open(name)
	if err != nil {
		return opened{}, err
	}
	player := newPlayer(s.send)
	if s.editor, err = newEditor(s, p, player); err != nil {
		return opened{}, err
	}
	s.player = player
	s.work.Go(func() { player.run(s.ctx) })
	s.work.Go(func() { s.editor.run(s.ctx) })
	result := opened{Label: filepath.Base(name), Fixed: []string{}}
	if whole, err := filepath.Abs(name); p.folder && err == nil {
		result.Label = filepath.Base(whole)
	}
	for _, setting := range p.config.Settings {
		name, _, _ := strings.Cut(setting, "=")
		result.Fixed = append(result.Fixed, strings.TrimSpace(name))
	}
	return result, nil
}

// A signal wakes one goroutine, however often it has been raised meanwhile.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}
