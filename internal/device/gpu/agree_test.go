package gpu

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/welkin-gfx/welkin/internal/device/gpu/egl"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/hosts"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/media"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
	"github.com/welkin-gfx/welkin/internal/shadertest"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// open returns a device of the test's own. Only the lack of a driver skips.
func open(t *testing.T) *Device {
	t.Helper()
	if _, err := usable(); err != nil {
		t.Skip("no GPU driver:", err)
	}
	d, err := Open("")
	check(t, err)
	t.Cleanup(d.Close)
	return d
}

var usable = sync.OnceValues(func() (*egl.Context, error) { return egl.Open("") })

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mainImage(body string) string { return "void mainImage(out vec4 O, vec2 U) { " + body + " }" }

func parse(t *testing.T, source string) *host.Shader {
	parsed, err := hosts.Read(host.Source{File: lang.File{Name: "test.glsl", Text: []byte(source)}}, host.Options{})
	check(t, err)
	return parsed
}

// parseTabs takes files' names and texts in turn.
func parseTabs(t *testing.T, channels []string, tabs ...string) *host.Shader {
	folder, options := t.TempDir(), host.Options{}
	for tab := range slices.Chunk(tabs, 2) {
		check(t, os.WriteFile(filepath.Join(folder, tab[0]+".glsl"), []byte(tab[1]), 0o666))
	}
	for _, text := range channels {
		channel, err := host.ParseChannel(text)
		check(t, err)
		options.Channels = append(options.Channels, channel)
	}
	parsed, err := hosts.Read(host.Source{File: lang.File{Name: folder}, Folder: true}, options)
	check(t, err)
	return parsed
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// draw returns a frame's numbers, with bytes from 0 to 255.
func draw(t *testing.T, r *render.Renderer, frame render.Frame) []float32 {
	t.Helper()
	picture := r.NewPicture(frame.Width, frame.Height)
	check(t, r.Draw(t.Context(), frame, picture))
	numbers := picture.Floats
	for _, b := range picture.Bytes {
		numbers = append(numbers, float32(b))
	}
	return numbers
}

// agree requires that some work gives the same numbers on the device as on the CPU, and not all alike.
func agree(t *testing.T, d *Device, options render.Options, tolerance float64, work func(render.Options) []float32) {
	t.Helper()
	want := work(options)
	options.Device = d
	got := work(options)
	if len(got) != len(want) || !slices.ContainsFunc(want, func(x float32) bool { return x != 0 && x != want[0] && x != 1 && x != 255 }) {
		t.Fatalf("%d numbers against %d, or a blank picture", len(got), len(want))
	}
	for i, w := range want {
		if g := got[i]; g != w && !(math.Abs(float64(g-w)) <= tolerance) && (g == g || w == w) {
			t.Fatalf("pixel %d, channel %d: got %v, want %v", i/4, i%4, g, w)
		}
	}
}

func agreeOn(t *testing.T, d *Device, parsed *host.Shader, options render.Options, frame render.Frame, tolerance float64, settings ...string) {
	t.Helper()
	agree(t, d, options, tolerance, func(options render.Options) []float32 {
		r, err := shadertest.Renderer(parsed, options, settings...)
		check(t, err)
		return draw(t, r, frame)
	})
}

var floats, small = render.Options{Floats: true}, shadertest.Size(21, 13).AtIndex(3)

func TestOnePass(t *testing.T) {
	const nan = "uintBitsToFloat(0x7fc00000u + uint(iFrame))"
	edge := mainImage("O = vec4(step(U.x, U.y * 1.37) * 3.0, U.x * iTime, U.y < 3.0 ? " + nan + " : -0.5, U.y / 8.0 - 0.25);")
	sampled := func(floats bool, s render.Sampling) render.Options {
		return render.Options{Floats: floats, Sampling: s}
	}
	d := open(t)
	for _, c := range []struct {
		name, source string
		options      render.Options
		tolerance    float64
	}{
		{"uniforms", mainImage("O = vec4(U, iTime + iResolution.x, float(iFrame) + iDate.x);"), floats, 1e-5},
		{"rounding", mainImage("O = vec4((U.x + 21.0 * U.y) / 256.0, 0.5, U.x - 9.0, U.y > 6.0 ? " + nan + " : 1e30 * U.x * 1e30);"), render.Options{}, 0},
		{"floats keep NaN", edge, floats, 1e-6},
		{"discard", mainImage("if (U.x > 7.0) discard; O = vec4(dFdx(U.x * U.x), 0.25, 1, 1);"), floats, 0},
		{"unbound", mainImage("O = texture(iChannel2, U) + vec4(U, textureSize(iChannel1, 0));"), floats, 0},
		{"canvas", "varying vec2 v_texcoord; void main() { gl_FragColor = vec4(v_texcoord, gl_FragCoord.zw); }", floats, 1e-6},
		{"cg", "fixed4 frag(v2f i) : SV_Target { return fixed4(mul(float2x2(1, 2, 3, 4), i.uv), fmod(-i.vertex.x, 4), _Time.y); }", floats, 1e-5},
		{"names of ES 3.1", "float buffer = 2.0; float bitCount(float shared) { return shared * buffer; }\n" +
			"float groupMemoryBarrier() { return 0.75; }\n" +
			mainImage("O = vec4(0); while (O.x < U.x) O.x += bitCount(groupMemoryBarrier());"), floats, 0},
		{"samples", edge, sampled(false, render.Sampling{Samples: 4}), 1},
		{"samples in floats", edge, sampled(true, render.Sampling{Samples: 5}), 1e-5},
		{"shutter", edge, sampled(true, render.Sampling{Shutter: 1, Clamped: true}), 1e-5},
		{"samples with alpha", edge, sampled(true, render.Sampling{Samples: 7, Alpha: true}), 1e-5},
	} {
		t.Run(c.name, func(t *testing.T) { agreeOn(t, d, parse(t, c.source), c.options, small, c.tolerance) })
	}
	t.Run("every kind of uniform", func(t *testing.T) {
		parsed := parse(t, "uniform mat2x3 m; uniform bvec2 b; uniform uvec3 u; uniform int i[3]; uniform float k;\n"+
			mainImage("O = vec4(m * U, float(b.y) + float(u.z) + float(i[int(U.x) % 3]) + k);"))
		agreeOn(t, d, parsed, floats, small, 0, "m=1,2,3,4,5,6", "b=0,1", "u=7,8,9", "i=-1,20,300", "k=0.5")
	})
	t.Run("projection", func(t *testing.T) {
		parsed := parse(t, "void mainCubemap(out vec4 O, vec2 U, vec3 o, vec3 ray) { O = vec4(ray, iResolution.x); }")
		program := must(shader.Compile(parsed, shader.Spec{Projection: host.CubeStrip}))
		agree(t, d, floats, 1e-5, func(options render.Options) []float32 {
			return draw(t, must(render.New(program, options)), shadertest.Size(30, 5))
		})
	})
}

func noise(seed uint64, side, layers int, floats bool) (pictures []imageio.Picture) {
	random := rand.New(rand.NewPCG(seed, 1))
	for range layers {
		p := imageio.NewPicture(side, side, floats)
		for i := range p.Bytes {
			p.Bytes[i] = byte(random.Uint32())
		}
		for i := range p.Floats {
			p.Floats[i] = random.Float32()
		}
		pictures = append(pictures, p)
	}
	return pictures
}

// reading returns a parsed that shows a lookup in some media, called s.
func reading(t *testing.T, lookup string, input host.Input, layers []imageio.Picture) *host.Shader {
	parsed := parse(t, fmt.Sprintf("uniform highp %s s;\n", input.Shape().SamplerType())+mainImage("O = "+lookup+";"))
	input.Media.Load = func() ([]imageio.Picture, string, error) { return layers, "", nil }
	parsed.Image.Inputs["s"] = input
	return parsed
}

// GPUs weigh texels in steps of 1/256, on each axis and between levels.
const filtering = 0.02

func TestTextures(t *testing.T) {
	d := open(t)
	for shape, c := range map[texture.Shape]struct {
		at     string
		layers int
	}{
		texture.Flat:   {"U / 8.0 - 0.72", 1},
		texture.Volume: {"vec3(U, U.x - U.y) / 8.0 - 0.72", 8},
		texture.Cube:   {"vec3(cos(U.x * 0.3), U.y / 4.0 - 1.6, sin(U.x * 0.3))", texture.CubeFaces},
	} {
		for _, filter := range []texture.Filter{texture.Nearest, texture.Linear, texture.Mipmap, texture.MinifyLinear | texture.Levels} {
			for wrap := range texture.Mirror + 1 {
				t.Run(fmt.Sprint(shape, " filter ", int(filter), " wrap ", wrap), func(t *testing.T) {
					input := host.Input{Media: &host.Media{Shape: shape, Flip: wrap == texture.Repeat}, Filter: filter, Wrap: wrap}
					parsed := reading(t, "textureLod(s, "+c.at+", 1.25)", input, noise(1, 8, c.layers, wrap == texture.Clamp))
					agreeOn(t, d, parsed, floats, small, filtering)
				})
			}
		}
	}
	t.Run("level from derivatives", func(t *testing.T) {
		input := host.Input{Media: &host.Media{}, Filter: texture.Mipmap}
		agreeOn(t, d, reading(t, "texture(s, U / 8.0)", input, noise(2, 32, 1, false)), floats, small, filtering)
	})
	t.Run("fetches", func(t *testing.T) {
		input := host.Input{Media: &host.Media{}, Filter: texture.Linear}
		agreeOn(t, d, reading(t, "texelFetch(s, ivec2(U) - 3, 0)", input, noise(3, 8, 1, true)), floats, small, 0)
	})
	t.Run("video", func(t *testing.T) {
		input := host.Input{Filter: texture.Mipmap, Media: &host.Media{Plays: true, NewPlayer: func() media.Player {
			return func(_ context.Context, seconds float64) (imageio.Picture, error) {
				return noise(uint64(seconds), 8, 1, false)[0], nil
			}
		}}}
		parsed := reading(t, "textureLod(s, U / 16.0, 1.0)", input, noise(0, 8, 1, false))
		agree(t, d, floats, filtering, func(options render.Options) []float32 {
			r, err := shadertest.Renderer(parsed, options)
			check(t, err)
			return append(draw(t, r, small.AtTime(1)), draw(t, r, small.AtTime(2))...)
		})
	})
}

func TestBuffers(t *testing.T) {
	d := open(t)
	t.Run("feedback and discard", func(t *testing.T) {
		parsed := parseTabs(t, []string{"A:0=A", "A:1=B", "B:0=A", "0=B", "1=keyboard"},
			"Buffer A", mainImage("if ((int(U.x) + iFrame) % 3 == 0) discard; O = texelFetch(iChannel0, ivec2(U), 0) + texelFetch(iChannel1, ivec2(U), 0).yzwx + vec4(U, 1, -2);"),
			"Buffer B", mainImage("O = 2.0 * texelFetch(iChannel0, ivec2(U) / 2, 0);"),
			"Image", mainImage("O = texelFetch(iChannel0, ivec2(U), 0) + texelFetch(iChannel1, ivec2(65, 0), 0).x;"))
		agreeOn(t, d, parsed, floats, small.AtIndex(6), 0)
	})
	t.Run("mipmaps", func(t *testing.T) {
		parsed := parseTabs(t, []string{"0=A,mipmap"},
			"Buffer A", mainImage("O = vec4(U * U / 256.0, iFrame, int(U.x) % 2);"), "Image", mainImage("O = textureLod(iChannel0, U / 16.0, 2.0);"))
		agreeOn(t, d, parsed, floats, shadertest.Size(16, 16).AtIndex(2), filtering)
	})
	t.Run("cubemap", func(t *testing.T) {
		parsed := parseTabs(t, []string{"0=Cube A"},
			"Cube A", "void mainCubemap(out vec4 O, vec2 U, vec3 o, vec3 ray) { O = vec4(ray, U.x / 1024.0); }",
			"Image", mainImage("O = texture(iChannel0, vec3(cos(U.x * 0.3), U.y / 4.0 - 1.6, sin(U.x * 0.3)));"))
		agreeOn(t, d, parsed, floats, small, 2e-3)
	})
	t.Run("another constant", func(t *testing.T) {
		parsed := parse(t, "#iChannel0 \"self\"\nconst float k = 1.0;\n"+mainImage("O = texelFetch(iChannel0, ivec2(U), 0) + k * U.xyxy;"))
		agree(t, d, floats, 0, func(options render.Options) []float32 {
			r, err := shadertest.Renderer(parsed, options)
			check(t, err)
			draw(t, r, small)
			r.SetProgram(must(r.Program().With(must(param.Parse("k=100")))))
			return draw(t, r, small.AtIndex(5))
		})
	})
}

func TestSound(t *testing.T) {
	parsed := parse(t, "vec2 mainSound(int n, float t) { return vec2(float(n % 1000) / 1000.0, t); }")
	agree(t, open(t), render.Options{}, 1e-6, func(options render.Options) (numbers []float32) {
		sound, err := render.NewSound(must(shader.Compile(parsed, shader.Spec{Goal: shader.ForSound})), options)
		check(t, err)
		check(t, sound.Stream(t.Context(), 65000, 1000, func(samples [][2]float32) error {
			for _, s := range samples {
				numbers = append(numbers, s[:]...)
			}
			return nil
		}))
		return numbers
	})
}

// The derivatives differ from quad to quad, so they show where the quads lie.
func TestTiles(t *testing.T) {
	parsed := parse(t, mainImage("vec2 v = mod(U, 16.0); O = vec4(ivec2(U) % 251, dFdx(v.x * v.x), dFdy(v.y * v.y)) / 255.0;"))
	t.Run("wider than any texture", func(t *testing.T) {
		agreeOn(t, open(t), parsed, render.Options{}, shadertest.Size(render.MaxSide-1, 3), 0)
	})
	t.Run("in both directions", func(t *testing.T) {
		d := open(t)
		d.maxSide[texture.Flat] = 75
		agreeOn(t, d, parsed, render.Options{}, shadertest.Size(201, 139), 0)
		agreeOn(t, d, parsed, render.Options{Floats: true, Sampling: render.Sampling{Samples: 2}}, shadertest.Size(201, 139), 1e-5)
	})
	t.Run("in strips", func(t *testing.T) {
		agree(t, open(t), render.Options{}, 0, func(options render.Options) (numbers []float32) {
			r, err := shadertest.Renderer(parsed, options)
			check(t, err)
			check(t, r.Stream(t.Context(), shadertest.Size(30001, 37), func(strip imageio.Picture) error {
				for i := 0; i < len(strip.Bytes); i += 101 {
					numbers = append(numbers, float32(strip.Bytes[i]))
				}
				return nil
			}))
			return numbers
		})
	})
}

func TestRenderersShareADevice(t *testing.T) {
	d := open(t)
	t.Run("at once", func(t *testing.T) {
		for i := range 4 {
			t.Run(fmt.Sprint(i), func(t *testing.T) {
				t.Parallel()
				parsed := parse(t, "#iChannel0 \"self\"\nuniform float k;\n"+mainImage("O = texelFetch(iChannel0, ivec2(U), 0) + k * U.xyxy;"))
				agreeOn(t, d, parsed, floats, shadertest.Size(9+i, 5).AtIndex(50), 0, fmt.Sprint("k=", i+2))
			})
		}
	})
}
