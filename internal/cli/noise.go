package cli

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

//go:embed noise.glsl
var noiseShader []byte

// The names that --noise and --sum take, with the library's.
var (
	noises = map[string]string{"value": "wkValue", "perlin": "wkPerlin", "simplex": "wkSimplex", "cellular": "wkCellular"}
	sums   = map[string]string{"fbm": "FBM", "turbulence": "TURBULENCE", "ridged": "RIDGED", "marble": "MARBLE"}
)

type noiseFlags struct {
	output, size, offset, noise, sum string
	depth                            int
	octaves, seed                    int32
	scale, gain, lacunarity, relief  float64
	tile, normals                    bool
	engine                           engineFlags
}

func noiseCommand() *cobra.Command {
	var f noiseFlags
	cmd := &cobra.Command{
		Use:   "noise -o OUTPUT",
		Short: "Make a noise texture, a height map or a normal map",
		Long: `Make a noise texture, a height map or a normal map.

Heights run from 0 to 1, in a 16-bit grey PNG, an EXR, a KTX2 or DDS texture, or a
terrain's .r16. A normal map has x to the right in red, y up in green, as OpenGL
has it, and z in blue.

A size with a depth makes a volume, which always tiles. If both sides are odd, an
.r16 file or a picture with an --offset shares its edges with its neighbours.`,
		Example: `  welkin noise -o height.png --sum ridged --tile
  welkin noise -o normal.png --sum ridged --tile --normal
  welkin noise -o chunk_2_0.r16 --size 1025x1025 --offset 2,0
  welkin noise -o cloud.ktx2 --size 128x128x128 --noise cellular --depth 8`,
		Args: noArguments,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&f.output, "output", "o", "", "write the picture to `FILE`")
	flags.StringVar(&f.size, "size", "1024x1024", "the picture's size in pixels, as `WxH`, or WxHxD for a volume")
	flags.StringVar(&f.offset, "offset", "", "draw the chunk that lies `X,Y` whole pictures to the right and down")
	flags.IntVar(&f.depth, "depth", 0, "store this many `BITS` a channel: 8 or 16 in a PNG, and 8, 16 or 32 in a KTX2 or DDS file (default: the most)")
	choiceFlag(cmd, &f.noise, "noise", "simplex", "use the noise `NAME`: value, perlin, simplex or cellular", namesOf(noises)...)
	choiceFlag(cmd, &f.sum, "sum", "fbm", "add up its octaves by the sum `NAME`: fbm, turbulence, ridged or marble", namesOf(sums)...)
	flags.Int32Var(&f.octaves, "octaves", 6, "add up `N` copies of the noise")
	flags.Int32Var(&f.seed, "seed", 0, "draw pattern number `N`")
	flags.Float64Var(&f.scale, "scale", 6, "fit `N` of the largest features across")
	flags.Float64Var(&f.gain, "gain", 0.5, "the `RATIO` of each octave's weight to the last's")
	flags.Float64Var(&f.lacunarity, "lacunarity", 2, "the `RATIO` of each octave's frequency to the last's")
	flags.BoolVar(&f.tile, "tile", false, "make opposite edges meet")
	flags.BoolVar(&f.normals, "normal", false, "make the normal map of the heights")
	flags.Float64Var(&f.relief, "relief", 0.3, "for --normal: a height of 1, in `WIDTHS` of the largest features")
	f.engine.addTo(cmd)
	cmd.RunE = func(*cobra.Command, []string) error { return f.run() }
	return cmd
}

func (f *noiseFlags) run() error {
	format, err := outputFormat(f.output)
	if err != nil {
		return err
	}
	grid, err := f.grid(format)
	if err != nil {
		return err
	}
	encoding, err := f.encoding(format, grid)
	if err != nil {
		return err
	}
	input, err := f.input()
	if err != nil {
		return err
	}
	input.defines = append(input.defines, grid.defines()...)
	options, err := f.engine.resolve()
	if err != nil {
		return err
	}
	options.Floats = true
	program, err := input.load(shader.Spec{Source: host.Source{File: lang.File{Name: "<noise>", Text: noiseShader}}})
	if err != nil {
		return err
	}
	renderer, err := render.New(program, options)
	if err != nil {
		return err
	}
	frame := render.Frame{Width: grid.width * grid.depth, Height: grid.height, Rate: 1}
	return writeFrame(renderer, frame, f.output, format, encoding)
}

// A noiseGrid says where the noise is sampled.
type noiseGrid struct {
	width, height, depth int
	x, y                 int  // the offset, in whole pictures
	sharedEdges          bool // the outer samples are also those of the neighbours
}

func (g noiseGrid) defines() []string {
	return []string{
		fmt.Sprintf("SIZE=vec3(%d, %d, %d)", g.width, g.height, g.depth),
		fmt.Sprintf("OFFSET=vec2(%d, %d)", g.x, g.y), fmt.Sprint("SHARED_EDGES=", g.sharedEdges),
	}
}

// maxNoiseReach is how many pixels from the origin an offset may go. A float holds half a pixel exactly up to twice that.
const maxNoiseReach = 1 << 22

func (f *noiseFlags) grid(format imageio.Format) (g noiseGrid, err error) {
	size, depth := strings.ToLower(f.size), "1"
	if last := strings.LastIndex(size, "x"); strings.Count(size, "x") == 2 {
		size, depth = size[:last], size[last+1:]
	}
	if g.width, g.height, err = parseSize(size); err != nil {
		return g, err
	}
	if g.depth, err = strconv.Atoi(depth); err != nil || g.depth < 1 || g.depth > render.MaxSide {
		return g, usagef("--size %q is not a width, a height and a depth, such as 128x128x128", f.size)
	}
	if err := render.CheckSize(g.width*g.depth, g.height); err != nil {
		return g, usagef("--size: a volume's slices are drawn side by side: %v", err)
	}
	var ok bool
	g.x, g.y, ok = wholePair(cmp.Or(f.offset, "0,0"), ",")
	switch across, down := maxNoiseReach/g.width, maxNoiseReach/g.height; {
	case !ok:
		return g, usagef("--offset %q is not two whole numbers, such as 2,-1", f.offset)
	case g.x < -across || g.x > across || g.y < -down || g.y > down:
		return g, usagef("--offset: at this size the limit is %d,%d either way", across, down)
	case f.offset != "" && (f.tile || g.depth > 1):
		return g, usagef("--offset would change nothing, since a tile or a volume repeats")
	case g.depth > 1 && (f.normals || format == imageio.R16):
		return g, usagef("a volume has no normal map and no r16 file")
	case f.normals && format == imageio.R16:
		return g, usagef("an r16 file holds heights, so it cannot take --normal")
	}
	g.sharedEdges = (format == imageio.R16 || f.offset != "") && g.width&g.height&1 == 1 && min(g.width, g.height) > 1
	return g, nil
}

func (f *noiseFlags) encoding(format imageio.Format, g noiseGrid) (imageio.Options, error) {
	name := strings.TrimPrefix(string(format), ".")
	encoding := imageio.Options{Channels: imageio.Grey, Depth: cmp.Or(f.depth, slices.Max(fileFormats[name].depths))}
	encoding.Texture.Linear = true
	if f.normals {
		encoding.Channels = imageio.RGB
	}
	if g.depth > 1 {
		encoding.Texture.Shape, encoding.Texture.Layers = imageio.Volume, g.depth
		encoding.Texture.Stacked = format.IsTexture() && g.height*g.depth <= render.MaxSide
	}
	return encoding, checkDepth(name, encoding.Depth)
}

// input turns the flags into the shader's macros and constants.
func (f *noiseFlags) input() (*inputFlags, error) {
	noise, sum := noises[f.noise], sums[f.sum]
	input := &inputFlags{
		defines:  []string{"NOISE=" + noise, "SUM=WK_DEFINE_" + sum, fmt.Sprint("SIGNED=", sum == "FBM" || sum == "MARBLE"), fmt.Sprint("NORMALS=", f.normals)},
		settings: []string{fmt.Sprint("seed=", f.seed), fmt.Sprint("tile=", f.tile)},
	}
	for _, p := range []struct {
		name                   string
		value, lowest, highest float64
	}{
		{"octaves", float64(f.octaves), 1, 16}, {"scale", f.scale, 0.01, 4096}, {"gain", f.gain, 0, 2},
		{"lacunarity", f.lacunarity, 1, 4}, {"relief", f.relief, -100, 100},
	} {
		if !(p.value >= p.lowest && p.value <= p.highest) {
			return nil, usagef("--%s must be from %v to %v", p.name, p.lowest, p.highest)
		}
		input.settings = append(input.settings, fmt.Sprint(p.name, "=", p.value))
	}
	return input, nil
}
