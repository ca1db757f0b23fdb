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
	"strings"

	"github.com/welkin-gfx/welkin/internal/files"
	"github.com/welkin-gfx/welkin/internal/film"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

var (
	stillExtensions = []string{".png", ".jpg", ".exr"}
	filmExtensions  = []string{".mp4", ".webm", ".gif", ".apng"}
	containers      = map[string]film.Container{".mp4": film.MP4, ".webm": film.WebM}
	// targets are the hosts that welkin export writes for, by their files' extensions.
	targets = map[string]string{".html": "html", ".shader": "unity"}
)

const (
	maxExportSide = 16384
	maxFilmSide   = 4096
	maxFrames     = 1 << 20
)

// An exportRequest describes a still, a film or a shader for another host that the page wants written.
type exportRequest struct {
	Name       string          `json:"name"`
	Replace    bool            `json:"replace"`
	Width      int             `json:"width"`
	Height     int             `json:"height"`
	Samples    int             `json:"samples"`
	Projection host.Projection `json:"projection"`
	// A film starts at the frame shown, or else at 0.
	Seconds   float64 `json:"seconds"` // 0 for a still
	Rate      float64 `json:"rate"`
	FromStart bool    `json:"fromStart"`
	Loop      bool    `json:"loop"`
	// These are the flags of welkin export.
	NoControls bool `json:"noControls"`
	URP        bool `json:"urp"`
	Skybox     bool `json:"skybox"`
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
	fade            int
	target          string // empty for a still or a film
}

func (s *session) plan(o exportRequest) (*exportPlan, error) {
	spec, err := s.player.last()
	if err != nil {
		return nil, err
	}
	p := &exportPlan{exportRequest: o, extension: strings.ToLower(filepath.Ext(o.Name)), first: render.Frame{Width: o.Width, Height: o.Height, Rate: frameRate}}
	extensions, side, index := stillExtensions, maxExportSide, float64(spec.index)
	if p.target = targets[p.extension]; p.target != "" {
		extensions, p.Width, p.Height, p.Samples, p.Projection = []string{p.extension}, 1, 1, 0, ""
	} else if o.Seconds != 0 {
		frames := math.Round(o.Seconds * o.Rate)
		if !(o.Rate >= 1 && o.Rate <= 120 && frames >= 1 && frames <= maxFrames) {
			return nil, fmt.Errorf("a film has from 1 to 120 frames a second, and from 1 to %d in all", maxFrames)
		}
		extensions, side, index, p.frames, p.first.Rate = filmExtensions, maxFilmSide, math.Round(index*o.Rate/frameRate), int(frames), o.Rate
		if o.FromStart {
			index = 0
		}
		if o.Loop {
			p.fade = int(film.UsualFade(o.Rate, frames))
		}
	}
	p.first = p.first.AtIndex(int(index))
	// The mouse stays as it was left, which for feedback would be unlike anything that was played.
	if spec.build.ReadsMouse && !spec.build.FeedsBack {
		spec.input.clearEvents(spec.input)
		p.first.Mouse = spec.input.mouse(o.Width, o.Height)
	}
	switch {
	case min(p.Width, p.Height) < 1 || max(p.Width, p.Height) > side:
		return nil, fmt.Errorf("each side must be from 1 to %d pixels", side)
	case strings.Contains(o.Name, "%"):
		return nil, errors.New("leave % out of the name: to welkin render it means a frame's number")
	}
	if p.path, p.taken, err = s.outputPath(o.Name, extensions); p.taken {
		err = protect(spec.build.program.Shader, p.path)
	}
	_, misfit := p.Projection.ShaderWidth(p.Width, p.Height)
	return p, cmp.Or(err, render.Sampling{Samples: p.Samples}.Check(), p.Projection.Check(), misfit)
}

// protect refuses an export that would overwrite one of a shader's files. The plan checks the shader on the
// page, so that the dialog says so at once. The export checks its own, when compiling has found its includes.
func protect(read *host.Shader, path string) error {
	output, err := os.Stat(path)
	if err != nil {
		return nil
	}
	return files.StatInputs(read.Files()).Protect(filepath.Base(path), output)
}

// notes returns what the command would say of the plan, and of some warnings.
func (p *exportPlan) notes(warnings diag.List) []string {
	notes := []string{}
	for _, w := range warnings {
		text := w.Message
		if w.Location.Line > 0 {
			text = w.Location.String() + ": " + text
		}
		notes = append(notes, text)
	}
	if p.extension == ".gif" {
		return append(notes, film.GIFNotes(p.Rate, p.frames)...)
	}
	return append(notes, containers[p.extension].Notes(strings.TrimPrefix(p.extension, "."), p.Width, p.Height)...)
}

type exported struct {
	Path   string   `json:"path"`
	Others int      `json:"others"` // files beside it
	Notes  []string `json:"notes"`
}

// export writes the file, whole or not at all.
func (s *session) export(j job, o exportRequest) (*exported, error) {
	p, err := s.plan(o)
	if err != nil {
		return nil, err
	} else if p.taken && !o.Replace {
		return nil, fmt.Errorf("%s already exists", o.Name)
	} else if p.target != "" {
		return s.exportShader(j, p)
	}
	spec := shader.Spec{Projection: p.Projection}
	if _, isVideo := containers[p.extension]; isVideo {
		spec.Goal = shader.ForFilm
	}
	program, err := s.editor.project.read(edit{Drafts: o.Drafts, Settings: o.Settings}, nil, nil).loadAs(spec)
	if err != nil {
		return nil, err
	} else if err := protect(program.Shader, p.path); err != nil {
		return nil, err
	}
	options := s.config.Render
	options.Floats = p.extension == ".exr"
	options.Sampling = render.Sampling{Samples: o.Samples, Clamped: !options.Floats}
	write := p.writeStill
	if p.frames > 0 {
		write = p.writeFilm
	}
	var renderer *render.Renderer
	path, err := s.put(p, func(path string) (err error) {
		renderer, err = write(j, program, options, path)
		return err
	})
	if err != nil {
		return nil, err
	}
	return &exported{Path: path, Notes: p.notes(slices.Concat(program.Warnings, renderer.FrameWarnings()))}, nil
}

// put writes the plan's file, and returns its path.
func (s *session) put(p *exportPlan, write writeFunc) (string, error) {
	if p.taken {
		return p.path, replace(s.disk, p.path, write)
	}
	return create(s.disk, p.path, write)
}

func (p *exportPlan) writeStill(j job, program *shader.Program, options render.Options, path string) (*render.Renderer, error) {
	replayed := 0
	options.Replaying = func(done, total int) {
		replayed = total
		j.send(message{Body: float64(done) / float64(total+1)})
	}
	renderer, err := render.New(program, options)
	if err != nil {
		return nil, err
	}
	return renderer, imageio.WriteFile(path, func(w io.Writer) error {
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

func (p *exportPlan) writeFilm(j job, program *shader.Program, options render.Options, path string) (*render.Renderer, error) {
	if program.Sound != nil && p.first.Time+float64(p.frames+p.fade)/p.Rate > render.MaxSoundSeconds {
		return nil, fmt.Errorf("a sound ends at %d seconds", render.MaxSoundSeconds)
	}
	options.Film = render.Film{First: p.first, Frames: p.frames}
	clip, renderer, err := film.Play(program, options, imageio.Options{}, p.fade)
	if err != nil {
		return nil, err
	}
	clip.Watch = j.counter
	if write := map[string]func(context.Context, io.Writer) error{".gif": clip.WriteGIF, ".apng": clip.WriteAPNG}[p.extension]; write != nil {
		return renderer, imageio.WriteFile(path, func(w io.Writer) error { return write(j, w) })
	}
	return renderer, clip.WriteVideo(j, film.Video{Path: path, Container: containers[p.extension]})
}
