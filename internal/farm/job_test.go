package farm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/internal/device/cpu"
	"github.com/welkin-gfx/welkin/internal/engine/backends"
	"github.com/welkin-gfx/welkin/internal/files"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/render"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fetcher(job []byte, blobs map[string][]byte) fetchFunc {
	return func(_ context.Context, name string, _ int) ([]byte, error) {
		if name == jobBlob {
			return job, nil
		}
		return blobs[name], nil
	}
}

// open does what a worker does with a job that it has fetched.
func open(job []byte, blobs map[string][]byte, machine render.Options) (*compiledJob, error) {
	return compileJob(context.Background(), fetcher(job, blobs), machine)
}

func TestBadJobsAreRefused(t *testing.T) {
	job, blobs := versionOne()
	for _, c := range [][3]string{
		{`"version": 1`, `"version": 2, "frames": {}`, "version 2"},
		{`"version": 1`, `"version": `, "cannot be read"},
		{`"width": 2`, `"width": 70000`, "each side"},
		{`"samples": 0`, `"samples": 5000`, "samples"},
		{`"fps": 4`, `"fps": 0`, "out of range"},
		{`"frames": 3`, `"frames": 3, "fade": 4`, "out of range"},
		{`"frames": 3`, `"frames": 2147483647`, "out of range"},
		{`"width": 1`, `"width": 99999`, "damaged"},
		{`"width": 1`, `"width": 3`, "damaged"},
		{`"blob": "blob/`, `"blob": "blob/0`, "damaged"},
	} {
		changed := bytes.Replace(job, []byte(c[0]), []byte(c[1]), 1)
		if _, err := open(changed, blobs, render.Options{Device: best}); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: %v", c[1], err)
		}
	}
	for _, name := range []string{"3_1_1", "0_1_4", "-1_1_1", "0_0_2", "0_1_0", "0_1_01", "0_1", "0_9223372036854775807_3"} {
		if _, ok := must(parseJob(job)).parseTask(name); ok {
			t.Errorf("%s is taken for a task", name)
		}
	}
}

// The files are all there on this machine's disk, which is the worker's too.
func TestAWorkerReadsOnlyWhatTheJobCarries(t *testing.T) {
	folder := filepath.ToSlash(t.TempDir())
	var png bytes.Buffer
	if err := imageio.Encode(&png, imageio.PNG, imageio.NewPicture(1, 1, false), imageio.Options{}); err != nil {
		t.Fatal(err)
	}
	for name, data := range map[string]string{"Image.glsl": plainCounter, "a.png": png.String(), "a.mp4": "#EXTM3U"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(data), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	const show = "\nvoid mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p); }"
	const export = `{"info": {"id": "a"}, "renderpass": [{"type": "image", "code": "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p); }",
		"inputs": [{"channel": 0, "type": "texture", "filepath": "/media/a/a.png"}]}]}`
	for _, c := range []struct {
		source string
		input  input
		files  []file
	}{
		{source: `#include "` + folder + `/Image.glsl"`},
		{source: `#include "Image.glsl"`, input: input{Name: text(folder + "/main.glsl")}},
		{source: `#include "Image.glsl"`, input: input{IncludeDirs: []text{text(folder)}}, files: []file{{Path: "Image.glsl", Kind: kindAbsent}}},
		{source: `#include "` + folder + `/Image.glsl"`, files: []file{{Path: text(folder + "/Image.glsl"), Kind: kindFile}}},
		{source: `#iChannel0 "file://` + folder + `/Image.glsl"` + show},
		{source: `#iChannel0 "file://` + folder + `/a.png"` + show},
		{source: show, input: input{Channels: []text{text("0=" + folder + "/a.png")}}},
		{source: show, input: input{Channels: []text{text("0=" + folder + "/a.mp4")}}, files: []file{{Path: text(folder + "/a.mp4"), Kind: kindFile}}},
		{source: export, input: input{MediaDir: text(folder)}, files: []file{{Path: text(folder), Kind: kindFolder}}},
		{input: input{Name: text(folder)}},
	} {
		j := Job{Version: Version, Input: c.input, Files: c.files, Picture: picture{Width: 1, Height: 1, Rate: 1}}
		if c.source != "" {
			j.Input.Source = blobName([]byte(c.source))
		}
		_, err := open(must(json.Marshal(j)), map[string][]byte{j.Input.Source: []byte(c.source)}, render.Options{Device: best})
		if err == nil || !strings.Contains(err.Error(), errNotCarried.Error()) {
			t.Errorf("%s %+v: %v", c.source, c.input, err)
		}
	}
}

func TestFingerprints(t *testing.T) {
	job, blobs := versionOne()
	usual := must(open(job, blobs, render.Options{Device: best})).fingerprint
	for _, e := range backends.Available() {
		if err := must(open(job, blobs, render.Options{Device: &cpu.Device{Engine: e}, Threads: 3})).fingerprint.differences(usual); err != nil {
			t.Errorf("%s: %v", e.Name(), err)
		}
	}
	// Each change stands for a build that reads the same job differently.
	for _, c := range [][3]string{
		{`"value": "2."`, `"value": "2.0000002"`, "compiles"},
		{`level=0..100`, `level=0..101`, "compiles"},
		{`red.png,nearest`, `red.png,nearest,noflip`, "compiles"},
		{`"time": 2`, `"time": 3`, "compiles"},
		{`"samples": 0`, `"samples": 2`, "compiles"},
	} {
		other := must(open(bytes.Replace(job, []byte(c[0]), []byte(c[1]), 1), blobs, render.Options{Device: best})).fingerprint
		if err := other.differences(usual); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: %v", c[1], err)
		}
	}
	var other packer
	other.begin()
	other.add(imageio.NewPicture(1, 2, false))
	blobs[must(parseJob(job)).Recordings[0].Packs[0]] = other.end()
	if err := must(open(job, blobs, render.Options{Device: best})).fingerprint.differences(usual); err == nil || !strings.Contains(err.Error(), "media") {
		t.Errorf("with other texels: %v", err)
	}
}

func TestAJobTellsNothingOfOtherFiles(t *testing.T) {
	folder := t.TempDir()
	pack := func(name string) packedJob {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(plainCounter), 0o666); err != nil {
			t.Fatal(err)
		}
		order := orderOf("", 2, 4, 4)
		order.Spec.Source.Name, order.Spec.Source.Folder = folder, true
		order.Files = NewRecorder(files.NewDisk(order.Spec.Allowed(order.Spec.Source)))
		return must(order.pack(t.Context()))
	}
	if before, after := pack("Image.glsl"), pack("diary.txt"); before.record.ID != after.record.ID || bytes.Contains(after.json, []byte("diary")) {
		t.Errorf("the job has become %s", after.json)
	}
}

func FuzzJob(f *testing.F) {
	job, blobs := versionOne()
	f.Add(job)
	f.Fuzz(func(t *testing.T, job []byte) {
		if j, err := parseJob(job); err != nil || j.Picture.Width*j.Picture.Height > 64 || j.Picture.Samples > 4 {
			return
		}
		if e, err := open(job, blobs, render.Options{Device: best, Threads: 1}); err == nil {
			o, _, err := e.draw(t.Context(), task{0, 1, 1})
			if _, _, unread := parseResult(task{0, 1, 1}, o.result(nil)); errors.Join(err, unread) != nil {
				t.Fatal(err, unread)
			}
		}
	})
}

func TestOnlyFeedbackTiesAFilmToOneWorker(t *testing.T) {
	const pass = "uniform float k; uniform sampler2D a; vec4 f(vec2 t) { return texture(a, t) + k; } void main() { gl_FragColor = texture(a, vec2(0)); }\n#pragma welkin pass a = f "
	for words, serial := range map[string]bool{"steps(3)": false, "steps(3) feedback": true, "": true} {
		order := orderOf(pass+words, 9, 4, 4)
		order.Settings, order.Options.Film.First.Time = []string{"k=0..1"}, 0.001
		if got := must(order.pack(t.Context())).record.Serial; got != serial {
			t.Errorf("with %q, serial is %t", words, got)
		}
	}
}
