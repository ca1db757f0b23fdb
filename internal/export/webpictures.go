package export

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"

	"github.com/welkin-gfx/welkin/internal/imageio"
)

// maxPictureBytes keeps a page's script well within the longest string that a browser takes, which is 512 MiB.
const maxPictureBytes = 256 << 20

// A webPicture is media in a [Description]. It has welkin's own texels, since a browser's decoders would change a
// picture's colours, and know nothing of floats and volumes.
type webPicture struct {
	webForm
	Size     [3]int   `json:"size"`
	Levels   [][]byte `json:"levels"`
	Keyboard bool     `json:"keyboard"`
}

func (d *describer) packPictures(withoutTexels bool) ([]webPicture, error) {
	total := 0
	texels := make([][]imageio.Picture, len(d.pictures))
	for i, p := range d.pictures {
		var err error
		if texels[i], err = p.Layers(); err != nil {
			return nil, err
		}
		for _, layer := range texels[i] {
			total += len(layer.Bytes) + 4*len(layer.Floats)
		}
	}
	if total > maxPictureBytes {
		return nil, fmt.Errorf("the pictures of %s take %d MiB, and the limit for a page is %d MiB", d.program.Shader.Name, total>>20, maxPictureBytes>>20)
	}
	pictures := []webPicture{}
	for i, p := range d.pictures {
		if p.Media.NewPlayer != nil && !p.Media.Keyboard {
			d.warnf("%s does not play in the page, which has only its first moment", mediaName(p.Media))
		}
		picture := webPicture{webForm: formOf(p.Layout), Size: [3]int{p.Layout.Width, p.Layout.Height, p.Layout.Depth}, Keyboard: p.Media.Keyboard}
		for layers := texels[i]; !withoutTexels; layers = imageio.NextLevel(layers) {
			if picture.Levels = append(picture.Levels, packed(layers, p.Media.Flip)); !picture.Mipmaps || layers[0].Smaller == nil {
				break
			}
		}
		pictures = append(pictures, picture)
	}
	return pictures, nil
}

// packed compresses a level's texels. As in a PNG, each byte is first made the difference from that of the texel before.
func packed(layers []imageio.Picture, flip bool) []byte {
	// No write can fail, since all go to memory.
	var result bytes.Buffer
	w := zlib.NewWriter(&result)
	var row []byte
	var before [16]byte
	for _, layer := range layers {
		for y := range layer.Height {
			if flip {
				y = layer.Height - 1 - y
			}
			texels := layer.Rows(y, y+1)
			row, _ = binary.Append(append(row[:0], texels.Bytes...), binary.LittleEndian, texels.Floats)
			last := len(row)/layer.Width - 1 // of a texel's 4 or 16 bytes
			for i, b := range row {
				row[i], before[i&last] = b-before[i&last], b
			}
			_, _ = w.Write(row)
		}
	}
	_ = w.Close()
	return result.Bytes()
}
