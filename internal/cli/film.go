package cli

import (
	"math"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/film"
	"github.com/welkin-gfx/welkin/internal/render"
)

// filmFlags turn a picture into a run of them.
type filmFlags struct {
	duration, fade     float64
	frames             int32
	loop, resume, mute bool
	shard, sheet       string
	columns, rows      int // of the sheet, set by check
	ffmpeg             []string
	ffmpegWords        []string // ffmpeg, split by check
}

func (f *filmFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Float64Var(&f.duration, "duration", 0, "make a film or a sound this many `SECONDS` long")
	flags.Int32Var(&f.frames, "frames", 0, "make a film `K` frames long")
	flags.BoolVar(&f.loop, "loop", false, "cross-fade the film's end into its start")
	flags.Float64Var(&f.fade, "fade", 0, "for --loop: the cross-fade's `SECONDS` (default 1, or half of a shorter film)")
	flags.BoolVar(&f.mute, "mute", false, "leave the sound out of a film")
	flags.StringVar(&f.sheet, "sheet", "", "lay a film's frames out in one picture of `COLSxROWS` cells, each 256x256 unless --size is given")
	flags.BoolVar(&f.resume, "resume", false, "keep the numbered files that the same job has already finished")
	flags.StringVar(&f.shard, "shard", "0/1", "draw part `I/N` of the numbered files, with I from 0")
	flags.StringArrayVar(&f.ffmpeg, "ffmpeg-args", nil, "more `ARGUMENTS` for ffmpeg, quoted as for a shell")
	exclusive(cmd, "duration", "frames")
	exclusive(cmd, "sheet", "frames")
}

func hasLength(cmd *cobra.Command) bool {
	return cmd.Flags().Changed("duration") || cmd.Flags().Changed("frames") || cmd.Flags().Changed("sheet")
}

// check refuses the flags that would have no effect on the output, and splits those for ffmpeg.
func (f *filmFlags) check(cmd *cobra.Command, out output) error {
	given := cmd.Flags().Changed
	switch {
	case (given("resume") || given("shard")) && out.pattern == nil:
		return usagef("--resume and --shard are for numbered files, as in -o out/%%05d.png")
	case given("ffmpeg-args") && out.container == nil:
		return usagef("--ffmpeg-args is for %s", formatNames(func(f fileFormat) bool { return f.container != nil }))
	case given("fade") && !f.loop:
		return usagef("--fade is for --loop")
	}
	if given("sheet") {
		if err := f.checkSheet(cmd, out); err != nil {
			return err
		}
	}
	for _, text := range f.ffmpeg {
		words, err := shellquote.Split(text)
		if err != nil {
			return usagef("--ffmpeg-args %q: %v", text, err)
		}
		f.ffmpegWords = append(f.ffmpegWords, words...)
	}
	return nil
}

func (f *filmFlags) checkSheet(cmd *cobra.Command, out output) (err error) {
	f.columns, f.rows, err = parseSize(f.sheet)
	switch {
	case err != nil:
		return usagef("--sheet %q is not a number of columns and of rows, such as 8x8", f.sheet)
	case out.picture == "" || out.pattern != nil:
		return usagef("--sheet makes one picture, as in -o sheet.png")
	case cmd.Flags().Changed("duration") && cmd.Flags().Changed("fps"):
		return usagef("a sheet has one frame in each cell, so give either --duration or --fps")
	}
	return nil
}

// fitToSheet gives the frames the size of a cell, and spreads the cells over the film's duration.
func (f *filmFlags) fitToSheet(cmd *cobra.Command, frame *frameFlags) error {
	if f.sheet == "" {
		return nil
	}
	if !cmd.Flags().Changed("size") {
		frame.size = "256x256"
	}
	if cmd.Flags().Changed("duration") {
		if !(f.duration > 0) {
			return usagef("--duration must be above 0")
		}
		frame.fps = float64(f.columns*f.rows) / f.duration
	}
	return nil
}

// length returns the film's frames, and how many of them are cross-faded.
func (f *filmFlags) length(cmd *cobra.Command, first render.Frame) (frames, fade int, err error) {
	count := 1.0
	switch {
	case f.sheet != "":
		count = float64(f.columns * f.rows)
	case cmd.Flags().Changed("frames"):
		if count = float64(f.frames); count < 1 {
			return 0, 0, usagef("--frames must be at least 1")
		}
	case cmd.Flags().Changed("duration"):
		if count = max(math.Round(f.duration*first.Rate), 1); !(f.duration > 0) {
			return 0, 0, usagef("--duration must be above 0")
		}
	}
	faded := 0.0
	switch {
	case cmd.Flags().Changed("fade"):
		if faded = max(math.Round(f.fade*first.Rate), 1); !(f.fade > 0 && faded <= count) {
			return 0, 0, usagef("--fade must be above 0, and no longer than the film")
		}
	case f.loop:
		faded = film.UsualFade(first.Rate, count)
	}
	if max(float64(first.Index), 0)+count+faded-1 > math.MaxInt32 {
		return 0, 0, usagef("the film is too long: iFrame would pass %d", math.MaxInt32)
	}
	return int(count), int(faded), nil
}
