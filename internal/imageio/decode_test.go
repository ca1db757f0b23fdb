package imageio

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"image"
	"image/jpeg"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func decoded(t *testing.T, file []byte) Picture {
	t.Helper()
	p, err := Decode("test", file)
	if err != nil {
		t.Fatal(err)
	}
	// Code is made for what the header says, before the texels are there.
	header, ok := ReadHeader(file)
	if known := hasAt(file, 0, pngSignature) || hasAt(file, 0, "\xff\xd8"); ok != known || ok && header != (Header{p.Width, p.Height, p.Floats != nil}) {
		t.Errorf("a picture of %dx%d, with %d floats, has the header %+v, %t", p.Width, p.Height, len(p.Floats), header, ok)
	}
	return p
}

// runFFmpeg pipes input through another implementation of the formats.
func runFFmpeg(t *testing.T, input []byte, arguments string) []byte {
	t.Helper()
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		t.Skip("ffmpeg is not installed")
	}
	var messages bytes.Buffer
	command := exec.Command("ffmpeg", strings.Fields("-v error "+arguments+" -")...)
	command.Stdin, command.Stderr = bytes.NewReader(input), &messages
	output, err := command.Output()
	if err != nil {
		t.Fatalf("ffmpeg %s: %v\n%s", arguments, err, &messages)
	}
	return output
}

// pngOf spells out a file whose first row has the given samples. Each of
// chunks is a kind followed by its data.
func pngOf(width, height uint32, depth, colourType byte, samples string, chunks ...string) []byte {
	var pixels bytes.Buffer
	deflate := zlib.NewWriter(&pixels)
	deflate.Write([]byte("\x00" + samples))
	deflate.Close()
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32([]byte("IHDR"), width), height)
	file := bytes.NewBufferString(pngSignature)
	for _, chunk := range slices.Concat([]string{string(append(header, depth, colourType, 0, 0, 0))}, chunks, []string{"IDAT" + pixels.String(), "IEND"}) {
		pngChunkWriter{file, chunk[:4]}.Write([]byte(chunk[4:]))
	}
	return file.Bytes()
}

func TestPNGTexelsAreAsStored(t *testing.T) {
	for name, c := range map[string]struct {
		file []byte
		want Picture
	}{
		"RGBA with gamma": {pngOf(2, 1, 8, 6, "\x01\x02\x03\x00\xc8\x64\x32\x07", "gAMA\x00\x01\x86\xa0"), Picture{Bytes: []byte{1, 2, 3, 0, 200, 100, 50, 7}}},
		"RGB":             {pngOf(2, 1, 8, 2, "\x01\x02\x03\x04\x05\x06"), Picture{Bytes: []byte{1, 2, 3, 255, 4, 5, 6, 255}}},
		"RGB with tRNS":   {pngOf(2, 1, 8, 2, "\x01\x02\x03\x04\x05\x06", "tRNS\x00\x04\x00\x05\x00\x06"), Picture{Bytes: []byte{1, 2, 3, 255, 4, 5, 6, 0}}},
		"grey":            {pngOf(2, 1, 8, 0, "\x09\xfe"), Picture{Bytes: []byte{9, 9, 9, 255, 254, 254, 254, 255}, Grey: true}},
		"2-bit grey":      {pngOf(2, 1, 2, 0, "\x70"), Picture{Bytes: []byte{85, 85, 85, 255, 255, 255, 255, 255}, Grey: true}},
		"grey and alpha":  {pngOf(2, 1, 8, 4, "\x09\x00\xfe\x03"), Picture{Bytes: []byte{9, 9, 9, 0, 254, 254, 254, 3}}},
		"palette":         {pngOf(2, 1, 8, 3, "\x01\x00", "PLTE\x01\x02\x03\x04\x05\x06", "tRNS\x00"), Picture{Bytes: []byte{4, 5, 6, 255, 1, 2, 3, 0}}},
		"16-bit grey":     {pngOf(1, 1, 16, 0, "\x33\x33"), Picture{Floats: []float32{0.2, 0.2, 0.2, 1}, Grey: true}},
		"16-bit RGB":      {pngOf(1, 1, 16, 2, "\x00\x01\x33\x33\xff\xff"), Picture{Floats: []float32{1.0 / 65535, 0.2, 1, 1}}},
		"16-bit RGBA":     {pngOf(1, 1, 16, 6, "\x01\x00\x33\x33\xff\xff\x00\x00"), Picture{Floats: []float32{256.0 / 65535, 0.2, 1, 0}}},
	} {
		if got := decoded(t, c.file); !bytes.Equal(got.Bytes, c.want.Bytes) || !sameBits(got.Floats, c.want.Floats) || got.Grey != c.want.Grey {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestLossyColoursMatchTheirSource(t *testing.T) {
	// Ramps from black to full colour show a wrong range or misplaced chroma.
	const width, height = 51, 37
	var source []byte
	for y := range height {
		for x := range width {
			source = append(source, byte(5*x), byte(7*y), byte(2*(x+y)), byte(255-3*x))
		}
	}
	for _, c := range []struct {
		arguments string
		meanError float64
		alpha     bool
	}{
		{"libwebp -lossless 1 -pix_fmt bgra", 0, true},
		{"libwebp -quality 100 -pix_fmt bgra", 1, true},
		// Left to subsample an odd size itself, ffmpeg stretches the chroma.
		{"libwebp -quality 100 -vf crop=50:36:0:0 -pix_fmt yuv420p", 1, false},
		{"mjpeg -qmin 1 -q 1 -vf crop=50:36:0:0 -pix_fmt yuvj420p", 1, false},
		{"mjpeg -qmin 1 -q 1 -pix_fmt yuvj444p", 1, false},
	} {
		got := decoded(t, runFFmpeg(t, source, "-f rawvideo -s 51x37 -pix_fmt rgba -i - -f image2pipe -c:v "+c.arguments))
		total := 0
		for i, v := range got.Bytes {
			want := source[i/(4*got.Width)*4*width+i%(4*got.Width)]
			if i%4 == 3 && !c.alpha {
				want = 255
			}
			total += abs(int(v) - int(want))
		}
		mean := float64(total) / float64(len(got.Bytes))
		if !(mean <= c.meanError) {
			t.Errorf("%s: mean error %.2f, want at most %v", c.arguments, mean, c.meanError)
		}
	}
}

func greyJPEG() []byte {
	var file bytes.Buffer
	jpeg.Encode(&file, &image.Gray{Pix: []byte{90}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)}, &jpeg.Options{Quality: 100})
	return file.Bytes()
}

func TestGreyJPEG(t *testing.T) {
	if got := decoded(t, greyJPEG()); !got.Grey || !bytes.Equal(got.Bytes, []byte{90, 90, 90, 255}) {
		t.Errorf("got %v", got)
	}
}

func TestBadFilesAreNamed(t *testing.T) {
	hugeJPEG := greyJPEG()
	copy(hugeJPEG[bytes.Index(hugeJPEG, []byte{0xff, 0xc0})+5:], "\xff\xff\xff\xff")
	const extendedWebP = "RIFF\x16\x00\x00\x00WEBPVP8X\x0a\x00\x00\x00"
	for want, file := range map[string][]byte{
		"empty":                          nil,
		`it begins "<!DOCTYPE`:           []byte("<!DOCTYPE html>"),
		"16385x1, and the limit":         pngOf(16385, 1, 8, 0, ""),
		"limit is 134217728 pixels":      pngOf(16384, 8193, 8, 0, ""),
		"65535x65535, and the limit":     hugeJPEG,
		"65536x1, and the limit":         []byte(extendedWebP + "\x00\x00\x00\x00\xff\xff\x00\x00\x00\x00"),
		"animated":                       []byte(extendedWebP + "\x02\x00\x00\x00\x01\x00\x00\x01\x00\x00"),
		"PNG file: it is cut short":      []byte(pngSignature),
		"Radiance file: it is cut short": []byte("#?RADIANCE\n\n-Y 9000 +X 9000\n\x02\x02"),
		"save it as RGBE":                []byte("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n"),
		"not enough pixel data":          pngOf(4, 4, 8, 0, "\x01"),
	} {
		_, err := Decode("我的 picture", file)
		wantError(t, err, "我的 picture: ", want)
	}
	for _, file := range [][]byte{encoded(t, PNG, sky(9, 18), Options{}), encoded(t, EXR, sky(9, 18), Options{}), encoded(t, HDR, sky(9, 18), Options{}), greyJPEG()} {
		for length := range len(file) {
			_, err := Decode("cut", file[:length])
			wantError(t, err, "cut: ")
		}
	}
}
