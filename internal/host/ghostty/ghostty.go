// Package ghostty declares what the Ghostty terminal adds to Shadertoy's uniforms.
package ghostty

import (
	"fmt"
	"strings"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang/param"
)

// Host has no format of its own. There is no terminal either, so its uniforms are parameters.
var Host = host.Host{Extend: extend}

// The cursor has moved at time zero, and both of its places lie within a picture of 320x180.
var parameters = []struct{ typ, name, value, description string }{
	{"vec4", "iCurrentCursor", "vec4(240, 130, 10, 20)", "The cursor's top left corner, from the bottom left, and its size."},
	{"vec4", "iPreviousCursor", "vec4(60, 70, 10, 20)", "The cursor before it last changed."},
	{"vec4", "iCurrentCursorColor", "vec4(1)", ""},
	{"vec4", "iPreviousCursorColor", "vec4(1)", ""},
	{"int", "iCurrentCursorStyle", "0", "0 is a block, 1 a hollow one, 2 a bar, 3 an underline and 4 a lock."},
	{"int", "iPreviousCursorStyle", "0", ""},
	{"int", "iCursorVisible", "1", ""},
	{"float", "iTimeCursorChange", "0.0", "When the cursor last changed, in seconds."},
	{"int", "iFocus", "1", ""},
	{"float", "iTimeFocus", "0.0", "When the window last gained the focus, in seconds."},
	{"vec3", "iBackgroundColor", "vec3(0)", ""},
	{"vec3", "iForegroundColor", "vec3(1)", ""},
	{"vec3", "iCursorColor", "vec3(1)", ""},
	{"vec3", "iCursorText", "vec3(0)", ""},
	{"vec3", "iSelectionBackgroundColor", "vec3(1)", ""},
	{"vec3", "iSelectionForegroundColor", "vec3(0)", ""},
}

func extend(_ *host.Builder, p *host.Pass) error {
	file := p.Unit.Files[len(p.Unit.Files)-1]
	for _, u := range parameters {
		if places := host.Places(file.Text, u.name, 1); places != nil {
			p.Unit.Host += fmt.Sprintf("uniform %s %s = %s;\n", u.typ, u.name, u.value)
			p.Annotations[u.name] = append(p.Annotations[u.name], param.Annotation{
				At: host.NewLocator(file).Parameter(places[0], 0, 0).At, Exposed: true, Description: u.description,
				Colour: strings.HasSuffix(u.name, "Color") || u.name == "iCursorText",
			})
		}
	}
	for i, style := range []string{"BLOCK", "BLOCK_HOLLOW", "BAR", "UNDERLINE", "LOCK"} {
		p.Provide("CURSORSTYLE_"+style, fmt.Sprintf("const int CURSORSTYLE_%s = %d;", style, i))
	}
	if p.Mentions("iPalette") {
		p.Unit.Host += palette()
	}
	return nil
}

// palette declares xterm's 256 colours: sixteen basic ones, a cube of six levels, and a ramp of greys.
func palette() string {
	colours := make([]string, 256)
	for i := range colours {
		var r, g, b int
		switch cube := [6]int{0, 95, 135, 175, 215, 255}; {
		case i == 7 || i == 8:
			r = map[int]int{7: 229, 8: 127}[i]
			g, b = r, r
		case i < 16:
			level := 205 + 50*(i/8)
			r, g, b = level*(i&1), level*(i>>1&1), level*(i>>2&1)
		case i < 232:
			r, g, b = cube[(i-16)/36], cube[(i-16)/6%6], cube[(i-16)%6]
		default:
			r = 8 + 10*(i-232)
			g, b = r, r
		}
		colours[i] = fmt.Sprintf("vec3(%d, %d, %d) / 255.0", r, g, b)
	}
	return "const vec3 iPalette[256] = vec3[256](" + strings.Join(colours, ", ") + ");\n"
}
