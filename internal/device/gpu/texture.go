package gpu

import (
	"context"
	"fmt"
	"math/bits"
	"unsafe"

	"github.com/welkin-gfx/welkin/internal/device"
	"github.com/welkin-gfx/welkin/internal/device/gpu/egl"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// shapes gives GL's names for each shape, for its first layer, and for the limit on its sides.
var shapes = [...]struct{ target, firstFace, maxSide uint32 }{
	texture.Flat:   {egl.Texture2D, egl.Texture2D, egl.MaxTextureSize},
	texture.Volume: {egl.Texture3D, 0, egl.Max3DTextureSize},
	texture.Cube:   {egl.TextureCubeMap, egl.TextureCubeMapPositiveX, egl.MaxCubeMapTextureSize},
}

// formats gives how GL stores each format, what its numbers are in memory, and a pixel's bytes there.
var formats = [...]struct {
	internal, element uint32
	bytes             int
}{
	texture.Bytes:  {egl.RGBA8, egl.UnsignedByte, 4},
	texture.Floats: {egl.RGBA32F, egl.Float, 16},
}

// A store is a texture on the device.
type store struct {
	texture.Layout
	owner *Device
	name  uint32
}

func (d *Device) NewTexture(layout texture.Layout) (device.Texture, error) {
	var s *store
	err := d.do(context.Background(), func() (err error) {
		s, err = d.newStore(layout)
		return err
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (d *Device) NewBuffer(layout texture.Layout) (device.Texture, error) {
	buffer, err := d.NewTexture(layout)
	if err != nil {
		return nil, err
	}
	return buffer, buffer.Clear()
}

func (d *Device) newStore(layout texture.Layout) (*store, error) {
	side := max(layout.Width, layout.Height)
	if layout.Shape == texture.Volume {
		side = max(side, layout.Depth)
	}
	if side > d.maxSide[layout.Shape] {
		return nil, fmt.Errorf("a buffer or a texture is %d texels long, and the most that %s allows for %v is %d: use --backend cpu",
			side, d.Adapter.Name, layout.Shape, d.maxSide[layout.Shape])
	}
	d.makeRoom(layout.Bytes())
	gl, target, levels := d.gl, shapes[layout.Shape].target, int32(1)
	if layout.Mipmapped {
		levels = int32(bits.Len(uint(side)))
	}
	internal := formats[layout.Format].internal
	if layout.Half {
		internal = egl.RGBA16F
	}
	name := generate(gl.GenTextures)
	s := &store{layout, d, name}
	own(d, s, func() { gl.DeleteTextures(1, &name) })
	gl.BindTexture(target, name)
	if layout.Shape == texture.Volume {
		gl.TexStorage3D(target, levels, internal, int32(s.Width), int32(s.Height), int32(s.Depth))
	} else {
		gl.TexStorage2D(target, levels, internal, int32(s.Width), int32(s.Height))
	}
	if err := gl.Err(); err != nil {
		return nil, err
	}
	return s, nil
}

// memoryOf returns a picture's pixels as GL takes and gives them.
func memoryOf(p imageio.Picture) []byte {
	if p.Floats == nil {
		return p.Bytes
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(p.Floats))), 4*len(p.Floats))
}

func (s *store) Fill(layers []imageio.Picture, flip bool) error {
	return s.owner.do(context.Background(), func() error {
		s.fillLevel(0, layers, flip)
		if layers[0].Smaller == nil {
			s.derive()
		}
		for level := int32(1); s.Mipmapped && layers[0].Smaller != nil; level++ {
			layers = imageio.NextLevel(layers)
			s.fillLevel(level, layers, flip)
		}
		return nil
	})
}

func (s *store) fillLevel(level int32, layers []imageio.Picture, flip bool) {
	gl, shape, element := s.owner.gl, shapes[s.Shape], formats[s.Format].element
	gl.BindTexture(shape.target, s.name)
	for z, picture := range layers {
		texels := memoryOf(picture)
		if flip {
			texels = make([]byte, 0, len(texels))
			for y := picture.Height; y > 0; y-- {
				texels = append(texels, memoryOf(picture.Rows(y-1, y))...)
			}
		}
		if s.Shape == texture.Volume {
			gl.TexSubImage3D(shape.target, level, 0, 0, int32(z), int32(picture.Width), int32(picture.Height), 1, egl.RGBA, element, texels)
		} else {
			gl.TexSubImage2D(shape.firstFace+uint32(z), level, 0, 0, int32(picture.Width), int32(picture.Height), egl.RGBA, element, texels)
		}
	}
}

func (s *store) Derive() error {
	return s.owner.do(context.Background(), func() error {
		s.derive()
		return nil
	})
}

func (s *store) Clear() error {
	return s.owner.do(context.Background(), func() error {
		for layer := range s.Depth {
			s.drawInto(layer, s.Width, s.Height)
			s.owner.clear()
		}
		s.derive()
		return nil
	})
}

func (s *store) derive() {
	if gl, target := s.owner.gl, shapes[s.Shape].target; s.Mipmapped {
		gl.BindTexture(target, s.name)
		gl.GenerateMipmap(target)
	}
}

// drawInto sends what follows to the bottom left corner of a layer.
func (s *store) drawInto(layer, width, height int) {
	gl := s.owner.gl
	if s.Shape == texture.Volume {
		gl.FramebufferTextureLayer(egl.Framebuffer, egl.ColorAttachment0, s.name, 0, int32(layer))
	} else {
		gl.FramebufferTexture2D(egl.Framebuffer, egl.ColorAttachment0, shapes[s.Shape].firstFace+uint32(layer), s.name, 0)
	}
	gl.Viewport(0, 0, int32(width), int32(height))
	gl.Scissor(0, 0, int32(width), int32(height))
}

func (d *Device) clear() { d.gl.ClearBufferfv(egl.Color, 0, new([4]float32)) }

// bind puts the texture on a unit. How it is read is set apart from it, since it may be on several.
func (s *store) bind(unit int, filter texture.Filter, wrap texture.Wrap) {
	gl, key := s.owner.gl, texture.Sampler{Filter: filter, Wrap: wrap}
	sampler := s.owner.samplers[key]
	if sampler == 0 {
		sampler = generate(gl.GenSamplers)
		s.owner.samplers[key] = sampler
		minify, magnify := filter.GL()
		wraps := [...]int32{texture.Repeat: egl.Repeat, texture.Clamp: egl.ClampToEdge, texture.Mirror: egl.MirroredRepeat}
		gl.SamplerParameteri(sampler, egl.TextureMinFilter, minify)
		gl.SamplerParameteri(sampler, egl.TextureMagFilter, magnify)
		for _, axis := range []uint32{egl.TextureWrapS, egl.TextureWrapT, egl.TextureWrapR} {
			gl.SamplerParameteri(sampler, axis, wraps[wrap])
		}
	}
	gl.ActiveTexture(egl.Texture0 + uint32(unit))
	gl.BindTexture(shapes[s.Shape].target, s.name)
	gl.BindSampler(uint32(unit), sampler)
}
