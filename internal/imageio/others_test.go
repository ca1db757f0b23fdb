package imageio

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// ramps takes several blocks of any format, and fills none of the last ones.
func ramps() Picture {
	p := Picture{Width: 83, Height: 75}
	for y := range p.Height {
		for x := range p.Width {
			p.Bytes = append(p.Bytes, byte(3*x), byte(3*y), byte(x+y), byte(255-x))
		}
	}
	return p
}

// converted returns what another program makes of a file. Its command ends with the name to write.
func converted(t *testing.T, name string, data []byte, command string) []byte {
	t.Helper()
	words := strings.Fields(command)
	if _, err := exec.LookPath(words[0]); err != nil {
		t.Skip(words[0], "is not installed")
	}
	cmd := exec.Command(words[0], slices.Insert(words[1:], 0, name)...)
	cmd.Dir = t.TempDir()
	if err := os.WriteFile(filepath.Join(cmd.Dir, name), data, 0o666); err != nil {
		t.Fatal(err)
	}
	said, err := cmd.CombinedOutput()
	if err == nil {
		data, err = os.ReadFile(filepath.Join(cmd.Dir, words[len(words)-1]))
	}
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, said)
	}
	return data
}

func checkNear(t *testing.T, got, want Picture, tolerance float64) {
	t.Helper()
	if got.Width != want.Width || got.Height != want.Height {
		t.Fatalf("got %dx%d, want %dx%d", got.Width, got.Height, want.Width, want.Height)
	}
	for i := range 4 * want.Width * want.Height {
		if !(math.Abs(float64(got.value(i)-want.value(i))) <= tolerance) {
			t.Fatalf("channel %d of pixel %d is %v, want %v", i%4, i/4, got.value(i), want.value(i))
		}
	}
}

func TestEXRInEveryCompression(t *testing.T) {
	source := encoded(t, EXR, ramps(), Options{})
	cases := []string{
		"zip --tile 32 16", "zip --tile 200 200", "piz -d half --tile 32 32", "dwaa -d half --tile 32 32",
		"piz --origin -5-70", "piz --origin +3+9 --fullsize 300x200", "piz --ch Y=R", "piz --ch Y=R,A -d half", "piz --ch R,G,B,Z=A",
		"dwaa --ch R,G,B", "dwab --ch R,G,B -d half", "piz", "pxr24", "b44",
	}
	for _, method := range exrMethods[1:] {
		cases = append(cases, strings.ToLower(method.name)+" -d half")
	}
	for _, options := range cases {
		t.Run(options, func(t *testing.T) {
			runFFmpeg(t, nil, "-version")
			// The second file is OpenEXR's own reading of the first.
			method, rest, _ := strings.Cut(options, " ")
			file := converted(t, "in.exr", source, "oiiotool --mulc 4,-2,1,1 "+rest+" --compression "+method+" -o out.exr")
			want := converted(t, "in.exr", file, "oiiotool -d float --scanline --compression none -o out.exr")
			tolerance := 0.0
			if strings.HasPrefix(method, "dwa") {
				tolerance = 0.01
			}
			checkNear(t, decoded(t, file), decoded(t, want), tolerance)
			_, err := Decode("cut.exr", file[:len(file)-1])
			wantError(t, err, "cut short")
		})
	}
	checkNear(t, decoded(t, converted(t, "in.exr", source, "oiiotool -otex:fileformatname=openexr mipmapped.exr")), ramps(), 1e-6)
	_, err := Decode("a.exr", converted(t, "in.exr", source, "oiiotool --compression dwaa -o out.exr"))
	wantError(t, err, "DWAA compression and alpha in full floats")
}

func TestRadiance(t *testing.T) {
	for _, p := range []Picture{sky(67, 41), sky(3, 5)} { // with runs, and too narrow for them
		file := converted(t, "in.exr", encoded(t, EXR, p, Options{}), "oiiotool --ch R,G,B -o out.hdr")
		for _, file := range [][]byte{file, encoded(t, HDR, p, Options{})} {
			checkNear(t, decoded(t, file), decoded(t, converted(t, "in.hdr", file, "oiiotool -d float -o out.exr")), 0)
		}
	}
}

func TestRadianceInEveryOrder(t *testing.T) {
	const one, two, black = "\x80\x40\x00\x81", "\x80\x40\x00\x82", "\x00\x00\x00\x00"
	want := Picture{Width: 2, Height: 2, Floats: []float32{1, .5, 0, 1, 2, 1, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}}
	for order, pixels := range map[string]string{
		"-Y 2 +X 2": one + two + black + black, "-Y 2 -X 2": two + one + black + black,
		"+Y 2 +X 2": black + black + one + two, "+Y 2 -X 2": black + black + two + one,
		"+X 2 -Y 2": one + black + two + black, "-X 2 -Y 2": two + black + one + black,
		"+X 2 +Y 2": black + one + black + two, "-X 2 +Y 2": black + two + black + one,
	} {
		checkNear(t, decoded(t, []byte("#?RGBE\r\n\r\n"+order+"\r\n"+pixels)), want, 0)
	}
}

func TestBytesFromImageMagick(t *testing.T) {
	source := encoded(t, PNG, ramps(), Options{Channels: RGBA})
	for _, options := range []string{
		"a.bmp", "-alpha off a.bmp", "-alpha off -colors 9 -compress RLE a.bmp", "-orient BottomLeft -flip A.TGA", "-orient TopLeft -alpha off -compress RLE a.tga",
		"a.tif", "-depth 16 -compress LZW a.tif", "-interlace plane a.tif", "-colorspace gray a.tif", "-alpha off a.gif",
		"-alpha off -monochrome -compress Group4 a.tif", "-alpha off -monochrome -compress Group4 -define quantum:polarity=min-is-black a.tif",
	} {
		t.Run(options, func(t *testing.T) {
			runFFmpeg(t, nil, "-version")
			name := options[strings.LastIndex(options, " ")+1:]
			file := converted(t, "in.png", source, "convert "+options)
			got, err := Decode(name, file)
			if err != nil {
				t.Fatal(err)
			}
			checkNear(t, got, decoded(t, converted(t, name, file, "convert -auto-orient out.png")), 1e-4)
		})
	}
	_, err := Decode("a.tif", converted(t, "in.png", source, "oiiotool -d half -o a.tif"))
	wantError(t, err, "floats")
	_, err = Decode("a.tif", converted(t, "in.png", source, "convert -alpha off -compress JPEG a.tif"))
	wantError(t, err, "JPEG compression")
	_, err = Decode("a.tga", converted(t, "in.png", source, "oiiotool --ch Y=R,A -o a.tga"))
	wantError(t, err, "grey with alpha")
}

func TestEXIFOrientation(t *testing.T) {
	for value := 1; value <= 8; value++ {
		tags := fmt.Sprintf("MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00%c\x00\x00\x00\x00\x00\x00", value)
		plain := encoded(t, JPEG, ramps(), Options{})
		photo := slices.Concat(plain[:2], []byte{0xff, 0xe1, 0, byte(8 + len(tags))}, []byte("Exif\x00\x00"+tags), plain[2:])
		checkNear(t, decoded(t, photo), decoded(t, converted(t, "in.jpg", photo, "convert -auto-orient out.png")), 4.0/255)

		strip := decoded(t, pngOf(2, 1, 16, 0, "\x00\x00\xff\xff", "eXIf"+tags))
		if (strip.Height == 2) != (value >= 5) || (strip.Floats[0] == 1) != slices.Contains([]int{2, 3, 7, 8}, value) {
			t.Errorf("a PNG with orientation %d is %v", value, strip)
		}
	}
}

func TestWithoutFFmpeg(t *testing.T) {
	t.Setenv("PATH", "")
	_, err := Decode("a.tga", []byte{0, 0, 2})
	wantError(t, err, "a.tga", "needs ffmpeg")
}

func TestBlendOver(t *testing.T) {
	below := []byte{0, 0, 200, 255, 0, 0, 200, 102, 9, 9, 9, 0, 1, 2, 3, 4}
	blendOver(below, []byte{100, 0, 0, 51, 100, 0, 0, 102, 5, 6, 7, 1, 9, 9, 9, 0})
	// 0.4 over 0.4 covers 0.64, of which five eighths is the upper colour.
	if want := []byte{20, 0, 160, 255, 63, 0, 75, 163, 5, 6, 7, 1, 1, 2, 3, 4}; !bytes.Equal(below, want) {
		t.Errorf("got %v, want %v", below, want)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(encoded(f, HDR, sky(9, 3), Options{}))
	f.Add([]byte("RIFF\x2e\x00\x00\x00WEBPVP8X\x0a\x00\x00\x00\x02\x00\x00\x00\x01\x00\x00\x01\x00\x00ANMF\x10\x00\x00\x00" + strings.Repeat("\x00", 16)))
	f.Fuzz(func(t *testing.T, data []byte) {
		if p, err := Decode("fuzz", data); err == nil && len(p.Floats)+len(p.Bytes) != 4*p.Width*p.Height {
			t.Errorf("%dx%d has %d floats and %d bytes", p.Width, p.Height, len(p.Floats), len(p.Bytes))
		}
	})
}
