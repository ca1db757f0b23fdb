package imageio

import (
	"encoding/binary"
	"io"
	"math"
)

const wavSampleBytes = 4 // two channels of 16 bits

// WriteWAVHeader begins a 16-bit stereo WAV file that will hold count samples.
func WriteWAVHeader(w io.Writer, rate, count int) error {
	const pcm, channels, depth, formatBytes, restOfHeader = 1, 2, 16, 16, 36
	size := uint32(count * wavSampleBytes)
	for _, field := range []any{
		[]byte("RIFF"), restOfHeader + size, []byte("WAVEfmt "), uint32(formatBytes),
		[]uint16{pcm, channels}, []uint32{uint32(rate), uint32(rate * wavSampleBytes)}, []uint16{wavSampleBytes, depth},
		[]byte("data"), size,
	} {
		if err := binary.Write(w, binary.LittleEndian, field); err != nil {
			return err
		}
	}
	return nil
}

// WriteWAVSamples adds left and right samples. They are clipped to -1..1, and NaN is silence.
func WriteWAVSamples(w io.Writer, samples [][2]float32) error {
	levels := make([]int16, 2*len(samples))
	for i := range levels {
		if x := float64(samples[i/2][i%2]); !math.IsNaN(x) {
			levels[i] = int16(math.Round(min(max(x, -1), 1) * math.MaxInt16))
		}
	}
	return binary.Write(w, binary.LittleEndian, levels)
}
