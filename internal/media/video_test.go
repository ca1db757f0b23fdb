package media

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/internal/ffmpeg"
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
	var got [4]float64
	for i := range got {
		if at := 4*(y*p.Width+x) + i; p.Floats != nil {
			got[i] = 255 * float64(p.Floats[at])
		} else {
			got[i] = float64(p.Bytes[at])
		}
	}
	for i := range got {
		if math.Abs(got[i]-want[i]) > 3 {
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

// The levels are those of BT.709 in ten bits, where black is 64 and white 940.
func TestDeepVideoKeepsItsBits(t *testing.T) {
	p := firstFrame(t, made(t, "a.mkv", "nullsrc=s=878x2:r=1:d=1,format=yuv444p10le,geq=lum=64+X:cb=512:cr=512:interpolation=n", "-c:v ffv1"))
	for x := range 877 {
		if got := float64(p.Floats[4*x+1]) * 876; math.Abs(got-float64(x)) > 0.05 {
			t.Fatalf("level %d is read as %v", x, got)
		}
	}
}

func TestALateMomentIsOnTheRightFrame(t *testing.T) {
	// Green counts frames in twenties, and blue counts the twenties.
	const source = "color=s=32x16:r=30000/1001,format=gbrp,geq=r=0:g=12*mod(N\\,20):b=4*floor(N/20),trim=end_frame=1200"
	for name, c := range map[string]struct {
		options string
		seeks   bool
	}{
		"b frames.mp4": {"-pix_fmt yuv444p -crf 5 -g 90", true},
		"open gop.mkv": {"-pix_fmt yuv444p -crf 5 -g 90 -x264-params open-gop=1", true},
		"late.mkv":     {"-pix_fmt yuv444p -crf 5 -g 90 -output_ts_offset 700", true},
		"one key.mp4":  {"-pix_fmt yuv444p -crf 5 -g 9000 -sc_threshold 0", false},
		"a.avi":        {"-c:v mpeg4 -q:v 1 -bf 2", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := made(t, name, source, c.options)
			play := player(t, path)
			for _, frame := range []int{899, 900, 1199, 451} {
				p, err := play(t.Context(), float64(frame)*1001/30000)
				if got := int(math.Round(float64(p.Bytes[1])/12) + 20*math.Round(float64(p.Bytes[2])/4)); err != nil || got != frame {
					t.Errorf("got frame %d (%v), want %d", got, err, frame)
				}
			}
			input := ffmpeg.Input{Path: path}
			packets, _ := readAll(input, 1<<20, "", "-map", "0:v:0", "-c", "copy", "-f", "framecrc")
			stream, _ := input.Probe()
			if _, key := (&video{timeline: packetTimes(string(packets)), input: input, start: stream.Start}).seek(1000); c.seeks && key < 800 {
				t.Errorf("frame 1000 is decoded from frame %d", key)
			}
		})
	}
}

// The sound is one click, 2.5 seconds after the picture's first frame.
func TestSoundIsInStepWithThePicture(t *testing.T) {
	const picture, click = "color=s=16x16:r=25:d=4[out0];", "aevalsrc=gte(t\\,%v)*lt(t\\,%[1]v+0.01):s=48000:d=3"
	for name, c := range map[string]struct{ source, options string }{
		"aac.mp4":          {picture + fmt.Sprintf(click, 2.5) + "[out1]", ""},
		"late sound.mkv":   {picture + fmt.Sprintf(click, 2) + ",asetpts=PTS+0.5/TB[out1]", "-c:a pcm_s16le"},
		"late clock.mkv":   {picture + fmt.Sprintf(click, 2.5) + "[out1]", "-c:a flac -output_ts_offset 700"},
		"padded song.flac": {fmt.Sprintf(click, 2.5) + ",apad=whole_dur=4", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			clip, err := Open(made(t, name, c.source, c.options))
			if err != nil {
				t.Fatal(err)
			}
			const rate = 44100
			for start, want := range map[float64]float64{0: 2.5, 2.2: 2.5, 3.5: 6.5, -2: -1.5} {
				var sound [][2]float32
				err := clip.Sound.Stream(t.Context(), rate, int(start*rate), 4*rate, func(samples [][2]float32) error {
					sound = append(sound, samples...)
					return nil
				})
				got := start + float64(slices.IndexFunc(sound, func(s [2]float32) bool { return min(s[0], s[1]) > 0.5 }))/rate
				if err != nil || len(sound) != 4*rate || math.Abs(got-want) > 0.002 {
					t.Errorf("from %v s, the click is at %v s of %d samples (%v), want %v s", start, got, len(sound), err, want)
				}
			}
		})
	}
}

func TestAShortSongIsDecodedOnce(t *testing.T) {
	// At this rate a repeat is 9,601.09 samples long.
	const rate, repeats, length = 48000, 30, 8821 * 48000 / 44100.0
	clip, err := Open(made(t, "a.flac", "sine=r=44100,atrim=end_sample=8821", ""))
	if err != nil {
		t.Fatal(err)
	}
	var once, sound [][2]float32
	if err := clip.Sound.decode(t.Context(), rate, 0, 9602, func(samples [][2]float32) error {
		once = append(once, samples...)
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	const first = 100
	start := func(repeat int) int { return int(math.Round(float64(repeat) * length)) }
	err = clip.Sound.Stream(t.Context(), rate, first, start(repeats)-first, func(samples [][2]float32) error {
		if sound = append(sound, samples...); first+len(sound) > start(1) {
			t.Setenv("PATH", "") // one whole repeat has been decoded, so ffmpeg is needed no more
		}
		return nil
	})
	var want [][2]float32
	for repeat := range repeats {
		want = append(want, once[:start(repeat+1)-start(repeat)]...)
	}
	if err != nil || !slices.Equal(sound, want[first:]) {
		t.Errorf("got %d samples (%v), want %d of the song over and over", len(sound), err, len(want)-first)
	}
}
