package texture

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/ir"
	"github.com/welkin-gfx/welkin/internal/ir/mathlib"
)

// Filter is how texels are blended. It is a set of the flags below, and mostly one of the three that have names.
type Filter uint8

const (
	MagnifyLinear Filter = 1 << iota // blend four texels where the texture is magnified
	MinifyLinear                     // and where it shrinks
	Levels                           // read a smaller level where it shrinks
	BlendLevels                      // and blend the two nearest levels

	Nearest Filter = 0
	Linear         = MagnifyLinear | MinifyLinear
	Mipmap         = Linear | Levels | BlendLevels
)

// HasMipmaps reports whether the filter reads the smaller levels.
func (f Filter) HasMipmaps() bool { return f&Levels != 0 }

// NeedsLevel reports whether a lookup has to know how much the texture shrinks.
func (f Filter) NeedsLevel() bool { return f != Nearest && f != Linear }

// Named returns the closest of the filters that have names.
func (f Filter) Named() Filter {
	if f&MagnifyLinear == 0 {
		return Nearest
	} else if f.HasMipmaps() {
		return Mipmap
	}
	return Linear
}

func (f Filter) String() string {
	return map[Filter]string{Nearest: "nearest", Linear: "linear", Mipmap: "mipmap"}[f.Named()]
}

// FilterNamed is the inverse of [Filter.String].
func FilterNamed(name string) (Filter, bool) {
	f, found := map[string]Filter{"nearest": Nearest, "linear": Linear, "mipmap": Mipmap}[name]
	return f, found
}

// GL returns OpenGL's numbers for the minifying and the magnifying filter.
func (f Filter) GL() (minify, magnify int32) {
	const nearest, nearestMipmapNearest = 0x2600, 0x2700
	if minify = nearest + int32(f&MinifyLinear/MinifyLinear); f.HasMipmaps() {
		minify += nearestMipmapNearest - nearest + 2*int32(f&BlendLevels/BlendLevels)
	}
	return minify, nearest + int32(f&MagnifyLinear)
}

// Wrap is what lies outside 0 to 1. A cube has no outside.
type Wrap uint8

const (
	Repeat Wrap = iota
	Clamp
	Mirror
)

var wrapNames = []string{Repeat: "repeat", Clamp: "clamp", Mirror: "mirror"}

func (w Wrap) String() string { return wrapNames[w] }

// WrapNamed is the inverse of [Wrap.String].
func WrapNamed(name string) (Wrap, bool) {
	i := slices.Index(wrapNames, name)
	return Wrap(i), i >= 0
}

// A Sampler is what the compiler knows of a texture.
type Sampler struct {
	Buffer int32 // the IR buffer that will hold the Texture's Words
	Shape  Shape
	Format Format
	Filter Filter
	Wrap   Wrap
}

type value = *ir.Value

// A Lookup is the arguments of a sampling function. Only some filters need a level: Lod, or else
// DX and DY with any Bias.
type Lookup struct {
	At        []value
	Offset    []value // in texels, or nil
	Lod, Bias value
	DX, DY    []value
}

// A reader builds the code of one lookup.
type reader struct {
	mathlib.Builder
	Sampler
}

// A level is the size of one of a texture's levels, and its first word.
type level struct {
	size  []value
	start value
}

func (r reader) firstLevel() level {
	size := []value{r.Uniform(r.Buffer, sizeWord), r.Uniform(r.Buffer, sizeWord+1)}
	if r.Shape == Volume {
		size = append(size, r.Uniform(r.Buffer, sizeWord+2))
	}
	return level{size, r.Int(0)}
}

func (r reader) level(number value) level {
	l := r.firstLevel()
	if number.IsConst(0) {
		return l
	}
	for axis, side := range l.size {
		l.size[axis] = r.IMax(r.Op2(ir.OpShr, side, number), r.Int(1))
	}
	l.start = r.Read(r.Buffer, startWord, number)
	return l
}

func (r reader) lastLevel() value {
	if !r.Filter.HasMipmaps() {
		return r.Int(0)
	}
	return r.Uniform(r.Buffer, lastLevelWord)
}

// when returns what change makes of some values in the lanes where cond holds, and the values themselves
// elsewhere. A packet with no such lane skips it.
func (r reader) when(cond value, values []value, change func() []value) []value {
	first := r.NewSlots(values...)
	r.If(cond, func() {
		for i, v := range change() {
			r.Set(first+ir.Slot(i), v)
		}
	}, nil)
	merged := make([]value, len(values))
	for i := range merged {
		merged[i] = r.Get(first + ir.Slot(i))
	}
	return merged
}

// Size builds textureSize.
func (s Sampler) Size(b mathlib.Builder, lod value) []value { return reader{b, s}.level(lod).size }

// Fetch builds texelFetch. Outside the texture it gives zeros, as WebGL does.
func (s Sampler) Fetch(b mathlib.Builder, at []value, lod value) []value {
	r := reader{b, s}
	number := r.Int(0)
	if s.Filter.HasMipmaps() && !lod.IsConst(0) {
		number = r.Op2(ir.OpUMin, lod, r.lastLevel())
	}
	l, inside := r.level(number), r.Eq(number, lod)
	word := l.start
	for axis, stride := range r.strides(l) {
		kept := r.Op2(ir.OpUMin, at[axis], r.Sub(l.size[axis], r.Int(1)))
		inside, word = r.And(inside, r.Eq(kept, at[axis])), r.Add(word, r.times(kept, stride))
	}
	texel := r.normalised(r.texel(word, 0))
	for i := range texel {
		texel[i] = r.Select(inside, texel[i], r.Float(0))
	}
	return texel
}

// Sample builds a filtered lookup.
func (s Sampler) Sample(b mathlib.Builder, lookup Lookup) []value {
	r := reader{b, s}
	var face value
	if s.Shape == Cube {
		face = r.project(&lookup)
	}
	first := r.firstLevel()
	if !s.Filter.NeedsLevel() {
		return r.normalised(r.filter(first, face, lookup))
	} else if s.Filter != Mipmap {
		return r.mixed(first, face, lookup)
	}

	// Most lookups magnify, and then need neither a logarithm nor a level's place.
	shrinks, lod := r.lod(first, lookup)
	chosen := r.when(shrinks, append([]value{r.Int(0), r.Float(0), first.start}, first.size...), func() []value {
		exact := r.FMin(lod(), r.IToF(r.lastLevel()))
		number := r.FToI(exact)
		l := r.level(number)
		return append([]value{number, r.Fract(exact), l.start}, l.size...)
	})
	number, share := chosen[0], chosen[1]
	sharp := r.filter(level{chosen[3:], chosen[2]}, face, lookup)
	return r.normalised(r.when(r.FLt(r.Float(0), share), sharp, func() []value {
		return r.lerp(sharp, r.filter(r.level(r.Add(number, r.Int(1))), face, lookup), share)
	}))
}

// mixed builds a lookup whose filter has no name, as OpenGL defines it.
func (r reader) mixed(first level, face value, lookup Lookup) []value {
	read := func(l level, linear Filter) []value {
		plain := r
		if plain.Filter = Nearest; r.Filter&linear != 0 {
			plain.Filter = Linear
		}
		return plain.normalised(plain.filter(l, face, lookup))
	}
	shrinks, lod := r.lod(first, lookup)
	return r.when(shrinks, read(first, MagnifyLinear), func() []value {
		if !r.Filter.HasMipmaps() {
			return read(first, MinifyLinear)
		}
		exact := r.FMin(lod(), r.IToF(r.lastLevel()))
		if r.Filter&BlendLevels == 0 {
			return read(r.level(r.FToI(r.Neg(r.Floor(r.FSub(r.Float(0.5), exact))))), MinifyLinear) // a half rounds down
		}
		number := r.FToI(exact)
		next := r.IMin(r.Add(number, r.Int(1)), r.lastLevel())
		return r.lerp(read(r.level(number), MinifyLinear), read(r.level(next), MinifyLinear), r.Fract(exact))
	})
}

// lod returns whether the level of detail is above zero, and a way to build it.
func (r reader) lod(first level, lookup Lookup) (shrinks value, lod func() value) {
	exact := lookup.Lod
	if exact == nil {
		squaredStep := func(gradient []value) value {
			sum := r.Float(0)
			for axis, side := range first.size {
				texels := r.FMul(gradient[axis], r.IToF(side))
				sum = r.FMA(texels, texels, sum)
			}
			return sum
		}
		longest := r.FMax(squaredStep(lookup.DX), squaredStep(lookup.DY))
		if lookup.Bias == nil {
			return r.FLt(r.Float(1), longest), func() value { return r.FMul(r.Log2(longest), r.Float(0.5)) }
		}
		exact = r.FMA(r.Log2(longest), r.Float(0.5), lookup.Bias)
	}
	return r.FLt(r.Float(0), exact), func() value { return exact }
}

// project turns a lookup by direction into one on a face of the cube, and returns the face.
func (r reader) project(lookup *Lookup) (face value) {
	x, y, z := r.Abs(lookup.At[0]), r.Abs(lookup.At[1]), r.Abs(lookup.At[2])
	onZ, onY := r.FLe(r.FMax(x, y), z), r.FLe(x, y)
	byAxis := func(of func(axis int) value) value { return r.Select(onZ, of(2), r.Select(onY, of(1), of(0))) }
	behind := r.FLt(byAxis(func(axis int) value { return lookup.At[axis] }), r.Float(0))
	face = r.Add(byAxis(func(axis int) value { return r.Int(2 * axis) }), r.Select(behind, r.Int(1), r.Int(0)))

	// turn gives a vector's components along the face's s, its t, and its normal.
	turn := func(v []value) (s, t, out value) {
		signed := func(a signedAxis) value {
			if a.sign < 0 {
				return r.Neg(v[a.axis])
			}
			return v[a.axis]
		}
		either := func(front, back signedAxis) value {
			if front == back {
				return signed(front)
			}
			return r.Select(behind, signed(back), signed(front))
		}
		s = byAxis(func(axis int) value { return either(faceAxes[2*axis].s, faceAxes[2*axis+1].s) })
		t = byAxis(func(axis int) value { return either(faceAxes[2*axis].t, faceAxes[2*axis+1].t) })
		out = byAxis(func(axis int) value { return v[axis] })
		return s, t, r.Select(behind, r.Neg(out), out)
	}
	s, t, out := turn(lookup.At)
	half := r.Float(0.5)
	scale := r.FDiv(half, out)
	lookup.At = []value{r.FMA(s, scale, half), r.FMA(t, scale, half)}
	if lookup.DX != nil {
		onFace := func(gradient []value) []value {
			ds, dt, dOut := turn(gradient)
			growth := r.FMul(dOut, r.FAdd(scale, scale))
			return []value{r.FMul(r.FNMA(s, growth, ds), scale), r.FMul(r.FNMA(t, growth, dt), scale)}
		}
		lookup.DX, lookup.DY = onFace(lookup.DX), onFace(lookup.DY)
	}
	return face
}
