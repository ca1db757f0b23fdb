package media

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/welkin-gfx/welkin/internal/imageio"
)

// A timeline says when each frame of a video is shown.
type timeline struct {
	starts []float64 // of each frame, in seconds from the first
	length float64
}

// packetTimes reads ffmpeg's list of packets, whose lines are "stream, dts, pts, duration, size, checksum[, F=flags]".
func packetTimes(packets string) timeline {
	const discarded = 4 // the flag of a frame that an edit has cut, but that others are decoded from
	var starts []float64
	var ticks, perSeconds, end float64
	for line := range strings.Lines(packets) {
		if base, found := strings.CutPrefix(line, "#tb 0: "); found {
			_, _ = fmt.Sscanf(base, "%f/%f", &perSeconds, &ticks) // without it there are no frames
		}
		fields := strings.Fields(strings.ReplaceAll(line, ",", " "))
		if len(fields) < 6 || fields[0] != "0" || !(ticks*perSeconds > 0) {
			continue
		}
		number := func(text string) int64 {
			n, _ := strconv.ParseInt(strings.TrimPrefix(text, "F="), 0, 64) // what is no number counts as 0
			return n
		}
		if len(fields) > 6 && number(fields[6])&discarded != 0 {
			continue
		}
		start := number(fields[2])
		if start == math.MinInt64 { // the container has only the times of decoding
			start = number(fields[1])
		}
		starts, end = append(starts, float64(start)), max(end, float64(start+number(fields[3])))
	}
	if len(starts) == 0 {
		return timeline{}
	}
	slices.Sort(starts)
	origin, tick := starts[0], perSeconds/ticks
	for i := range starts {
		starts[i] = (starts[i] - origin) * tick
	}
	return steady(starts, max((end-origin)*tick, starts[len(starts)-1]+tick), tick)
}

// steady undoes the rounding of a steady rate's times to a container's ticks, often milliseconds, and the jitter of a
// phone's clock. Otherwise a frame due at 66.7 ms and marked 67 would be missed, and the one before it shown twice.
func steady(starts []float64, length, tick float64) timeline {
	count := float64(len(starts))
	rough, mean := (count-1)/starts[len(starts)-1], count/length
	whole, ntsc := math.Round(rough), math.Round(rough*1.001)/1.001
	// Jitter is less than the hundredth of a second by which a GIF's delays differ on purpose.
	rounding, jitter := 0.999*tick, min(0.009, 0.5/mean)
	for _, try := range []struct{ rate, spread float64 }{
		{whole, rounding}, {ntsc, rounding}, {mean, min(rounding, jitter)}, {whole, jitter}, {ntsc, jitter}, {mean, jitter},
	} {
		var early, late float64
		for i, start := range starts {
			off := start - float64(i)/try.rate
			early, late = min(early, off), max(late, off)
		}
		if late-early <= try.spread && math.Abs(length-count/try.rate) < 0.5/try.rate {
			for i := range starts {
				starts[i] = float64(i) / try.rate
			}
			return timeline{starts, count / try.rate}
		}
	}
	return timeline{starts, length}
}

// frameAt returns the last frame to have started.
func (t timeline) frameAt(seconds float64) int {
	const slack = 1e-6 // for the rounding of times that are meant to be equal
	if seconds = math.Mod(seconds+slack, t.length); seconds < 0 {
		seconds += t.length
	}
	return sort.Search(len(t.starts), func(i int) bool { return t.starts[i] > seconds }) - 1
}

func (t timeline) clip(first imageio.Picture, newPlayer func() Player) *Clip {
	return &Clip{First: first, NewPlayer: newPlayer, Seconds: t.length, Rate: float64(len(t.starts)) / t.length}
}
