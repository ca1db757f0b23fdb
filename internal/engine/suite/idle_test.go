package suite

import (
	"fmt"
	"testing"

	"github.com/welkin-gfx/welkin/internal/ir"
)

// A continue may become a break only if no later pass could do anything.
func TestLoopsThatGoIdle(t *testing.T) {
	for body, leavesEarly := range map[string]bool{
		"if (t > 9.) continue; WORK":                            true,
		"if (t < 9.) { WORK }":                                  true,
		"u = sqrt(t); if (u > 3.) continue; WORK":               true,
		"if (t > float(i)) continue; WORK":                      false,
		"if (t > 9.) { u += 1.; continue; } WORK":               false,
		"u = float(i); if (t > 9.) continue; WORK":              false,
		"if (t < 9.) { WORK } u += t;":                          false,
		"if (t < 9.) { WORK } t *= .9;":                         false,
		"u = dFdx(t); if (t > 9.) continue; WORK":               false,
		"float s = t; t = u; u = s; if (t > 9.) continue; WORK": false,
	} {
		source := fmt.Sprintf(`#define WORK t += 1. + sin(t * p.y) * cos(t) * exp(-t);
			void mainImage(out vec4 c, vec2 p) {
				float t = p.x * .3, u = p.y;
				for (int i = 0; i < 300; i++) { %s }
				c = vec4(t, u, 0, 0);
			}`, body)
		drawEverywhere(t, source, frameFor(0))

		exits := 0
		counting := setup{variant: reference.variant, threads: 1, inspect: func(p *ir.Program) {
			p.Walk(func(v *ir.Value) {
				if v.Op == ir.OpLoop {
					exits = len(v.Breaks)
				}
			})
		}}
		if _, err := counting.draw(t, loaded(source), frameFor(0)); err != nil || exits > 1 != leavesEarly {
			t.Errorf("%s: the loop has %d exits (%v)", body, exits, err)
		}
	}
}
