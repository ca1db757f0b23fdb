package farm

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/welkin-gfx/welkin/internal/film"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// A compiledJob is a job that a worker is ready to draw. Its buffers last from one task to the next.
type compiledJob struct {
	job         *Job
	fingerprint fingerprint // this machine's
	clip        film.Clip
	renderer    *render.Renderer
	canvas      imageio.Picture
	pack        packer
}

// fetchJob returns a job and its files. It does not compile, so a job opens even in a release that would
// draw it differently, or not at all.
func fetchJob(ctx context.Context, fetch fetchFunc) (*Job, bundle, error) {
	data, err := fetch(ctx, jobBlob, maxJobBytes)
	if err != nil {
		return nil, bundle{}, err
	}
	j, err := parseJob(data)
	if err != nil {
		return nil, bundle{}, err
	}
	carried := new(blobs)
	for _, f := range append(slices.Clone(j.Files), file{Blob: j.Input.Source}) {
		if _, has := carried.named[f.Blob]; has || f.Blob == "" {
			continue
		}
		data, err := fetch(ctx, f.Blob, maxBundleBytes-carried.bytes)
		if err != nil {
			return nil, bundle{}, err
		}
		if name, _ := carried.add(data); name != f.Blob {
			return nil, bundle{}, fmt.Errorf("%s is damaged", f.Blob)
		}
	}
	return j, newBundle(j.Files, carried), nil
}

// compileJob fetches a job and compiles it. It uses only the device and the threads of machine.
func compileJob(ctx context.Context, fetch fetchFunc, machine render.Options) (*compiledJob, error) {
	j, files, err := fetchJob(ctx, fetch)
	if err != nil {
		return nil, err
	}
	e := &compiledJob{job: j}
	main, err := host.Read(string(j.Input.Name), bytes.NewReader(files.blobs.named[j.Input.Source])) // Read applies the size limit.
	if err != nil {
		return nil, err
	}
	parsed, spec, err := j.parse(main.Text, files)
	if err != nil {
		return nil, err
	}
	j.replayIncludes(parsed, files)
	if err := useRecordings(ctx, parsed, j.Recordings, fetch); err != nil {
		return nil, err
	}
	program, err := shader.Compile(parsed, spec)
	if err != nil {
		return nil, err
	}
	options := j.options()
	options.Device, options.Threads = machine.Device, machine.Threads
	if e.fingerprint, err = j.takeFingerprint(ctx, program, options); err != nil {
		return nil, err
	}
	var encoding imageio.Options
	if j.Picture.Alpha {
		encoding.Channels = imageio.RGBA
	}
	e.clip, e.renderer, err = film.Play(program, options, encoding, j.Fade)
	return e, err
}

// draw returns a task's outcome and its pixels. A shader's own failure is part of the outcome;
// an error is returned only where another attempt might succeed.
func (e *compiledJob) draw(ctx context.Context, t task) (o outcome, packed []byte, _ error) {
	j, began := e.job, time.Now()
	if e.canvas.Width == 0 {
		_, most := j.rows(j.units() - 1)
		e.canvas = imageio.NewPicture(j.Picture.Width, most, j.Picture.Floats)
	}
	e.pack.begin()
	for i := range t.count {
		bottom, height := j.rows(t.unit(i))
		picture := e.canvas.Rows(0, height)
		var err error
		if j.Frames > 0 {
			err = e.clip.Draw(ctx, t.unit(i), picture)
		} else {
			err = e.renderer.DrawRows(ctx, j.first(), picture, bottom)
		}
		if ctx.Err() != nil {
			return o, nil, context.Cause(ctx)
		} else if err != nil {
			o.Failure = failureOf(err)
			break
		}
		e.pack.add(picture)
		o.Blank = append(o.Blank, e.renderer.FrameWarnings() != nil)
	}
	o.Seconds = time.Since(began).Seconds()
	return o, e.pack.end(), nil
}
