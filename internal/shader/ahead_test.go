package shader_test

import (
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/internal/shadertest"
)

// A buffer is checked early, with a small budget and no files. None of that may show.
func TestCheckingBuffersEarlyChangesNoAnswer(t *testing.T) {
	// Each T4 is 20,000 tokens, and a share is 65,536.
	const macros = "#define T0 ;;\n#define T1 T0 T0 T0 T0 T0 T0 T0 T0 T0 T0\n#define T2 T1 T1 T1 T1 T1 T1 T1 T1 T1 T1\n" +
		"#define T3 T2 T2 T2 T2 T2 T2 T2 T2 T2 T2\n#define T4 T3 T3 T3 T3 T3 T3 T3 T3 T3 T3\n"
	const read = "gl_FragColor = texture(u_buffer0, vec2(0));"
	for name, test := range map[string]struct{ buffer, image, want string }{
		"a fault that is read": {"nothing;", read, "nothing"},
		"a fault that is not":  {"nothing;", "", ""},
		"an include":           {"}\n#include <welkin/hash.glsl>\nvoid f() {", read, ""},
		"more than its share":  {"T4 T4 T4 T4", read, ""},
	} {
		_, err := shadertest.Load(macros + "uniform sampler2D u_buffer0;\nvoid main() {\n#ifdef BUFFER_0\n" + test.buffer + "\n#else\n" + test.image + "\n#endif\n}")
		if (err == nil) != (test.want == "") || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: the error is %.300v", name, err)
		}
	}
}
