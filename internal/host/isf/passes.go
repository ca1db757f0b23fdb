package isf

import (
	"bytes"
	"cmp"
	"fmt"
	"go/parser"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// ownTarget is a sampler that a buffer has only to learn its own size.
const ownTarget = "welkin_target"

func (r *reader) addPasses() error {
	described := r.header.Passes
	if len(described) == 0 {
		described = []pass{{}}
	} else if len(described) > host.MaxBuffers {
		return r.errorAbout("PASSES", "there are %d passes, and the limit is %d", len(described), host.MaxBuffers)
	}
	passes := make([]*host.Pass, len(described))
	for i := range described {
		d := &described[i]
		if old, lasts := r.Persistent[d.Target]; lasts {
			d.Persistent, d.Width, d.Height, d.Float = numbers{1}, cmp.Or(d.Width, old.Width), cmp.Or(d.Height, old.Height), slices.Concat(d.Float, old.Float)
		}
		if d.Target != "" {
			if err := r.declare("sampler2D", d.Target, ""); err != nil {
				return err
			}
		}
		passes[i] = new(*r.whole)
	}
	for i, p := range passes {
		d := described[i]
		p.Label, p.Bytes, p.Clears, p.Inputs = d.Target, !d.Float.isTrue(), true, maps.Clone(p.Inputs)
		bindTargets(passes, described, i)
		size := "welkin_picture"
		if i < len(passes)-1 && d.Width+d.Height != "" { // the last pass fills the picture
			if err := r.setSize(p, d); err != nil {
				return err
			}
			size, p.Inputs[ownTarget] = ownTarget+"Resolution", host.Input{Buffer: p}
			p.Unit.Host += "uniform vec2 " + size + ";\n"
		}
		p.Unit.Host += fmt.Sprintf("const int PASSINDEX = %d;\nvec2 RENDERSIZE = %s;\n", i, size)
		// A pass that reads the time is drawn again in each frame, so these are declared only for a file that wants them.
		if bytes.Contains(r.code, []byte("TIMEDELTA")) {
			p.Unit.Host += "float TIMEDELTA = FRAMEINDEX == 0 ? 0.0 : welkin_delta;\n"
		}
		if bytes.Contains(r.code, []byte("DATE")) {
			p.Unit.Host += "vec4 DATE = welkin_date + vec4(0.0, 1.0, 0.0, 0.0);\n"
		}
		p.Unit.Libraries = []string{r.declarations.String()}
	}
	r.Buffers, r.Image = passes[:len(passes)-1:len(passes)-1], passes[len(passes)-1]
	return nil
}

// bindTargets gives a pass what was last drawn into each target: in this frame or, if the target lasts, in the one before.
func bindTargets(passes []*host.Pass, described []pass, reader int) {
	empty, inputs := host.Flat(texture.Flat, [4]float32{}), passes[reader].Inputs
	for k := range described {
		i := (reader + k) % len(described) // the oldest first
		name := described[i].Target
		lasts := slices.ContainsFunc(described, func(d pass) bool { return d.Target == name && d.Persistent.isTrue() })
		if inputs[name] = empty; i < reader || lasts {
			inputs[name] = host.Input{Buffer: passes[i], Filter: texture.Linear, Wrap: texture.Clamp}
		}
	}
	delete(inputs, "")
}

var (
	equationToken = syntax.Pattern(`\$?[A-Za-z_]\w*|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|\S`)
	functions     = strings.Fields("abs ceil cos exp floor log2 max min mod pow round sin sqrt tan trunc")
)

// slack keeps a product such as 0.02 * 1000 from rounding down to the number below, in 32 bits.
const slack = "0.004"

// setSize turns a pass's equations into GLSL. An input that they name is compiled in.
func (r *reader) setSize(p *host.Pass, d pass) error {
	var parts []string
	for i, side := range []equation{cmp.Or(d.Width, "$WIDTH"), cmp.Or(d.Height, "$HEIGHT")} {
		equation := string(side)
		if _, err := parser.ParseExpr(strings.ReplaceAll(equation, "$", "")); err != nil || len(equation) > 1000 {
			return r.errorAbout(equation, "the size of a pass must be a number, or an equation such as floor($WIDTH / 2.0)")
		}
		parts = append(parts, []string{"max(vec2(", ","}[i])
		for _, token := range equationToken().FindAllString(equation, -1) {
			name, isVariable := strings.CutPrefix(token, "$")
			_, isInput := r.defaults[name]
			switch number, err := strconv.ParseFloat(token, 32); {
			case name == "WIDTH" || name == "HEIGHT":
				token = map[string]string{"WIDTH": "welkin_picture.x", "HEIGHT": "welkin_picture.y"}[name]
			case isVariable && isInput:
				r.whole.Annotations[name][0].Selects = true
			case err == nil && !identifier().MatchString(token):
				token = float(number)
			case token == "(" && parts[len(parts)-1] == "floor":
				token += slack + "+"
			case !slices.Contains(functions, token) && !strings.Contains("+-*/(),", token):
				return r.errorAbout(equation, "the size of a pass cannot have %.40q in it: it may have numbers, $WIDTH, $HEIGHT, inputs such as $amount, + - * / and %s",
					token, strings.Join(functions, ", "))
			}
			parts = append(parts, token)
		}
	}
	defaults := r.defaults
	p.Size = func(settings param.Settings) string {
		text := slices.Clone(parts)
		for i, part := range text {
			if name, isInput := strings.CutPrefix(part, "$"); isInput {
				text[i] = float(append(settings.Numbers(name), defaults[name])[0])
			}
		}
		return strings.Join(text, " ") + ") + " + slack + ", 1.0)"
	}
	return nil
}
