package suite

import (
	"fmt"
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/internal/shadertest"
)

// A stage is when a value is known. A shader writes H(x) for a scalar that is known no sooner.
type stage struct{ name, define string }

var (
	folded  = stage{"folded", "#define H(x) (x)\n#define CONST const\n#define ZERO 0u\n"}
	uniform = stage{"uniform", "#define H(x) hide(x)\n#define CONST\n#define ZERO uint(iMouse.z)\n"}
	varying = stage{"varying", "#define H(x) hide(x)\n#define CONST\n#define ZERO (uint(gl_FragCoord.x) >> 20)\n"}
	stages  = []stage{folded, uniform, varying}
)

const evaluationPrelude = `precision highp float;
precision highp int;
out vec4 colour;
int slot;
void put(uint bits) {
	if (slot >> 2 == int(gl_FragCoord.x)) colour[slot & 3] = uintBitsToFloat(bits);
	slot++;
}
void put(int x) { put(uint(x)); }
void put(bool x) { put(uint(x)); }
void put(float x) { put(floatBitsToUint(x)); }
uint hide(uint x) { return x ^ ZERO; }
int hide(int x) { return x ^ int(ZERO); }
bool hide(bool x) { return x ^^ bool(ZERO); }
float hide(float x) { return uintBitsToFloat(floatBitsToUint(x) ^ ZERO); }
`

// evaluate runs statements of strict GLSL on every setup, and returns the bits of the count scalars that they put.
func (s stage) evaluate(t *testing.T, declarations, statements string, count int) []uint32 {
	t.Helper()
	source := fmt.Sprintf("#version 300 es\n%s%s%s\nvoid main() {\n%s\nput(slot);\n}\n", s.define, evaluationPrelude, declarations, statements)
	var words []uint32
	for _, p := range drawEverywhere(t, source, shadertest.Size(count/4+1, 1)) {
		words = append(words, p[:]...)
	}
	if int(words[count]) != count {
		t.Fatalf("the shader did not put %d scalars:\n%s", count, source)
	}
	return words[:count]
}

// scalarsOf names each scalar of a variable, in column order.
func scalarsOf(name, typ string) (names []string) {
	elem, count := elements(typ)
	for i := range count {
		names = append(names, scalarsOf(fmt.Sprintf("%s[%d]", name, i), elem)...)
	}
	if count == 0 {
		return []string{name}
	}
	return names
}

func putAll(name, typ string) string {
	return "put(" + strings.Join(scalarsOf(name, typ), "); put(") + ");"
}
