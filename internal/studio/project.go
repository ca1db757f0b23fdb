package studio

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/welkin-gfx/welkin/internal/files"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/hosts"
	"github.com/welkin-gfx/welkin/internal/host/scene"
	"github.com/welkin-gfx/welkin/internal/host/shadertoy"
	"github.com/welkin-gfx/welkin/internal/lang"
)

// A project is an input that a page has opened.
type project struct {
	config   Config
	working  workingFolder
	disk     *files.Disk
	name     string
	text     []byte // of a scene, or of standard input
	folder   bool
	isExport bool // its tabs are then the documents
	// readable is an export as it last could be read.
	readable atomic.Pointer[jsonExport]
}

// A jsonExport is a shader from Shadertoy, and the tabs in it.
type jsonExport struct {
	data []byte
	tabs []shadertoy.Tab
	// rewritable is set if the file is just as the studio would write it, as its copies are. Saving then loses nothing.
	rewritable bool
}

func isScene(name string) bool {
	text, _ := scene.Named(name)
	return text != nil
}

// open is load, but falls back on the project as it was last opened. A file may have gone or been spoilt
// since, while the browser has unsaved text for it.
func (s *Server) open(name string) (*project, error) {
	p, err := s.load(name)
	if err == nil {
		s.projects.Store(name, p)
	} else if earlier, found := s.projects.Load(name); found {
		return earlier.(*project), nil
	}
	return p, err
}

// load opens the input, a copy that a page has made, a shader in the folder, or else a scene.
func (s *Server) load(name string) (p *project, err error) {
	s.working.reenter()
	p = &project{config: s.config, working: s.working, name: name}
	original, copied := s.copies.Load(name)
	if copied {
		p.config = original.(Config)
	}
	switch {
	case name == s.config.Input && s.config.Text != nil:
		p.text = s.config.Text
	case name == s.config.Input:
		p.text, err = scene.Named(name)
	case !copied:
		// The flags were meant for the input, if there is one.
		if s.config.Input != "" {
			p.config = Config{Render: s.config.Render}
		}
		if !s.mayOpen(name) {
			p.text, err = scene.Source(name)
		}
	}
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(name)
	p.folder = p.text == nil && err == nil && info.IsDir()
	if p.disk = files.NewDisk(p.allowed()); p.folder {
		r := p.read(edit{}, nil, nil)
		if _, err := hosts.Read(r.input, r.options); len(r.sources) == 0 {
			return nil, err
		}
		return p, nil
	}
	data, err := p.main()
	if err != nil {
		return nil, err
	}
	if p.isExport = shadertoy.IsExport(name, []byte(decode(data))); p.isExport {
		_, err = p.readExport()
	}
	return p, err
}

func (p *project) allowed() files.Allowed {
	return p.config.Host.Allowed(host.Source{File: lang.File{Name: p.name}, Folder: p.folder})
}

// main returns the input's own file as it is saved.
func (p *project) main() ([]byte, error) {
	if p.text != nil {
		return p.text, nil
	}
	return p.readFile(p.name)
}

func (p *project) readFile(path string) ([]byte, error) {
	p.working.reenter()
	file, err := host.Options{Files: p.disk}.ReadSource(path)
	return file.Text, err
}

// readExport reads the export afresh. With an error it returns the last that could be read, so that its
// tabs can still be shown and saved.
func (p *project) readExport() (*jsonExport, error) {
	data, err := p.main()
	if err != nil {
		return p.readable.Load(), err
	}
	tabs, err := shadertoy.Parse([]byte(decode(data)), p.config.Host.ShaderID)
	if err != nil {
		return p.readable.Load(), fmt.Errorf("%s: %w", p.name, err)
	}
	if last := p.readable.Load(); last != nil && bytes.Equal(last.data, data) {
		return last, nil
	}
	rewritten, _ := p.rewritten(data, nil)
	fresh := &jsonExport{data, tabs, string(rewritten) == forEditor(data)}
	p.readable.Store(fresh)
	return fresh, nil
}

// withDrafts returns the input's own file with the unsaved text in it.
func (p *project) withDrafts(data []byte, drafts map[string]string) ([]byte, error) {
	if p.isExport && len(drafts) > 0 {
		return p.rewritten(data, drafts)
	}
	if draft, edited := drafts[p.name]; edited {
		return []byte(draft), nil
	}
	return data, nil
}

// rewritten returns an export of the one shader that is open, with the unsaved text in its tabs.
func (p *project) rewritten(data []byte, drafts map[string]string) ([]byte, error) {
	code := map[shadertoy.Role]string{}
	for role := shadertoy.Common; role <= shadertoy.Sound; role++ {
		if draft, edited := drafts[shadertoy.TabName(p.name, role)]; edited {
			code[role] = draft
		}
	}
	return shadertoy.Rewritten([]byte(decode(data)), p.config.Host.ShaderID, code)
}

// A document is a text that the page can show, as it is saved.
type document struct {
	Name    string `json:"name"` // as messages have it
	Label   string `json:"label"`
	Text    string `json:"text"`
	Version string `json:"version"` // empty if the file has gone; Text is then the last that it had
	Library bool   `json:"library"`
	// CopyBecause says why it is never written back, if it is not.
	CopyBecause string `json:"copyBecause"`
	saved       string // the file's bytes, or the last that it had
}

func newDocument(name, label string, data []byte) document {
	d := document{Name: name, Label: label, Text: forEditor(data), Version: versionOf(data), saved: string(data)}
	if !utf8.Valid(data) || slices.Contains(data, 0) {
		d.CopyBecause = "The file is not UTF-8, so saving over it could damage it. A copy has \ufffd for each byte that cannot be read."
	}
	return d
}

// own returns the documents that are in the input's own file.
func (p *project) own() (documents []document) {
	if p.folder {
		return nil
	}
	if !p.isExport && p.text == nil {
		return []document{p.fileDocument(p.name)}
	}
	if !p.isExport {
		d := newDocument(p.name, p.name, p.text)
		d.CopyBecause = "This shader has no file of its own yet."
		return []document{d}
	}
	export, _ := p.readExport() // the build reports the error
	for _, tab := range export.tabs {
		d := newDocument(shadertoy.TabName(p.name, tab.Role), tab.Role.String(), []byte(tab.Code))
		if !export.rewritable {
			d.CopyBecause = "An export from Shadertoy is left as it is."
		}
		documents = append(documents, d)
	}
	return documents
}

func (p *project) fileDocument(path string) document {
	label := filepath.Base(path)
	if role := shadertoy.RoleNamed(strings.TrimSuffix(label, filepath.Ext(label))); p.folder && role != shadertoy.NoRole && filepath.Dir(path) == filepath.Clean(p.name) {
		label = role.String()
	}
	data, err := p.readFile(path)
	if err != nil {
		return document{Name: path, Label: label}
	}
	return newDocument(path, label, data)
}
