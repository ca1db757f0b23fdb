package shader

import (
	"strings"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/scene"
	"github.com/welkin-gfx/welkin/internal/lang"
)

// A Scene describes a built-in shader.
type Scene struct {
	Name        string           `json:"name"`
	Description string           `json:"description"`
	Parameters  []SceneParameter `json:"parameters"`
}

// A SceneParameter is a parameter whose comment gives its range, or says that it is a colour.
type SceneParameter struct {
	Name        string    `json:"name"`
	Type        string    `json:"type"`
	Default     []float64 `json:"default"`
	Range       []float64 `json:"range,omitempty"`
	Colour      bool      `json:"colour,omitempty"`
	Description string    `json:"description"`
}

// SceneSource returns a built-in scene, ready for a Spec.
func SceneSource(name string) (host.Source, error) {
	text, err := scene.Source(name)
	return host.Source{File: lang.File{Name: name, Text: text}}, err
}

// DescribeScene reads a scene's first line and its parameters.
func DescribeScene(name string) (*Scene, error) {
	source, err := SceneSource(name)
	if err != nil {
		return nil, err
	}
	program, err := Load(Spec{Source: source, Goal: ForValue})
	if err != nil {
		return nil, err
	}
	first, _, _ := strings.Cut(string(source.Text), "\n")
	s := &Scene{Name: name}
	if description, ok := strings.CutPrefix(first, "// "); ok { // a lesson's step has none
		s.Description = description
	}
	for _, p := range program.Parameters() {
		if p.Range != nil || p.Colour {
			s.Parameters = append(s.Parameters, SceneParameter{p.Name, p.Type.Name, p.Default, p.Range, p.Colour, p.Description})
		}
	}
	return s, nil
}
