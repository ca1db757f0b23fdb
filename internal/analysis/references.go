package analysis

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
)

// A group is the places at which a name must be spelled alike, and what it means at them. It has several meanings if a
// Common tab or an include is compiled more than once, or if a macro's body names another thing at each expansion.
type group struct {
	name     string
	places   []diag.Location // in order
	meanings []meaning
	shaders  []*Shader
}

// groupAt joins places that share a meaning, and meanings that share a place, until there are no more.
func groupAt(shaders []*Shader, name string, start diag.Location) group {
	meaningsAt, placesOf := map[diag.Location][]meaning{}, map[meaning][]diag.Location{}
	for _, s := range shaders {
		resolved := s.resolved(name)
		for _, file := range s.files() {
			for _, w := range s.wordsIn(file, name) {
				meanings := resolved[w.Start]
				if meanings == nil {
					meanings = s.guessed(w)
				}
				for _, m := range meanings {
					meaningsAt[w.Start], placesOf[m] = append(meaningsAt[w.Start], m), append(placesOf[m], w.Start)
				}
			}
		}
	}
	g, seen := group{name: name, shaders: shaders, places: []diag.Location{start}}, map[diag.Location]bool{start: true}
	for i := 0; i < len(g.places); i++ {
		for _, m := range meaningsAt[g.places[i]] {
			if placesOf[m] != nil {
				g.meanings = append(g.meanings, m)
			}
			for _, at := range placesOf[m] {
				if !seen[at] {
					seen[at], g.places = true, append(g.places, at)
				}
			}
			delete(placesOf, m)
		}
	}
	slices.SortFunc(g.places, compare)
	return g
}

func (s *Shader) files() []string {
	s.units()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Sorted(maps.Keys(s.texts))
}

// Places are those of a name, in the files of several shaders.
type Places struct {
	Ranges []Range
	lines  map[string][]string
}

// Lines returns those of a file that has one of the places.
func (p Places) Lines(file string) []string { return p.lines[file] }

func (g group) found() Places {
	p := Places{lines: map[string][]string{}}
	for _, at := range g.places {
		p.Ranges = append(p.Ranges, wordAt(at, g.name))
		for i := 0; p.lines[at.File] == nil && i < len(g.shaders); i++ {
			p.lines[at.File] = g.shaders[i].Lines(at.File)
		}
	}
	return p
}

// Occurrences returns where the thing named at a place stands in that file.
func (s *Shader) Occurrences(at diag.Location) []Range {
	w, found := s.nameAt(at)
	if !found {
		return nil
	}
	return slices.DeleteFunc(groupAt([]*Shader{s}, w.text, w.Start).found().Ranges, func(r Range) bool { return r.Start.File != at.File })
}

// References returns every place of the thing named at a place, in all the shaders of its project.
func (w *Workspace) References(ctx context.Context, at diag.Location) (Places, error) {
	g, err := w.Reread().search(ctx, at)
	return g.found(), err
}

// search returns a name's group among all the shaders that might share in it.
func (w *Workspace) search(ctx context.Context, at diag.Location) (g group, err error) {
	s := w.ShaderOf(at.File)
	name, found := s.nameAt(at)
	if !found {
		return g, nil
	}
	g, paths := groupAt([]*Shader{s}, name.text, name.Start), w.Open()
	if len(g.meanings) == 0 || slices.ContainsFunc(g.meanings, func(m meaning) bool { return m.Scope == diag.Span{} }) {
		if paths, err = w.filesNaming(ctx, at.File, name.text); err != nil {
			return group{}, err
		}
	}
	return groupAt(w.shadersOf(paths), name.text, name.Start), ctx.Err()
}

func (w *Workspace) shadersOf(paths []string) (shaders []*Shader) {
	for _, path := range paths {
		if s := w.own(path); !slices.Contains(shaders, s) {
			shaders = append(shaders, s)
		}
	}
	return shaders
}

// maxSearched bounds the files and folders that one search lists.
const maxSearched = 200_000

// SourceExtensions are those of the files that a search reads.
const SourceExtensions = "glsl,frag,fs,fsh,vs,vert,inc,glslinc,shader,cginc,cg,hlsl"

func isSource(path string) bool {
	return slices.Contains(strings.Split(SourceExtensions, ","), strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
}

// filesNaming returns the open files, the sources that have a name in them, and those that may include any of these.
// It looks only where a render of the file at path may read.
func (w *Workspace) filesNaming(ctx context.Context, path, name string) ([]string, error) {
	options := w.options
	options.Files = w.disk(host.Source{File: lang.File{Name: path}})
	top := filepath.Dir(path)
	for parent := filepath.Dir(top); parent != top; parent = filepath.Dir(top) {
		if _, err := options.Files.Stat(parent); err != nil {
			break
		}
		top = parent
	}
	found, includes := w.Open(), map[string][]byte{}
	folders, listed := []string{top}, 0
	for ; len(folders) > 0 && ctx.Err() == nil; folders = folders[1:] {
		entries, _ := options.Files.ReadDir(folders[0]) // a folder that cannot be read has nothing to change
		if listed += len(entries); listed > maxSearched {
			return nil, fmt.Errorf("%s holds more than %d files, which is too many to search; keep the shaders in a folder or a repository of their own", top, maxSearched)
		}
		for _, entry := range entries {
			path := filepath.Join(folders[0], entry.Name())
			if entry.IsDir() && entry.Name() != "node_modules" {
				folders = append(folders, path)
			} else if entry.Type().IsRegular() && isSource(path) {
				if file, _ := options.ReadSource(path); host.Places(file.Text, name, 1) != nil {
					found = append(found, path)
				} else if lines := linesNamingFiles(file.Text); lines != nil {
					includes[path] = lines
				}
			}
		}
	}
	for i := 0; i < len(found); i++ {
		for path, lines := range includes {
			if bytes.Contains(lines, []byte(filepath.Base(found[i]))) {
				found = append(found, path)
				delete(includes, path)
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found), ctx.Err()
}

func linesNamingFiles(text []byte) (lines []byte) {
	for line := range bytes.Lines(text) {
		if bytes.Contains(line, []byte("include")) || bytes.Contains(line, []byte("#iChannel")) {
			lines = append(lines, line...)
		}
	}
	return lines
}
