package imageio

import (
	"bytes"
	"errors"
	"math"
	"testing"
)

func TestWAV(t *testing.T) {
	var file bytes.Buffer
	err := errors.Join(WriteWAVHeader(&file, 44100, 2), WriteWAVSamples(&file, [][2]float32{{0.5, -7}, {float32(math.NaN()), 1}}))
	const want = "RIFF\x2c\x00\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x02\x00\x44\xac\x00\x00\x10\xb1\x02\x00\x04\x00\x10\x00" +
		"data\x08\x00\x00\x00" + "\x00\x40\x01\x80\x00\x00\xff\x7f"
	if err != nil || file.String() != want {
		t.Errorf("got %q and %v", file.Bytes(), err)
	}
}
