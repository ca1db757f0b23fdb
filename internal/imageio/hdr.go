package imageio

import (
	"bufio"
	"fmt"
	"io"
	"math"
)

// The widths at which a Radiance row may be run-length coded, and the longest run and literal in one.
const (
	hdrMinWidth, hdrMaxWidth = 8, 1<<15 - 1
	hdrMaxRun, hdrMaxLiteral = 127, 128
)

// hdrEncoder writes Greg Ward's RGBE: three bytes of mantissa to a pixel, and an exponent that they share.
type hdrEncoder struct {
	out    *bufio.Writer
	planes [4][]byte
}

func newHDREncoder(w io.Writer, width, height int, _ Options) (encoder, error) {
	e := &hdrEncoder{out: bufio.NewWriterSize(w, 1<<16)}
	for i := range e.planes {
		e.planes[i] = make([]byte, width)
	}
	_, err := fmt.Fprintf(e.out, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n", height, width)
	return e, err
}

func (e *hdrEncoder) encodeRow(row Picture) error {
	coded := e.out.AvailableBuffer()
	runs := row.Width >= hdrMinWidth && row.Width <= hdrMaxWidth
	for x := range row.Width {
		pixel := toRGBE([3]float32{row.value(4 * x), row.value(4*x + 1), row.value(4*x + 2)})
		if !runs {
			coded = append(coded, pixel[:]...)
		}
		for i, b := range pixel {
			e.planes[i][x] = b
		}
	}
	if runs {
		coded = append(coded, 2, 2, byte(row.Width>>8), byte(row.Width))
		for _, plane := range e.planes {
			coded = appendRuns(coded, plane)
		}
	}
	return writeAll(e.out, coded)
}

func (e *hdrEncoder) finish() error { return e.out.Flush() }

// toRGBE rounds to the nearest. The format has no sign and no NaN, which become 0, and no infinity.
func toRGBE(colour [3]float32) (pixel [4]byte) {
	const largest, smallest = 255 * 0x1p119, 0x1p-128
	for i, v := range colour {
		if colour[i] = min(v, largest); !(v > 0) {
			colour[i] = 0
		}
	}
	brightest := float64(max(colour[0], colour[1], colour[2]))
	if brightest < smallest {
		return pixel
	}
	fraction, exponent := math.Frexp(brightest)
	if fraction*256 >= 255.5 {
		exponent++
	}
	scale := math.Ldexp(256, -exponent)
	for i, v := range colour {
		pixel[i] = byte(math.Round(float64(v) * scale))
	}
	pixel[3] = byte(exponent + 128)
	return pixel
}

// appendRuns codes bytes as literals, each behind its length, and runs, each behind its length plus 128.
func appendRuns(out, in []byte) []byte {
	const worthwhile = 3
	literal := 0 // how many bytes before at are still to be written
	for at := 0; at <= len(in); {
		run := 0
		for at+run < len(in) && run < hdrMaxRun && in[at+run] == in[at] {
			run++
		}
		if literal > 0 && (run >= worthwhile || run == 0 || literal == hdrMaxLiteral) {
			out, literal = append(append(out, byte(literal)), in[at-literal:at]...), 0
		}
		if run >= worthwhile {
			out, at = append(out, byte(128+run), in[at]), at+run
		} else {
			literal, at = literal+1, at+1
		}
	}
	return out
}
