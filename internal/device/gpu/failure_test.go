package gpu

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/welkin-gfx/welkin/internal/device/gpu/egl"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shadertest"
	"github.com/welkin-gfx/welkin/internal/texture"
)

func mentions(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Fatalf("got %v, want an error with %q", err, words)
	}
}

var gradient = mainImage("O = vec4(U / 255.0, 0, 1);")

func try(t *testing.T, d *Device, source string) error {
	_, err := shadertest.Try(t, source, small, render.Options{Device: d})
	return err
}

func TestWarningOfNaN(t *testing.T) {
	d := open(t)
	d.maxSide[texture.Flat] = 64
	r, err := shadertest.Compile(mainImage("O = vec4(0, uintBitsToFloat(U == iMouse.xy ? 0u : 0xffc00000u), 0, 1); if (U == iMouse.zw) discard;"), render.Options{Device: d})
	check(t, err)
	for mouse, warnings := range map[[4]float64]int{{}: 1, {0.5, 0.5}: 0, {99.5, 69.5}: 0, {100.5, 69.5}: 1, {0, 0, 70.5, 3.5}: 0} {
		frame := shadertest.Size(100, 70)
		frame.Mouse = mouse
		if draw(t, r, frame); len(r.FrameWarnings()) != warnings {
			t.Errorf("with a number or a discard at %v: got %v", mouse, r.FrameWarnings())
		}
	}
}

func TestEndlessLoopsAreNamed(t *testing.T) {
	d := open(t)
	if d.maxSteps == 0 {
		t.Skip("the driver has no storage buffers")
	}
	endless := mainImage("O = vec4(0);\nwhile (O.x < 3.0) O.x++;\nwhile (U == vec2(5.5) && O.y < 2.0) O.y = fract(O.y + 0.3);")
	mentions(t, try(t, d, endless), "test.glsl:3:1")
	mentions(t, try(t, d, "#iChannel0 \"self\"\n"+strings.Replace(endless, "vec4(0)", "texture(iChannel0, U)", 1)), "test.glsl:4:1")
	check(t, try(t, d, strings.Replace(endless, "5.5", "500.0", 1)))
}

func TestTooLargeABuffer(t *testing.T) {
	d := open(t)
	d.maxSide[texture.Flat] = 16
	mentions(t, try(t, d, "#iChannel0 \"self\"\n"+mainImage("O = texture(iChannel0, U);")), "is 21 texels long")
}

func TestDriversComplaintIsPassedOn(t *testing.T) {
	d := open(t)
	mentions(t, d.do(t.Context(), func() error {
		_, err := d.link(header + "void main() { unheardOf(); }")
		return err
	}), "unheardOf")
	check(t, try(t, d, gradient))
}

// failOnce makes GL report an error, when next asked.
func failOnce(d *Device, code uint32) {
	usual := d.gl.GetError
	d.gl.GetError = func() uint32 {
		d.gl.GetError = usual
		return code
	}
}

func TestOutOfMemoryPassesButAResetLasts(t *testing.T) {
	const outOfMemory, contextLost = 0x0505, 0x0507
	d := open(t)
	failOnce(d, outOfMemory)
	mentions(t, try(t, d, gradient), "out of memory")
	check(t, try(t, d, gradient))
	failOnce(d, contextLost)
	mentions(t, try(t, d, gradient), "was reset")
	mentions(t, try(t, d, gradient), "was reset")
}

func TestADeviceThatNeverFinishes(t *testing.T) {
	d := open(t)
	d.pacer.timeout = time.Millisecond
	d.gl.ClientWaitSync = func(uintptr, uint32, uint64) uint32 { return egl.TimeoutExpired }
	mentions(t, try(t, d, gradient), "seems endless")
}

// Draw must return while the driver is still busy, and nothing may be written afterwards.
func TestCancellingLeavesTheDriverBehind(t *testing.T) {
	d := open(t)
	r, err := shadertest.Compile(gradient, render.Options{Device: d})
	check(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	usual, returned := d.gl.MapBufferRange, make(chan struct{})
	d.gl.MapBufferRange = func(target uint32, offset, length int, access uint32) unsafe.Pointer {
		cancel()
		<-returned
		return usual(target, offset, length, access)
	}
	abandoned := r.NewPicture(small.Width, small.Height)
	err = r.Draw(ctx, small, abandoned)
	if close(returned); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if after := draw(t, r, small); after[3] != 255 || abandoned.Bytes[3] != 0 {
		t.Errorf("alpha is %v in the next picture, and %v in the abandoned one", after[3], abandoned.Bytes[3])
	}
}

func TestReadbackOverlapsDrawing(t *testing.T) {
	d := open(t)
	r, err := shadertest.Compile(gradient, render.Options{Device: d})
	check(t, err)
	var calls string
	send, receive := d.gl.ReadPixels, d.gl.MapBufferRange
	d.gl.ReadPixels = func(x, y, width, height int32, format, element uint32, offset uintptr) {
		calls += "send "
		send(x, y, width, height, format, element, offset)
	}
	d.gl.MapBufferRange = func(target uint32, offset, length int, access uint32) unsafe.Pointer {
		calls += "receive "
		return receive(target, offset, length, access)
	}
	for _, height := range []int{65, 129, 360} {
		calls = ""
		if draw(t, r, shadertest.Size(8, height)); calls != "send send receive receive " {
			t.Errorf("%d rows: %s", height, calls)
		}
	}
}

func TestDroppedRenderersAreFreed(t *testing.T) {
	d := open(t)
	count := func() int {
		runtime.GC()
		check(t, d.do(t.Context(), func() error {
			d.makeRoom(0)
			return nil
		}))
		return len(d.objects) + len(d.programs)
	}
	check(t, try(t, d, gradient))
	before := count()
	r, err := shadertest.Compile("#iChannel0 \"self\"\n"+mainImage("O = texture(iChannel0, U);"), render.Options{Device: d})
	check(t, err)
	draw(t, r, small)
	during := count()
	runtime.KeepAlive(r)
	if after := count(); during <= before || after != before {
		t.Errorf("%d objects, then %d, then %d", before, during, after)
	}
}

func TestPiecesCoverAPictureOnceInWholeQuads(t *testing.T) {
	const width, height = 1001, 333
	for _, start := range []pace{0, 10000, 70000, maxPiece} {
		p, covered := start, make([]int, width*height)
		for r := range p.pieces(width, height) {
			if r.Min.X%2 != 0 || r.Min.Y%2 != 0 || r.Dx()*r.Dy() > 2*max(int(p), minPiece) {
				t.Fatalf("at a pace of %d: %v", p, r)
			}
			for i := range r.Dx() * r.Dy() {
				covered[(r.Min.Y+i/r.Dx())*width+r.Min.X+i%r.Dx()]++
			}
			p = (p*7 + 12345) % 100000
		}
		if slices.Min(covered) != 1 || slices.Max(covered) != 1 {
			t.Errorf("from a pace of %d, pixels are drawn %d to %d times", start, slices.Min(covered), slices.Max(covered))
		}
	}
}

func TestPaceFollowsTheTime(t *testing.T) {
	for _, c := range []struct {
		pixels      int
		least, most time.Duration
		want        pace
	}{
		{100000, 10 * pieceTime, 11 * pieceTime, 10000},
		{100000, 0, pieceTime / 2, 200000},
		{100000, 0, 0, 400000},
		{100000, 0, time.Hour, 100000}, // nobody was waiting for it
		{50, 0, 0, 100000},             // a sliver at the edge
	} {
		p := pace(100000)
		if p.learn(c.pixels, c.least, c.most); p != c.want {
			t.Errorf("%+v: got %d", c, p)
		}
	}
}
