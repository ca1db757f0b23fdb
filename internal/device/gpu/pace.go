package gpu

import (
	"context"
	"fmt"
	"image"
	"iter"
	"time"

	"github.com/welkin-gfx/welkin/internal/device/gpu/egl"
)

const (
	// pieceTime is what one draw call should take. Watchdogs allow from about half a second, and the next
	// piece of a picture may be many times as costly as the last.
	pieceTime = 50 * time.Millisecond
	// A piece's sides are multiples of pieceSide, so it splits no quad, nor the blocks that GPUs work in.
	pieceSide = 64
	// A piece smaller than minPiece would leave most of a GPU idle, and take no less time.
	minPiece, maxPiece = 2 * pieceSide * pieceSide, 1 << 22
	// timeout is how long a piece may take where there is no watchdog.
	timeout = time.Minute
)

// A pace is how many pixels of a program to draw at once. Zero is the fewest.
type pace int

// learn adjusts the pace after a piece that took between least and most. It falls at once, and rises by steps.
func (p *pace) learn(pixels int, least, most time.Duration) {
	const growth = 4
	within := func(took time.Duration) pace { return pace(int64(pixels) * int64(pieceTime) / int64(max(took, 1))) }
	if least > pieceTime {
		*p = min(*p, within(least))
	} else {
		*p = max(*p, min(within(most), pace(growth*pixels), maxPiece))
	}
}

// pieces covers a picture, at the pace as it stands for each piece.
func (p *pace) pieces(width, height int) iter.Seq[image.Rectangle] {
	return func(yield func(image.Rectangle) bool) {
		side := func(across int) int { return max(max(int(*p), minPiece)/across/pieceSide, 1) * pieceSide }
		for bottom, top := 0, 0; bottom < height; bottom = top {
			top = min(bottom+side(width), height)
			for left, right := 0, 0; left < width; left = right {
				if right = left + side(top-bottom); right+pieceSide > width {
					right = width
				}
				if !yield(image.Rect(left, bottom, right, top)) {
					return
				}
			}
		}
	}
}

// A pacer keeps the device one piece behind the CPU, so that it is never idle, and times each piece.
type pacer struct {
	gl       *egl.Context
	timeout  time.Duration
	stuck    error // set once a piece has timed out
	last     piece // which may not be finished
	finished time.Time
}

type piece struct {
	fence  uintptr
	pace   *pace
	pixels int
	sent   time.Time
	spent  time.Duration // in sending it: a driver may do all the work there
}

// draw runs the program in use over part of the framebuffer, and reports whether the piece before was slow.
func (p *pacer) draw(ctx context.Context, pace *pace, r image.Rectangle) (slow bool, err error) {
	next := piece{pace: pace, pixels: r.Dx() * r.Dy(), sent: time.Now()}
	p.gl.Scissor(int32(r.Min.X), int32(r.Min.Y), int32(r.Dx()), int32(r.Dy()))
	cover(p.gl)
	next.fence, next.spent = p.fence(), time.Since(next.sent)
	err = p.settle(ctx)
	p.last = next
	return time.Since(next.sent) > 2*pieceTime, err
}

// cover draws the triangle of vertexShader.
func cover(gl *egl.Context) { gl.DrawArrays(egl.Triangles, 0, 3) }

// settle waits for the last piece. It took at least as long as was spent on it and waiting for it, and at
// most as long as it has been at the head of the queue.
func (p *pacer) settle(ctx context.Context) error {
	last, start := p.last, time.Now()
	if last.fence == 0 {
		return ctx.Err()
	}
	p.last = piece{}
	if err := p.wait(ctx, last.fence); err != nil {
		return err
	}
	now := time.Now()
	last.pace.learn(last.pixels, last.spent+now.Sub(start), min(now.Sub(last.sent), last.spent+now.Sub(p.finished)))
	p.finished = now
	return nil
}

// fence sends all that has been asked for to the device, and marks its end.
func (p *pacer) fence() uintptr {
	defer p.gl.Flush()
	return p.gl.FenceSync(egl.SyncGPUCommandsComplete, 0)
}

// wait waits for a fence, and deletes it. The time for which a process was suspended does not count towards the timeout.
func (p *pacer) wait(ctx context.Context, fence uintptr) error {
	const pollInterval = 20 * time.Millisecond
	defer p.gl.DeleteSync(fence)
	for waited := time.Duration(0); waited < p.timeout; {
		start := time.Now()
		state := p.gl.ClientWaitSync(fence, 0, uint64(pollInterval))
		if err := p.gl.Err(); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil || state != egl.TimeoutExpired {
			return err
		}
		waited += min(time.Since(start), 2*pollInterval)
	}
	p.stuck = fmt.Errorf("%s has spent %v on a small part of the picture, so a loop seems endless: --backend cpu would name its line", p.gl.Name, p.timeout)
	return p.stuck
}
