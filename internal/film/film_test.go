package film

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/gif"
	"io"
	"math"
	"slices"
	"syscall"
	"testing"

	"github.com/welkin-gfx/welkin/internal/imageio"
)

// painted returns a clip of bytes, at 25 frames a second.
func painted(width, height, frames int, paint func(frame, x, y int) [4]byte) Clip {
	return Clip{Width: width, Height: height, Frames: frames, Rate: 25, Threads: 4,
		Draw: func(_ context.Context, frame int, into imageio.Picture) error {
			for i := range width * height {
				*(*[4]byte)(into.Bytes[4*i:]) = paint(frame, i%width, i/width)
			}
			return nil
		}}
}

func numbered(frame, _, _ int) [4]byte { return [4]byte{byte(frame), 0, 0, 255} }

func asGIF(t *testing.T, c Clip) *gif.GIF {
	t.Helper()
	var file bytes.Buffer
	if err := c.WriteGIF(t.Context(), &file); err != nil {
		t.Fatal(err)
	}
	decoded, err := gif.DecodeAll(&file)
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

func rgb(m image.Image, x, y int) [3]float64 {
	r, g, b, _ := m.At(x, y).RGBA()
	return [3]float64{float64(r >> 8), float64(g >> 8), float64(b >> 8)}
}

func TestGIFKeepsTimeAtAnyRate(t *testing.T) {
	for _, rate := range []float64{0.01, 1, 12.5, 24, 29.97, 30, 49.9, 50, 50.1, 60, 144, 1000} {
		for frames := 1; frames < 200; frames++ {
			timing := newGIFTiming(frames, rate)
			if rate <= MaxGIFRate && timing.shown != frames {
				t.Fatalf("%d of %d frames are shown at %v a second", timing.shown, frames, rate)
			}
			for i := range timing.shown {
				frame, start := timing.frame(i), timing.start(i)
				if timing.start(i+1)-start < 2 || frame >= frames || math.Abs(float64(frame)*100/rate-float64(start)) > 1 {
					t.Fatalf("of %d frames at %v a second, frame %d is shown from %d to %d", frames, rate, frame, start, timing.start(i+1))
				}
			}
		}
		c := painted(2, 2, 90, numbered)
		c.Rate = rate
		total := 0
		for _, delay := range asGIF(t, c).Delay {
			total += delay
		}
		if math.Abs(float64(total)-9000/rate) > 0.5 {
			t.Errorf("90 frames at %v a second last %d hundredths", rate, total)
		}
	}
}

func TestGIFDitherIsTrueAndStandsStill(t *testing.T) {
	const side, block = 128, 8
	paint := func(frame, x, y int) [4]byte {
		if y < block && x/block == frame {
			return [4]byte{255, 255, 255, 255}
		}
		return [4]byte{byte(2 * x), byte(2 * y), byte(200 - x), 255}
	}
	frames := asGIF(t, painted(side, side, 5, paint)).Image
	for _, frame := range frames {
		if !slices.Equal(frame.Palette, frames[0].Palette) || !bytes.Equal(frame.Pix[block*side:], frames[0].Pix[block*side:]) {
			t.Fatal("what stands still in the clip changes in the GIF")
		}
	}
	// Seen from afar, mixtures must come much nearer than the palette's nearest colours do.
	var dithered, nearest float64
	const patch = 4
	for i := range side / patch * side / patch {
		var misses [2][3]float64
		for j := range patch * patch {
			x, y := i%(side/patch)*patch+j%patch, i/(side/patch)*patch+j/patch
			want := paint(0, x, y)
			plain := image.NewUniform(frames[0].Palette.Convert((&image.RGBA{Pix: want[:], Rect: image.Rect(0, 0, 1, 1)}).At(0, 0)))
			for k := range 3 {
				misses[0][k] += rgb(frames[0], x, y)[k] - float64(want[k])
				misses[1][k] += rgb(plain, 0, 0)[k] - float64(want[k])
			}
		}
		for k := range 3 {
			dithered, nearest = dithered+misses[0][k]*misses[0][k], nearest+misses[1][k]*misses[1][k]
		}
	}
	if dithered > nearest/2 {
		t.Errorf("the squared error from afar is %v with dither, and %v without", dithered, nearest)
	}
}

// Frame 1 is not among those that the palette is made from.
func TestGIFKeepsFewColoursExactlyAndAFlash(t *testing.T) {
	paint := func(frame, x, y int) [4]byte {
		if frame == 1 {
			return [4]byte{255, byte(x), 0, 255}
		}
		return [4]byte{byte(x), byte(x), byte(x), byte(255 * y)}
	}
	c := painted(255, 2, 50, paint)
	c.Encoding.Channels = imageio.RGBA
	for i, frame := range asGIF(t, c).Image {
		for j := range 255 * 2 {
			want := paint(i, j%255, j/255)
			if want[3] == 0 {
				want = [4]byte{}
			}
			if r, g, b, a := frame.At(j%255, j/255).RGBA(); [4]byte{byte(r), byte(g), byte(b), byte(a)} != want {
				t.Fatalf("pixel %d of frame %d is %v, want %v", j, i, frame.At(j%255, j/255), want)
			}
		}
	}
}

func TestFraction(t *testing.T) {
	for x, want := range map[float64][2]int{60: {60, 1}, 0.5: {1, 2}, 29.97: {2997, 100}, 29.97002997: {30000, 1001}, 1e-6: {1, 1e6}, 1e6: {1e6, 1}} {
		if p, q := fraction(x, math.MaxInt32); [2]int{p, q} != want {
			t.Errorf("%v is %d/%d, want %v", x, p, q, want)
		}
	}
	if p, q := fraction(math.Pi, 1000); p != 355 || q != 113 {
		t.Errorf("pi is %d/%d, want 355/113", p, q)
	}
}

func TestLoopLendsNoColourFromClearPixels(t *testing.T) {
	pixel := []byte{200, 0, 0, 255}
	if mix(pixel, []byte{0, 0, 250, 0}, 0.25, true, 0.5); !bytes.Equal(pixel, []byte{200, 0, 0, 191}) {
		t.Errorf("got %v", pixel)
	}
}

func TestFramesStayInOrderAndInFewPictures(t *testing.T) {
	c, pictures := painted(1, 1, 250, numbered), map[*byte]bool{}
	paint := c.Draw
	c.Draw = func(ctx context.Context, frame int, into imageio.Picture) error {
		pictures[&into.Bytes[0]] = true
		return paint(ctx, frame, into)
	}
	var out bytes.Buffer
	if err := c.WriteRaw(t.Context(), &out); err != nil || out.Len() != 4*c.Frames || len(pictures) > c.Threads+2 {
		t.Fatalf("%d bytes from %d pictures: %v", out.Len(), len(pictures), err)
	}
	for i := range c.Frames {
		if got := out.Bytes()[4*i]; got != byte(i) {
			t.Fatalf("frame %d is in place %d", got, i)
		}
	}
}

type disk struct{ free int }

func (d *disk) Write(data []byte) (int, error) {
	if d.free -= len(data); d.free < 0 {
		return 0, syscall.ENOSPC
	}
	return len(data), nil
}

func TestAFullDiskIsNoticed(t *testing.T) {
	for name, write := range map[string]func(Clip, context.Context, io.Writer) error{
		"GIF": Clip.WriteGIF, "APNG": Clip.WriteAPNG, "Y4M": Clip.WriteY4M, "raw": Clip.WriteRaw,
	} {
		c := painted(2, 2, 3, numbered)
		var whole bytes.Buffer
		if err := write(c, t.Context(), &whole); err != nil {
			t.Fatal(err)
		}
		for free := whole.Len() - 1; free >= 0; free -= 1 + whole.Len()/40 {
			if err := write(c, t.Context(), &disk{free}); !errors.Is(err, syscall.ENOSPC) {
				t.Fatalf("%s with %d of %d bytes free: %v", name, free, whole.Len(), err)
			}
		}
	}
}
