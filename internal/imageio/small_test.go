package imageio

import (
	"bytes"
	"image"
	"image/gif"
	"image/png"
	"testing"
)

func TestDecodeSmallRefusesWhatMayBeCostly(t *testing.T) {
	var asPNG, asGIF bytes.Buffer
	if grey := image.NewGray(image.Rect(0, 0, 4, 3)); png.Encode(&asPNG, grey) != nil || gif.Encode(&asGIF, grey, nil) != nil {
		t.Fatal("cannot encode")
	}
	if p, err := DecodeSmall("a", asPNG.Bytes(), 12); err != nil || p.Width != 4 || p.Height != 3 {
		t.Errorf("got %dx%d, %v", p.Width, p.Height, err)
	}
	if _, err := DecodeSmall("a", asPNG.Bytes(), 11); err == nil {
		t.Error("12 pixels passed a limit of 11")
	}
	if _, err := DecodeSmall("a", asGIF.Bytes(), 12); err == nil {
		t.Error("a GIF passed")
	}
}
