package media

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"math"

	"github.com/welkin-gfx/welkin/internal/ffmpeg"
)

// A Track is the sound of a song or a video. It starts at time 0 and repeats, in step with the clip's texture.
type Track struct {
	SampleRate int // its own
	input      ffmpeg.Input
	seconds    float64
	// start is the time of a video's first frame, on its file's clock. It is nil for a song, whose samples are counted.
	start *float64
}

// Stream emits count samples, left and right, from number first on, at some rate. They last until emit returns.
func (t *Track) Stream(ctx context.Context, rate, first, count int, emit func(samples [][2]float32) error) error {
	length := max(t.seconds*float64(rate), 1)
	// To start ffmpeg takes longer than to decode a short sound, so one that repeats is decoded once and kept.
	const mostKept = 1 << 20 // samples
	var kept [][2]float32
	keep := func(samples [][2]float32) error {
		kept = append(kept, samples...)
		return nil
	}
	for end := first + count; first < end; {
		// Each repeat's start is rounded, and not its length, so that the errors do not add up.
		repeat := math.Floor((float64(first) + 0.5) / length)
		from, to := int(math.Ceil(float64(repeat*length)-0.5)), min(int(math.Ceil(float64((repeat+1)*length)-0.5)), end)
		if kept == nil && first == from && to < end && length <= mostKept {
			if err := t.decode(ctx, rate, 0, int(math.Ceil(length))+1, keep); err != nil { // no rounding makes a repeat longer
				return err
			}
		}
		var err error
		if kept == nil {
			err = t.decode(ctx, rate, first-from, to-first, emit)
		} else {
			err = emit(kept[:to-first])
		}
		if err != nil {
			return err
		}
		first = to
	}
	return nil
}

// decode emits samples from one playing of the file. Where the sound is shorter than the picture, they are silence.
func (t *Track) decode(ctx context.Context, rate, first, count int, emit func([][2]float32) error) error {
	input, filters := t.input, fmt.Sprintf("aresample=%d,atrim=start_sample=%d", rate, first)
	if t.start != nil {
		// The sound is placed by its timestamps, since it may begin before or after the picture, or have gaps.
		const runUp = 1 // seconds, for a codec whose packets overlap
		at := *t.start + float64(first)/float64(rate)
		if input.Options = []string{"-copyts"}; first > runUp*rate {
			input = t.input.Seeking(at - runUp)
		}
		filters = fmt.Sprintf("aresample=%d,asetpts=PTS-(%.6f)/TB,aresample=async=1:first_pts=0", rate, at)
	}
	output := input.Read("-map", "0:a:0", "-af", filters, "-ac", "2", "-f", "s16le")
	defer output.Close()
	defer context.AfterFunc(ctx, func() { output.Close() })()
	const block, sampleBytes = 1 << 14, 4
	raw, samples := make([]byte, block*sampleBytes), make([][2]float32, block)
	for ; count > 0; count -= block {
		wanted := min(count, block)
		n, err := io.ReadFull(output, raw[:wanted*sampleBytes])
		if err != nil && err != io.EOF && err != io.ErrUnexpectedEOF {
			return cmp.Or(ctx.Err(), err)
		}
		clear(raw[n:])
		for i := range 2 * wanted {
			samples[i/2][i%2] = float32(int16(binary.LittleEndian.Uint16(raw[2*i:]))) / math.MaxInt16
		}
		if err := emit(samples[:wanted]); err != nil {
			return err
		}
	}
	return nil
}
