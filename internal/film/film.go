// Package film writes a run of frames: as numbered pictures, as one animation, or as a stream.
//
// A renderer draws any frame that a [Clip] asks for, on all cores, and every format sends its frames
// down one pipeline:
//
//	draw, in order ─▶ encode, several frames at once ─▶ emit, in order
//
// A few picture buffers are reused, so that drawing overlaps encoding, and memory does not depend
// on the clip's length. What is written never depends on the number of threads.
package film

import (
	"bytes"
	"context"
	"iter"

	"golang.org/x/sync/errgroup"

	"github.com/welkin-gfx/welkin/internal/imageio"
)

// A DrawFunc draws the frame that many after a clip's first. It is called from one goroutine at a time.
type DrawFunc func(ctx context.Context, frame int, into imageio.Picture) error

// A Clip is what is to be written.
type Clip struct {
	Width, Height int
	Frames        int
	Rate          float64 // frames a second
	Floats        bool    // Draw wants a picture of floats
	Draw          DrawFunc
	Audio         Audio // for a video
	Encoding      imageio.Options
	Threads       int
	// Watch, if set, is told how many frames are about to be drawn, and returns what to call after each.
	Watch func(frames int) (step func())
	// Prefetch, if set, is told which frames Draw will be asked for next, in rising order.
	Prefetch func(frames iter.Seq[int])
}

func (c Clip) foresee(frames iter.Seq[int]) {
	if c.Prefetch != nil {
		c.Prefetch(frames)
	}
}

func (c Clip) alpha() bool { return c.Encoding.Channels == imageio.RGBA }

func (c Clip) newPicture() imageio.Picture { return imageio.NewPicture(c.Width, c.Height, c.Floats) }

// watched returns a clip that reports the progress of its next frames to Watch.
func (c Clip) watched(frames int) Clip {
	if c.Watch != nil {
		draw, step := c.Draw, c.Watch(frames)
		c.Draw = func(ctx context.Context, frame int, into imageio.Picture) error {
			defer step()
			return draw(ctx, frame, into)
		}
	}
	return c
}

// series yields at(0) to at(n-1).
func series(n int, at func(int) int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < n && yield(at(i)); i++ {
		}
	}
}

// An encodeFunc turns a picture into bytes. Many run at once.
type encodeFunc func(frame int, picture imageio.Picture, out *bytes.Buffer) error

// whole sends every frame down the pipeline.
func (c Clip) whole(ctx context.Context, encode encodeFunc, emit func([]byte) error) error {
	return c.watched(c.Frames).pipe(ctx, series(c.Frames, func(i int) int { return i }), encode, emit)
}

// A slot holds a frame that is in the pipeline.
type slot struct {
	picture imageio.Picture
	encoded bytes.Buffer
	done    chan error
}

// Slots is how many frames may be in the pipeline: one for each thread to encode, one being drawn and one
// being emitted, as far as their pictures fit in a gigabyte.
func (c Clip) Slots() int {
	size := 4 * c.Width * c.Height
	if c.Floats {
		size *= 4
	}
	return max(min(c.Threads+2, 1<<30/size), 1)
}

// pipe sends frames down the pipeline. It leaves nothing running: an encoding that has begun is finished.
func (c Clip) pipe(ctx context.Context, frames iter.Seq[int], encode encodeFunc, emit func([]byte) error) error {
	c.foresee(frames)
	free, queue := make(chan *slot, c.Slots()), make(chan *slot, c.Slots())
	for range cap(free) {
		free <- &slot{done: make(chan error, 1)}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		for s := range queue {
			if err := <-s.done; err != nil {
				return err
			}
			if err := emit(s.encoded.Bytes()); err != nil {
				return err
			}
			free <- s
		}
		return nil
	})
	group.Go(func() error {
		defer close(queue)
		for frame := range frames {
			var s *slot
			select {
			case s = <-free:
			case <-ctx.Done():
				return ctx.Err()
			}
			if s.picture.Width == 0 {
				s.picture = c.newPicture()
			}
			if err := c.Draw(ctx, frame, s.picture); err != nil {
				return err
			}
			s.encoded.Reset()
			group.Go(func() error {
				s.done <- encode(frame, s.picture, &s.encoded)
				return nil
			})
			queue <- s
		}
		return nil
	})
	return group.Wait()
}
