package farm

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// An Order is a render as the command line has it.
type Order struct {
	// Spec is the shader. Its Files, its Channels and its Settings are given by the next fields instead.
	Spec shader.Spec
	// Files is the disk that the shader is read from.
	Files *Recorder
	// Channels and Settings are as typed.
	Channels, Settings []string
	// The threads in Options are ignored, and its device only draws the test film.
	Options render.Options
	// A Still is shared out in strips. Fade is 0 unless the film is a loop.
	Still bool
	Fade  int
	// Place says where the pixels will go. An equal order with the same Place, on this machine, is the same job.
	Place string
}

// A packedJob is a job that is ready to be sent.
type packedJob struct {
	job     *Job
	json    []byte
	blobs   *blobs
	record  JobRecord
	program *shader.Program
}

func (o Order) input() (in input, err error) {
	slashed := func(path string) text { return text(filepath.ToSlash(path)) }
	in = input{
		Name: slashed(o.Spec.Source.Name), MediaDir: slashed(o.Spec.MediaDir), ShaderID: text(o.Spec.ShaderID),
		Channels: convert[text](o.Channels), Settings: convert[text](o.Settings), Smooth: o.Spec.Settings.Smooth, Pass: text(o.Spec.Pass),
	}
	for _, folder := range o.Spec.IncludeDirs {
		in.IncludeDirs = append(in.IncludeDirs, slashed(folder))
	}
	for _, d := range o.Spec.Defines {
		in.Defines = append(in.Defines, define{text(d.Name), text(d.Value)})
	}
	if !o.Spec.Source.Folder {
		in.Source, err = o.Files.blobs.add(o.Spec.Source.Text)
	}
	return in, err
}

// pack compiles the job as a worker will, and gathers all that this reads.
func (o Order) pack(ctx context.Context) (p packedJob, err error) {
	first, sampling := o.Options.Film.First, o.Options.Sampling
	j := &Job{Version: Version, Frames: o.Options.Film.Frames, Fade: o.Fade, Picture: picture{
		Width: first.Width, Height: first.Height, Frame: first.Index, Time: first.Time, Rate: first.Rate, Mouse: first.Mouse,
		Floats: o.Options.Floats, Projection: string(o.Spec.Projection), Resolution: [2]int{o.Options.Resolution.X, o.Options.Resolution.Y},
		Samples: sampling.Samples, Shutter: sampling.Shutter, Clamped: sampling.Clamped, Alpha: sampling.Alpha, Half: sampling.Half,
	}}
	if p.job = j; o.Still {
		j.Frames = 0
	}
	if j.Input, err = o.input(); err != nil {
		return p, err
	}
	parsed, spec, err := j.parse(o.Spec.Source.Text, o.Files)
	if err != nil {
		return p, err
	}
	j.recordIncludes(parsed, o.Files)
	program, err := shader.Compile(parsed, spec)
	if err != nil {
		return p, err
	}
	options := j.options()
	p.program, options.Device = program, o.Options.Device
	if j.Fingerprint, err = j.takeFingerprint(ctx, program, options); err != nil {
		return p, err
	}
	renderer, err := render.New(program, options) // it never draws, but answers questions about the shader
	if err != nil {
		return p, err
	}
	frames := options.Film.Frames + j.Fade
	renderer.ReadAhead(frames)
	_, loaded := program.Read()
	if err := o.carryNumbered(loaded, renderer.Times(frames)); err != nil {
		return p, err
	}
	// What the recorder reads from now on is no part of the job.
	p.blobs = &blobs{maps.Clone(o.Files.blobs.named), o.Files.blobs.bytes}
	for name, media := range playedMedia(parsed) {
		if !slices.ContainsFunc(loaded, func(p *shader.Picture) bool { return p.Media == media }) {
			continue
		}
		times, err := sortTimes(renderer.Times(frames))
		if err != nil {
			return p, err
		}
		table, err := recordMedia(ctx, media, times, p.blobs)
		if err != nil {
			return p, err
		}
		table.recordingName = name
		j.Recordings = append(j.Recordings, table)
	}
	j.Files = o.Files.list()
	if p.json, err = json.Marshal(j); err != nil {
		return p, err
	} else if len(p.json) > maxJobBytes {
		return p, fmt.Errorf("the job's description is past the limit of %d MiB", maxJobBytes>>20)
	}

	machine, _ := os.Hostname() // it is only a label
	id := sha256.Sum256(fmt.Appendf(nil, "%q %q %s", machine, o.Place, p.json))
	p.record = JobRecord{
		Version: Version, ID: fmt.Sprintf("%x", id[:6]), Name: filepath.Base(o.Spec.Source.Name), Host: machine, Submitter: newID(),
		Unit: "frames", Serial: renderer.FeedsBack(),
	}
	if j.Frames == 0 { // each worker would have to draw the buffers whole
		p.record.Unit, p.record.Serial = "strips", p.record.Serial || renderer.HasBuffers()
	}
	return p, nil
}

// carryNumbered reads the numbered pictures that are shown at some times, so that the job carries them.
func (o Order) carryNumbered(loaded []*shader.Picture, times iter.Seq[float64]) error {
	for _, picture := range loaded {
		if !picture.Media.Numbered {
			continue
		}
		clip, _ := picture.Media.Clip() // it has been loaded
		for seconds := range times {
			if _, err := o.Files.ReadFile(clip.FileAt(o.Options.Film.First.AtTime(seconds).Index)); err != nil {
				return err
			}
		}
	}
	return nil
}
