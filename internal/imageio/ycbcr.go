package imageio

import (
	"image"
	"image/color"
)

// yCbCrRange says which byte values span black to white, and the full swing of
// chroma. The matrix is Rec. 601's for both.
type yCbCrRange struct{ black, lumaSpan, chromaSpan int64 }

var (
	fullRange   = yCbCrRange{0, 255, 255}  // JPEG
	studioRange = yCbCrRange{16, 219, 224} // lossy WebP, which image.YCbCr takes for full range
)

// sampler returns m's colour at each pixel. Subsampled chroma is interpolated,
// as browsers do; image.YCbCr would repeat it, and leave steps along edges.
func (r yCbCrRange) sampler(m *image.YCbCr) func(x, y int) color.NRGBA {
	const (
		one      = 1 << 24 // fixed point
		kr, kb   = 299, 114
		kg       = 1000 - kr - kb
		tapScale = chromaWeight * chromaWeight
	)
	luma, chroma := one*255/r.lumaSpan, one*255/r.chromaSpan
	redCr, blueCb := chroma*2*(1000-kr)/1000, chroma*2*(1000-kb)/1000
	greenCr, greenCb := redCr*kr/kg, blueCb*kb/kg
	toByte := func(v int64) uint8 { return uint8(min(max((v/tapScale+one/2)/one, 0), 255)) }

	steps := chromaSteps[m.SubsampleRatio]
	columns, rows := chromaTaps(m.Rect.Dx(), steps.X), chromaTaps(m.Rect.Dy(), steps.Y)
	return func(x, y int) color.NRGBA {
		column, row := columns[x], rows[y]
		centred := func(plane []byte) int64 {
			upper, lower := plane[row.before*m.CStride:], plane[row.after*m.CStride:]
			return row.mix(
				column.mix(int64(upper[column.before]), int64(upper[column.after])),
				column.mix(int64(lower[column.before]), int64(lower[column.after])),
			) - 128*tapScale
		}
		grey := (int64(m.Y[y*m.YStride+x]) - r.black) * luma * tapScale
		cb, cr := centred(m.Cb), centred(m.Cr)
		return color.NRGBA{toByte(grey + redCr*cr), toByte(grey - greenCb*cb - greenCr*cr), toByte(grey + blueCb*cb), 255}
	}
}

// chromaSteps gives the pixels to one chroma sample.
var chromaSteps = map[image.YCbCrSubsampleRatio]image.Point{
	image.YCbCrSubsampleRatio444: {1, 1},
	image.YCbCrSubsampleRatio422: {2, 1},
	image.YCbCrSubsampleRatio420: {2, 2},
	image.YCbCrSubsampleRatio440: {1, 2},
	image.YCbCrSubsampleRatio411: {4, 1},
	image.YCbCrSubsampleRatio410: {4, 2},
}

const chromaWeight = 8 // the sum of a tap's two weights

// chromaTap is the pair of chroma samples around a pixel, along one axis.
type chromaTap struct {
	before, after int
	weight        int64 // of after
}

func (t chromaTap) mix(before, after int64) int64 {
	return before*(chromaWeight-t.weight) + after*t.weight
}

// chromaTaps places each pixel among samples that are centred on step pixels.
func chromaTaps(pixels, step int) []chromaTap {
	taps := make([]chromaTap, pixels)
	last := (pixels - 1) / step
	for i := range taps {
		at := max((2*i+1-step)*chromaWeight/(2*step), 0)
		taps[i] = chromaTap{at / chromaWeight, min(at/chromaWeight+1, last), int64(at % chromaWeight)}
	}
	return taps
}
