// Package studio serves a page in which a shader is edited, played and studied.
//
// The page holds the text being edited, and may draw the moving picture in WebGL. The picture at rest, and every
// message and figure, comes from the one render path and the lab, over a socket. Each page has a session of its own, so to one browser
// tab another is only a program that may change the files.
//
//	page ─ edit ─▶ compiler ─ build ─▶ player ── frames ─▶ page
//	                  ▲                   │
//	disk ─ watcher ───┘                   └─ the frame shown ─▶ lab, export
//
// At each arrow the latest wins, and work that nobody is waiting for is cancelled.
package studio

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"fmt"
	"hash/crc32"
	"html/template"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/welkin-gfx/welkin/internal/files"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/render"
)

// The folder page is built from web by tools/studio.
//
//go:embed page web/index.html
var page embed.FS

// A Config is what the command line says.
type Config struct {
	Input    string // a file, a folder of tabs or a scene; if empty, the page opens on the gallery
	Text     []byte // if set, the input itself, which came from no file
	Host     host.Options
	Render   render.Options // for an engine on the CPU
	Settings []string       // as --set has them
	Flags    []string       // those that give Host and Settings to another command
	Port     int            // 0 to have one chosen
}

// A Server is a studio that is listening.
type Server struct {
	config   Config
	working  workingFolder
	home     string      // the input's own folder, as the user spelt it; copies and exports go there
	folder   string      // the same, as an absolute path
	disk     *files.Disk // what the input may read
	listener net.Listener
	token    string
	index    *template.Template
	sessions sync.WaitGroup
	saving   sync.Mutex // held from checking a file's version until it is replaced
	copies   sync.Map   // the files that pages have made, and so may open, each with its Config
	projects sync.Map   // by name, each as it was last opened
	songs    sync.Map   // by their routes, those that shaders have read
	history  *history
}

// Listen checks that the input can be opened, and takes a port on the loopback interface.
func Listen(config Config) (*Server, error) {
	s := &Server{config: config, token: rand.Text(), history: newHistory(), index: template.Must(template.ParseFS(page, "web/index.html"))}
	working, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	s.working = workingFolder(working)
	allowed := files.Allowed{Own: "."}
	if config.Input != "" {
		p, err := s.open(config.Input)
		if err != nil {
			return nil, err
		}
		allowed = p.allowed()
	}
	s.home, s.disk = filepath.Clean(allowed.Own), files.NewDisk(allowed)
	if s.folder, err = filepath.Abs(s.home); err != nil {
		return nil, err
	}
	if s.listener, err = s.listen(); err != nil {
		return nil, err
	}
	return s, nil
}

// usualPort is chosen by the shader's folder. A browser keeps unsaved text by port, so the next studio in
// that folder finds what this one leaves.
func (s *Server) usualPort() int {
	const lowest, choices = 20000, 12000 // below the ports that systems hand out
	return lowest + int(crc32.ChecksumIEEE([]byte(s.folder))%choices)
}

func (s *Server) listen() (net.Listener, error) {
	on := func(port int) (net.Listener, error) { return net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port)) }
	if s.config.Port != 0 {
		return on(s.config.Port)
	}
	const neighbours = 8
	for i := range neighbours {
		if listener, err := on(s.usualPort() + i); err == nil {
			return listener, nil
		}
	}
	return on(0)
}

// Ports returns the port that the studio has, and the one that it wanted.
func (s *Server) Ports() (got, wanted int) {
	return s.listener.Addr().(*net.TCPAddr).Port, cmp.Or(s.config.Port, s.usualPort())
}

// URL is the page's address. Whoever has it can read and write the shader.
func (s *Server) URL() string { return fmt.Sprintf("http://%s/%s/", s.listener.Addr(), s.token) }

// Serve runs until ctx ends, and then waits for its sessions to tidy up.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{
		Handler:        http.HandlerFunc(s.serve),
		BaseContext:    func(net.Listener) context.Context { return ctx },
		ReadTimeout:    10 * time.Second,
		IdleTimeout:    time.Minute,
		MaxHeaderBytes: 64 << 10, // other programs' cookies for this host come too
	}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(s.listener); ctx.Err() == nil {
		return err
	}
	s.sessions.Wait()
	return nil
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	nonce := rand.Text() // for the editor's own style sheets
	for name, value := range map[string]string{
		"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-" + nonce + "'; img-src 'self' data:; media-src 'self'; " +
			"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
		"Referrer-Policy":              "no-referrer",
		"Cache-Control":                "no-store",
		"X-Content-Type-Options":       "nosniff",
		"Cross-Origin-Opener-Policy":   "same-origin",
		"Cross-Origin-Resource-Policy": "same-origin",
	} {
		w.Header().Set(name, value)
	}
	token, route, slashed := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	origin := r.Header.Get("Origin")
	switch {
	case !isLoopback(r.Host):
		http.Error(w, "The studio answers only to 127.0.0.1 and localhost.", http.StatusForbidden)
	case origin != "http://"+r.Host && (origin != "" || route == "socket"):
		http.Error(w, "The studio answers only to its own page.", http.StatusForbidden)
	case subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1:
		http.Error(w, "Open the whole address that welkin studio printed. It is new each time.", http.StatusForbidden)
	case r.Method != http.MethodGet || r.ContentLength != 0:
		http.Error(w, "The studio takes only GET, with no body.", http.StatusMethodNotAllowed)
	case !slashed:
		http.Redirect(w, r, "/"+token+"/", http.StatusFound)
	case route == "":
		_ = s.index.Execute(w, nonce) // it fails only if the browser has gone
	case route == "socket":
		s.sessions.Add(1)
		defer s.sessions.Done()
		if conn, err := websocket.Accept(w, r, nil); err == nil {
			s.runSession(r.Context(), conn)
		}
	case strings.HasPrefix(route, songRoute):
		s.serveSong(w, r, route)
	default:
		http.ServeFileFS(w, r, page, "page/"+route)
	}
}

// isLoopback defeats a page whose own name has been pointed at this machine. Any port will do, since
// ssh may be forwarding another.
func isLoopback(address string) bool {
	name, _, _ := strings.Cut(address, ":")
	return name == "127.0.0.1" || name == "localhost"
}
