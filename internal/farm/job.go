package farm

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"math"
	"net/url"

	"github.com/welkin-gfx/welkin/internal/files"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/hosts"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

const (
	jobBlob = "job"
	// maxJobBytes bounds a job's JSON, and maxBundleBytes all that it carries.
	maxJobBytes    = 64 << 20
	maxBundleBytes = 2 << 30
)

// A Job holds everything that determines the pixels. Its JSON is a stored format, so it has types of its own.
type Job struct {
	Version     int         `json:"version"`
	Input       input       `json:"input"`
	Picture     picture     `json:"picture"`
	Frames      int         `json:"frames"` // 0 for a still
	Fade        int         `json:"fade,omitempty"`
	Files       []file      `json:"files,omitempty"`
	Includes    []inclusion `json:"includes,omitempty"`
	Recordings  []recording `json:"reels,omitempty"`
	Fingerprint fingerprint `json:"fingerprint"`
}

type input struct {
	Name        text     `json:"name"`
	Source      string   `json:"source,omitempty"` // a blob; a folder of tabs has none
	IncludeDirs []text   `json:"include,omitempty"`
	Defines     []define `json:"define,omitempty"`
	Settings    []text   `json:"set,omitempty"`
	Channels    []text   `json:"channel,omitempty"`
	MediaDir    text     `json:"media,omitempty"`
	ShaderID    text     `json:"shader,omitempty"`
	Smooth      bool     `json:"smooth,omitempty"` // of keyframes
	Pass        text     `json:"pass,omitempty"`
}

type define struct {
	Name  text `json:"name"`
	Value text `json:"value"`
}

// A picture is the first frame, and how every frame is drawn.
type picture struct {
	Width      int        `json:"width"`
	Height     int        `json:"height"`
	Frame      int        `json:"frame"`
	Time       float64    `json:"time"`
	Rate       float64    `json:"fps"`
	Mouse      [4]float64 `json:"mouse"`
	Floats     bool       `json:"floats"`
	Samples    int        `json:"samples"`
	Shutter    float64    `json:"shutter"`
	Clamped    bool       `json:"clamped"`
	Alpha      bool       `json:"alpha"`
	Half       bool       `json:"half,omitempty"`
	Projection string     `json:"projection,omitempty"`
	// Resolution is the size that the shader is told of, where the picture is one of its passes.
	Resolution [2]int `json:"resolution,omitzero"`
}

// A text is stored as in a URL's path, since a file's name need not be UTF-8.
type text string

func (t text) MarshalText() ([]byte, error) {
	return []byte((&url.URL{Path: string(t)}).EscapedPath()), nil
}

func (t *text) UnmarshalText(escaped []byte) error {
	plain, err := url.PathUnescape(string(escaped))
	*t = text(plain)
	return err
}

func convert[To, From ~string](texts []From) (converted []To) {
	for _, t := range texts {
		converted = append(converted, To(t))
	}
	return converted
}

func checkVersion(version int) error {
	if version != Version {
		return fmt.Errorf("the job's format is version %d, and this welkin knows only version %d", version, Version)
	}
	return nil
}

// parseJob reads a job, and refuses any value that the command line would refuse.
func parseJob(data []byte) (*Job, error) {
	j := new(Job)
	err := json.Unmarshal(data, j)
	if _, broken := errors.AsType[*json.SyntaxError](err); !broken && j.Version != Version {
		return nil, checkVersion(j.Version)
	}
	if err != nil {
		return nil, fmt.Errorf("the job cannot be read: %w", err)
	}
	p, options := j.Picture, j.options()
	_, misfit := host.Projection(p.Projection).ShaderWidth(p.Width, p.Height)
	if p.Resolution != [2]int{} {
		misfit = render.CheckSize(p.Resolution[0], p.Resolution[1])
	}
	if err := errors.Join(render.CheckSize(p.Width, p.Height), options.Sampling.Check(), host.Projection(p.Projection).Check(), misfit); err != nil {
		return nil, err
	}
	if !(p.Rate > 0) || j.Fade < 0 || j.Fade > j.Frames || j.Frames > math.MaxInt32 || p.Frame < -math.MaxInt32 || p.Frame > math.MaxInt32 ||
		max(p.Frame, 0)+j.Frames+j.Fade-1 > math.MaxInt32 {
		return nil, errors.New("the job's frames are out of range")
	}
	return j, nil
}

func (j *Job) first() render.Frame {
	p := j.Picture
	return render.Frame{Width: p.Width, Height: p.Height, Index: p.Frame, Time: p.Time, Rate: p.Rate, Mouse: p.Mouse}
}

// options returns the render options, except the device and the threads.
func (j *Job) options() render.Options {
	p := j.Picture
	return render.Options{
		Floats: p.Floats, Resolution: image.Pt(p.Resolution[0], p.Resolution[1]), Film: render.Film{First: j.first(), Frames: max(j.Frames, 1)},
		Sampling: render.Sampling{Samples: p.Samples, Shutter: p.Shutter, Clamped: p.Clamped, Alpha: p.Alpha, Half: p.Half},
	}
}

// parse reads the shader from its main source, or else its folder, and from files. It reads nothing else.
func (j *Job) parse(source []byte, carried files.FS) (_ *host.Shader, spec shader.Spec, err error) {
	in := j.Input
	spec = shader.Spec{
		Source:     host.Source{File: lang.File{Name: string(in.Name), Text: source}, Folder: in.Source == ""},
		Options:    host.Options{IncludeDirs: convert[string](in.IncludeDirs), MediaDir: string(in.MediaDir), ShaderID: string(in.ShaderID), Files: carried},
		Projection: host.Projection(j.Picture.Projection), Pass: string(in.Pass),
	}
	for _, d := range in.Defines {
		spec.Defines = append(spec.Defines, lang.Define{Name: string(d.Name), Value: string(d.Value)})
	}
	for _, words := range in.Channels {
		channel, err := host.ParseChannel(string(words))
		if err != nil {
			return nil, spec, err
		}
		spec.Channels = append(spec.Channels, channel)
	}
	if spec.Settings, err = (param.Settings{Smooth: in.Smooth}).With(convert[string](in.Settings)...); err != nil {
		return nil, spec, err
	}
	spec.Optional = spec.Settings.Names() // the submitter has checked them, and some may be for the sound
	parsed, err := hosts.Read(spec.Source, spec.Options)
	return parsed, spec, err
}

// stripRows is the height of a still's strips, which are laid from the bottom up. It is whole tiles.
func (j *Job) stripRows() int {
	const pixels, tile = 1 << 18, 16
	return max(pixels/j.Picture.Width/tile, 1) * tile
}

// units returns how many frames or strips the job has.
func (j *Job) units() int {
	if j.Frames > 0 {
		return j.Frames
	}
	return (j.Picture.Height-1)/j.stripRows() + 1
}

// rows returns the place and the height of a unit. A still's first is its highest strip.
func (j *Job) rows(unit int) (bottom, height int) {
	if j.Frames > 0 {
		return 0, j.Picture.Height
	}
	bottom = (j.units() - 1 - unit) * j.stripRows()
	return bottom, min(j.stripRows(), j.Picture.Height-bottom)
}

// unitBytes is the size of the largest unit, which is the last.
func (j *Job) unitBytes() int {
	_, height := j.rows(j.units() - 1)
	return pictureBytes(j.Picture.Width, height, j.Picture.Floats)
}

func pictureBytes(width, height int, floats bool) int {
	if floats {
		return 16 * width * height
	}
	return 4 * width * height
}
