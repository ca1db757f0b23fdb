package render_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/hosts"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
	"github.com/welkin-gfx/welkin/internal/shadertest"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// summing adds up 1 and iMouse.x over its frames, and so shows which of them were drawn with which mouse.
func summing(t *testing.T) *render.Renderer {
	r, err := shadertest.Compile(`#iChannel0 "self"
		void mainImage(out vec4 O, vec2 U) { O = texelFetch(iChannel0, ivec2(U), 0) + vec4(1, iMouse.x, 0, 0); }`, render.Options{Floats: true})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestFeedbackCarriesOnOrStartsAgain(t *testing.T) {
	r := summing(t)
	for _, c := range []struct {
		width, index int
		mouse        float64
		want         [2]float32
	}{
		{3, 2, 1, [2]float32{3, 3}},
		{3, 2, 1, [2]float32{3, 3}},     // the same frame
		{3, 4, 10, [2]float32{5, 23}},   // on from the last
		{3, 1, 100, [2]float32{2, 200}}, // an earlier one
		{5, 2, 1, [2]float32{3, 3}},     // another size
		{5, -7, 1, [2]float32{1, 1}},    // before the start
		{5, 0, 1, [2]float32{1, 1}},
	} {
		frame := shadertest.Size(c.width, 3).AtIndex(c.index)
		frame.Mouse[0] = c.mouse
		picture := r.NewPicture(c.width, 3)
		if err := r.Draw(t.Context(), frame, picture); err != nil {
			t.Fatal(err)
		}
		for pixel := range slices.Chunk(picture.Floats, 4) {
			if [2]float32(pixel) != c.want {
				t.Fatalf("%+v: got %v", c, pixel)
			}
		}
	}
}

func TestAnInterruptedFrameLeavesNoTrace(t *testing.T) {
	r, frame := summing(t), shadertest.Size(1, 1)
	picture := r.NewPicture(1, 1)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if err := r.Draw(ended, frame.AtIndex(1<<30), picture); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if err := r.Draw(t.Context(), frame.AtIndex(3), picture); err != nil || picture.Floats[0] != 4 {
		t.Fatalf("got %v and %v", picture.Floats, err)
	}
}

func TestBuffersPastTheLimitAreRefused(t *testing.T) {
	err := summing(t).Stream(t.Context(), shadertest.Size(16384, 16384), nil)
	if err == nil || !strings.Contains(err.Error(), "would take 8192 MiB, and the limit is 4096 MiB") {
		t.Fatalf("got %v", err)
	}
}

func TestSoundNumbersItsSamples(t *testing.T) {
	for source, want := range map[string]func(n int) [2]float32{
		"// vec2 mainSound(float t)\nvec2 mainSound(int n, float t) { return vec2(n, t); }": func(n int) [2]float32 { return [2]float32{float32(n), float32(n) / 44100} },
		"vec2 mainSound(in float t) { return vec2(t, iSampleRate); }":                       func(n int) [2]float32 { return [2]float32{float32(n) / 44100, 44100} },
	} {
		program, err := shader.Load(shader.Spec{Source: shadertest.Source(source), Goal: shader.ForSound})
		if err != nil {
			t.Fatal(err)
		}
		sound, err := render.NewSound(program, render.Options{})
		if err != nil {
			t.Fatal(err)
		}
		const first, count = 131000, 300 // over the end of a block
		next := first
		err = sound.Stream(t.Context(), first, count, func(samples [][2]float32) error {
			for _, sample := range samples {
				if sample != want(next) {
					t.Fatalf("sample %d is %v, want %v", next, sample, want(next))
				}
				next++
			}
			return nil
		})
		if err != nil || next != first+count {
			t.Fatalf("it ended at sample %d with %v", next, err)
		}
	}
}

// Every tab has all of Common's functions, whichever it calls.
func TestADiscardThatIsNeverCalledCountsForNothing(t *testing.T) {
	r, err := shadertest.Compile(`uniform sampler2D u_buffer0;
		void unused() { discard; }
		#ifdef BUFFER_0
		void main() { gl_FragColor = vec4(0); }
		#else
		void main() { gl_FragColor = texture2D(u_buffer0, vec2(0)); }
		#endif`, render.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if err := r.Draw(t.Context(), shadertest.Size(1, 1), r.NewPicture(1, 1)); err != nil {
		t.Fatal(err)
	}
	if !r.HasBuffers() || r.FeedsBack() || r.FrameWarnings() != nil {
		t.Errorf("buffers: %t, feedback: %t, warnings: %v", r.HasBuffers(), r.FeedsBack(), r.FrameWarnings())
	}
}

func TestRetuningMayBringMipmapsIntoUse(t *testing.T) {
	const source = `#define BLUR 0
		void mainImage(out vec4 O, vec2 U) {
			O = vec4(texelFetch(iChannel0, ivec2(U), 0).x + 1.0, texelFetch(iChannel1, ivec2(0), 0).x, 0, 0);
		#if BLUR
			O.zw = vec2(textureLod(iChannel2, vec2(0.25), 1.0).x, textureLod(iChannel3, vec2(0.25), 1.0).x);
		#endif
		}`
	shader, err := hosts.Read(host.Source{File: lang.File{Name: "s", Text: []byte(source)}}, host.Options{Channels: []host.Channel{
		{Sampler: "0", Source: "self"},
		{Sampler: "1", Source: "halves", Picture: &imageio.Picture{Width: 2, Height: 1, Floats: []float32{0, 0, 0, 0, 1, 1, 1, 1}}},
		{Sampler: "2", Source: "self", Filter: new(texture.Mipmap)},
	}})
	if err != nil {
		t.Fatal(err)
	}
	inputs := shader.Buffers[0].Inputs
	halves := inputs["iChannel1"].Media
	inputs["iChannel1"], inputs["iChannel3"] = host.Input{Media: halves}, host.Input{Media: halves, Filter: texture.Mipmap}
	r, err := shadertest.Renderer(shader, render.Options{Floats: true})
	if err != nil {
		t.Fatal(err)
	}
	frame, picture := shadertest.Size(2, 2), r.NewPicture(2, 2)
	first := r.Draw(t.Context(), frame, picture)
	r.SetProgram(must(r.Program().With(must(param.Parse("BLUR=1")))))
	err = errors.Join(first, r.Draw(t.Context(), frame.AtIndex(1), picture))
	if got, want := [4]float32(picture.Floats), [4]float32{2, 0, 1, 0.5}; err != nil || got != want {
		t.Errorf("got %v and %v, want %v", got, err, want)
	}
}

func TestUnsetUniformsAreListedOnce(t *testing.T) {
	r, err := shadertest.Compile(`uniform sampler2D u_buffer0;
		uniform float u_time, bare, unread, given = 1.0;
		void main() { gl_FragColor = vec4(u_time, bare, given, 0);
		#ifndef BUFFER_0
			gl_FragColor += texture2D(u_buffer0, vec2(0));
		#endif
		}`, render.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(r.Program().Unset(), []string{"bare"}) {
		t.Errorf("got %q", r.Program().Unset())
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
