package imageio

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"math/bits"

	"github.com/welkin-gfx/welkin/internal/memory"
)

// Shape is a texture's geometry.
type Shape uint8

const (
	Flat Shape = iota
	Volume
	Cube // its faces are +X, -X, +Y, -Y, +Z and -Z
)

// CubeFaces is a cube's depth.
const CubeFaces = 6

// Mipmaps says how a texture's smaller levels are made.
type Mipmaps uint8

const (
	BoxMipmaps Mipmaps = iota // each texel is the mean of the area that it covers
	NoMipmaps
	GGXMipmaps // each level of a cube is its reflection in a rougher surface
)

// TextureOptions shape a KTX2 or a DDS file. The zero value gives a 2D texture with mipmaps, whose bytes are sRGB.
type TextureOptions struct {
	Shape Shape
	// Layers is how many faces or slices lie side by side in the picture. 0 is one.
	Layers int
	// Stacked says that they lie one below another instead, so that the picture's strips are small.
	Stacked bool
	// BottomFirst stores the picture's bottom row as the texture's first.
	BottomFirst bool
	// Linear says that bytes are plain numbers, and not sRGB colours. Floats always are.
	Linear  bool
	Mipmaps Mipmaps
	// GGXMipmaps take a while. They use so many Threads, and give up once Cancel is closed.
	Threads int
	Cancel  <-chan struct{}
}

// A texelFormat is a way to store a texel, with its number in Vulkan, which KTX2 uses, and in DXGI, which DDS uses.
type texelFormat struct {
	channels, bits int
	srgb           bool
	vulkan, dxgi   uint32
}

var texelFormats = []texelFormat{
	{4, 8, true, 43, 29}, {4, 8, false, 37, 28}, {4, 16, false, 97, 10}, {4, 32, false, 109, 2},
	{1, 8, false, 9, 61}, {1, 16, false, 76, 54}, {1, 32, false, 100, 41},
}

func findTexelFormat(matches func(texelFormat) bool) (texelFormat, bool) {
	for _, f := range texelFormats {
		if matches(f) {
			return f, true
		}
	}
	return texelFormat{}, false
}

func (f texelFormat) size() int { return f.channels * f.bits / 8 }

// get returns a texel's numbers as they are stored, with bytes from 0 to 1.
func (f texelFormat) get(texel []byte) (v [4]float32) {
	for i := range f.channels {
		switch f.bits {
		case 8:
			v[i] = float32(texel[i]) / 255
		case 16:
			v[i] = halfToFloat(binary.LittleEndian.Uint16(texel[2*i:]))
		default:
			v[i] = math.Float32frombits(binary.LittleEndian.Uint32(texel[4*i:]))
		}
	}
	return v
}

// put is the inverse of get. A half float stops at its largest value, since an infinity would spread through the mipmaps.
func (f texelFormat) put(texel []byte, v [4]float32) {
	const largestHalf = 65504
	for i, x := range v[:f.channels] {
		switch f.bits {
		case 8:
			texel[i] = byte(Quantise(x, 255))
		case 16:
			binary.LittleEndian.PutUint16(texel[2*i:], floatToHalf(min(max(x, -largestHalf), largestHalf)))
		default:
			binary.LittleEndian.PutUint32(texel[4*i:], math.Float32bits(x))
		}
	}
}

// A level is one mipmap level as a file holds it: rows within layers, with no padding.
type level struct {
	texelFormat
	width, height, layers int
	data                  []byte
}

func (l level) layerBytes() int { return l.width * l.height * l.size() }
func (l level) bytes() int      { return l.layers * l.layerBytes() }

func (l level) layer(z int) []byte { return l.data[z*l.layerBytes():][:l.layerBytes()] }

func (l level) texel(x, y, z int) []byte { return l.data[((z*l.height+y)*l.width+x)*l.size():] }

// halved returns the next level, without its data.
func (l level) halved(shape Shape) level {
	l.width, l.height, l.data = max(l.width/2, 1), max(l.height/2, 1), nil
	if shape == Volume {
		l.layers = max(l.layers/2, 1)
	}
	return l
}

// levelCount is the length of the full chain of mipmaps that starts with l.
func (l level) levelCount(shape Shape) int {
	longest := max(l.width, l.height)
	if shape == Volume {
		longest = max(longest, l.layers)
	}
	return bits.Len(uint(longest))
}

// A containerWriter writes a texture's levels, which come largest first, in one kind of file.
type containerWriter func(w io.Writer, shape Shape, levels []level) error

// TextureLevels returns the texels that a texture file of a picture would hold, largest level first, for a caller that
// writes another kind of file.
func TextureLevels(p Picture, options Options) (data [][]byte, err error) {
	e, err := containerWriter(func(_ io.Writer, _ Shape, levels []level) error {
		for _, l := range levels {
			data = append(data, l.data)
		}
		return nil
	}).newEncoder(nil, p.Width, p.Height, options)
	for y := 0; y < p.Height && err == nil; y++ {
		err = e.encodeRow(p.Rows(y, y+1))
	}
	if err == nil {
		err = e.finish()
	}
	return data, err
}

// textureEncoder gathers the rows in the form that the file has, so it takes about as much memory as the file.
type textureEncoder struct {
	TextureOptions
	out     io.Writer
	write   containerWriter
	base    level
	opacity bool // alpha is opacity
	rows    int  // so far
}

func (write containerWriter) newEncoder(w io.Writer, width, height int, options Options) (encoder, error) {
	e := &textureEncoder{TextureOptions: options.Texture, out: w, write: write, opacity: options.Channels == RGBA}
	channels, depth, layers := 4, cmp.Or(options.Depth, 8), max(e.Layers, 1)
	if options.Channels == Grey {
		channels = 1
	}
	srgb := channels == 4 && depth == 8 && !e.Linear
	format, ok := findTexelFormat(func(f texelFormat) bool { return f.channels == channels && f.bits == depth && f.srgb == srgb })
	across, down := layers, 1
	if e.Stacked {
		across, down = 1, layers
	}
	e.base = level{texelFormat: format, width: width / across, height: height / down, layers: layers}
	switch {
	case !ok:
		return nil, fmt.Errorf("a texture has 8, 16 or 32 bits to a channel, not %d", depth)
	case width%across != 0, height%down != 0, e.Shape == Flat && layers != 1, e.Shape == Cube && (layers != CubeFaces || e.base.width != e.base.height):
		return nil, fmt.Errorf("a picture of %dx%d does not divide into the %d layers of its texture", width, height, layers)
	case e.Mipmaps == GGXMipmaps && e.Shape != Cube:
		return nil, fmt.Errorf("only a cubemap can have GGX mipmaps")
	case !memory.HasRoom(2 * e.base.bytes()):
		return nil, fmt.Errorf("a texture of %d MiB is more than the limit of this machine's memory allows", e.base.bytes()>>20)
	}
	e.base.data = make([]byte, e.base.bytes())
	return e, nil
}

func (e *textureEncoder) encodeRow(row Picture) error {
	y, z := e.rows%e.base.height, e.rows/e.base.height
	if e.rows++; e.BottomFirst {
		y = e.base.height - 1 - y
	}
	for x := range row.Width {
		v := [4]float32{row.value(4 * x), row.value(4*x + 1), row.value(4*x + 2), row.value(4*x + 3)}
		if e.opacity {
			v[3] = min(max(v[3], 0), 1)
		} else if e.base.srgb { // a picture is opaque, as in a PNG, but data keeps its fourth number
			v[3] = 1
		}
		e.base.put(e.base.texel(x%e.base.width, y, z+x/e.base.width), v)
	}
	return nil
}

func (e *textureEncoder) finish() (err error) {
	levels := []level{e.base}
	switch e.Mipmaps {
	case BoxMipmaps:
		for range e.base.levelCount(e.Shape) - 1 {
			levels = append(levels, levels[len(levels)-1].shrunk(e.Shape, e.opacity))
		}
	case GGXMipmaps:
		if levels, err = ggxLevels(e.base, e.Threads, e.Cancel); err != nil {
			return err
		}
	}
	return e.write(e.out, e.Shape, levels)
}
