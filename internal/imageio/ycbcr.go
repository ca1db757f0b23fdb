package imageio

import (
	"image"
)

// yCbCrRange says which byte values span black to white, and the full swing of
// chroma. The matrix is Rec. 601's for both.
type yCbCrRange struct{ black, lumaSpan, chromaSpan int64 }

var (
	fullRange   = yCbCrRange{0, 255, 255}  // JPEG
	studioRange = yCbCrRange{16, 219, 224} // lossy WebP, which image.YCbCr takes for full range
)

// rgba returns m's pixels, all opaque. Subsampled chroma is interpolated,
// as browsers do; image.YCbCr would repeat it, and leave steps along edges.
func (r yCbCrRange) rgba(m *image.YCbCr) []byte {
	const (
		one      = 1 << 24 // fixed point
		kr, kb   = 299, 114
		kg       = 1000 - kr - kb
		tapScale = chromaWeight * chromaWeight
	)
	luma, chroma := one*255/r.lumaSpan, one*255/r.chromaSpan
	redCr, blueCb := chroma*2*(1000-kr)/1000, chroma*2*(1000-kb)/1000
	greenCr, greenCb := redCr*kr/kg, blueCb*kb/kg
	toByte := func(v int64) uint8 { return uint8(min(uint64(max(v+tapScale*one/2, 0))/(tapScale*one), 255)) }

	steps := chromaSteps[m.SubsampleRatio]
	columns, rows := chromaTaps(m.Rect.Dx(), steps.X), chromaTaps(m.Rect.Dy(), steps.Y)
	pixels := make([]byte, 4*len(columns)*len(rows))
	// Each row of chroma is mixed from two, before its samples are spread along it.
	mixed := make([]struct{ cb, cr int64 }, (len(columns)+steps.X-1)/steps.X)
	for y, row := range rows {
		upper, lower := row.before*m.CStride, row.after*m.CStride
		for i := range mixed {
			mixed[i].cb = row.mix(int64(m.Cb[upper+i]), int64(m.Cb[lower+i])) - 128*chromaWeight
			mixed[i].cr = row.mix(int64(m.Cr[upper+i]), int64(m.Cr[lower+i])) - 128*chromaWeight
		}
		greys, out := m.Y[y*m.YStride:][:len(columns)], pixels[4*y*len(columns):]
		for x, column := range columns {
			left, right := mixed[column.before], mixed[column.after]
			grey, cb, cr := (int64(greys[x])-r.black)*luma*tapScale, column.mix(left.cb, right.cb), column.mix(left.cr, right.cr)
			pixel := out[4*x:][:4]
			pixel[0], pixel[1], pixel[2], pixel[3] = toByte(grey+redCr*cr), toByte(grey-greenCb*cb-greenCr*cr), toByte(grey+blueCb*cb), 255
		}
	}
	return pixels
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
