// Package shadertest runs shaders from Go tests, by the same path as the command line.
package shadertest

import (
	"testing"

	"github.com/welkin-gfx/welkin/internal/device/cpu"
	"github.com/welkin-gfx/welkin/internal/engine/backends"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/hosts"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// Size returns the first frame of a picture, at 60 frames a second.
func Size(width, height int) render.Frame {
	return render.Frame{Width: width, Height: height, Rate: 60}
}

// Source returns text as a file called test.glsl.
func Source(text string) host.Source {
	return host.Source{File: lang.File{Name: "test.glsl", Text: []byte(text)}}
}

// Load compiles source, under settings that are written as name=value.
func Load(source string, settings ...string) (*shader.Program, error) {
	parsed, err := hosts.Read(Source(source), host.Options{})
	if err != nil {
		return nil, err
	}
	return Program(parsed, settings...)
}

// Program is Load for a shader that a host has already read.
func Program(parsed *host.Shader, settings ...string) (_ *shader.Program, err error) {
	var spec shader.Spec
	if spec.Settings, err = param.Parse(settings...); err != nil {
		return nil, err
	}
	return shader.Compile(parsed, spec)
}

// Compile returns a renderer of source.
func Compile(source string, options render.Options, settings ...string) (*render.Renderer, error) {
	parsed, err := hosts.Read(Source(source), host.Options{})
	if err != nil {
		return nil, err
	}
	return Renderer(parsed, options, settings...)
}

// Renderer is Compile for a shader that a host has already read.
func Renderer(parsed *host.Shader, options render.Options, settings ...string) (*render.Renderer, error) {
	program, err := Program(parsed, settings...)
	if err != nil {
		return nil, err
	}
	return render.New(program, options)
}

// Devices returns one for each of this processor's back ends.
func Devices() (devices []*cpu.Device) {
	for _, e := range backends.Available() {
		devices = append(devices, &cpu.Device{Engine: e})
	}
	return devices
}

// Try draws a frame. The picture's top row is first.
func Try(t testing.TB, source string, frame render.Frame, options render.Options, settings ...string) (imageio.Picture, error) {
	r, err := Compile(source, options, settings...)
	if err != nil {
		return imageio.Picture{}, err
	}
	picture := r.NewPicture(frame.Width, frame.Height)
	return picture, r.Draw(t.Context(), frame, picture)
}

// Draw is Try for a shader that must work.
func Draw(t testing.TB, source string, frame render.Frame, options render.Options, settings ...string) imageio.Picture {
	t.Helper()
	picture, err := Try(t, source, frame, options, settings...)
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

// Pixels returns the shader's own numbers, a row at a time from the bottom, as gl_FragCoord counts.
func Pixels(t testing.TB, source string, frame render.Frame) [][4]float32 {
	t.Helper()
	picture := Draw(t, source, frame, render.Options{Floats: true})
	pixels := make([][4]float32, frame.Width*frame.Height)
	for i := range pixels {
		pixels[i] = [4]float32(picture.Floats[4*((frame.Height-1-i/frame.Width)*frame.Width+i%frame.Width):])
	}
	return pixels
}
