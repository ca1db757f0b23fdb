package suite

import (
	"fmt"
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/internal/shadertest"
)

// A thousand variables, each set on one of a thousand paths, would need a million merges as SSA values.
func TestManyVariablesOnManyPaths(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under an emulator")
	}
	const n = 1000
	var declare, cases, sum strings.Builder
	for i := range n {
		fmt.Fprintf(&declare, "float v%d = p.y;\n", i)
		fmt.Fprintf(&cases, "case %d: v%[1]d += %[1]d.; break;\n", i)
		fmt.Fprintf(&sum, "c.x += v%d;\n", i)
	}
	source := fmt.Sprintf("void mainImage(out vec4 c, vec2 p) { %s switch (int(p.x) * 7) { %s } %s }", &declare, &cases, &sum)
	for x, pixel := range shadertest.Pixels(t, source, shadertest.Size(8, 1)) {
		if want := float32(n/2 + 7*x); pixel[0] != want {
			t.Errorf("pixel %d is %v, want %v", x, pixel[0], want)
		}
	}
}

func TestTestsOfAChainOfRoots(t *testing.T) {
	source := mainImage("float x = p.x * p.x;" + strings.Repeat("x = sqrt(x); o.x += x < 2. ? 1. : 0.;", 1000))
	// The roots of 6.25 are 2.5, 1.58 and so on down to 1.
	if got := shadertest.Pixels(t, source, shadertest.Size(3, 1))[2][0]; got != 999 {
		t.Errorf("%v roots are less than 2, want 999", got)
	}
}
