// Package scene reads the built-in scenes.
package scene

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lessons"
	"github.com/welkin-gfx/welkin/shaders"
)

const extension = ".glsl"

// Names lists the scenes in alphabetical order.
func Names() []string {
	names, _ := fs.Glob(shaders.Scenes, "*"+extension)
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, extension)
	}
	return names
}

// Source returns the GLSL of a scene, or of a lesson's step.
func Source(name string) ([]byte, error) {
	text, err := fs.ReadFile(shaders.Scenes, name+extension)
	if err == nil {
		return text, nil
	}
	if text := lessons.Source(name); text != nil {
		return text, nil
	}
	if near := diag.Suggest(name, Names()); near != "" {
		return nil, fmt.Errorf("there is no scene %q; did you mean '%s'?", name, near)
	}
	return nil, fmt.Errorf("there is no scene %q; the scenes are %s", name, strings.Join(Names(), ", "))
}

// Named returns the scene that an input stands for, or nil. A bare name is a scene's, unless a file has it.
func Named(input string) ([]byte, error) {
	if strings.HasPrefix(input, "https://") || strings.HasPrefix(input, "http://") {
		return nil, fmt.Errorf("%s is a web address, and welkin fetches nothing: save the shader's code or its JSON in a file", input)
	}
	if info, err := os.Stat(input); strings.ContainsAny(input, `./\`) || err == nil && !(info.IsDir() && slices.Contains(Names(), input)) {
		return nil, nil
	}
	text, err := Source(input)
	if err != nil {
		return nil, fmt.Errorf("there is no file %q, and %w", input, err)
	}
	return text, nil
}
