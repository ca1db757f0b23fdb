package cpu

import (
	"math"

	"github.com/welkin-gfx/welkin/internal/engine"
)

type plane = [engine.BatchLanes]uint32

// A grid has the coordinates of a band's pixels: a plane of x for each column of tiles, and one of y for each row.
type grid struct {
	band
	shift         [2]float32
	columns, rows []plane
}

// grid returns the last draw's grid if that will do, as it does for most frames and steps.
func (c *Code) grid(b band, shift [2]float32) *grid {
	g := c.lastGrid.Load()
	if g != nil && g.band == b && g.shift == shift {
		return g
	} else if g != nil && g.width == b.width && g.shift == shift {
		g = &grid{b, shift, g.columns, centres(b.bottom, b.height, shift[1], 1)} // another strip of the picture
	} else {
		g = newGrid(b, shift)
	}
	c.lastGrid.Store(g)
	return g
}

func newGrid(b band, shift [2]float32) *grid {
	return &grid{b, shift, centres(0, b.width, shift[0], 0), centres(b.bottom, b.height, shift[1], 1)}
}

// centres lays out one axis. A quad past its end repeats the last one, so that it takes no longer than a real quad.
func centres(first, pixels int, shift float32, axis int) []plane {
	planes := make([]plane, (pixels+TileSide-1)/TileSide)
	for i := range len(planes) * quadsAcross {
		at := float32(first+min(2*i, (pixels-1)&^1)) + shift
		low, high := math.Float32bits(at+0.5), math.Float32bits(at+1.5)
		quad := [2][engine.QuadLanes]uint32{{low, high, low, high}, {low, low, high, high}}[axis]
		for _, across := range spaced {
			lane := int(spaced[i%quadsAcross]<<axis|across<<(1-axis)) * engine.QuadLanes
			*(*[engine.QuadLanes]uint32)(planes[i/quadsAcross][lane:]) = quad
		}
	}
	return planes
}

// fill gives the batch a tile's coordinates.
func (w *worker) fill(g *grid, tile int) {
	corner := g.corner(tile)
	// The last tile's heights are still there, unless it was at an edge, where runBatch may change them.
	if w.isCut() || corner.y != w.corner.y {
		copy(w.batch.In[yPlane][:], g.rows[corner.y/TileSide][:])
	}
	copy(w.batch.In[xPlane][:], g.columns[corner.x/TileSide][:])
	w.size, w.corner, w.room = point{g.width, g.bottom + g.height}, corner, g.room(corner)
	w.lanes, w.batch.Unwanted = engine.BatchLanes, quadsOutside(w.room)
}

// quadsOutside returns a bit for each quad of a tile that lies beyond its room.
func quadsOutside(room point) (quads uint64) {
	const firstRow, firstColumn = 0x0000000000330033, 0x0000050500000505
	for i := (room.x + 1) / 2; i < quadsAcross; i++ {
		quads |= firstColumn << spaced[i]
	}
	for i := (room.y + 1) / 2; i < quadsAcross; i++ {
		quads |= firstRow << (2 * spaced[i])
	}
	return quads
}
