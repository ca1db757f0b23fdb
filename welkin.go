// Package welkin draws fragment shaders on the CPU, with no GPU, driver or cgo.
//
// Get a [Shader] from source text with [Compile], from a file with [Load], or from the built-in skies,
// clouds and seas with [Scene]. Then ask it for any [Frame], as an image or as the shader's own floats,
// or call one of its functions over many points with [Shader.Function].
// A frame has the same bits as the welkin command's, on every processor and at any number of threads.
//
// The source may be GLSL as Shadertoy or glslCanvas take it, Shadertoy's JSON for one shader, or Unity's
// ShaderLab or Cg. Its text tells which.
//
// A shader can name files, as in #include, but it reads only from the places that [Options] names and, if it comes from
// [Load], from its own folder and the git repository or Unity project that holds it. Below those, no part of a path may
// start with a dot, and a link counts as the place that it leads to.
//
// Messages are those of the command, so their advice may name its flags: --set is [Options.Parameters],
// --channel is [Options.Channels], -I is [Options.IncludeDirs] and --media is [Options.MediaDir].
package welkin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"sync"

	"github.com/welkin-gfx/welkin/internal/files"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/scene"
	"github.com/welkin-gfx/welkin/internal/host/shadertoy"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// A Shader is compiled and ready to draw. It comes from [Compile], [Load], [LoadFS] or [Scene]. It never changes, and
// there is nothing to close.
//
// It is safe for concurrent use, and frames are drawn side by side. What a call returns never depends on those before
// it: a shader that reads its own earlier frames draws them all, up to the one asked for, so it is quickest when asked
// for them in order.
type Shader struct {
	program   *shader.Program
	options   render.Options
	renderers *pool // nil with FunctionsOnly
	// functions holds a *Function for each functionKey. Like the renderers, it is shared by shaders that differ only in uniforms.
	functions *sync.Map
}

// Compile compiles source text. Diagnostics call it "<source>". It may read only the files and folders that the
// options name. The options may be nil.
//
// If the code does not compile, the error is an [*Error]. Other faults, such as a bad option or damaged
// JSON, are plain errors.
func Compile(source string, options *Options) (*Shader, error) {
	return compile(host.Source{File: lang.File{Name: "<source>", Text: []byte(source)}}, options, namedOnly)
}

// Load is like [Compile] for a shader's file, or for a folder with a file for each of Shadertoy's tabs:
// Image.glsl, and any of Common.glsl, "Buffer A.glsl" and the rest. The files that a shader names are
// looked for beside it.
func Load(path string, options *Options) (*Shader, error) {
	source, err := host.Open(path)
	if err != nil {
		return nil, err
	}
	return compile(source, options, func(o host.Options) files.FS { return files.NewDisk(o.Allowed(source)) })
}

// LoadFS is like [Load] for a file or a folder in a file system, such as an embed.FS. Every path that the shader or
// the options name is then in fsys, and nothing is read from the disk, so video and sound cannot be bound.
// If ctx ends first, it returns ctx.Err().
func LoadFS(ctx context.Context, fsys fs.FS, name string, options *Options) (*Shader, error) {
	// The context is for this call, but Shader.With may need to read more later.
	reading, abandon := context.WithCancel(context.Background())
	defer context.AfterFunc(ctx, abandon)()
	info, err := fs.Stat(fsys, name)
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	source, own := host.Source{File: lang.File{Name: name}, Folder: info.IsDir()}, name
	if !source.Folder {
		own = path.Dir(name)
		if source.File, err = (host.Options{Files: files.Within(reading, fsys, name)}).ReadSource(name); err != nil {
			return nil, err
		}
	}
	spec, drawing, err := options.resolve()
	if err != nil {
		return nil, err
	}
	spec.Source, spec.Files = source, files.Within(reading, fsys, own)
	var s *Shader
	done := make(chan error, 1)
	go func() {
		var err error
		s, err = load(spec, drawing)
		done <- err
	}()
	select {
	case err := <-done:
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		return s, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Scene is like [Compile] for one of the built-in [Scenes].
func Scene(name string, options *Options) (*Shader, error) {
	source, err := shader.SceneSource(name)
	if err != nil {
		return nil, err
	}
	return compile(source, options, namedOnly)
}

// Scenes returns the names of the built-in scenes, in alphabetical order.
func Scenes() []string { return scene.Names() }

func namedOnly(o host.Options) files.FS { return files.NewDisk(o.Named()) }

func compile(source host.Source, options *Options, readable func(host.Options) files.FS) (*Shader, error) {
	spec, drawing, err := options.resolve()
	if err != nil {
		return nil, err
	}
	spec.Source, spec.Files = source, readable(spec.Options)
	return load(spec, drawing)
}

func load(spec shader.Spec, drawing render.Options) (*Shader, error) {
	program, err := shader.Load(spec)
	if several, ok := errors.AsType[*shadertoy.SeveralError](err); ok {
		return nil, fmt.Errorf("%s holds %d shaders: give the JSON of only one", spec.Source.Name, several.Count)
	} else if err != nil {
		return nil, exportError(err)
	}
	return newShader(program, drawing)
}

func newShader(program *shader.Program, options render.Options) (s *Shader, err error) {
	if s = (&Shader{program: program, options: options, functions: new(sync.Map)}); program.Spec.Goal == shader.ForValue {
		return s, nil
	}
	if s.renderers, err = newPool(program, options); err != nil {
		return nil, exportError(err)
	}
	return s, nil
}

// Warnings returns what was suspect about the shader, but did not stop it from compiling.
func (s *Shader) Warnings() []Diagnostic { return exportDiagnostics(s.program.Warnings) }
