package welkin

import (
	"context"
	"errors"
	"fmt"
	"image"

	"github.com/welkin-gfx/welkin/internal/imageio"
)

// Image draws a frame into a new image, as a screen would show it: clamped to [0, 1], and rounded to bytes
// as OpenGL does.
//
// If ctx ends first, it returns ctx.Err(). A loop that runs past the limit on steps gives an [*Error].
// After either, the shader can still be used.
func (s *Shader) Image(ctx context.Context, frame Frame) (*image.NRGBA, error) {
	if _, _, err := frame.resolve(); err != nil {
		return nil, err
	}
	picture := image.NewNRGBA(image.Rect(0, 0, frame.Width, frame.Height))
	if err := s.DrawImage(ctx, frame, picture); err != nil {
		return nil, err
	}
	return picture, nil
}

// DrawImage is like [Shader.Image], but draws into an image of the frame's size, which may be part of a larger one.
func (s *Shader) DrawImage(ctx context.Context, frame Frame, into *image.NRGBA) error {
	if into == nil || into.Rect.Size() != image.Pt(frame.Width, frame.Height) {
		return fmt.Errorf("cannot draw a frame of %dx%d into an image that is not that size", frame.Width, frame.Height)
	}
	row := 4 * frame.Width
	picture := imageio.Picture{Width: frame.Width, Height: frame.Height}
	if into.Stride == row {
		picture.Bytes = into.Pix[:row*frame.Height]
	} else {
		picture.Bytes = make([]byte, row*frame.Height)
	}
	if err := s.draw(ctx, frame, picture); err != nil {
		return err
	}
	if !frame.Alpha {
		picture.MakeOpaque()
	}
	for y := 0; into.Stride != row && y < frame.Height; y++ {
		copy(into.Pix[y*into.Stride:], picture.Bytes[y*row:][:row])
	}
	return nil
}

// Floats is like [Shader.Image], but returns the shader's own numbers, unclamped. As in an image the top
// row is first: the red, green, blue and alpha of the pixel (x, y) begin at 4*(y*frame.Width+x).
func (s *Shader) Floats(ctx context.Context, frame Frame) ([]float32, error) {
	if _, _, err := frame.resolve(); err != nil {
		return nil, err
	}
	floats := make([]float32, 4*frame.Width*frame.Height)
	if err := s.DrawFloats(ctx, frame, floats); err != nil {
		return nil, err
	}
	return floats, nil
}

// DrawFloats is like [Shader.Floats], but draws into a slice of 4 × Width × Height floats.
func (s *Shader) DrawFloats(ctx context.Context, frame Frame, into []float32) error {
	if len(into) != 4*frame.Width*frame.Height {
		return fmt.Errorf("cannot draw a frame of %dx%d into %d floats: it has four for each pixel", frame.Width, frame.Height, len(into))
	}
	return s.draw(ctx, frame, imageio.Picture{Width: frame.Width, Height: frame.Height, Floats: into})
}

func (s *Shader) draw(ctx context.Context, frame Frame, into imageio.Picture) error {
	if s.renderers == nil {
		return errors.New("the shader was compiled with FunctionsOnly, so it has no picture")
	}
	moment, sampling, err := frame.resolve()
	if err != nil {
		return err
	}
	r, err := s.renderers.take(ctx, s.program, moment)
	if err != nil {
		return exportError(err)
	}
	defer s.renderers.give(r)
	r.SetSampling(sampling)
	return exportError(r.Draw(ctx, moment, into))
}
