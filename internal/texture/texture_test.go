package texture_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/welkin-gfx/welkin/internal/device/cpu"
	"github.com/welkin-gfx/welkin/internal/engine/backends"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shadertest"
	"github.com/welkin-gfx/welkin/internal/texture"
)

type vec4 = [4]float64

// A subject is a texture, and a way to sample it.
type subject struct {
	shape  texture.Shape
	layers []imageio.Picture
	filter texture.Filter
	wrap   texture.Wrap
}

func mediaOf(shape texture.Shape, layers []imageio.Picture) *host.Media {
	return &host.Media{Shape: shape, Load: func() ([]imageio.Picture, string, error) { return layers, "", nil }}
}

// draw gives each pixel of two rows the value of an expression in the sampler s, the pixel's place xy, and
// its column's point p. It returns the bottom row, on which every back end must agree to the bit.
func (s subject) draw(t *testing.T, expression string, points []vec4) []float32 {
	t.Helper()
	table := imageio.Picture{Width: len(points), Height: 1}
	for _, p := range points {
		table.Floats = append(table.Floats, float32(p[0]), float32(p[1]), float32(p[2]), float32(p[3]))
	}
	source := fmt.Sprintf(`uniform %s s; uniform sampler2D points;
		void main() { vec2 xy = gl_FragCoord.xy; vec4 p = texelFetch(points, ivec2(xy.x, 0), 0); gl_FragColor = %s; }`, s.shape.SamplerType(), expression)
	shader := &host.Shader{Image: &host.Pass{
		Unit: lang.Unit{Files: []lang.File{{Name: "test", Text: []byte(source)}}},
		Inputs: map[string]host.Input{
			"s":      {Media: mediaOf(s.shape, s.layers), Filter: s.filter, Wrap: s.wrap},
			"points": {Media: mediaOf(texture.Flat, []imageio.Picture{table})},
		},
	}}
	var agreed []float32
	for _, engine := range backends.Available() {
		for _, unoptimised := range []bool{false, true} {
			r, err := shadertest.Renderer(shader, render.Options{Device: &cpu.Device{Engine: engine, Unoptimised: unoptimised}, Floats: true})
			if err != nil {
				t.Fatal(err)
			}
			picture := r.NewPicture(len(points), 2)
			if err := r.Draw(t.Context(), shadertest.Size(len(points), 2), picture); err != nil {
				t.Fatal(err)
			}
			row := picture.Rows(1, 2).Floats
			if agreed != nil && !sameBits(row, agreed) {
				t.Fatalf("%s: %s (unoptimised: %v) gives other bits", expression, engine.Name(), unoptimised)
			}
			agreed = row
		}
	}
	return agreed
}

func sameBits(a, b []float32) bool {
	return slices.EqualFunc(a, b, func(x, y float32) bool { return math.Float32bits(x) == math.Float32bits(y) })
}

func (s subject) expect(t *testing.T, expression string, points []vec4, tolerance float64, want func(p vec4) vec4) {
	t.Helper()
	got := s.draw(t, expression, points)
	for i, p := range points {
		for c, x := range want(p) {
			if !(math.Abs(float64(got[4*i+c])-x) <= tolerance) {
				t.Fatalf("%s at %v with filter %d and wrap %d is %v, want %v", expression, p, s.filter, s.wrap, got[4*i:][:4], want(p))
			}
		}
	}
}

func paint(width, height, depth int, at func(x, y, z int) vec4) []imageio.Picture {
	layers := make([]imageio.Picture, depth)
	for z := range layers {
		layers[z] = imageio.Picture{Width: width, Height: height}
		for i := range width * height {
			for _, c := range at(i%width, i/width, z) {
				layers[z].Floats = append(layers[z].Floats, float32(c))
			}
		}
	}
	return layers
}

func noise(width, height, depth int, format texture.Format) []imageio.Picture {
	random := rand.New(rand.NewPCG(1, 2))
	layers := paint(width, height, depth, func(_, _, _ int) vec4 {
		return vec4{random.Float64(), random.Float64(), random.Float64(), random.Float64()}
	})
	for z, layer := range layers {
		if format == texture.Bytes {
			for _, x := range layer.Floats {
				layers[z].Bytes = append(layers[z].Bytes, uint8(x*256))
			}
			layers[z].Floats = nil
		}
	}
	return layers
}

// scatter returns points from lo to hi that float32 holds exactly.
func scatter(lo, hi float64) []vec4 {
	random, points := rand.New(rand.NewPCG(3, 4)), make([]vec4, 200)
	for i := range points {
		for c := range points[i] {
			points[i][c] = float64(float32(lo + (hi-lo)*random.Float64()))
		}
	}
	return points
}

func addScaled(sum *vec4, v vec4, weight float64) {
	for c := range sum {
		sum[c] += weight * v[c]
	}
}

// texel is a texel of a level as the OpenGL ES 3.0 specification has it: wrapped, and the mean of a box.
func (s subject) texel(at [3]int, level int) (mean vec4) {
	size := [3]int{s.layers[0].Width, s.layers[0].Height, len(s.layers)}
	var box [3]int
	for axis, i := range at {
		n := max(size[axis]>>level, 1)
		switch box[axis] = size[axis] / n; s.wrap {
		case texture.Repeat:
			i = (i%n + n) % n
		case texture.Mirror:
			i = (i%(2*n) + 2*n) % (2 * n)
			i = min(i, 2*n-1-i)
		}
		at[axis] = min(max(i, 0), n-1) * box[axis]
	}
	count := box[0] * box[1] * box[2]
	for i := range count {
		layer := s.layers[at[2]+i/(box[0]*box[1])]
		first := 4 * ((at[1]+i/box[0]%box[1])*size[0] + at[0] + i%box[0])
		for c := range mean {
			if layer.Floats != nil {
				mean[c] += float64(layer.Floats[first+c]) / float64(count)
			} else {
				mean[c] += float64(layer.Bytes[first+c]) / 255 / float64(count)
			}
		}
	}
	return mean
}

// sample follows the specification's equations, in float64.
func (s subject) sample(p vec4, offset [3]int, lod float64) (sum vec4) {
	size := [3]int{s.layers[0].Width, s.layers[0].Height, len(s.layers)}
	lod = min(max(lod, 0), math.Log2(float64(slices.Max(size[:]))))
	for corner := range 16 {
		level := int(lod) + corner>>3
		weight := 1 - math.Abs(lod-float64(level))
		var at [3]int
		for axis := range at {
			u := p[axis]*float64(max(size[axis]>>level, 1)) + float64(offset[axis]) - 0.5
			if s.filter == texture.Nearest {
				u = math.Floor(u + 0.5)
			}
			at[axis] = int(math.Floor(u)) + corner>>axis&1
			weight *= 1 - math.Abs(u-float64(at[axis]))
		}
		addScaled(&sum, s.texel(at, level), weight)
	}
	return sum
}

// Floats snap to a texel's centre from 1/512 away along each axis, and bytes are rounded in each level.
const slack = 3.0 / 512

func TestFiltersAndWraps(t *testing.T) {
	for _, format := range []texture.Format{texture.Bytes, texture.Floats} {
		tolerance := map[texture.Format]float64{texture.Bytes: 1e-5, texture.Floats: slack}[format]
		for _, filter := range []texture.Filter{texture.Nearest, texture.Linear} {
			for _, wrap := range []texture.Wrap{texture.Repeat, texture.Clamp, texture.Mirror} {
				for _, c := range []struct {
					shape      texture.Shape
					size       [3]int
					expression string
					offset     [3]int
				}{
					{texture.Flat, [3]int{7, 5, 1}, "texture(s, p.xy)", [3]int{}},
					{texture.Flat, [3]int{1, 3, 1}, "textureOffset(s, p.xy, ivec2(-8, 7))", [3]int{-8, 7}},
					{texture.Volume, [3]int{3, 5, 6}, "texture(s, p.xyz)", [3]int{}},
					{texture.Volume, [3]int{4, 3, 2}, "textureOffset(s, p.xyz, ivec3(1, -2, 3))", [3]int{1, -2, 3}},
				} {
					s := subject{c.shape, noise(c.size[0], c.size[1], c.size[2], format), filter, wrap}
					s.expect(t, c.expression, scatter(-2.5, 2.5), tolerance, func(p vec4) vec4 { return s.sample(p, c.offset, 0) })
				}
			}
		}
	}
}

func TestEveryFunctionFindsItsLevel(t *testing.T) {
	flat := subject{texture.Flat, noise(16, 8, 1, texture.Floats), texture.Mipmap, texture.Repeat}
	// Across a quad q steps by 3 texels along x, and by 2 along y.
	const q, dx, dy = "(p.xy + (xy - 0.5) * vec2(3.0 / 16.0, 2.0 / 8.0))", "vec2(3.0 / 16.0, 0)", "vec2(0, 2.0 / 8.0)"
	var points []vec4
	for column := range 12 {
		points = append(points, vec4{0.11, -0.43, float64(column)})
	}
	three, moved := math.Log2(3), [3]int{2, -1}
	for _, c := range []struct {
		expression string
		offset     [3]int
		lod        float64
	}{
		{"texture(s, %[1]s)", [3]int{}, three},
		{"texture(s, %[1]s, 1.25)", [3]int{}, three + 1.25},
		{"texture(s, %[1]s, -100.0)", [3]int{}, 0},
		{"textureOffset(s, %[1]s, %[4]s, -1.0)", moved, three - 1},
		{"textureProj(s, vec3(%[1]s * 4.0, 4))", [3]int{}, three},
		{"textureProjOffset(s, vec4(%[1]s * 4.0, 9, 4), %[4]s)", moved, three},
		{"textureLod(s, %[1]s, 99.0)", [3]int{}, 4},
		{"textureLodOffset(s, %[1]s, 0.5, %[4]s)", moved, 0.5},
		{"textureProjLod(s, vec4(%[1]s * 2.0, 9, 2), 2.0)", [3]int{}, 2},
		{"textureProjLodOffset(s, vec3(%[1]s * 2.0, 2), 1.5, %[4]s)", moved, 1.5},
		{"textureGrad(s, %[1]s, vec2(3.0 / 16.0, 4.0 / 8.0), %[3]s)", [3]int{}, math.Log2(5)},
		{"textureGradOffset(s, %[1]s, vec2(0), %[3]s, %[4]s)", moved, 1},
		{"textureProjGrad(s, vec3(%[1]s * 2.0, 2), %[2]s, %[3]s)", [3]int{}, three},
		{"textureProjGradOffset(s, vec3(%[1]s * 2.0, 2), %[2]s, %[3]s, %[4]s)", moved, three},
	} {
		flat.expect(t, fmt.Sprintf(c.expression, q, dx, dy, "ivec2(2, -1)"), points, slack, func(p vec4) vec4 {
			return flat.sample(vec4{p[0] + p[2]*3/16, p[1]}, c.offset, c.lod)
		})
	}

	for _, format := range []texture.Format{texture.Bytes, texture.Floats} {
		volume := subject{texture.Volume, noise(4, 8, 16, format), texture.Mipmap, texture.Clamp}
		volume.expect(t, "textureLod(s, p.xyz, 5.0 * p.w)", scatter(-0.1, 1.1), slack, func(p vec4) vec4 { return volume.sample(p, [3]int{}, 5*p[3]) })
		volume.expect(t, "textureProjGrad(s, vec4(p.xyz, 2), vec3(0, 0, 0.375), vec3(0))", scatter(0, 2), slack, func(p vec4) vec4 {
			return volume.sample(vec4{p[0] / 2, p[1] / 2, p[2] / 2}, [3]int{}, math.Log2(6))
		})
	}
}

func TestFetchAndSize(t *testing.T) {
	s := subject{texture.Volume, noise(4, 2, 8, texture.Floats), texture.Mipmap, texture.Repeat}
	s.expect(t, "texelFetchOffset(s, ivec3(floor(p.xyz)), int(floor(p.w)), ivec3(0, -1, 1))", append(scatter(-1, 3), scatter(0, 5)...), 1e-6, func(p vec4) vec4 {
		x, y, z, level := int(math.Floor(p[0])), int(math.Floor(p[1]))-1, int(math.Floor(p[2]))+1, int(math.Floor(p[3]))
		if min(x, y, z, level) < 0 || level > 3 || x >= max(4>>level, 1) || y >= max(2>>level, 1) || z >= 8>>level {
			return vec4{}
		}
		return s.texel([3]int{x, y, z}, level)
	})
	s.expect(t, "vec4(textureSize(s, int(p.x)), 0)", []vec4{{0, 4, 2, 8}, {2, 1, 1, 2}}, 0, func(p vec4) vec4 { return vec4{p[1], p[2], p[3]} })
	cube := subject{texture.Cube, noise(6, 6, 6, texture.Bytes), texture.Mipmap, texture.Clamp}
	cube.expect(t, "vec4(textureSize(s, 0), textureSize(s, 1))", []vec4{{}}, 0, func(vec4) vec4 { return vec4{6, 6, 3, 3} })
}

func TestBytesAreTheNearestFloats(t *testing.T) {
	ramp := imageio.Picture{Width: 256, Height: 1}
	var want []float32
	for n := range 4 * 256 {
		ramp.Bytes, want = append(ramp.Bytes, uint8(n/4)), append(want, float32(n/4)/255)
	}
	s := subject{layers: []imageio.Picture{ramp}, filter: texture.Linear}
	if got := s.draw(t, "texture(s, xy / 256.0)", make([]vec4, 256)); !sameBits(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestPackedIntegersSurvive(t *testing.T) {
	// NaNs with payloads, denormals and -0, at a width whose texel centres float32 cannot hit.
	packed := imageio.Picture{Width: 7, Height: 1}
	for i := range uint32(7) {
		for _, bits := range []uint32{0x7f800001 + i, 0xffc12345 + i, 1 + i, 0x80000000} {
			packed.Floats = append(packed.Floats, math.Float32frombits(bits))
		}
	}
	for _, filter := range []texture.Filter{texture.Nearest, texture.Linear} {
		for _, expression := range []string{"texelFetch(s, ivec2(xy.x, 0), 0)", "texture(s, vec2(xy.x / 7.0, 0.5))"} {
			s := subject{layers: []imageio.Picture{packed}, filter: filter, wrap: texture.Clamp}
			if got := s.draw(t, expression, make([]vec4, 7)); !sameBits(got, packed.Floats) {
				t.Errorf("%s with filter %d changed the bits", expression, filter)
			}
		}
	}
}

func TestWildCoordinatesStayInTheTexture(t *testing.T) {
	wild := []float64{math.NaN(), math.Inf(1), math.Inf(-1), 3e38, -3e9, -1e-30, 0, 1}
	var points []vec4
	for i := range 8 * 8 * 8 {
		points = append(points, vec4{wild[i%8], wild[i/8%8], wild[i/64], wild[i%7]})
	}
	grey := vec4{0.25, 0.5, 0.75, 1}
	for shape, at := range map[texture.Shape]string{texture.Flat: "p.xy", texture.Volume: "p.xyz", texture.Cube: "p.xyz"} {
		layers := paint(5, 5, map[texture.Shape]int{texture.Flat: 1, texture.Volume: 3, texture.Cube: 6}[shape], func(_, _, _ int) vec4 { return grey })
		for _, filter := range []texture.Filter{texture.Nearest, texture.Linear, texture.Mipmap, texture.Levels | texture.BlendLevels} {
			for wrap := range texture.Mirror + 1 {
				expression := fmt.Sprintf("(texture(s, %s) + textureLod(s, %[1]s, p.w)) / 2.0", at)
				subject{shape, layers, filter, wrap}.expect(t, expression, points, 1e-6, func(vec4) vec4 { return grey })
			}
		}
	}
}

// directions paints each texel of a cube with the unit vector towards it, by the specification's table of faces.
func directions(side int) []imageio.Picture {
	return paint(side, side, 6, func(x, y, face int) vec4 {
		s, t := float64(2*x+1)/float64(side)-1, float64(2*y+1)/float64(side)-1
		return unit([]vec4{{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}}[face])
	})
}

func unit(p vec4) vec4 {
	length := math.Sqrt(p[0]*p[0] + p[1]*p[1] + p[2]*p[2])
	return vec4{p[0] / length, p[1] / length, p[2] / length}
}

func TestCubesLookTheRightWay(t *testing.T) {
	// Points on edges and at corners too. Clamping at a seam would be 0.011 out; near a corner, where three
	// texels meet in place of four, the specification's filter is itself 0.005 out.
	points := scatter(-3, 3)
	for _, p := range scatter(-1, 1) {
		points = append(points, vec4{math.Copysign(1, p[0]), math.Copysign(1, p[1]), p[2]}, vec4{p[0], math.Copysign(1, p[1]), math.Copysign(1, p[2])},
			vec4{math.Copysign(1, p[0]), p[1], math.Copysign(1, p[2])}, vec4{math.Copysign(1, p[0]), math.Copysign(1, p[1]), math.Copysign(1, p[2])})
	}
	subject{texture.Cube, directions(32), texture.Linear, texture.Repeat}.expect(t, "texture(s, p.xyz)", points, 0.006, unit)
	subject{texture.Cube, directions(32), texture.Nearest, texture.Repeat}.expect(t, "texture(s, p.xyz)", points, 1.0/32, unit)
	subject{texture.Cube, directions(64), texture.Mipmap, texture.Clamp}.expect(t, "textureLod(s, p.xyz, 1.0)", points, 0.006, unit)
}

func TestCubesBlendAcrossEdgesAndCorners(t *testing.T) {
	faces := paint(4, 4, 6, func(_, _, face int) vec4 { return vec4{math.Exp2(float64(face))} })
	s := subject{texture.Cube, faces, texture.Mipmap, texture.Clamp}
	// The last component is the answer: one face, the mean of two, or the mean of three.
	points := []vec4{{0, -1, 0, 8}, {1, 1, 0, 2.5}, {-1, 0, -1, 17}, {1, -1, 1, 25.0 / 3}, {-1, 1, -1, 38.0 / 3}}
	for _, lod := range []string{"0.0", "1.0", "2.0"} {
		s.expect(t, "textureLod(s, p.xyz, "+lod+")", points, 1e-5, func(p vec4) vec4 { return vec4{p[3]} })
	}
}

func TestCubesFindTheirLevel(t *testing.T) {
	s := subject{texture.Cube, noise(16, 16, 6, texture.Floats), texture.Mipmap, texture.Clamp}
	for _, c := range []struct {
		at, gradient string
		texels       float64
	}{
		{"0.2, 0.1, -2", "0.75, 0, 0", 3},   // s = x/4, in 16 texels
		{"1, 4, 0.5", "0, 0, 3", 6},         // t = z/8
		{"-2, 1.5, 0", "1, 0, 0", 3},        // t = y/2|x|, whose slope is y/2x²
		{"0.5, 0.25, 1", "1, 0.5, 2", 0.01}, // along the ray nothing changes
	} {
		expression := fmt.Sprintf("textureGrad(s, vec3(%s), vec3(%s), vec3(0)) - textureLod(s, vec3(%[1]s), %[3]f)", c.at, c.gradient, math.Log2(c.texels))
		s.expect(t, expression, []vec4{{}}, 1e-5, func(vec4) vec4 { return vec4{} })
	}
}

func TestOddSidesShrinkEvenly(t *testing.T) {
	// The mean of a ramp is its middle, which a filter that dropped the odd texel would miss.
	s := subject{texture.Flat, paint(11, 5, 1, func(x, y, _ int) vec4 { return vec4{float64(x), float64(y)} }), texture.Mipmap, texture.Clamp}
	s.expect(t, "textureLod(s, p.xy, 99.0)", scatter(0, 1), 1e-5, func(vec4) vec4 { return vec4{5, 2} })
}
