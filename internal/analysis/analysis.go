// Package analysis answers an editor's questions about a shader, for the language server and the studio.
//
// A [Shader] is one version of a shader's text. Its diagnostics are those of welkin check. Everything else comes from
// the front end's index, which reads on past errors. A [Workspace] adds the editor's unsaved files, and finds which
// shaders a file belongs to.
//
// Every place is a diag.Location, so its column counts characters.
package analysis

import (
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/welkin-gfx/welkin/internal/budget"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/hosts"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// A Range is the text from Start to just before End, in one file.
type Range struct{ Start, End diag.Location }

// An Edit puts Text in place of a range.
type Edit struct {
	Range
	Text string
}

// wordAt returns the range of a name that starts at a place.
func wordAt(start diag.Location, name string) Range {
	end := start
	end.Column += utf8.RuneCountInString(name)
	return Range{start, end}
}

// A Shader never changes, and is safe for concurrent use. It does each part of its work when first asked.
type Shader struct {
	spec   shader.Spec
	parsed *host.Shader
	err    error // from its host

	units   func() []*unit
	checked func() checked
	// hasReadAll is set once the index is made, since that meets every #include.
	hasReadAll atomic.Bool

	mutex sync.Mutex
	texts map[string][]byte // as the user has them, since a host may rewrite what the compiler sees
	lines map[string][]string
}

type checked struct {
	program     *shader.Program // nil after an error
	diagnostics diag.List
}

// Open has the shader's host read it.
func Open(spec shader.Spec) *Shader {
	s := &Shader{spec: spec, texts: map[string][]byte{spec.Source.Name: spec.Source.Text}, lines: map[string][]string{}}
	s.spec.Edited = func(file lang.File) []byte {
		if spec.Edited != nil {
			file.Text = spec.Edited(file)
		}
		s.keep(file.Name, file.Text)
		return file.Text
	}
	s.parsed, s.err = hosts.Read(s.spec.Source, s.spec.Options)
	s.units, s.checked = sync.OnceValue(s.index), sync.OnceValue(s.check)
	return s
}

// keep remembers the first text that a file is seen with.
func (s *Shader) keep(name string, text []byte) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if _, known := s.texts[name]; !known {
		s.texts[name] = text
	}
}

// Name is the path of the shader's file or folder.
func (s *Shader) Name() string { return s.spec.Source.Name }

// Text returns that of a file that the shader has read.
func (s *Shader) Text(file string) ([]byte, bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	text, known := s.texts[file]
	return text, known
}

// Reads reports whether a file is a part of the shader.
func (s *Shader) Reads(file string) bool {
	if _, known := s.Text(file); known {
		return true
	}
	s.units()
	_, known := s.Text(file)
	return known
}

// Lines returns those of a file that the shader has read, without their ends.
func (s *Shader) Lines(file string) []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if saved, known := s.texts[file]; known && s.lines[file] == nil {
		text, _ := syntax.Decode(saved) // the compiler reports one that cannot be decoded
		s.lines[file] = strings.Split(lineEnds.Replace(string(text)), "\n")
	}
	return s.lines[file]
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// around returns a place's line, cut in two at the place.
func (s *Shader) around(at diag.Location) (before, after string) {
	lines := s.Lines(at.File)
	if at.Line < 1 || at.Line > len(lines) {
		return "", ""
	}
	return cut(lines[at.Line-1], at.Column)
}

func cut(line string, column int) (before, after string) {
	offset := 0
	for ; column > 1 && offset < len(line); column-- {
		_, size := utf8.DecodeRuneInString(line[offset:])
		offset += size
	}
	return line[:offset], line[offset:]
}

func (s *Shader) index() (units []*unit) {
	defer s.hasReadAll.Store(true)
	if s.err != nil {
		return nil
	}
	var b budget.Budget
	for _, pass := range s.parsed.Passes() {
		names := shader.Index(pass, &b)
		for _, file := range pass.Unit.Files {
			s.keep(file.Name, file.Text)
		}
		for _, file := range names.Sources.Files() {
			if !file.Synthetic {
				s.keep(file.Name, file.Text)
			}
		}
		units = append(units, newUnit(s, pass, names))
	}
	return units
}

func (s *Shader) check() checked {
	var program *shader.Program
	spec, err := s.spec, s.err
	if spec.Goal = shader.ForEverything; err == nil {
		program, err = shader.Compile(s.parsed, spec)
	}
	if spec.Goal = shader.ForValue; diag.Has(err, diag.NoEntry) {
		program, err = shader.Compile(s.parsed, spec)
	}
	if list, isList := errors.AsType[diag.List](err); isList {
		return checked{diagnostics: list}
	} else if err != nil {
		return checked{diagnostics: diag.List{diag.Errorf(diag.Input, "%v", err)}}
	}
	return checked{program, program.Findings(nil)}
}

// Diagnostics returns the shader's errors, or else its warnings. A file with no entry point is checked as a library.
func (s *Shader) Diagnostics() diag.List { return s.checked().diagnostics }

// picture returns the program, or nil if the shader has errors or draws nothing.
func (s *Shader) picture() *shader.Program {
	if p := s.checked().program; p != nil && p.Spec.Goal != shader.ForValue && p.Image != nil {
		return p
	}
	return nil
}
