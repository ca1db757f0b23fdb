package imageio

import (
	"bytes"

	"github.com/bep/imagemeta"
)

// An orientation says how to turn a stored picture upright: first its rows become columns, then it is mirrored.
type orientation struct{ transpose, mirrorX, mirrorY bool }

// exifOrientations are the values of the EXIF tag. 1 is upright, and a phone held upright usually writes 6.
var exifOrientations = map[uint16]orientation{
	2: {mirrorX: true}, 3: {mirrorX: true, mirrorY: true}, 4: {mirrorY: true},
	5: {true, false, false}, 6: {true, true, false}, 7: {true, true, true}, 8: {true, false, true},
}

// exifTag returns a 16-bit tag of a file's main picture, or 0 if there is none.
func exifTag(data []byte, format imagemeta.ImageFormat, name string) (value uint16) {
	// As in any viewer, damaged tags do not stop a picture from being shown.
	_, _ = imagemeta.Decode(imagemeta.Options{
		R: bytes.NewReader(data), ImageFormat: format, Sources: imagemeta.EXIF,
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool { return tag.Tag == name && tag.Namespace == "IFD0" },
		HandleTag: func(tag imagemeta.TagInfo) error {
			value, _ = tag.Value.(uint16)
			return imagemeta.ErrStopWalking
		},
	})
	return value
}

func (o orientation) apply(p Picture) Picture {
	if o == (orientation{}) {
		return p
	}
	// The steps through the stored pixels that go one to the right and one down in the upright picture.
	first, right, down := 0, 1, p.Width
	if o.transpose {
		p.Width, p.Height, right, down = p.Height, p.Width, down, right
	}
	if o.mirrorX {
		first, right = first+(p.Width-1)*right, -right
	}
	if o.mirrorY {
		first, down = first+(p.Height-1)*down, -down
	}
	if p.Floats != nil {
		p.Floats = gather(p.Floats, p.Width, p.Height, first, right, down)
	} else {
		p.Bytes = gather(p.Bytes, p.Width, p.Height, first, right, down)
	}
	return p
}

func gather[T any](stored []T, width, height, first, right, down int) []T {
	upright := make([]T, 0, len(stored))
	for y := range height {
		for x := range width {
			upright = append(upright, stored[4*(first+x*right+y*down):][:4]...)
		}
	}
	return upright
}
