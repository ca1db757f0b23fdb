package cli

import (
	"cmp"
	"context"
	"io"

	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/render"
)

// A stillDrawer is a renderer, or a farm.
type stillDrawer interface {
	Stream(ctx context.Context, frame render.Frame, emit func(strip imageio.Picture) error) error
	FrameWarnings() diag.List
}

// writeFrame draws a frame into a file, strip by strip. The frame's size is that of a texture's layers side by side, even
// if the drawer stacks them.
func writeFrame(drawer stillDrawer, frame render.Frame, path string, format imageio.Format, options imageio.Options) error {
	if t := options.Texture; t.Stacked {
		frame.Width, frame.Height = frame.Width/t.Layers, frame.Height*t.Layers
	}
	return writeOutput(path, func(ctx context.Context, w io.Writer) error {
		options.Texture.Cancel = ctx.Done()
		encoder, err := imageio.NewWriter(w, format, frame.Width, frame.Height, options)
		if err != nil {
			return err
		}
		return streamFrame(ctx, drawer, frame, encoder, options)
	})
}

// streamFrame draws a frame into an encoder, and closes that.
func streamFrame(ctx context.Context, drawer stillDrawer, frame render.Frame, encoder *imageio.Writer, options imageio.Options) error {
	opacity := opacityCheck{wanted: options.Channels == imageio.RGBA}
	progress, async := newProgress(frame.Height, "rows"), encoder.Async()
	err := drawer.Stream(ctx, frame, func(strip imageio.Picture) error {
		progress.add(strip.Height)
		opacity.add(strip)
		return async.WriteRows(strip)
	})
	if err = cmp.Or(err, async.Wait()); err == nil {
		err = encoder.Close()
	}
	if progress.close(); err == nil {
		opacity.warn()
	}
	return err
}
