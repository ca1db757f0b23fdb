package cli

import (
	"context"
	"fmt"
	"image"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/welkin-gfx/welkin/internal/film"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// A renderJob is a still or a film on its way from the flags to the output.
type renderJob struct {
	*renderFlags
	cmd     *cobra.Command
	out     output
	options render.Options
	still   bool
	fade    int
	program *shader.Program
	clip    film.Clip
	drawer  stillDrawer
	bar     *progress
}

// load compiles the shader. With --pass, the frames take that pass's size, and the shader is told of its own.
func (j *renderJob) load(parsed *host.Shader, spec shader.Spec) (err error) {
	if j.out.hasSound() && !j.film.mute {
		spec.Goal = shader.ForFilm
	}
	if j.program, err = j.drawing.input.compile(parsed, spec); err != nil {
		return err
	}
	first := &j.options.Film.First
	if err := j.drawing.frame.followInput(j.cmd, j.program, first); err != nil || j.program.Shown == nil {
		return err
	}
	j.options.Resolution = image.Pt(first.Width, first.Height)
	if first.Width, first.Height, err = j.program.PictureSize(first.Width, first.Height); err != nil {
		return err
	}
	return render.CheckSize(first.Width, first.Height)
}

// prepare makes the clip, and refuses a job that would write over one of its inputs. It describes any frames of an
// earlier run that lie outside the film.
func (j *renderJob) prepare() (stale string, err error) {
	if err := j.fitOutput(); err != nil {
		return "", err
	}
	first, frames := j.options.Film.First, j.options.Film.Frames
	if err := render.CheckSize(j.film.columns*first.Width, j.film.rows*first.Height); err != nil && j.film.sheet != "" {
		return "", usagef("--sheet: %v", err)
	}
	if err := checkSoundSpan(first.Time, float64(frames+j.fade)/first.Rate); err != nil && j.program.Sound != nil {
		return "", err
	}
	j.options.Replaying = showReplay()
	clip, renderer, err := film.Play(j.program, j.options, j.out.encoding, j.fade)
	if err != nil {
		return "", err
	}
	renderer.ReadAhead(frames + j.fade)
	j.clip, j.drawer = clip, renderer
	// A texture file is gathered in memory, so a volume that was drawn whole would be there twice.
	if t, slicer := &j.out.encoding.Texture, renderer.Slicer(); slicer != nil && j.still && j.out.picture.IsTexture() &&
		!j.farm.wanted() && first.Height*t.Layers <= imageio.MaxWriterSide {
		j.drawer, t.Stacked = slicer, true
	}
	outputs := j.out.paths()
	if j.out.pattern != nil {
		outputs, stale = film.Existing(*j.out.pattern, first.Index, frames)
	}
	return stale, refuseOverwrite(j.inputs(), outputs...)
}

// inputs lists the files that the job reads. Any of ffmpeg's arguments and of the farm's flags may name one.
func (j *renderJob) inputs() []string {
	paths := j.program.Shader.Files()
	for _, word := range j.film.ffmpegWords {
		paths = append(paths, strings.TrimPrefix(word, "file:"))
	}
	j.farm.set.VisitAll(func(flag *pflag.Flag) { paths = append(paths, flag.Value.String()) })
	return paths
}

func (j *renderJob) run(parsed *host.Shader, spec shader.Spec) error {
	if err := j.load(parsed, spec); err != nil {
		return err
	}
	stale, err := j.prepare()
	if err != nil {
		return err
	}
	if j.farm.wanted() {
		submission, withdraw, err := j.submit()
		if err != nil {
			return err
		}
		defer withdraw()
		if j.drawer = submission; !j.still {
			j.clip = submission.Clip(j.clip)
		}
	}
	draw, opacity := j.clip.Draw, opacityCheck{wanted: j.output.alpha}
	j.clip.Draw = func(ctx context.Context, frame int, into imageio.Picture) error {
		defer opacity.add(into)
		return draw(ctx, frame, into)
	}
	j.clip.Watch = func(frames int) func() {
		j.bar = newProgress(frames, "frames")
		return func() { j.bar.add(1) }
	}
	if err = j.write(); j.bar != nil {
		j.bar.close()
	}
	if err != nil {
		return err
	}
	warn(j.drawer.FrameWarnings())
	opacity.warn()
	if j.out.name == "gif" && !hasLength(j.cmd) {
		note("the GIF has one frame; for an animation, give --duration SECONDS or --frames K")
	}
	if stale != "" {
		note("warning: stale frames from an earlier run are beside this film's: %s; move or delete them, or a program that reads %s will take them too", stale, j.out.path)
	}
	return nil
}

func (j *renderJob) write() error {
	switch {
	case j.out.hasFaces():
		return writeFaces(j.drawer, j.options.Film.First, j.out)
	case j.still:
		return writeFrame(j.drawer, j.options.Film.First, j.out.path, j.out.picture, j.out.encoding)
	case j.out.pattern != nil:
		return j.writeSequence()
	case j.out.container != nil:
		return j.writeVideo()
	case j.out.name == "gif":
		for _, text := range film.GIFNotes(j.clip.Rate, j.clip.Frames) {
			note("%s", text)
		}
	}
	return writeOutput(j.out.path, func(ctx context.Context, w io.Writer) error {
		if j.film.sheet != "" {
			return j.clip.WriteSheet(ctx, w, j.out.picture, j.film.columns)
		}
		return j.out.stream(j.clip, ctx, w)
	})
}

func (j *renderJob) writeVideo() error {
	video := film.Video{Path: j.out.path, Container: *j.out.container, Arguments: j.film.ffmpegWords}
	for _, text := range video.Container.Notes(j.out.name, j.clip.Width, j.clip.Height) {
		note("%s", text)
	}
	ctx, stop := interruptible()
	defer stop()
	return j.clip.WriteVideo(ctx, video)
}

func (j *renderJob) writeSequence() error {
	shard, err := film.ParseShard(j.film.shard)
	if err != nil {
		return usagef("--shard %v", err)
	}
	if j.options.Film.First.Index < 0 {
		return usagef("files are numbered by iFrame, so they cannot start before --time 0")
	}
	recipe, err := film.Recipe(j.program, j.settings())
	if err != nil {
		return err
	}
	sequence := film.Sequence{Pattern: *j.out.pattern, Format: j.out.picture, First: j.options.Film.First.Index, Shard: shard, Recipe: recipe}
	ctx, stop := interruptible()
	defer stop()
	if j.film.resume {
		if err := sequence.Resume(ctx, j.clip.Frames); err != nil {
			return err
		}
		note("%d of %d frames are already done with these sources and settings", sequence.Kept(), shard.Frames(j.clip.Frames))
	}
	return j.clip.WriteSequence(ctx, sequence)
}

// settings lists what the command line has to say about a frame's bytes. A flag counts unless it is known
// not to, so that a new one cannot be forgotten.
func (j *renderJob) settings() []string {
	// A projection changes what --size comes to.
	list := []string{j.out.name, fmt.Sprint(j.clip.Width, "x", j.clip.Height)}
	if j.film.loop || j.program.Spec.Settings.NeedsFilm() || j.drawing.input.sun.Moves() { // otherwise a film may be made longer, and keep its frames
		list = append(list, fmt.Sprint(j.clip.Frames, " frames"))
	}
	idle := []string{"output", "format", "duration", "frames", "resume", "shard", "threads", "include", "media", "sheet", "mute"}
	if !j.out.picture.IsTexture() {
		idle = append(idle, "mipmaps", "colour-space")
	}
	j.cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if !slices.Contains(idle, flag.Name) && j.farm.set.Lookup(flag.Name) == nil {
			list = append(list, flag.Name+"="+flag.Value.String())
		}
	})
	return list
}
