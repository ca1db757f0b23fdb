package export

import (
	"github.com/welkin-gfx/welkin/internal/lang/printer"
	"github.com/welkin-gfx/welkin/internal/shader"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// These are the least that WebGL 2 promises. Most browsers have no more texture units, whatever the GPU.
const (
	maxTextures       = 16
	maxUniformVectors = 224
	maxFlatSide       = 2048
	maxVolumeSide     = 256
)

// checkLimit warns if a pass needs more of something than every device has.
func (d *describer) checkLimit(p *shader.Pass, what string, needed, promised int) {
	if needed > promised {
		d.warnf("the pass '%s' needs %d %s, and WebGL 2 promises only %d; a device with no more shows the page's still", p.Name, needed, what, promised)
	}
}

func (d *describer) checkSize(p *shader.Pass, layout texture.Layout) {
	if layout.Shape == texture.Volume {
		d.checkLimit(p, "texels along a side of a volume", max(layout.Width, layout.Height, layout.Depth), maxVolumeSide)
	} else {
		d.checkLimit(p, "texels along a side", max(layout.Width, layout.Height), maxFlatSide)
	}
}

func (d *describer) checkCode(p *shader.Pass, printed *printer.Shader, arrays []*webArray) {
	d.checkLimit(p, "textures at once", len(printed.Samplers)+len(arrays), maxTextures)
	// A device need not pack small uniforms together. The first vector is welkin_size.
	vectors := 1
	for _, u := range printed.Uniforms {
		for _, part := range u.Parts {
			vectors += part.Type.Cols * max(part.Count, 1)
		}
	}
	d.checkLimit(p, "vectors of uniforms", vectors, maxUniformVectors)
}
