package media

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"sync"

	"github.com/welkin-gfx/welkin/internal/ffmpeg"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/portable"
)

// Shadertoy shows a Web Audio AnalyserNode with its default settings, read 60 times a second.
const (
	sampleRate               = 44100
	windowSize               = 2048
	audioWidth               = 512
	minDecibels, maxDecibels = -100, -30
	smoothing                = 0.8
	readingSamples           = sampleRate / 60
	// readings is how many the smoothing looks back over. The next would weigh less than 1/40,000.
	readings = 48
)

// audio is a whole file's samples, mono, in 16 bits.
type audio []byte

func openAudio(path string) (*Clip, error) {
	const hour = 3600 * sampleRate * 2
	data, err := readAll(ffmpeg.Input{Path: path}, hour, "too long: the limit for audio is an hour", "-map", "0:a:0", "-ac", "1", "-ar", fmt.Sprint(sampleRate), "-f", "s16le")
	if err != nil {
		return nil, err
	} else if len(data) < 2 {
		return nil, fmt.Errorf("%s has no sound in it", path)
	}
	play := func(_ context.Context, seconds float64) (imageio.Picture, error) {
		return audio(data).picture(seconds), nil
	}
	seconds := float64(len(data)/2) / sampleRate
	track := &Track{SampleRate: sampleRate, input: ffmpeg.Input{Path: path}, seconds: seconds}
	return &Clip{First: audio(data).picture(0), NewPlayer: func() Player { return play }, Seconds: seconds, Sound: track}, nil
}

// sample is silent before the start.
func (a audio) sample(n int64) float64 {
	if n < 0 {
		return 0
	}
	return float64(int16(binary.LittleEndian.Uint16(a[n%int64(len(a)/2)*2:]))) / 32768
}

// picture has the spectrum in its first row, and the waveform in its second. Both are of the window
// that ends at the moment.
func (a audio) picture(seconds float64) imageio.Picture {
	start := int64(math.Round(seconds*sampleRate)) - windowSize
	var levels [audioWidth]float64
	for age := int64(readings - 1); age >= 0; age-- {
		bins := a.spectrum(start - age*readingSamples)
		for i := range levels {
			size := math.Sqrt(real(times(bins[i], complex(real(bins[i]), -imag(bins[i])))))
			levels[i] = float64(smoothing*levels[i]) + float64((1-smoothing)/windowSize*size)
		}
	}
	p := imageio.NewPicture(audioWidth, 2, false)
	p.Grey = true
	set := func(texel int, x float64) {
		level := uint8(min(max(x, 0), 255))
		copy(p.Bytes[4*texel:], []uint8{level, level, level, 255})
	}
	for i, level := range levels {
		set(i, 255*(decibels(level)-minDecibels)/(maxDecibels-minDecibels))
		set(audioWidth+i, 128*(1+a.sample(start+int64(i))))
	}
	return p
}

// times is the product of complex numbers, with conversions that keep arm64 from fusing its parts.
func times(x, y complex128) complex128 {
	return complex(float64(real(x)*real(y))-float64(imag(x)*imag(y)), float64(real(x)*imag(y))+float64(imag(x)*real(y)))
}

func decibels(level float64) float64 {
	if level == 0 {
		return math.Inf(-1)
	}
	return float64(20 / math.Ln10 * portable.Log(level))
}

// roots holds the roots of unity, clockwise.
var roots = sync.OnceValue(func() *[windowSize]complex128 {
	var table [windowSize]complex128
	for i := range table {
		degrees := float64(i) * 360 / windowSize
		table[i] = complex(portable.Cos(degrees), -portable.Sin(degrees))
	}
	return &table
})

// spectrum is the transform, by Cooley and Tukey's method, of the samples from start under a Blackman window.
func (a audio) spectrum(start int64) (bins [windowSize]complex128) {
	roots := roots()
	for i := range bins {
		window := 0.42 - float64(0.5*real(roots[i])) + float64(0.08*real(roots[2*i%windowSize]))
		bins[bits.Reverse16(uint16(i))/(1<<16/windowSize)] = complex(window*a.sample(start+int64(i)), 0)
	}
	for half := 1; half < windowSize; half *= 2 {
		stride := windowSize / (2 * half)
		for block := 0; block < windowSize; block += 2 * half {
			for i := range half {
				even, odd := bins[block+i], times(bins[block+half+i], roots[i*stride])
				bins[block+i], bins[block+half+i] = even+odd, even-odd
			}
		}
	}
	return bins
}
