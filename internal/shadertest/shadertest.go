// Package shadertest runs shaders from Go tests, by the same path as the command line.
package shadertest

import (
	"testing"

	"github.com/welkin-gfx/welkin/internal/engine/backends"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/render"
)

// Size returns the first frame of a picture, at 60 frames a second.
func Size(width, height int) render.Frame {
	return render.Frame{Width: width, Height: height, Rate: 60}
}

// Compile compiles source as a file called test.glsl. With no engine in the options it takes the fastest.
func Compile(source string, options render.Options) (*render.Renderer, error) {
	if options.Engine == nil {
		options.Engine = backends.Available()[0]
	}
	shader, err := host.Parse(lang.File{Name: "test.glsl", Text: []byte(source)}, host.Options{})
	if err != nil {
		return nil, err
	}
	return render.New(shader, options)
}

// Try draws a frame. The picture's top row is first.
func Try(t testing.TB, source string, frame render.Frame, options render.Options) (imageio.Picture, error) {
	r, err := Compile(source, options)
	if err != nil {
		return imageio.Picture{}, err
	}
	picture := r.NewPicture(frame.Width, frame.Height)
	return picture, r.Draw(t.Context(), frame, picture)
}

// Draw is Try for a shader that must work.
func Draw(t testing.TB, source string, frame render.Frame, options render.Options) imageio.Picture {
	t.Helper()
	picture, err := Try(t, source, frame, options)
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
