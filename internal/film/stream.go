package film

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"

	"github.com/welkin-gfx/welkin/internal/imageio"
)

func emitTo(w io.Writer) func([]byte) error {
	return func(data []byte) error {
		_, err := w.Write(data)
		return err
	}
}

// WriteAPNG writes an animated PNG that loops.
func (c Clip) WriteAPNG(ctx context.Context, w io.Writer) error {
	frames, seconds := fraction(c.Rate, math.MaxUint16)
	if frames == 0 || seconds == 0 {
		return fmt.Errorf("an animated PNG has from 1/%d to %[1]d frames a second, not %v", math.MaxUint16, c.Rate)
	}
	file := imageio.APNG{Out: w, Frames: c.Frames, Ticks: uint16(seconds), TicksPerSecond: uint16(frames)}
	return c.whole(ctx, func(_ int, picture imageio.Picture, out *bytes.Buffer) error {
		return imageio.Encode(out, imageio.PNG, picture, c.Encoding)
	}, file.Add)
}

// WriteRaw writes the frames one after another, as [imageio.Picture.AppendRaw] lays them out.
func (c Clip) WriteRaw(ctx context.Context, w io.Writer) error {
	return c.whole(ctx, func(_ int, picture imageio.Picture, out *bytes.Buffer) error {
		out.Write(picture.AppendRaw(out.AvailableBuffer(), c.alpha()))
		return nil
	}, emitTo(w))
}

// WriteY4M writes a YUV4MPEG2 stream with full chroma. The format cannot name a matrix, and readers take
// it for Rec. 601's, in studio range.
func (c Clip) WriteY4M(ctx context.Context, w io.Writer) error {
	frames, seconds := c.exactRate()
	if _, err := fmt.Fprintf(w, "YUV4MPEG2 W%d H%d F%d:%d Ip A1:1 C444 XCOLORRANGE=LIMITED\n", c.Width, c.Height, frames, seconds); err != nil {
		return err
	}
	return c.whole(ctx, func(_ int, picture imageio.Picture, out *bytes.Buffer) error {
		out.WriteString("FRAME\n")
		pixels := c.Width * c.Height
		out.Grow(3 * pixels)
		planes := out.AvailableBuffer()[:3*pixels]
		for i := range pixels {
			r, g, b := int(picture.Bytes[4*i]), int(picture.Bytes[4*i+1]), int(picture.Bytes[4*i+2])
			const kr, kg, kb = 299, 587, 114 // thousandths
			luma := kr*r + kg*g + kb*b
			planes[i] = level(16, 219*luma, 1000*255)
			planes[pixels+i] = level(128, 112*(1000*b-luma), (1000-kb)*255)
			planes[2*pixels+i] = level(128, 112*(1000*r-luma), (1000-kr)*255)
		}
		out.Write(planes)
		return nil
	}, emitTo(w))
}

// level rounds zero + numerator/denominator, which is not negative.
func level(zero, numerator, denominator int) byte {
	return byte((zero*denominator + numerator + denominator/2) / denominator)
}
