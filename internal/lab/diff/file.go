package diff

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/imageio"
)

// unreadable are the extensions of the pictures and films that cannot be compared.
var unreadable = strings.Fields(".avif .mp4 .webm .mov .y4m .raw .wav")

func extension(name string) string { return strings.ToLower(filepath.Ext(name)) }

// IsPicture reports whether a name is for Read, and not a shader's.
func IsPicture(name string) bool {
	return slices.Contains(imageio.Extensions, extension(name)) || slices.Contains(unreadable, extension(name))
}

// A File is a picture that a shader may be compared with.
type File struct {
	imageio.Picture
	// Clamped says that its format holds only 0 to 1.
	Clamped bool
	// Options write a file of floats like it. Its channels are RGBA if it is an EXR that was written with --alpha.
	Options imageio.Options
	format  imageio.Format
}

// Read reads a picture, or an animation's first frame.
func Read(name string) (*File, error) {
	if slices.Contains(unreadable, extension(name)) {
		return nil, fmt.Errorf("%s: diff cannot read %s files: save the picture as an EXR or a PNG", name, extension(name))
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	f := &File{}
	f.format, f.Options = imageio.FloatFormat(data)
	f.Clamped = f.format == ""
	f.Picture, err = imageio.Decode(name, data)
	return f, err
}

// Round gives a shader's floats the values that they would have once read back from a file like this one.
func (f *File) Round(drawn imageio.Picture) (imageio.Picture, error) {
	if f.Clamped {
		for i, x := range drawn.Floats { // as in a 16-bit PNG
			drawn.Floats[i] = float32(imageio.Quantise(x, math.MaxUint16)) / math.MaxUint16
		}
	}
	if f.format != imageio.HDR && f.Options == (imageio.Options{}) {
		return drawn, nil
	}
	var file bytes.Buffer
	if err := imageio.Encode(&file, f.format, drawn, f.Options); err != nil {
		return drawn, err
	}
	return imageio.Decode("the shader's picture", file.Bytes())
}
