// Package lsp is the language server. It turns the protocol's requests into questions for package analysis.
//
// Messages are read in order, and an edit only replaces the workspace. Each request takes the workspace as it is, and
// is then answered on a goroutine of its own. One more goroutine checks the latest workspace, so edits never queue.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/welkin-gfx/welkin/internal/analysis"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/render"
)

// Config applies to every shader.
type Config struct {
	Options host.Options
	Frame   render.Frame // that inlay hints are from
	Version string
	Log     *log.Logger
}

type server struct {
	protocol.UnimplementedServer
	Config
	client protocol.Client
	ctx    context.Context // ends with the server
	stop   context.CancelCauseFunc

	changed chan struct{}
	running chan struct{} // holds a token while a shader is being run

	canWatch, shutDown bool
	canRefreshHints    atomic.Bool

	mutex  sync.Mutex
	latest *version
}

// A version is the workspace between two changes.
type version struct {
	*analysis.Workspace
	documents map[string]document // the open files, by path
	ctx       context.Context     // ends at the next change
	outdate   context.CancelFunc
	hints     sync.Map // by path
}

type document struct {
	uri     uri.URI // as the editor spells it
	version int32
	marked  bool // its text starts with a byte-order mark
}

// Serve answers an editor until it exits or closes in.
func Serve(ctx context.Context, in io.Reader, out io.Writer, config Config) error {
	conn := jsonrpc2.NewConn(newStream(in, out), jsonrpc2.WithCodec(codec{}))
	s := &server{Config: config, client: protocol.ClientDispatcher(conn), changed: make(chan struct{}, 1), running: make(chan struct{}, 1)}
	s.ctx, s.stop = context.WithCancelCause(ctx)
	defer s.stop(nil)
	s.replace(analysis.NewWorkspace(config.Options), map[string]document{})
	go s.publishDiagnostics()
	conn.Go(s.ctx, s.surviving(protocol.CancelHandler(protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler))))
	select {
	case <-conn.Done():
		return conn.Err()
	case <-s.ctx.Done():
		if err := context.Cause(s.ctx); !errors.Is(err, context.Canceled) {
			return err
		}
		return nil
	}
}

// surviving keeps a panic, or a notification's error, from ending the connection.
func (s *server) surviving(handler jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (result any, err error) {
		// The library reuses its context once we return, while one that is made from it may still be watching it.
		ctx = context.WithoutCancel(ctx)
		isCall := request.IsCall()
		err = s.guarded(func() (err error) {
			result, err = handler(ctx, request)
			return err
		})
		if err != nil && !isCall {
			s.Log.Printf("%s: %v", request.Method(), err)
			return nil, nil
		}
		return result, err
	}
}

func (s *server) guarded(work func() error) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			s.Log.Printf("%v\n%s", fault, debug.Stack())
			err = fmt.Errorf("welkin has a bug: %v", fault)
		}
	}()
	return work()
}

func (s *server) current() *version {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.latest
}

// begin returns the workspace that a request is about, and lets the next message be read.
func (s *server) begin(ctx context.Context) *version {
	v := s.current()
	jsonrpc2.Async(ctx)
	return v
}

func (s *server) replace(workspace *analysis.Workspace, documents map[string]document) {
	next := &version{Workspace: workspace, documents: documents}
	next.ctx, next.outdate = context.WithCancel(s.ctx)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.latest != nil {
		s.latest.outdate()
	}
	s.latest = next
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

func (s *server) Initialize(_ context.Context, p *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	if w := p.Capabilities.Workspace; w != nil {
		isSet := func(option *bool) bool { return option != nil && *option }
		s.canWatch = w.DidChangeWatchedFiles != nil && isSet(w.DidChangeWatchedFiles.DynamicRegistration)
		s.canRefreshHints.Store(w.InlayHint != nil && isSet(w.InlayHint.RefreshSupport))
	}
	const yes = protocol.Boolean(true)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "welkin", Version: protocol.NewOptional(s.Version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync:      &protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull), Save: yes},
			CompletionProvider:    &protocol.CompletionOptions{TriggerCharacters: []string{"."}},
			SignatureHelpProvider: &protocol.SignatureHelpOptions{TriggerCharacters: []string{"(", ","}},
			RenameProvider:        &protocol.RenameOptions{PrepareProvider: new(true)},
			HoverProvider:         yes, DefinitionProvider: yes, ReferencesProvider: yes, DocumentHighlightProvider: yes,
			DocumentSymbolProvider: yes, CodeActionProvider: yes, ColorProvider: yes, InlayHintProvider: yes,
		},
	}, nil
}

// Initialized asks to be told when another program changes a source.
func (s *server) Initialized(ctx context.Context, _ *protocol.InitializedParams) error {
	if !s.canWatch {
		return nil
	}
	jsonrpc2.Async(ctx)
	return s.client.RegisterCapability(s.ctx, &protocol.RegistrationParams{Registrations: []protocol.Registration{{
		ID: "sources", Method: protocol.MethodWorkspaceDidChangeWatchedFiles,
		RegisterOptions: fmt.Appendf(nil, `{"watchers":[{"globPattern":"**/*.{%s}"}]}`, analysis.SourceExtensions),
	}}})
}

func (s *server) Shutdown(context.Context) error {
	s.shutDown = true
	return nil
}

func (s *server) Exit(context.Context) error {
	if !s.shutDown {
		s.stop(errors.New("the editor sent exit without shutdown"))
	}
	s.stop(nil)
	return nil
}
