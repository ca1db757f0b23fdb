package studio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/welkin-gfx/welkin/internal/files"
	"github.com/welkin-gfx/welkin/internal/film"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

var (
	stillExtensions = []string{".png", ".jpg", ".exr"}
	clipExtensions  = []string{".mp4", ".webm", ".gif", ".apng"}
)

const (
	maxExportSide = 16384
	maxClipSide   = 4096
	maxFrames     = 1 << 20
)

// An exportRequest describes a still or a clip that the page wants written.
type exportRequest struct {
	Name    string `json:"name"`
	Replace bool   `json:"replace"`
	Width   int    `json:"width"`
	Height  int    `json:"height"`
	Samples int    `json:"samples"`
	// A clip starts at the frame shown, or else at 0.
	Seconds   float64 `json:"seconds"` // 0 for a still
	Rate      float64 `json:"rate"`
	FromStart bool    `json:"fromStart"`
	// Where only parameters have been changed, the page sends Settings in place of Drafts.
	Drafts   map[string]string `json:"drafts"`
	Settings []string          `json:"settings"`
}

// An exportPlan is a request that has been checked. Both the export and its command are made from it.
type exportPlan struct {
	exportRequest
	path, extension string
	taken           bool
	first           render.Frame
	frames          int // 0 for a still
}

func (s *session) plan(o exportRequest) (*exportPlan, error) {
	spec, err := s.player.last()
	if err != nil {
		return nil, err
	}
	p := &exportPlan{exportRequest: o, extension: strings.ToLower(filepath.Ext(o.Name)), first: render.Frame{Width: o.Width, Height: o.Height, Rate: frameRate}}
	extensions, side, index := stillExtensions, maxExportSide, float64(spec.index)
	if o.Seconds != 0 {
		frames := math.Round(o.Seconds * o.Rate)
		if !(o.Rate >= 1 && o.Rate <= 120 && frames >= 1 && frames <= maxFrames) {
			return nil, fmt.Errorf("a clip has from 1 to 120 frames a second, and from 1 to %d in all", maxFrames)
		}
		extensions, side, index, p.frames, p.first.Rate = clipExtensions, maxClipSide, math.Round(index*o.Rate/frameRate), int(frames), o.Rate
		if o.FromStart {
			index = 0
		}
	}
	p.first = p.first.AtIndex(int(index))
	// The mouse stays as it was left, which for feedback would be unlike anything that was played.
	if spec.build.ReadsMouse && !spec.build.FeedsBack {
		spec.input.clearEvents(spec.input)
		p.first.Mouse = spec.input.mouse(o.Width, o.Height)
	}
	switch {
	case min(o.Width, o.Height) < 1 || max(o.Width, o.Height) > side:
		return nil, fmt.Errorf("each side must be from 1 to %d pixels", side)
	case strings.Contains(o.Name, "%"):
		return nil, errors.New("leave % out of the name: to welkin render it means a frame's number")
	}
	if p.path, p.taken, err = s.outputPath(o.Name, extensions); p.taken {
		err = p.protect(spec.build.program.Shader)
	}
	return p, cmp.Or(err, render.Sampling{Samples: o.Samples}.Check())
}

// protect refuses an export that would overwrite one of a shader's files. The plan checks the shader on the
// page, so that the dialog says so at once. The export checks its own, when compiling has found its includes.
func (p *exportPlan) protect(read *host.Shader) error {
	output, err := os.Stat(p.path)
	if err != nil {
		return nil
	}
	return files.StatInputs(read.Files()).Protect(p.Name, output)
}

type command struct {
	Line  string `json:"line"` // empty if the shader is not in a file as it stands
	Taken bool   `json:"taken"`
}

// command returns the line that repeats an export, from the folder in which the studio was started.
func (s *session) command(o exportRequest) (command, error) {
	p, err := s.plan(o)
	if err != nil {
		return command{}, err
	}
	project := s.editor.project
	if len(o.Drafts) > 0 || project.text != nil && !isScene(project.name) {
		return command{Taken: p.taken}, nil
	}
	notAFlag := func(path string) string {
		if strings.HasPrefix(path, "-") {
			return "./" + path
		}
		return path
	}
	words := []string{"welkin", "render", notAFlag(project.name), "-o", notAFlag(p.path), "--size", fmt.Sprintf("%dx%d", p.Width, p.Height)}
	if p.first.Index > 0 {
		words = append(words, "--frame", strconv.Itoa(p.first.Index))
	}
	if p.frames > 0 {
		words = append(words, "--frames", strconv.Itoa(p.frames), "--fps", fmt.Sprint(p.Rate))
	}
	if p.Samples > 1 {
		words = append(words, "--samples", strconv.Itoa(p.Samples))
	}
	if mouse := p.first.Mouse; mouse != [4]float64{} {
		words = append(words, "--mouse", fmt.Sprintf("%v,%v,%v,%v", mouse[0], mouse[1], mouse[2], mouse[3]))
	}
	words = slices.Concat(words, project.config.Flags)
	for _, setting := range p.Settings {
		words = append(words, "--set", setting)
	}
	for i, word := range words {
		// The library leaves alone a # that would begin a comment.
		if words[i] = shellquote.Join(word); strings.HasPrefix(words[i], "#") {
			words[i] = `\` + words[i]
		}
	}
	return command{strings.Join(words, " "), p.taken}, nil
}

// export writes the file, whole or not at all, and returns its path.
func (s *session) export(j job, o exportRequest) (string, error) {
	p, err := s.plan(o)
	if err != nil {
		return "", err
	} else if p.taken && !o.Replace {
		return "", fmt.Errorf("%s already exists", o.Name)
	}
	snapshot := s.editor.project.read(edit{Drafts: o.Drafts, Settings: o.Settings}, nil, nil)
	goal := shader.ForPicture
	if p.frames > 0 {
		goal = shader.ForFilm
	}
	program, err := snapshot.load(goal, "")
	if err != nil {
		return "", err
	} else if err := p.protect(program.Shader); err != nil {
		return "", err
	}
	options := s.config.Render
	options.Floats = p.extension == ".exr"
	options.Sampling = render.Sampling{Samples: o.Samples, Clamped: !options.Floats}
	write := func(path string) error {
		if p.frames == 0 {
			return p.writeStill(j, program, options, path)
		}
		return s.writeClip(j, p, program, options, path)
	}
	if p.taken {
		return p.path, replace(s.disk, p.path, write)
	}
	return create(s.disk, p.path, write)
}

func (p *exportPlan) writeStill(j job, program *shader.Program, options render.Options, path string) error {
	replayed := 0
	options.Replaying = func(done, total int) {
		replayed = total
		j.send(message{Body: float64(done) / float64(total+1)})
	}
	renderer, err := render.New(program, options)
	if err != nil {
		return err
	}
	return imageio.WriteFile(path, func(w io.Writer) error {
		encoder, err := imageio.NewWriter(w, imageio.Format(p.extension), p.Width, p.Height, imageio.Options{})
		if err != nil {
			return err
		}
		rows := 0
		if err := renderer.Stream(j, p.first, func(strip imageio.Picture) error {
			rows += strip.Height
			j.send(message{Body: (float64(replayed) + float64(rows)/float64(p.Height)) / float64(replayed+1)})
			return encoder.WriteRows(strip)
		}); err != nil {
			return err
		}
		return encoder.Close()
	})
}

func (s *session) writeClip(j job, p *exportPlan, program *shader.Program, options render.Options, path string) error {
	if program.Sound != nil && p.first.Time+p.Seconds > render.MaxSoundSeconds && (p.extension == ".mp4" || p.extension == ".webm") {
		return fmt.Errorf("a sound ends at %d seconds", render.MaxSoundSeconds)
	}
	options.Film = render.Film{First: p.first, Frames: p.frames}
	clip, _, err := film.Play(program, options, imageio.Options{}, 0)
	if err != nil {
		return err
	}
	clip.Watch = j.counter
	if write := map[string]func(context.Context, io.Writer) error{".gif": clip.WriteGIF, ".apng": clip.WriteAPNG}[p.extension]; write != nil {
		return imageio.WriteFile(path, func(w io.Writer) error { return write(j, w) })
	}
	video := film.Video{Path: path, Container: map[string]film.Container{".mp4": film.MP4, ".webm": film.WebM}[p.extension]}
	return clip.WriteVideo(j, video)
}
