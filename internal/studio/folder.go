package studio

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/scene"
	"github.com/welkin-gfx/welkin/internal/host/shadertoy"
)

//go:embed blank.glsl
var blankShader []byte

var (
	shaderExtensions = []string{".glsl", ".frag", ".fs", ".shader", ".json"}
	// hasEntry tells a whole shader from a file that is only included.
	hasEntry = regexp.MustCompile(`\bmain(Image|Cubemap|VR)?\s*\(|"renderpass"|(CG|HLSL)PROGRAM`)
)

// mayOpen reports whether a path names a shader's file, or a folder of tabs, in the studio's own folder.
func (s *Server) mayOpen(path string) bool {
	if filepath.Dir(path) != s.home || slices.Contains(scene.Names(), path) {
		return false
	}
	info, err := s.disk.Stat(path)
	if err != nil {
		return false
	} else if !info.IsDir() {
		return slices.Contains(shaderExtensions, strings.ToLower(filepath.Ext(path)))
	}
	entries, _ := s.disk.ReadDir(path)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return roleOf(entry.Name()) == shadertoy.Image })
}

func roleOf(file string) shadertoy.Role {
	extension := filepath.Ext(file)
	if !slices.Contains([]string{".glsl", ".frag", ".fs", ".txt"}, strings.ToLower(extension)) {
		return shadertoy.NoRole
	}
	return shadertoy.RoleNamed(strings.TrimSuffix(file, extension))
}

// isTab reports whether the input is a folder of tabs, in which a file of that name is no shader by itself.
func (s *Server) isTab(name string) bool {
	return s.config.Input != "" && filepath.Clean(s.config.Input) == s.home && roleOf(name) != shadertoy.NoRole
}

// ownShaders lists those in the studio's folder, as a page opens them.
func (s *Server) ownShaders() (paths []string) {
	s.working.reenter()
	entries, _ := s.disk.ReadDir(s.home)
	for _, entry := range entries {
		path := filepath.Join(s.home, entry.Name())
		if slices.Contains(scene.Names(), path) {
			path = "." + string(filepath.Separator) + path
		}
		if !s.mayOpen(path) || s.isTab(entry.Name()) {
			continue
		}
		if file, err := (host.Options{Files: s.disk}).ReadSource(path); entry.IsDir() || err == nil && hasEntry.MatchString(decode(file.Text)) {
			paths = append(paths, path)
		}
	}
	return paths
}

type newRequest struct {
	Name string `json:"name"`
	From string `json:"from"` // a scene, or empty for the blank shader
}

// newShader writes a file, and returns its path.
func (s *session) newShader(r newRequest) (string, error) {
	if filepath.Ext(r.Name) == "" {
		r.Name += ".glsl"
	}
	path, taken, err := s.outputPath(r.Name, []string{".glsl", ".frag", ".fs"})
	if err != nil {
		return "", err
	} else if taken {
		return "", fmt.Errorf("%s already exists; choose another name", r.Name)
	} else if s.isTab(r.Name) {
		return "", fmt.Errorf("%s would become a tab of this folder's shader; choose another name", r.Name)
	}
	text := blankShader
	if r.From != "" {
		if text, err = scene.Source(r.From); err != nil {
			return "", err
		}
	}
	return create(s.disk, path, writeBytes(text))
}
