package cli

import (
	"cmp"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/uniform"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
	"github.com/welkin-gfx/welkin/internal/texture"
)

var mipmapKinds = map[string]imageio.Mipmaps{"box": imageio.BoxMipmaps, "ggx": imageio.GGXMipmaps, "none": imageio.NoMipmaps}

// textureFlags are for KTX2 and DDS files. Each is empty unless it was given.
type textureFlags struct{ mipmaps, colourSpace string }

func (f *textureFlags) addTo(cmd *cobra.Command) {
	choiceFlag(cmd, &f.mipmaps, "mipmaps", "", "give a KTX2 or DDS file this `KIND` of mipmaps: box (the default), none, or ggx for a cubemap that lights a scene", namesOf(mipmapKinds)...)
	choiceFlag(cmd, &f.colourSpace, "colour-space", "", "tag an 8-bit KTX2 or DDS file with the colour space `NAME`: srgb (the default for an image), or linear for data", "linear", "srgb")
}

func (f *textureFlags) resolve(format imageio.Format) (options imageio.TextureOptions, err error) {
	if *f != (textureFlags{}) && !format.IsTexture() {
		return options, usagef("--mipmaps and --colour-space are for ktx2 and dds")
	}
	return imageio.TextureOptions{Mipmaps: mipmapKinds[cmp.Or(f.mipmaps, "box")], Linear: f.colourSpace == "linear"}, nil
}

// layers returns how the picture of a program divides into faces or slices.
func layers(program *shader.Program, options render.Options) (shape imageio.Shape, count int, err error) {
	switch {
	case program.Shown != nil:
		layout, _, err := program.Shown.Plan(options.Resolution.X, options.Resolution.Y)
		return imageio.Shape(layout.Shape), layout.Depth, err
	case program.Spec.Projection == host.CubeStrip:
		return imageio.Cube, imageio.CubeFaces, nil
	}
	return imageio.Flat, 1, nil
}

// fitOutput settles what depends on the shader: the shape of the texture, and the depth and colour space that suit it.
func (j *renderJob) fitOutput() (err error) {
	out, program, options := &j.out, j.program, &j.options
	encoding, t := &out.encoding, &out.encoding.Texture
	if t.Shape, t.Layers, err = layers(program, *options); err != nil {
		return err
	}
	// A pass is shown with its first row at the bottom. A cube or a volume is addressed by its rows' order, and has no top.
	t.BottomFirst = program.Shown != nil && t.Shape != imageio.Flat
	t.Linear = t.Linear || program.Shown != nil && j.output.texture.colourSpace == ""
	t.Threads = cmp.Or(options.Threads, runtime.GOMAXPROCS(0))
	wantsSRGB := j.output.texture.colourSpace != "" && !t.Linear
	if out.picture.IsTexture() && j.output.depth == 0 && !wantsSRGB {
		encoding.Depth = naturalDepth(program)
	}
	switch {
	case out.hasFaces() && t.Shape != imageio.Cube:
		return usagef("{} in the output's name stands for a cubemap's faces, so it needs --projection cube, or a --pass that is a cube")
	case t.Mipmaps == imageio.GGXMipmaps && (t.Shape != imageio.Cube || out.hasFaces() || j.output.alpha):
		return usagef("--mipmaps ggx is for a whole cubemap in one file, without --alpha, as from --projection cube")
	case wantsSRGB && encoding.Depth != 8:
		return usagef("--colour-space srgb is for a --depth of 8; floats are always linear")
	case j.film.sheet != "" && out.picture.IsTexture() && t.Shape != imageio.Flat:
		return usagef("a %s sheet is a 2D texture, so its frames cannot be cubemaps or volumes", out.name)
	}
	options.Floats = out.floats()
	options.Sampling.Alpha = j.output.alpha
	options.Sampling.Clamped = !out.keepsRange()
	options.Sampling.Half = out.keepsRange() && encoding.Depth == 16
	return nil
}

// naturalDepth is the depth at which a texture loses nothing of a pass, and keeps the sun of a panorama.
func naturalDepth(program *shader.Program) int {
	// A shader that asks whether it is clamped has real numbers to give, such as metres, or a night too dark for half floats.
	asks := func(u shader.Uniform) bool { return u.Meaning == uniform.Clamped }
	switch pass := program.Shown; {
	case pass == nil && slices.ContainsFunc(program.Image.Uniforms, asks):
		return 32
	case pass == nil && program.Spec.Projection == "", pass != nil && pass.Form().Format == texture.Bytes:
		return 8
	case pass == nil || pass.Form().Half:
		return 16
	}
	return 32
}

// hasFaces reports whether the output is six files, one for each face of a cube.
func (o output) hasFaces() bool { return strings.Contains(filepath.Base(o.path), "{}") }

// paths returns the files of a still.
func (o output) paths() []string {
	if o.hasFaces() {
		return host.FaceFiles(o.path)
	}
	return []string{o.path}
}

// writeFaces draws a cube into six files, of which all appear or none.
func writeFaces(drawer stillDrawer, frame render.Frame, out output) error {
	ctx, stop := interruptible()
	defer stop()
	return imageio.WriteFiles(out.paths(), func(files []io.Writer) error {
		faces, err := imageio.NewFaceWriter(files, out.picture, frame.Height, out.encoding)
		if err != nil {
			return err
		}
		return streamFrame(ctx, drawer, frame, faces, out.encoding)
	})
}
