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
	size := count * wavSampleBytes
	return writeAll(w, appendWords([]byte("RIFF"), restOfHeader+size),
		appendWords([]byte("WAVEfmt "), formatBytes, pcm|channels<<16, rate, rate*wavSampleBytes, wavSampleBytes|depth<<16),
		appendWords([]byte("data"), size))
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
