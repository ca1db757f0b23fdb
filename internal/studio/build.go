package studio

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/uniform"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// An edit holds the page's unsaved text and settings.
type edit struct {
	Revision int               `json:"revision"`
	Drafts   map[string]string `json:"drafts"`   // by the documents' names
	Settings []string          `json:"settings"` // as --set has them
	View     string            `json:"view"`     // the buffer to show, or empty for the picture
	// Moved is the setting that the edit amounts to, if it comes from a control.
	Moved string `json:"moved"`
	// Unsent names the documents for which the browser has kept text, and which the page has not been sent yet.
	Unsent []string `json:"unsent"`
}

// A build is an edit, compiled. The page is sent the exported part.
type build struct {
	Serial     int       `json:"serial"`
	Revision   int       `json:"revision"`
	Works      bool      `json:"works"` // if not, only Problems says anything
	Problems   []problem `json:"problems"`
	Controls   []control `json:"controls"`
	Buffers    []string  `json:"buffers"`
	View       string    `json:"view"`
	FeedsBack  bool      `json:"feedsBack"`
	ReadsMouse bool      `json:"readsMouse"`
	ReadsKeys  bool      `json:"readsKeys"`
	ReadsClip  bool      `json:"readsClip"` // a film or a song
	HasRays    bool      `json:"hasRays"`   // it can be drawn as a panorama
	HasSound   bool      `json:"hasSound"`  // of mainSound
	Songs      []string  `json:"songs"`     // their routes

	snapshot *snapshot
	program  *shader.Program
	renderer *render.Renderer
	// soundProgram compiles mainSound when it is first played.
	soundProgram func() (*shader.Program, error)
}

// A problem is a diagnostic. Its columns count code points, and its line is 0 if it has no place.
type problem struct {
	Severity string `json:"severity"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	Column   int    `json:"column"`
	Length   int    `json:"length"`
	Message  string `json:"message"`
}

func compile(r *snapshot, e edit, serial int) *build {
	b := &build{Serial: serial, Revision: e.Revision, snapshot: r, Problems: []problem{}, Buffers: []string{}, Controls: []control{}, Songs: []string{}}
	b.soundProgram = sync.OnceValues(func() (*shader.Program, error) { return r.load(shader.ForFilm, "") })
	b.report(b.compile(e.View))
	return b
}

func (b *build) compile(view string) (err error) {
	b.program, err = b.snapshot.load(shader.ForEditor, view)
	if _, gone := errors.AsType[*shader.NoSuchPass](err); gone {
		b.program, err = b.snapshot.load(shader.ForEditor, "")
	}
	if err != nil {
		return err
	}
	program := b.program
	if b.renderer, err = render.New(program, b.snapshot.config.Render); err != nil {
		return err
	}
	b.Works, b.FeedsBack, b.View = true, b.renderer.FeedsBack(), program.Spec.Pass
	b.Buffers, b.Controls = append(b.Buffers, program.Viewable()...), controlsOf(program)
	b.report(program.Warnings)
	b.report(program.Lint(nil))
	for _, fault := range program.Faults {
		b.report(fault)
	}
	for _, pass := range program.All() {
		b.ReadsMouse = b.ReadsMouse || slices.ContainsFunc(pass.Uniforms, func(u shader.Uniform) bool { return u.Meaning == uniform.Mouse })
		b.ReadsKeys = b.ReadsKeys || slices.ContainsFunc(pass.Bindings, func(b shader.Binding) bool { return b.Picture != nil && b.Picture.Media.Keyboard })
		b.ReadsClip = b.ReadsClip || slices.ContainsFunc(pass.Bindings, func(b shader.Binding) bool { return b.Picture != nil && b.Picture.Media.File != "" })
	}
	b.HasSound = program.Shader.Sound != nil
	b.HasRays = program.Shader.Image.HasRays() || slices.ContainsFunc(program.Shader.Buffers, func(p *host.Pass) bool { return p.Cube })
	return nil
}

// with returns the build with other values for uniforms, and compiles nothing. It returns nil if it cannot.
func (b *build) with(moved []string) *build {
	isCompiledIn := func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return !b.program.IsLive(name)
	}
	if b == nil || len(moved) == 0 || slices.ContainsFunc(moved, isCompiledIn) {
		return nil
	}
	next := *b
	settings, err := b.program.Spec.Settings.With(moved...)
	if err == nil {
		next.program, err = b.program.With(settings)
	}
	if err == nil {
		next.renderer, err = render.New(next.program, b.snapshot.config.Render)
	}
	if err != nil {
		return nil
	}
	return &next
}

func (b *build) report(err error) {
	for _, p := range problemsOf(err) {
		if !slices.Contains(b.Problems, p) { // passes share code
			b.Problems = append(b.Problems, p)
		}
	}
}

func problemsOf(err error) (problems []problem) {
	list, isList := errors.AsType[diag.List](err)
	if err != nil && !isList {
		return []problem{{Severity: diag.Error.String(), Message: err.Error()}}
	}
	for _, d := range list {
		p := problem{d.Severity.String(), d.Location.File, d.Location.Line, d.Location.Column, len(strings.TrimSpace(d.Marker)), d.Message}
		if d.End.Line == d.Location.Line && d.End.Column > d.Location.Column {
			p.Length = d.End.Column - d.Location.Column
		}
		for _, note := range d.Notes {
			if p.Message += "\n" + note.Message; note.Location.Line > 0 {
				p.Message += " (" + note.Location.String() + ")"
			}
		}
		problems = append(problems, p)
	}
	return problems
}
