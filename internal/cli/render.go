package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/film"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

type renderFlags struct {
	output  outputFlags
	drawing drawingFlags
	film    filmFlags
	farm    submitFlags
	pass    string
}

func renderCommand() *cobra.Command {
	var flags renderFlags
	cmd := &cobra.Command{
		Use:   "render INPUT -o OUTPUT",
		Short: "Draw a shader to a picture, a film or a sound",
		Long: `Draw a shader to a picture, a film or a sound.

INPUT is a built-in scene, a shader's file, a folder of Shadertoy tabs, or - for standard input.
OUTPUT's name gives its format:

  .png .jpg              a picture, opaque and 8-bit unless --alpha or --depth say otherwise
  .exr .hdr              a picture of the shader's own numbers; --alpha premultiplies an EXR
  .ktx2 .dds             a texture with mipmaps: 2D, a cubemap, or a --pass that is a volume
  .r16                   red alone, as a terrain's heights
  sky_{}.png             the six faces of a cubemap, in any of those formats
  out/%05d.png           numbered pictures, likewise
  .gif .apng             an animation that loops
  .mp4 .webm .mov .webp  a film, through ffmpeg; the first three have the sound of mainSound and of bound clips
  .y4m .raw -            frames for another program
  .wav                   what mainSound plays, in 16-bit stereo; 180 seconds unless set

A film starts at --time or --frame, and lasts for --duration or --frames. Its size, rate and
length follow the first clip or song that is bound, unless they are given. Over its length,
--set name=a..b..c moves a parameter through those keys. A key written b@4 is at 4 seconds.`,
		Example: `  welkin render sky -o sky.png --set cover=0.7
  welkin render shader.glsl -o still.exr --size 3840x2160 --time 12.5
  welkin render sky -o sky.mp4 --duration 10 --fps 30 --set cover=0.2..0.9
  welkin render grade.glsl --channel 0=clip.mov -o graded.mp4
  welkin render water -o loop.gif --size 480x270 --duration 3 --loop
  welkin render mist -o mist.png --sheet 8x8 --duration 4 --loop --alpha
  welkin render skybox -o sky.ktx2 --projection cube --mipmaps ggx
  welkin render seascape -o out/%05d.exr --duration 60 --shard 3/16 --resume
  welkin render tunnel -o tunnel.mp4 --size 3840x2160 --duration 60 --farm nats://hub:4222`,
		Args: oneInput,
	}
	flags.output.addTo(cmd)
	flags.drawing.addTo(cmd)
	flags.drawing.quality.addTo(cmd)
	cmd.Flags().StringVar(&flags.pass, "pass", "", "write the buffer or the computed texture called `NAME`, at its own size")
	flags.film.addTo(cmd)
	flags.drawing.input.addEase(cmd)
	exclusive(cmd, "pass", "projection")
	flags.farm.addTo(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return reportShaderFailure(flags.run(cmd, args[0])) }
	return cmd
}

func (f *renderFlags) run(cmd *cobra.Command, input string) error {
	out, err := f.output.resolve(cmd, hasLength(cmd))
	if err != nil {
		return err
	}
	if out.name == "wav" {
		if err := checkSoundFlags(cmd); err != nil {
			return err
		}
	}
	if err := f.film.check(cmd, out); err != nil {
		return err
	}
	if err := f.prepareFarm(out); err != nil {
		return err
	}
	if out.hasFaces() && f.pass == "" {
		f.drawing.quality.projection = cmp.Or(f.drawing.quality.projection, string(host.CubeStrip))
	}
	if err := f.film.fitToSheet(cmd, &f.drawing.frame); err != nil {
		return err
	}
	spec := shader.Spec{Projection: host.Projection(f.drawing.quality.projection), Pass: f.pass}
	parsed, err := f.parse(input, &spec)
	if err == nil && out.name != "wav" {
		err = f.followClips(cmd, out, parsed)
	}
	if err != nil {
		return err
	}
	if hasLength(cmd) {
		f.fitGIFRate(cmd, out)
	}
	frame, options, err := f.drawing.resolve(cmd)
	if err != nil {
		return err
	}
	frames, fade, err := f.film.length(cmd, frame)
	if err != nil {
		return err
	}
	if options.Film = (render.Film{First: frame, Frames: frames}); hasLength(cmd) {
		f.drawing.input.sun.film = options.Film
	}
	settings, err := f.drawing.input.parseSettings()
	single := out.pattern == nil && out.picture != "" && f.film.sheet == ""
	still := single && frames == 1 && !f.film.loop
	switch {
	case err != nil:
		return err
	case out.name == "wav":
		const usualSeconds = 180 // as on Shadertoy
		seconds := cmp.Or(f.film.duration, float64(f.film.frames)/frame.Rate, usualSeconds)
		return renderSound(&f.drawing.input, parsed, spec, options, out.path, frame.Time, seconds)
	case !hasLength(cmd) && (f.film.loop || out.hasSound()):
		return usagef("say how long the film is, with --duration SECONDS or --frames K")
	case settings.NeedsFilm() && !hasLength(cmd):
		return usagef("--set name=a..b moves over a film: give --duration SECONDS or --frames K, or pin the keys, as in a@0..b@4")
	case single && !still && out.stream == nil:
		return usagef("a %s file holds one frame: number the files, as in -o out/%%05d.%[1]s", out.name)
	}
	return (&renderJob{renderFlags: f, cmd: cmd, out: out, options: options, still: still, fade: fade}).run(parsed, spec)
}

// fitGIFRate gives a GIF its highest rate. At the usual one, one frame in six would be left out.
func (f *renderFlags) fitGIFRate(cmd *cobra.Command, out output) {
	if out.name == "gif" && !cmd.Flags().Changed("fps") && !cmd.Flags().Changed("frame") {
		f.drawing.frame.fps = film.MaxGIFRate
	}
}
