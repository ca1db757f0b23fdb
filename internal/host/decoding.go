package host

import (
	"sync"

	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// A larger picture is loaded in its turn, to bound the memory of decoders that run at once.
const maxDecodingBytes, maxDecodingPixels = 4 << 20, 2 << 20

// A Decoding is a small picture that another core is decoding. Compiling needs only the layout, which the header gives.
type Decoding struct {
	Layout texture.Layout
	// Layers waits for the texels. It fails if the file is damaged past its header.
	Layers func() ([]imageio.Picture, error)
}

func (o Options) startDecoding(key MediaKey) *Decoding {
	data, _ := o.readOrdinary(key.Path, maxDecodingBytes) // Load reports any error
	header, ok := imageio.ReadHeader(data)
	if !ok || header.Width*header.Height > maxDecodingPixels {
		return nil
	}
	d := &Decoding{Layout: texture.Layout{Shape: texture.Flat, Width: header.Width, Height: header.Height, Depth: 1}}
	if header.Floats {
		d.Layout.Format = texture.Floats
	}
	d.Layers = sync.OnceValues(func() ([]imageio.Picture, error) {
		p, err := imageio.Decode(key.Path, data)
		if key.RedOnly {
			redOnly(p)
		}
		return []imageio.Picture{p}, err
	})
	go d.Layers()
	return d
}
