package palette

import (
	"cmp"
	"slices"
	"sync/atomic"
)

// A Palette is up to 256 colours. It may be used from many goroutines.
type Palette struct {
	colours    []colour
	neighbours [][]uint8 // for each colour, those that it may be mixed with
	alpha      bool
	usualError int64           // the mean squared error in the pictures that it was made for
	plans      []atomic.Uint64 // a cache, by a hash of the colour
}

const (
	neighbourCount = 24
	cacheBits      = 19
	levels         = 64 // in Bayer's 8x8 matrix
)

func newPalette(colours []colour, alpha bool, usualError int64) *Palette {
	p := &Palette{colours: colours, alpha: alpha, usualError: usualError, plans: make([]atomic.Uint64, 1<<cacheBits)}
	order := make([]uint8, len(colours))
	for _, c := range colours {
		for i := range order {
			order[i] = uint8(i)
		}
		slices.SortStableFunc(order, func(a, b uint8) int { return cmp.Compare(c.distance(colours[a]), c.distance(colours[b])) })
		p.neighbours = append(p.neighbours, slices.Clone(order[1:min(len(order), 1+neighbourCount)]))
	}
	return p
}

// Table returns the colours by their indices. Those that are not used are black.
func (p *Palette) Table() (table [256][3]byte) {
	for i, c := range p.colours {
		table[i] = [3]byte{byte(c[0]), byte(c[1]), byte(c[2])}
	}
	return table
}

// bayer is Bryce Bayer's matrix: the bits of x^y and of y, interleaved and reversed.
var bayer = func() (matrix [8][8]uint8) {
	for y := range 8 {
		for x := range 8 {
			for bit := range 3 {
				matrix[y][x] = matrix[y][x]<<2 | uint8((x^y)>>bit&1<<1|y>>bit&1)
			}
		}
	}
	return matrix
}()

// A plan shows a colour as a mixture of two from the palette.
type plan struct {
	near, far uint8
	share     uint8 // of far, in levels
	miss      uint8 // the squared distance to near, in missSteps, as far as it fits
}

const missStep = 16

// Dither gives each RGBA pixel an index. It reports whether the palette suits the picture: whether its
// error is not far above that of the pictures that it was made for.
func (p *Palette) Dither(indices, pixels []byte, width int) (suits bool) {
	var missed int64
	for y := range len(indices) / width {
		row, thresholds := indices[y*width:][:width], &bayer[y%8]
		for x := range row {
			pixel := pixels[4*(y*width+x):][:4]
			if p.alpha && isClear(pixel) {
				row[x] = Clear
				continue
			}
			plan := p.cachedPlan(pack(pixel))
			if row[x] = plan.near; thresholds[x%8] < plan.share {
				row[x] = plan.far
			}
			missed += int64(plan.miss)
		}
	}
	const unseen = 24 // about three levels in each channel
	return missed*missStep/int64(len(indices)) <= 4*p.usualError+unseen
}

func (p *Palette) cachedPlan(packed uint32) plan {
	entry, tag := &p.plans[scatter(packed)>>(32-cacheBits)], uint64(packed)+1
	if word := entry.Load(); word>>32 == tag {
		return plan{uint8(word), uint8(word >> 8), uint8(word >> 16), uint8(word >> 24)}
	}
	made := p.plan(colour{int32(packed & 255), int32(packed >> 8 & 255), int32(packed >> 16)})
	entry.Store(tag<<32 | uint64(made.miss)<<24 | uint64(made.share)<<16 | uint64(made.far)<<8 | uint64(made.near))
	return made
}

// plan mixes the nearest colour with the neighbour that brings the mean closest. As in Joel Yliluoma's
// dither, the grain of a mixture counts against it, so that a slight error is not mended with loud specks.
func (p *Palette) plan(wanted colour) plan {
	const grainDiscount = 8
	near, distance := nearest(p.colours, wanted)
	best := plan{near: uint8(near), miss: uint8(min(distance/missStep, 255))}
	offset, bestGain := wanted.minus(p.colours[near]), int64(0)
	for _, far := range p.neighbours[near] {
		step := p.colours[far].minus(p.colours[near])
		along, length := int64(offset.dot(step)), int64(step.dot(step))
		if along <= 0 {
			continue
		}
		share := (levels*along + length/2) / length
		// Both are squared distances, times levels².
		mended, grain := share*(2*levels*along-share*length), share*(levels-share)*length
		if gain := mended - grain/grainDiscount; gain > bestGain {
			best.far, best.share, bestGain = far, uint8(share), gain
		}
	}
	return best
}
