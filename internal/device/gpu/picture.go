package gpu

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"image"
	"unsafe"

	"github.com/welkin-gfx/welkin/internal/device"
	"github.com/welkin-gfx/welkin/internal/device/gpu/egl"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// A tile is half of the rows, so that reading one back overlaps drawing another. These bounds leave
// little to wait for at the end.
const maxTile, maxTileWidth = 1 << 20, 4096

var (
	//go:embed gather.glsl
	gatherShader string
	//go:embed number.glsl
	numberShader string
)

// tileBuffers are what tiles pass through on their way to memory. They are made when first needed.
type tileBuffers struct {
	gather, number *linked
	query          uint32
	colours        *store
	sums           [2]*store   // each sample reads one and writes the other
	results        [2]*store   // by texture.Format
	transfers      [2]transfer // one is filled while the other is emptied
}

// A transfer is a pixel buffer, and the tile that is on its way into it.
type transfer struct {
	buffer uint32
	room   int
	tile   image.Rectangle
	fence  uintptr
}

// A rowsCall is one call of DrawRows. Its tiles count from the bottom left of the rows.
type rowsCall struct {
	device.Rows
	*Device
	ctx     context.Context
	program *program
	format  texture.Format
	asking  bool // the query has yet to be read
}

func (p *program) DrawRows(ctx context.Context, rows device.Rows) error {
	job := &rowsCall{Rows: rows, Device: p.owner, ctx: ctx, program: p}
	if rows.Into.Floats != nil {
		job.format = texture.Floats
	}
	p.owner.drawingRows.Lock()
	defer p.owner.drawingRows.Unlock()
	return job.run()
}

// run makes a job of each sample of each tile, since between two samples the renderer may draw other passes.
func (p *rowsCall) run() error {
	whole := image.Rect(0, 0, p.Into.Width, p.Into.Height)
	// The sides of all but the last tiles are even, so quads lie where they would in one piece.
	width := min(whole.Dx(), maxTileWidth, p.maxSide[texture.Flat]&^1)
	half := (whole.Dy()+1)/2 + pieceSide - 1
	height := min(whole.Dy(), min(half, maxTile/width, p.maxSide[texture.Flat])&^(pieceSide-1))
	if err := p.do(p.ctx, func() error { return p.prepare(width, height) }); err != nil {
		return err
	}
	filling, emptying := &p.tiles.transfers[0], &p.tiles.transfers[1]
	for y := 0; y < whole.Dy(); y += height {
		for x := 0; x < whole.Dx(); x += width {
			tile := image.Rect(x, y, x+width, y+height).Intersect(whole)
			for i := range p.Samples {
				call, err := p.Sample(i)
				if err != nil {
					return err
				}
				err = p.program.job(p.ctx, func() error {
					if err := p.addSample(tile, i, call); err != nil || i < p.Samples-1 {
						return err
					}
					return cmp.Or(p.send(filling, tile), p.receive(emptying))
				})
				if err != nil {
					return err
				}
			}
			filling, emptying = emptying, filling
		}
	}
	return p.do(p.ctx, func() error {
		if err := p.pacer.settle(p.ctx); err != nil {
			return err
		}
		if err := p.receive(emptying); err != nil {
			return err
		}
		return p.readQuery()
	})
}

// prepare makes the tile buffers large enough for a size.
func (p *rowsCall) prepare(width, height int) (err error) {
	c, gl := &p.tiles, p.gl
	if c.query == 0 {
		if c.gather, err = p.link(header + gatherShader); err != nil {
			return err
		}
		if c.number, err = p.link(header + numberShader); err != nil {
			return err
		}
		c.query, c.transfers[0].buffer, c.transfers[1].buffer = generate(gl.GenQueries), generate(gl.GenBuffers), generate(gl.GenBuffers)
	}
	for i := range c.transfers {
		gl.DeleteSync(c.transfers[i].fence) // left by a DrawRows that was cancelled; zero is ignored
		c.transfers[i].fence = 0
	}
	fit := func(s **store, format texture.Format) {
		if err == nil && (*s == nil || (*s).Width < width || (*s).Height < height) {
			*s, err = p.newStore(texture.Layout{Format: format, Width: width, Height: height, Depth: 1})
		}
	}
	fit(&c.colours, texture.Floats)
	fit(&c.results[p.format], p.format)
	if p.Samples > 1 {
		fit(&c.sums[0], texture.Floats)
		fit(&c.sums[1], texture.Floats)
	}
	return err
}

// addSample adds sample i of a tile to the sums. The last leaves the tile in the result buffer, which stays attached to the framebuffer.
func (p *rowsCall) addSample(tile image.Rectangle, i int, call device.Call) error {
	c, width, height := &p.tiles, tile.Dx(), tile.Dy()
	c.colours.drawInto(0, width, height)
	p.clear()
	if err := p.program.draw(p.ctx, call, tile.Add(image.Pt(0, p.Bottom))); err != nil {
		return err
	}
	sums, into := c.sums[(i+1)%2], c.sums[i%2]
	if i == 0 {
		sums = c.colours // the first sample reads none, but something must be bound
	}
	if i == p.Samples-1 {
		into = c.results[p.format]
	}
	into.drawInto(0, width, height)
	c.colours.bind(0, texture.Nearest, texture.Clamp)
	sums.bind(1, texture.Nearest, texture.Clamp)
	if err := p.lookForNumber(); err != nil {
		return err
	}
	p.gl.UseProgram(c.gather.name)
	for name, value := range map[string]int{
		"sums": 1, "index": i, "count": p.Samples, "height": height,
		"clamped": bit(p.Clamped), "weighted": bit(p.Alpha), "bytes": bit(p.format == texture.Bytes),
	} {
		c.gather.setInt(name, value)
	}
	cover(p.gl)
	return nil
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// lookForNumber asks whether any colour on unit 0 is free of NaNs. The answer is read a step later, when it is ready.
func (p *rowsCall) lookForNumber() error {
	if err := p.readQuery(); err != nil || p.SawNumber.Load() {
		return err
	}
	p.gl.UseProgram(p.tiles.number.name)
	p.gl.ColorMask(false, false, false, false)
	p.gl.BeginQuery(egl.AnySamplesPassed, p.tiles.query)
	cover(p.gl)
	p.gl.EndQuery(egl.AnySamplesPassed)
	p.gl.ColorMask(true, true, true, true)
	p.asking = true
	return nil
}

func (p *rowsCall) readQuery() error {
	var passed uint32
	if p.asking {
		p.gl.GetQueryObjectuiv(p.tiles.query, egl.QueryResult, &passed)
	}
	if p.asking = false; passed == 0 {
		return nil
	}
	return p.deliver(p.ctx, func() { p.SawNumber.Store(true) })
}

// send starts a tile on its way from the framebuffer.
func (p *rowsCall) send(to *transfer, tile image.Rectangle) error {
	if to.tile = (image.Rectangle{}); !p.SkipReadback.Load() {
		p.gl.BindBuffer(egl.PixelPackBuffer, to.buffer)
		if size := tile.Dx() * tile.Dy() * formats[p.format].bytes; size > to.room {
			to.room = 0
			p.gl.BufferData(egl.PixelPackBuffer, size, nil, egl.StreamRead)
			if err := p.gl.Err(); err != nil {
				return err
			}
			to.room = size
		}
		p.gl.ReadPixels(0, 0, int32(tile.Dx()), int32(tile.Dy()), egl.RGBA, formats[p.format].element, 0)
		to.tile = tile
	}
	to.fence = p.pacer.fence()
	return nil
}

// receive waits for a transfer's tile, if it has one, and copies it into the picture.
func (p *rowsCall) receive(from *transfer) error {
	fence, tile := from.fence, from.tile
	if from.fence = 0; fence == 0 {
		return nil
	}
	if err := p.pacer.wait(p.ctx, fence); err != nil || tile.Empty() {
		return err
	}
	pixel := formats[p.format].bytes
	row := tile.Dx() * pixel
	p.gl.BindBuffer(egl.PixelPackBuffer, from.buffer)
	mapped := p.gl.MapBufferRange(egl.PixelPackBuffer, 0, row*tile.Dy(), egl.MapReadBit)
	if mapped == nil {
		return errReadbackLost
	}
	err := p.deliver(p.ctx, func() {
		pixels, top := unsafe.Slice((*byte)(mapped), row*tile.Dy()), p.Into.Height-tile.Max.Y
		for y := range tile.Dy() {
			copy(memoryOf(p.Into.Rows(top+y, top+y+1))[tile.Min.X*pixel:], pixels[y*row:][:row])
		}
	})
	if !p.gl.UnmapBuffer(egl.PixelPackBuffer) {
		return errReadbackLost
	}
	return err
}

var errReadbackLost = errors.New("the driver lost the picture as it was being read back")
