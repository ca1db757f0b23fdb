package host_test

import (
	"testing"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/hosts"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// FuzzParse requires an answer of some kind for any file, and a pass to draw if it is accepted.
func FuzzParse(f *testing.F) {
	f.Add(api(tab("image", 37, drawing(bottomRow), reads(0, bufferA)), tab("buffer", bufferA, drawing(bottomRow), input(0, "mic", 1, "", true)))["s"])
	f.Add("#iChannel0 \"self\" /* a */\n#iChannel0::WrapMode 'Mirror'\r#iUniform float k = 1. in {0., 2.}\n#iKeyboard\n#ifdef BUFFER_0\n#endif\n" + drawing(bottomRow))
	f.Add("uniform sampler2D a; // a.png\nvec2 mainSound(int n, float t) { return texture(a, vec2(t)).xy; }")
	f.Fuzz(func(t *testing.T, text string) {
		t.Chdir(t.TempDir())
		parsed, err := hosts.Read(host.Source{File: lang.File{Name: "s", Text: []byte(text)}}, host.Options{})
		if err != nil {
			return
		}
		if parsed.Image == nil && parsed.Sound == nil {
			t.Fatal("it has neither picture nor sound")
		}
		if _, err := shader.Compile(parsed, shader.Spec{Goal: shader.ForEverything}); err != nil && err.Error() == "" {
			t.Fatal("the error is empty")
		}
	})
}
