package render_test

import (
	"image"
	"slices"
	"testing"

	"github.com/welkin-gfx/welkin/internal/device"
	"github.com/welkin-gfx/welkin/internal/device/cpu"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
	"github.com/welkin-gfx/welkin/internal/shadertest"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// showingVolume returns a renderer of a volume of 5x3x4, which reads a pass that feeds back and asks for the volume's size.
func showingVolume(words, value string, options render.Options) *render.Renderer {
	source := `uniform sampler2D sum; uniform sampler3D volume;
		#pragma welkin pass sum = add size(1, 1)
		#pragma welkin pass volume = fill size(5, 3, 4) ` + words + `
		float add(vec2 t) { return texture(sum, t).x + 0.1 / float(textureSize(volume, 0).z); }
		vec4 fill(vec3 t) {
			if (t.x == t.z) discard;
			return vec4(` + value + `, texture(sum, t.xy).x);
		}`
	options.Resolution = image.Pt(8, 8)
	return must(render.New(must(shader.Load(shader.Spec{Source: shadertest.Source(source), Pass: "volume"})), options))
}

func TestSlicesAreThoseOfTheWholeVolume(t *testing.T) {
	onEveryDevice(t, func(t *testing.T, options render.Options) {
		for _, words := range []string{"", "byte mipmap", "half steps(1)"} {
			r := showingVolume(words, "t / vec3(textureSize(volume, 0))", options)
			var stacked, want []float32
			err := r.Slicer().Stream(t.Context(), shadertest.Size(5, 12).AtIndex(3), func(strip imageio.Picture) error {
				stacked = append(stacked, strip.Floats...)
				return nil
			})
			whole := draw(t, r, shadertest.Size(20, 3).AtIndex(3))
			for row := range 12 {
				want = append(want, whole[4*(row%3*20+row/3*5):][:4*5]...)
			}
			if err != nil || !slices.Equal(stacked, want) || slices.Max(want) == 0 {
				t.Errorf("%q: got %v (%v), want %v", words, stacked, err, want)
			}
		}
	})
}

func TestAVolumeThatReadsItselfIsNotSliced(t *testing.T) {
	for _, words := range []string{"", "steps(2)", "steps(1) feedback"} {
		if showingVolume(words, "texture(volume, t).xyz", render.Options{}).Slicer() != nil {
			t.Errorf("%q is sliced", words)
		}
	}
}

type depthSpy struct {
	device.Device
	deepest int
}

func (s *depthSpy) NewBuffer(layout texture.Layout) (device.Texture, error) {
	s.deepest = max(s.deepest, layout.Depth)
	return s.Device.NewBuffer(layout)
}

func TestASlicedVolumeIsNeverHeldWhole(t *testing.T) {
	const source = `uniform sampler3D volume;
		#pragma welkin pass volume = fill size(5, 3, 4)
		vec3 fill(vec3 t) { return t; }`
	spy := &depthSpy{Device: cpu.Best()}
	program := must(shader.Load(shader.Spec{Source: shadertest.Source(source), Pass: "volume"}))
	r := must(render.New(program, render.Options{Device: spy, Resolution: image.Pt(8, 8)}))
	if err := r.Slicer().Stream(t.Context(), shadertest.Size(5, 12), func(imageio.Picture) error { return nil }); err != nil || spy.deepest != 1 {
		t.Errorf("a texture of %d slices was made (%v)", spy.deepest, err)
	}
}
