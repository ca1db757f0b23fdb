package shader_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
	"github.com/welkin-gfx/welkin/internal/shadertest"
)

func TestAPictureThatIsDamagedPastItsHeaderIsRefusedBeforeAnyFrame(t *testing.T) {
	t.Chdir(t.TempDir())
	var file bytes.Buffer
	if png.Encode(&file, image.NewGray(image.Rect(0, 0, 64, 64))) != nil || os.WriteFile("a.png", file.Bytes()[:file.Len()-30], 0o666) != nil {
		t.Fatal("cannot write the picture")
	}
	channel, _ := host.ParseChannel("0=a.png")
	spec := shader.Spec{Source: shadertest.Source("void mainImage(out vec4 c, vec2 p) {\nc = texture(iChannel0, p);\n}")}
	spec.Channels, spec.Goal = []host.Channel{channel}, shader.ForEverything
	_, atOnce := shader.Load(spec)
	if atOnce == nil || !strings.HasPrefix(atOnce.Error(), "test.glsl:2:13: error: a.png: cannot read this PNG file") {
		t.Fatal(atOnce)
	} else if list, _ := errors.AsType[diag.List](atOnce); len(list) != 1 || list[0].Code != diag.Input {
		t.Errorf("%#v has the wrong code", atOnce)
	}

	spec.Goal = shader.ForPicture
	program, err := shader.Load(spec)
	if err != nil {
		t.Fatal("it waited for the texels:", err)
	}
	if _, err := render.New(program, render.Options{}); err == nil || err.Error() != atOnce.Error() {
		t.Errorf("got %v, want %v", err, atOnce)
	}
}

// Load finds the damage in a picture only if it decodes it, which shows which pictures are left to other cores.
func TestOnlyAFewSmallPicturesAreDecodedAtOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	encode := func(width, height int) []byte {
		var file bytes.Buffer
		if err := png.Encode(&file, image.NewGray(image.Rect(0, 0, width, height))); err != nil {
			t.Fatal(err)
		}
		return file.Bytes()
	}
	small, largest, larger := encode(8, 8), encode(2048, 1024), encode(2048, 1025)
	cut := func(file []byte, size int) []byte {
		return append(slices.Clone(file[:len(file)-30]), make([]byte, max(size-len(file)+30, 0))...)
	}
	for name, c := range map[string]struct {
		earlier int
		damaged []byte
		waits   bool
	}{
		"2 million pixels": {0, cut(largest, 0), false}, "a row more": {0, cut(larger, 0), true},
		"4 MB": {0, cut(small, 4<<20), false}, "a byte more": {0, cut(small, 4<<20+1), true},
		"the eighth": {7, cut(small, 0), false}, "the ninth": {8, cut(small, 0), true},
	} {
		spec, uniforms, sum := shader.Spec{Goal: shader.ForPicture}, "", "vec4(0)"
		for i, file := range append(slices.Repeat([][]byte{small}, c.earlier), c.damaged) {
			if err := os.WriteFile(fmt.Sprint(i, ".png"), file, 0o666); err != nil {
				t.Fatal(err)
			}
			channel, _ := host.ParseChannel(fmt.Sprintf("s%d=%[1]d.png", i))
			spec.Channels = append(spec.Channels, channel)
			uniforms, sum = uniforms+fmt.Sprintf("uniform sampler2D s%d;", i), sum+fmt.Sprintf(" + texture(s%d, p)", i)
		}
		spec.Source = shadertest.Source(uniforms + "void mainImage(out vec4 c, vec2 p) { c = " + sum + "; }")
		program, err := shader.Load(spec)
		if (err != nil) != c.waits {
			t.Errorf("%s: Load gave %v", name, err)
		} else if err == nil {
			err = program.AwaitPictures()
		}
		if err == nil || !strings.Contains(err.Error(), "cannot read this PNG file") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
