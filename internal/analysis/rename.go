package analysis

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
)

// Renameable returns the range of the name at a place, or why it cannot change.
func (s *Shader) Renameable(at diag.Location) (Range, error) {
	w, found := s.nameAt(at)
	if !found {
		return Range{}, errors.New("there is no name here")
	}
	return w.Range, checkOwned(w.text, s.meanings(w))
}

func checkOwned(name string, meanings []meaning) error {
	if len(meanings) == 0 {
		return fmt.Errorf("this shader does not declare '%s'", name)
	}
	for _, m := range meanings {
		if at, found := m.place(); !found || host.IsBuiltIn(at.Start.File) {
			return fmt.Errorf("'%s' belongs to the language, the host or the library, so it cannot be renamed", name)
		}
	}
	return nil
}

// Rename returns where a new name must go to rename the thing at a place, in all the shaders of its project. It compiles the result,
// and refuses a change that would break a shader, or make any name mean something else.
func (w *Workspace) Rename(ctx context.Context, at diag.Location, name string) (Places, error) {
	w = w.Reread()
	g, err := w.search(ctx, at)
	if err != nil {
		return Places{}, err
	} else if g.name == "" {
		return Places{}, errors.New("there is no name here")
	} else if err := checkOwned(g.name, g.meanings); err != nil {
		return Places{}, err
	} else if !isName(name) || g.meanings[0].unit.Dialect.IsKeyword(name) {
		return Places{}, fmt.Errorf("%.40q cannot be a name", name)
	}
	before := slices.DeleteFunc(slices.Clone(g.shaders), func(s *Shader) bool {
		return !slices.ContainsFunc(g.places, func(at diag.Location) bool { return s.Reads(at.File) })
	})
	next, moved := w.renamed(g, name)
	var after []*Shader
	for _, old := range before {
		after = append(after, next.load(old.Name(), old.spec.Source.Folder))
		if err := ctx.Err(); err != nil {
			return Places{}, err
		} else if fault := worsened(old, after[len(after)-1]); fault != "" {
			return Places{}, fmt.Errorf("renaming '%s' to '%s' would break %s: %s", g.name, name, filepath.Base(old.Name()), fault)
		}
	}
	if !slices.Equal(groupAt(after, name, moved[0]).places, moved) {
		return Places{}, fmt.Errorf("renaming '%s' would confuse it with another '%s'", g.name, name)
	}
	return g.found(), nil
}

// renamed returns the workspace with a new name at a group's places, and where those places then are.
func (w *Workspace) renamed(g group, name string) (next *Workspace, moved []diag.Location) {
	edited, shift := g.found().lines, 0
	for file, lines := range edited {
		edited[file] = slices.Clone(lines)
	}
	for i, at := range g.places {
		if i > 0 && (g.places[i-1].File != at.File || g.places[i-1].Line != at.Line) {
			shift = 0
		}
		at.Column, shift = at.Column+shift, shift+len(name)-len(g.name)
		line := &edited[at.File][at.Line-1]
		before, after := cut(*line, at.Column)
		*line, moved = before+name+after[len(g.name):], append(moved, at)
	}
	next = w.Reread()
	for file, lines := range edited {
		next.open[file] = []byte(strings.Join(lines, "\n"))
	}
	return next, moved
}

// worsened says what has gone wrong with a shader, if anything. A new warning that a uniform has no value, or a
// sampler no picture, means that the host knew it by its old name.
func worsened(before, after *Shader) string {
	count := func(s *Shader, like diag.Diagnostic) (n int) {
		for _, d := range s.Diagnostics() {
			if d.Code == like.Code && d.Severity == like.Severity {
				n++
			}
		}
		return n
	}
	for _, d := range after.Diagnostics() {
		if (d.Severity == diag.Error || d.Code == diag.UnsetUniform || d.Code == diag.Channel) && count(after, d) > count(before, d) {
			return d.Message
		}
	}
	if old, now := before.checked().program, after.checked().program; old != nil && now != nil && old.Spec.Goal != now.Spec.Goal {
		return "its host finds the entry point by name"
	}
	return ""
}
