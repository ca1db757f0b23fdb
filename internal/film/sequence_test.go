package film

import (
	"context"
	"io"
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/welkin-gfx/welkin/internal/files"
	"github.com/welkin-gfx/welkin/internal/host/scene"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shadertest"
)

// Records outlive the program that wrote them: a change here needs a new version.
func TestRecordFormat(t *testing.T) {
	t.Chdir(t.TempDir())
	pattern, _ := files.ParsePattern("%03d.png")
	s := Sequence{Pattern: *pattern, First: 5, Recipe: []byte{0xab}}
	if err := os.Mkdir(recordFolder, 0o777); err != nil {
		t.Fatal(err)
	}
	if err := s.writeRecord(2, []byte("abc")); err != nil {
		t.Fatal(err)
	}
	const want = "welkin frame record 1\nframe 7\nrecipe ab\nfile ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad\n"
	if got, _ := os.ReadFile(".welkin-resume/007.png.txt"); string(got) != want {
		t.Errorf("the record is %q", got)
	}
}

// BenchmarkSequence sets a 1080p PNG sequence against the ideal: its drawing and its encoding, timed on
// one thread, and divided by the cores.
func BenchmarkSequence(b *testing.B) {
	for _, name := range []string{"water", "sky"} {
		b.Run(name, func(b *testing.B) {
			cores := runtime.GOMAXPROCS(0)
			pattern, _ := files.ParsePattern(b.TempDir() + "/%05d.png")
			var ideal, taken time.Duration
			for b.Loop() {
				single, all := sceneClip(b, name, 1), sceneClip(b, name, cores)
				picture, start := single.newPicture(), time.Now()
				for frame := range single.Frames {
					if err := single.Draw(context.Background(), frame, picture); err != nil {
						b.Fatal(err)
					}
					if err := imageio.Encode(io.Discard, imageio.PNG, picture, imageio.Options{}); err != nil {
						b.Fatal(err)
					}
				}
				ideal, start = ideal+time.Since(start)/time.Duration(cores), time.Now()
				if err := all.WriteSequence(context.Background(), Sequence{Pattern: *pattern, Format: imageio.PNG, Shard: Shard{0, 1}}); err != nil {
					b.Fatal(err)
				}
				taken += time.Since(start)
			}
			b.ReportMetric(float64(taken)/float64(ideal), "of-ideal")
		})
	}
}

func sceneClip(b *testing.B, name string, threads int) Clip {
	text, err := scene.Source(name)
	if err != nil {
		b.Fatal(err)
	}
	program, err := shadertest.Load(string(text))
	if err != nil {
		b.Fatal(err)
	}
	film := render.Film{First: render.Frame{Width: 1920, Height: 1080, Rate: 60}, Frames: 30}
	c, _, err := Play(program, render.Options{Threads: threads, Film: film}, imageio.Options{}, 0)
	if err != nil {
		b.Fatal(err)
	}
	return c
}
