package farm

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"hash"

	"github.com/welkin-gfx/welkin/internal/device"
	"github.com/welkin-gfx/welkin/internal/film"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// bitsRevision is to be raised by a change to the pixels that neither digest below would show.
const bitsRevision = 1

// A fingerprint is equal on two machines if they would give a job the same bits. Each works it out for itself.
type fingerprint struct {
	Revision int `json:"revision"`
	// Programs is a digest of this job's passes as they are lowered, which is where bits are decided, and
	// Media of their decoded texels.
	Programs string `json:"programs"`
	Media    string `json:"media"`
	// Engine is a digest of a tiny film that the machine has drawn, which covers every stage after lowering.
	Engine string `json:"engine"`
}

func (f fingerprint) differences(other fingerprint) error {
	var what string
	switch {
	case f.Revision != other.Revision:
		what = fmt.Sprintf("its numerics are of revision %d, not %d", f.Revision, other.Revision)
	case f.Engine != other.Engine:
		what = "its engine draws the test film differently"
	case f.Programs != other.Programs:
		what = "it compiles the shader differently"
	case f.Media != other.Media:
		what = "it decodes the media differently"
	default:
		return nil
	}
	return errors.New("it could give other bits: " + what + "; run the same release of welkin on both machines")
}

// rampSamples is the number of points along a..b at which a shader is compiled, to find its fingerprint and its files.
const rampSamples = 16

// takeFingerprint compiles the program along its keyframes, which may make it read more files.
func (j *Job) takeFingerprint(ctx context.Context, program *shader.Program, options render.Options) (f fingerprint, err error) {
	f.Revision = bitsRevision
	if f.Engine, err = drawTestFilm(ctx, options.Device); err != nil {
		return f, err
	}
	programs, texels := sha256.New(), sha256.New()
	if err := render.Describe(programs, program, options, j.first()); err != nil {
		return f, err
	}
	steps := min(j.Frames, rampSamples) - 1
	for step := 1; program.Spec.Settings.Moves() && step <= steps; step++ {
		// An error here is reported later, when that frame is drawn.
		fmt.Fprintln(programs, render.Describe(programs, program, options, options.Film.Frame(step*(j.Frames-1)/steps)) == nil)
	}
	_, pictures := program.Read()
	for _, picture := range pictures {
		layers, err := picture.Layers()
		if err != nil {
			return f, err
		}
		film.SumLayers(texels, layers)
	}
	f.Programs, f.Media = hexOf(programs), hexOf(texels)
	return f, ctx.Err()
}

func hexOf(digest hash.Hash) string { return fmt.Sprintf("%x", digest.Sum(nil)) }

//go:embed testfilm.glsl
var testFilm []byte

// drawTestFilm goes through feedback, mipmaps, samples, a shutter and a loop's fade, in floats and in bytes.
func drawTestFilm(ctx context.Context, on device.Device) (string, error) {
	digest := sha256.New()
	files := newBundle([]file{{Path: "buffer.glsl", Kind: kindFile, Blob: "text"}}, &blobs{named: map[string][]byte{"text": testFilm}})
	program, err := shader.Load(shader.Spec{Source: host.Source{File: lang.File{Name: "<test film>", Text: testFilm}}, Options: host.Options{Files: files}})
	if err != nil {
		return "", err
	}
	for _, floats := range []bool{true, false} {
		options := render.Options{Device: on, Threads: 1, Floats: floats, Sampling: render.Sampling{Samples: 3, Shutter: 0.5, Alpha: !floats}}
		options.Film = render.Film{First: render.Frame{Width: 19, Height: 11, Rate: 7}, Frames: 3}
		clip, _, err := film.Play(program, options, imageio.Options{}, 2)
		picture := imageio.NewPicture(clip.Width, clip.Height, floats)
		for frame := 0; frame < clip.Frames && err == nil; frame++ {
			err = clip.Draw(ctx, frame, picture)
			film.SumLayers(digest, []imageio.Picture{picture})
		}
		if err != nil {
			return "", err
		}
	}
	return hexOf(digest), nil
}
