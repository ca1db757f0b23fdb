package render

import (
	"context"
	"encoding/binary"
	"math"
	"sync"
	"sync/atomic"

	"github.com/welkin-gfx/welkin/internal/engine"
	"github.com/welkin-gfx/welkin/internal/imageio"
)

// A tile is one batch.
const (
	tileSide  = 16
	tileQuads = engine.BatchLanes / engine.QuadLanes
)

type point struct{ x, y int }

// zOrder lists a tile's quads along the Z curve, so that a packet of any width is a compact block,
// whose pixels tend to branch alike.
var zOrder = func() (quads [tileQuads]point) {
	for i := range quads {
		quads[i] = point{(i&1 | i>>1&2 | i>>2&4) * 2, (i>>1&1 | i>>2&2 | i>>3&4) * 2}
	}
	return quads
}()

type worker struct {
	engine.Worker
	batch engine.Batch
	quads []point // in the batch, from the band's bottom left
}

// A band is some whole rows of a frame. Its bottom is even.
type band struct{ width, height, bottom int }

func (b band) across() int { return (b.width + tileSide - 1) / tileSide }
func (b band) tiles() int  { return b.across() * ((b.height + tileSide - 1) / tileSide) }

func (b band) corner(tile int) point {
	return point{tile % b.across() * tileSide, tile / b.across() * tileSide}
}

// draw runs a band, and calls store with each finished tile.
func (p *pass) draw(ctx context.Context, buffers [][]uint32, rows band, store func(*worker)) error {
	fill := func(w *worker, tile int) { w.fill(rows.corner(tile), rows, p.shift) }
	return p.deal(ctx, buffers, rows.tiles(), fill, func(w *worker, _ int) { store(w) })
}

// deal shares tiles out among the threads. Of several errors it returns that of the first tile,
// whatever the threads' timing.
func (p *pass) deal(ctx context.Context, buffers [][]uint32, tiles int, fill, store func(w *worker, tile int)) error {
	threads := min(p.threads, tiles)
	for len(p.workers) < threads {
		p.workers = append(p.workers, &worker{Worker: p.kernel.NewWorker()})
	}

	var next atomic.Int64
	var group sync.WaitGroup
	failures := make([]struct {
		tile int
		err  error
	}, threads)
	work := func(thread int) {
		w, failure := p.workers[thread], &failures[thread]
		w.Bind(buffers)
		for tile := int(next.Add(1) - 1); tile < tiles; tile = int(next.Add(1) - 1) {
			fill(w, tile)
			err := ctx.Err()
			if err == nil {
				err = engine.Run(ctx, p.kernel, w, &w.batch, len(w.quads)*engine.QuadLanes)
			}
			if err != nil {
				failure.tile, failure.err = tile, err
				next.Store(int64(tiles))
				return
			}
			store(w, tile)
		}
	}
	for thread := 1; thread < threads; thread++ {
		group.Go(func() { work(thread) })
	}
	work(0)
	group.Wait()

	first := failures[0]
	for _, failure := range failures[1:] {
		if failure.err != nil && (first.err == nil || failure.tile < first.tile) {
			first = failure
		}
	}
	return p.explain(first.err)
}

// fill gives the batch the quads of a tile that touch the band.
func (w *worker) fill(tile point, rows band, shift [2]float32) {
	w.quads = w.quads[:0]
	for _, offset := range &zOrder {
		quad := point{tile.x + offset.x, tile.y + offset.y}
		if quad.x >= rows.width || quad.y >= rows.height {
			continue
		}
		lane := len(w.quads) * engine.QuadLanes
		x, y := float32(quad.x)+shift[0], float32(quad.y+rows.bottom)+shift[1]
		left, right := math.Float32bits(x+0.5), math.Float32bits(x+1.5)
		low, high := math.Float32bits(y+0.5), math.Float32bits(y+1.5)
		setQuad(w.batch.In[xPlane][lane:], left, right, left, right)
		setQuad(w.batch.In[yPlane][lane:], low, low, high, high)
		w.quads = append(w.quads, quad)
	}
}

// setQuad sets four words one by one: an array literal goes through the stack, and stalls there.
func setQuad[T any](to []T, a, b, c, d T) {
	_ = to[3]
	to[0], to[1], to[2], to[3] = a, b, c, d
}

// store copies the batch's pixels into the picture, whose top row is first.
func (w *worker) store(into imageio.Picture) {
	out := &w.batch.Out
	for i, quad := range w.quads {
		first, corner := i*engine.QuadLanes, 4*((into.Height-1-quad.y)*into.Width+quad.x)
		if into.Bytes != nil && quad.x+1 < into.Width && quad.y+1 < into.Height {
			words := (*[4]uint32)(out[0][first:])
			binary.LittleEndian.PutUint64(into.Bytes[corner:], uint64(words[0])|uint64(words[1])<<32)
			binary.LittleEndian.PutUint64(into.Bytes[corner-4*into.Width:], uint64(words[2])|uint64(words[3])<<32)
			continue
		}
		for dy := range min(2, into.Height-quad.y) {
			for dx := range min(2, into.Width-quad.x) {
				lane, at := first+2*dy+dx, corner+4*(dx-dy*into.Width)
				if into.Bytes != nil {
					binary.LittleEndian.PutUint32(into.Bytes[at:], out[0][lane])
					continue
				}
				setQuad(into.Floats[at:],
					math.Float32frombits(out[0][lane]), math.Float32frombits(out[1][lane]),
					math.Float32frombits(out[2][lane]), math.Float32frombits(out[3][lane]))
			}
		}
	}
}

// eachPixel visits the lanes that lie in the band, until visit returns false.
func (w *worker) eachPixel(rows band, visit func(lane, x, y int) bool) {
	for i, quad := range w.quads {
		for dy := range min(2, rows.height-quad.y) {
			for dx := range min(2, rows.width-quad.x) {
				if !visit(i*engine.QuadLanes+2*dy+dx, quad.x+dx, quad.y+dy) {
					return
				}
			}
		}
	}
}

// storeTexels copies the batch's pixels into a layer of a float texture, but for those discarded.
func (w *worker) storeTexels(rows band, words []uint32, stride int) {
	out := &w.batch.Out
	w.eachPixel(rows, func(lane, x, y int) bool {
		if out[flagPlane][lane] == 0 {
			setQuad(words[y*stride+4*x:], out[0][lane], out[1][lane], out[2][lane], out[3][lane])
		}
		return true
	})
}
