package shader_test

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/internal/host"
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
