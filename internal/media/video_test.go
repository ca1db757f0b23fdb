package media

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/internal/imageio"
)

func firstFrame(t *testing.T, path string) imageio.Picture {
	t.Helper()
	clip, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	return clip.First
}

func checkPixel(t *testing.T, p imageio.Picture, x, y int, want [4]float64) {
	t.Helper()
	got := p.Bytes[4*(y*p.Width+x):][:4]
	for i := range got {
		if math.Abs(float64(got[i])-want[i]) > 3 {
			t.Errorf("pixel %d,%d is %v, want %.0f", x, y, got, want)
			return
		}
	}
}

// flatYCbCr is one frame of an RGB signal, in studio range, by the matrix that weighs red and blue so.
func flatYCbCr(size string, bits int, signal [3]float64, kr, kb float64) string {
	y := kr*signal[0] + (1-kr-kb)*signal[1] + kb*signal[2]
	level := func(x float64) float64 { return math.Round(math.Ldexp(x, bits-8)) }
	return fmt.Sprintf("nullsrc=s=2x2:r=1:d=1,format=%s,geq=lum=%v:cb=%v:cr=%v,scale=s=%s:flags=neighbor", map[int]string{8: "yuv420p", 10: "yuv420p10le"}[bits],
		level(16+219*y), level(128+112*(signal[2]-y)/(1-kb)), level(128+112*(signal[0]-y)/(1-kr)), size)
}

func TestVideoMatrix(t *testing.T) {
	for _, c := range []struct {
		name, size, tags string
		kr, kb           float64
	}{
		{"hd.mp4", "1280x720", "", 0.2126, 0.0722},
		{"portrait.mp4", "720x1280", "", 0.2126, 0.0722},
		{"sd.mp4", "720x576", "", 0.299, 0.114},
		{"tagged hd.mp4", "1280x720", ",setparams=colorspace=smpte170m", 0.299, 0.114},
		{"tagged sd.mp4", "64x64", ",setparams=colorspace=bt709", 0.2126, 0.0722},
		{"ours.y4m", "1280x720", "", 0.299, 0.114},
	} {
		t.Run(c.name, func(t *testing.T) {
			options := ""
			if _, matrix, tagged := strings.Cut(c.tags, "colorspace="); tagged {
				options = "-colorspace " + matrix
			}
			path := made(t, c.name, flatYCbCr(c.size, 8, [3]float64{0.8, 0.2, 0.2}, c.kr, c.kb)+c.tags, options)
			checkPixel(t, firstFrame(t, path), 9, 9, [4]float64{204, 51, 51, 255})
		})
	}
}

func TestVideoKeepsAlpha(t *testing.T) {
	for name, options := range map[string]string{
		"vp9.webm": "-c:v libvpx-vp9 -pix_fmt yuva420p", "vp8.webm": "-c:v libvpx -auto-alt-ref 0 -pix_fmt yuva420p",
		"prores.mov": "-c:v prores_ks -pix_fmt yuva444p10le", "a.png": "-f apng", "a.webp": "-c:v libwebp_anim -pix_fmt bgra",
	} {
		t.Run(name, func(t *testing.T) {
			p, err := player(t, made(t, name, "nullsrc=s=16x16:r=1:d=3,format=gbrap,geq=r=90:g=90:b=90:a=50+50*N", options))(t.Context(), 1)
			if err != nil {
				t.Fatal(err)
			}
			checkPixel(t, p, 8, 8, [4]float64{90, 90, 90, 100})
		})
	}
}

func TestVideoIsUprightInSquarePixels(t *testing.T) {
	const whiteTopLeft = "color=s=32x16:r=1:d=1,drawbox=w=8:h=8:c=white:t=fill,setsar="
	for shape, want := range map[string][2]int{"2": {64, 16}, "1/2": {32, 32}, "0": {32, 16}} {
		path := made(t, "a.mp4", whiteTopLeft+shape, "-qp 0")
		if p := firstFrame(t, path); [2]int{p.Width, p.Height} != want {
			t.Errorf("pixels of %s give %dx%d, want %v", shape, p.Width, p.Height, want)
		}
		// The track's matrix becomes that of a phone held upright: a quarter turn clockwise.
		file, _ := os.ReadFile(path)
		const matrixAt = 44
		copy(file[bytes.Index(file, []byte("tkhd"))+matrixAt:], "\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\xff\xff\x00\x00\x00\x00\x00\x00")
		if err := os.WriteFile(path, file, 0o666); err != nil {
			t.Fatal(err)
		}
		p := firstFrame(t, path)
		if [2]int{p.Height, p.Width} != want {
			t.Fatalf("turned, pixels of %s give %dx%d", shape, p.Width, p.Height)
		}
		checkPixel(t, p, p.Width-1, 0, [4]float64{255, 255, 255, 255})
	}
}

// Each colour is encoded as BT.2100 and BT.2408 would have an ordinary picture put into HDR video.
func TestHDRVideo(t *testing.T) {
	for _, transfer := range []string{pq, hlg} {
		for _, c := range []struct{ colour, want [3]float64 }{
			{[3]float64{90, 200, 60}, [3]float64{90, 200, 60}},
			{[3]float64{30, 30, 30}, [3]float64{30, 30, 30}},
			{[3]float64{255, 255, 255}, [3]float64{232, 232, 232}}, // 0.8 of the light, to leave room above
			{[3]float64{490, 490, 490}, [3]float64{251, 251, 251}},
		} {
			var nits, signal [3]float64
			for i, row := range [3][3]float64{{0.6274, 0.3293, 0.0433}, {0.0691, 0.9195, 0.0114}, {0.0164, 0.0880, 0.8956}} {
				for j, weight := range row {
					nits[i] += 203 * weight * math.Pow(c.colour[j]/255, 2.4)
				}
			}
			for i := range signal {
				y := math.Pow(nits[i]/10000, 0.1593017578125)
				scene := nits[i] / 1000 * math.Pow((0.2627*nits[0]+0.678*nits[1]+0.0593*nits[2])/1000, -1.0/6)
				switch {
				case transfer == pq:
					signal[i] = math.Pow((0.8359375+18.8515625*y)/(1+18.6875*y), 78.84375)
				case scene <= 1.0/12:
					signal[i] = math.Sqrt(3 * scene)
				default:
					signal[i] = 0.17883277*math.Log(12*scene-0.28466892) + 0.55991073
				}
			}
			source := flatYCbCr("16x16", 10, signal, 0.2627, 0.0593) + ",setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc=" + transfer
			path := made(t, "a.mkv", source, "-c:v ffv1 -colorspace bt2020nc -color_primaries bt2020 -color_trc "+transfer)
			checkPixel(t, firstFrame(t, path), 8, 8, [4]float64{c.want[0], c.want[1], c.want[2], 255})
		}
	}
}

// libwebp stores only the part of each frame that changed, and blends or clears as suits it.
func TestAnimatedWebPIsComposed(t *testing.T) {
	const inSquare = "between(X-3*N\\,2\\,6)*between(Y\\,5\\,9)"
	for _, background := range []string{"0", "255"} {
		source := "nullsrc=s=32x16:r=10:d=0.6,format=gbrap,geq=r=255*" + inSquare + ":g=0:b=0:a=max(255*" + inSquare + "\\," + background + ")"
		want, _ := os.ReadFile(made(t, "a.raw", source, "-f rawvideo -pix_fmt rgba"))
		play := player(t, made(t, "a.webp", source, "-c:v libwebp_anim -lossless 1 -pix_fmt bgra"))
		for _, frame := range []int{0, 1, 5, 2, 3} {
			p, err := play(t.Context(), float64(frame)/10)
			for i, level := range p.Bytes {
				if err != nil || level != want[frame*len(p.Bytes)+i] && (i%4 == 3 || p.Bytes[i|3] > 0) {
					t.Fatalf("frame %d differs at pixel %d (%v)", frame, i/4, err)
				}
			}
		}
	}
}
