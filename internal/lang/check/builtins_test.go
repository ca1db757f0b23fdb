package check

import (
	"slices"
	"testing"
)

// The counts are worked out from the lists in chapter 8 of the GLSL ES 3.00 specification.
func TestBuiltinOverloads(t *testing.T) {
	counts := map[string]int{
		"sin": 4, "atan": 8, "abs": 8, "mod": 7, "min": 21, "clamp": 21, "mix": 11, "step": 7, "smoothstep": 7,
		"cross": 1, "outerProduct": 9, "transpose": 9, "inverse": 3, "lessThan": 9, "equal": 12, "not": 3,
		"textureSize": 15, "texture": 29, "textureProj": 20, "textureLod": 13, "textureOffset": 20, "texelFetch": 9,
		"texelFetchOffset": 9, "textureProjOffset": 20, "textureLodOffset": 10, "textureProjLod": 10,
		"textureProjLodOffset": 10, "textureGrad": 15, "textureGradOffset": 11, "textureProjGrad": 10, "textureProjGradOffset": 10,
	}
	for name, want := range counts {
		if got := len(builtinOverloads(name)); got != want {
			t.Errorf("%s has %d overloads, want %d", name, got, want)
		}
	}
	for _, b := range builtins {
		overloads := builtinOverloads(b.name)
		for i, o := range overloads {
			if o.result == nil || slices.Contains(o.params, nil) {
				t.Fatalf("%s names an unknown type", b.name)
			}
			if slices.ContainsFunc(overloads[:i], o.sameParams) {
				t.Errorf("%s is listed twice with %v", o.name, o.params)
			}
		}
	}
}
