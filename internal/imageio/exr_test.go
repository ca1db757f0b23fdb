package imageio

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// randomFloats has every kind of bit pattern, and does not compress.
func randomFloats(width, height int) Picture {
	p := Picture{Width: width, Height: height, Floats: make([]float32, 4*width*height)}
	bits := randomBytes(4*width, height).Bytes
	for i := range p.Floats {
		p.Floats[i] = math.Float32frombits(binary.LittleEndian.Uint32(bits[4*i:]))
	}
	for i, special := range []uint32{0x80000000, 0x7f800001, 0xffc12345, 1} {
		p.Floats[i] = math.Float32frombits(special)
	}
	return p
}

func sameBits(a, b []float32) bool {
	return slices.EqualFunc(a, b, func(x, y float32) bool { return math.Float32bits(x) == math.Float32bits(y) })
}

func TestEXRKeepsEveryBit(t *testing.T) {
	for _, p := range []Picture{sky(67, 41), sky(3, 32), randomFloats(50, 17), randomFloats(1, 1)} {
		got := decoded(t, encoded(t, EXR, p, Options{}))
		if got.Width != p.Width || got.Height != p.Height || got.Grey || !sameBits(got.Floats, p.Floats) {
			t.Errorf("%dx%d came back changed", p.Width, p.Height)
		}
	}
	got := decoded(t, encoded(t, EXR, Picture{Width: 1, Height: 1, Bytes: []byte{0, 51, 255, 102}}, Options{}))
	if want := []float32{0, 0.2, 1, 0.4}; !sameBits(got.Floats, want) {
		t.Errorf("bytes came back as %v, want %v", got.Floats, want)
	}
}

func TestEXRWithOpacityIsPremultiplied(t *testing.T) {
	inf, nan := float32(math.Inf(1)), float32(math.NaN())
	p := Picture{Width: 5, Height: 1, Floats: []float32{4, 1, -1, .25, 4, 1, 0, 2, inf, nan, 1, 0, 1, 1, 1, -1, 1, 1, 1, nan}}
	want := append([]float32{1, .25, -.25, .25, 4, 1, 0, 1}, make([]float32, 12)...)
	for _, depth := range []int{16, 32} {
		file := encoded(t, EXR, p, Options{Channels: RGBA, Depth: depth})
		_, written := FloatFormat(file)
		if got := decoded(t, file); !sameBits(got.Floats, want) || written.Channels != RGBA {
			t.Errorf("%d bits: got %v, want %v and a mark", depth, got.Floats, want)
		}
	}
}

func TestEXRIsTheSameWhenTheWriterSeeks(t *testing.T) {
	p, path := sky(67, 41), filepath.Join(t.TempDir(), "a.exr")
	if err := WriteFile(path, func(w io.Writer) error { return Encode(w, EXR, p, Options{}) }); err != nil {
		t.Fatal(err)
	}
	if file, _ := os.ReadFile(path); !bytes.Equal(file, encoded(t, EXR, p, Options{})) {
		t.Error("the file differs from the stream")
	}
}

// planar lays p out as ffmpeg's gbrapf32le.
func planar(p Picture) (raw []byte) {
	for _, channel := range []int{1, 2, 0, 3} {
		for i := channel; i < len(p.Floats); i += 4 {
			raw = binary.LittleEndian.AppendUint32(raw, math.Float32bits(p.Floats[i]))
		}
	}
	return raw
}

func TestEXRIsReadByFFmpeg(t *testing.T) {
	for _, p := range []Picture{sky(67, 41), randomFloats(50, 17)} {
		file := encoded(t, EXR, p, Options{})
		if got := runFFmpeg(t, file, fmt.Sprintf("-f exr_pipe -frame_size %d -i - -f rawvideo -pix_fmt gbrapf32le", len(file))); !bytes.Equal(got, planar(p)) {
			t.Errorf("ffmpeg reads other pixels from %dx%d", p.Width, p.Height)
		}
	}
}

func TestEXRFromFFmpeg(t *testing.T) {
	p := sky(67, 41)
	for i, v := range p.Floats {
		p.Floats[i] = float32(int(v*1000)-300) / 64 // exact as a half
	}
	plane := 4 * p.Width * p.Height
	for _, layout := range []struct {
		name   string
		planes int
		source [4]int // the channel of p that each comes from; -1 for opaque
	}{{"gbrapf32le", 4, [4]int{0, 1, 2, 3}}, {"gbrpf32le", 3, [4]int{0, 1, 2, -1}}, {"grayf32le", 1, [4]int{1, 1, 1, -1}}} {
		want := make([]float32, len(p.Floats))
		for i := range want {
			if want[i] = 1; layout.source[i%4] >= 0 {
				want[i] = p.Floats[i-i%4+layout.source[i%4]]
			}
		}
		for _, options := range []string{"none -format float", "zip1 -format half", "zip16 -format half", "zip16 -format float"} {
			got := decoded(t, runFFmpeg(t, planar(p)[:layout.planes*plane],
				"-f rawvideo -s 67x41 -pix_fmt "+layout.name+" -i - -f image2pipe -c:v exr -compression "+options))
			if !sameBits(got.Floats, want) || got.Grey != (layout.planes == 1) {
				t.Errorf("%s with compression %s came back changed", layout.name, options)
			}
		}
	}
}

func TestHalfToFloat(t *testing.T) {
	for half, want := range map[uint16]float64{
		0: 0, 0x8000: math.Copysign(0, -1), 1: 0x1p-24, 0x83ff: -1023 * 0x1p-24, 0x400: 0x1p-14,
		0x3c00: 1, 0xc000: -2, 0x3555: 0.333251953125, 0x7bff: 65504, 0xfc00: math.Inf(-1),
	} {
		if got := halfToFloat(half); !sameBits([]float32{got}, []float32{float32(want)}) {
			t.Errorf("halfToFloat(%#x) = %v, want %v", half, got, want)
		}
	}
	if !math.IsNaN(float64(halfToFloat(0x7c01))) {
		t.Error("NaN is lost")
	}
}

func TestBadEXR(t *testing.T) {
	good := encoded(t, EXR, sky(40, 20), Options{})
	const window, compression = "box2i\x00\x10\x00\x00\x00", "compression\x00\x01\x00\x00\x00"
	for _, c := range []struct {
		after string
		put   []byte
		want  string
	}{
		{exrSignature, []byte{3}, "version 3"},
		{exrSignature, []byte{2, 2}, "tiles"},
		{exrSignature, []byte{2, 8}, "deep"},
		{exrSignature, []byte{2, 16}, "several parts"},
		{compression, []byte{99}, "method 99"},
		{"data", []byte("X"), "lacks"},
		{"A\x00", appendWords(nil, 7), "channels is damaged"},
		{"A\x00", appendWords(nil, exrFloat, 0, 2), "subsampled"},
		{window, appendWords(nil, math.MinInt32, 0, math.MaxInt32), "4294967296x20"},
		{window, appendWords(nil, 0, 0, -1), "no pixels"},
		{window, appendWords(nil, 0, 0, 16383, 16383), "134217728 pixels"},
		{window, appendWords(nil, 0, 0, 40), "damaged at row 0"},
		{window, appendWords(nil, 0, 0, 38), "damaged at row 0"},
		{string(good[:len(good)-4]), []byte{1, 2, 3, 4}, "damaged at row 16"},
	} {
		bad := bytes.Clone(good)
		copy(bad[bytes.Index(bad, []byte(c.after))+len(c.after):], c.put)
		_, err := Decode("bad.exr", bad)
		wantError(t, err, "bad.exr", c.want)
	}
}

func FuzzDecodeEXR(f *testing.F) {
	f.Add(encoded(f, EXR, sky(5, 18), Options{})[len(exrSignature):])
	f.Add(encoded(f, EXR, randomFloats(2, 2), Options{})[len(exrSignature):])
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := Decode("fuzz.exr", append([]byte(exrSignature), data...))
		if err == nil && (len(p.Floats) != 4*p.Width*p.Height || 2*p.Width*p.Height > maxDeflateRatio*len(data)) {
			t.Errorf("%d bytes gave %dx%d in %d floats", len(data), p.Width, p.Height, len(p.Floats))
		}
	})
}
