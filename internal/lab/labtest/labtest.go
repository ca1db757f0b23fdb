// Package labtest opens shaders for the lab's tests.
package labtest

import (
	"testing"

	"github.com/welkin-gfx/welkin/internal/engine/backends"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/render"
)

// Open compiles source as a file called test.glsl, to be drawn in floats by the fastest engine.
func Open(t testing.TB, source string, frame render.Frame) *lab.Subject {
	t.Helper()
	shader, err := host.Parse(lang.File{Name: "test.glsl", Text: []byte(source)}, host.Options{})
	if err != nil {
		t.Fatal(err)
	}
	subject, err := lab.Open(shader, frame, render.Options{Engine: backends.Available()[0], Floats: true})
	if err != nil {
		t.Fatal(err)
	}
	return subject
}
