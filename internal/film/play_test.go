package film

import (
	"context"
	"testing"

	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shadertest"
)

func TestACancelledFrameLeavesTheNextAsItShouldBe(t *testing.T) {
	const sum = "const float k = 1.; void main() { gl_FragColor = texelFetch(iChannel0, ivec2(0), 0) + k; }"
	program, err := shadertest.Load("#iChannel0 \"self\"\n"+sum, "k=10..40")
	if err != nil {
		t.Fatal(err)
	}
	clip, renderer, err := Play(program, render.Options{Floats: true, Film: render.Film{First: render.Frame{Width: 1, Height: 1, Rate: 1}, Frames: 4}}, imageio.Options{}, 0)
	if err != nil {
		t.Fatal(err)
	}
	picture := renderer.NewPicture(1, 1)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if clip.Draw(t.Context(), 1, picture) != nil || clip.Draw(cancelled, 2, picture) == nil {
		t.Fatal("only the cancelled frame should fail")
	}
	if err := clip.Draw(t.Context(), 3, picture); err != nil || picture.Floats[0] != 10+20+30+40 {
		t.Errorf("got %v, %v", picture.Floats[0], err)
	}
}
