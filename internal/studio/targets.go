package studio

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/welkin-gfx/welkin/internal/export"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// exportShader writes a page or a Unity shader, as welkin export does.
func (s *session) exportShader(j job, p *exportPlan) (*exported, error) {
	spec := shader.Spec{Goal: shader.ForEverything}
	var keys func() *host.Keys
	if p.target == "html" {
		keys = func() *host.Keys { return new(host.Keys) }
	} else if p.Skybox {
		spec.Projection = host.Equirect
	}
	program, err := s.editor.project.read(edit{Drafts: p.Drafts, Settings: p.Settings}, keys, nil).loadAs(spec)
	if err != nil {
		return nil, err
	}
	files, warnings, err := p.filesOf(program)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, file := range files {
		real, err := destination(s.disk, file.Path)
		if err != nil {
			return nil, err
		} else if err := protect(program.Shader, file.Path); err != nil {
			return nil, err
		} else if _, err := os.Lstat(real); err == nil && !p.Replace && len(files) > 1 {
			return nil, fmt.Errorf("%s already exists; choose another name", filepath.Base(file.Path))
		}
		paths = append(paths, real)
	}
	writeTo := func(paths ...string) error {
		return imageio.WriteFiles(paths, func(writers []io.Writer) error {
			for i, file := range files {
				if err := file.Write(j, writers[i]); err != nil {
					return err
				}
			}
			return j.Err()
		})
	}
	result := &exported{p.path, len(files) - 1, p.notes(slices.Concat(program.Warnings, warnings))}
	if len(files) > 1 {
		return result, writeTo(paths...) // they refer to each other, so none can take another name
	}
	result.Path, err = s.put(p, func(path string) error { return writeTo(path) })
	return result, err
}

// filesOf returns what to write, with the plan's own file first.
func (p *exportPlan) filesOf(program *shader.Program) ([]export.File, diag.List, error) {
	if p.target == "html" {
		page, warnings, err := export.HTML(p.path, program, !p.NoControls)
		return []export.File{page}, warnings, err
	}
	return export.UnityFiles(p.path, program, export.UnityOptions{URP: p.URP, Skybox: p.Skybox})
}
