package studio

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lab/eval"
	"github.com/welkin-gfx/welkin/internal/lab/probe"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
	"github.com/welkin-gfx/welkin/internal/shader"
)

const (
	// axisName stands in an expression for what is varied.
	axisName = "wkGraphAxis"
	// maxNames bounds the work, since each local variable is probed.
	maxNames = 8
)

type graphRequest struct {
	File       string      `json:"file"`
	Line       int         `json:"line"`
	Column     int         `json:"column"`
	Expression string      `json:"expression"` // or the name of a function
	Axis       string      `json:"axis"`       // one of the variables, or empty for the first
	Range      *[2]float64 `json:"range"`      // nil for the variable's own
}

// A variable is a number in an expression that the graph can run along.
type variable struct {
	Name  string     `json:"name"` // such as p.x
	Range [2]float64 `json:"range"`
	Held  lab.Number `json:"held"` // its value while another is varied
	// Local is set for one that has other values in other pixels.
	Local bool `json:"local"`
}

// An operand is a name in an expression, with a variable for each of its components.
type operand struct {
	name, typ  string
	components []variable
}

type graphResult struct {
	Expression string         `json:"expression"`
	Variables  []variable     `json:"variables"`
	Axis       string         `json:"axis"`
	Range      [2]float64     `json:"range"`
	Curves     [][]lab.Number `json:"curves"` // one for each component, at even steps
}

// tokens matches numbers, fields and calls too, so that they are not taken for variables.
var tokens = regexp.MustCompile(`\.?\d[\w.]*|\.\s*\w+|[A-Za-z_]\w*(?:\s*\()?`)

func isName(token string) bool {
	return !strings.ContainsAny(token[:1], ".0123456789") && !strings.HasSuffix(token, "(") && token != "true" && token != "false"
}

// graph evaluates an expression along one of its variables. The others that are local are held at their means.
func (s *session) graph(j job, g graphRequest) (*graphResult, error) {
	spec, err := s.player.last()
	if err != nil {
		return nil, err
	}
	subject, err := spec.build.subject(spec.small(64), nil, g.File)
	if err != nil {
		return nil, err
	}
	pass, err := passFor(subject, g.File)
	if err != nil {
		return nil, err
	}
	text, operands, err := operandsOf(j, subject, pass, g)
	if err != nil {
		return nil, err
	}
	result := &graphResult{Expression: text}
	for _, o := range operands {
		result.Variables = append(result.Variables, o.usedIn(text)...)
	}
	result.Variables = append(result.Variables, variable{Name: "time", Range: [2]float64{0, 10}})
	axis := result.Variables[max(slices.IndexFunc(result.Variables, func(v variable) bool { return v.Name == g.Axis }), 0)]
	result.Axis, result.Range = axis.Name, *cmp.Or(g.Range, &axis.Range)

	// Each moment is a frame of its own, so the time gets fewer points.
	along := fmt.Sprintf("%s=%v..%v", axisName, result.Range[0], result.Range[1])
	if axis == result.Variables[len(result.Variables)-1] {
		along = fmt.Sprintf("time=%v..%v:129", result.Range[0], result.Range[1])
	}
	points, err := eval.ParseAxis(along)
	if err != nil {
		return nil, err
	}
	program, err := withImage(subject.Program, pass)
	if err != nil {
		return nil, err
	}
	found, err := eval.Along(j, program, substituted(text, operands, axis.Name), points, subject.Options, subject.Frame)
	if err != nil {
		return nil, err
	}
	result.Curves = make([][]lab.Number, min(found.Type.Size, 4))
	for _, value := range found.Values {
		for i := range result.Curves {
			result.Curves[i] = append(result.Curves[i], lab.Number(value[i]))
		}
	}
	return result, nil
}

// withImage returns a program in which an expression sees a pass's names. It always sees those of the image.
func withImage(program *shader.Program, pass *lab.Pass) (*shader.Program, error) {
	source := pass.Compiled.Unit.Source
	if !slices.Contains(program.Shader.Buffers, source) {
		return program, nil
	}
	parsed, spec := *program.Shader, program.Spec
	parsed.Image, spec.Pass, spec.Goal, spec.Optional = new(*source), "", shader.ForValue, program.Settable()
	return shader.Compile(&parsed, spec)
}

// operandsOf returns the expression to evaluate and the names in it, with the local ones first. The name of a function
// stands for a call of it.
func operandsOf(j job, subject *lab.Subject, pass *lab.Pass, g graphRequest) (text string, operands []operand, err error) {
	text = strings.TrimSpace(g.Expression)
	if f := pass.Program.Function(text); f != nil {
		var names []string
		for _, p := range f.Params {
			if !p.Type.IsScalar() && !p.Type.IsVector() {
				return "", nil, fmt.Errorf("%s takes a %v, and a graph can give it only numbers and vectors", text, p.Type)
			}
			names, operands = append(names, p.Name), append(operands, newOperand(p.Name, p.Type))
		}
		return text + "(" + strings.Join(names, ", ") + ")", operands, nil
	}
	var globals []operand
	seen := map[string]bool{}
	for _, at := range tokens.FindAllStringIndex(text, -1) {
		name := text[at[0]:at[1]]
		if !isName(name) || seen[name] {
			continue
		}
		if seen[name] = true; len(seen) > maxNames {
			return "", nil, fmt.Errorf("the expression has more than %d names; select a part of it", maxNames)
		}
		spot, err := subject.Find(lab.Position{File: g.File, Line: g.Line, Column: g.Column + utf8.RuneCountInString(text[:at[0]])}, "", name)
		switch {
		case err == nil && declares(spot.Func, name) && !spot.IsPlain():
			return "", nil, fmt.Errorf("%s is a %v, and a graph can hold only numbers and vectors", name, spot.Type)
		case err == nil && declares(spot.Func, name):
			operands = append(operands, measured(j, subject, spot, name))
		case subject.Program.Has(name):
			globals = append(globals, parameterOperand(subject.Program, name)...)
		case err != nil:
			operands = append(operands, newOperand(name, types.Float))
		}
	}
	return text, append(operands, globals...), j.Err()
}

func declares(f *tree.Func, name string) bool {
	return slices.ContainsFunc(f.Params, func(v *tree.Var) bool { return v.Name == name }) ||
		slices.ContainsFunc(tree.Find[*tree.Declare](f.Body), func(d *tree.Declare) bool { return d.Var.Name == name })
}

// usedIn returns the components that an expression reads: of uv in sin(uv.y), only the second.
func (o operand) usedIn(text string) (used []variable) {
	uses := regexp.MustCompile(`(?:^|[^\w.])`+o.name+`\b(?:\.(\w+))?`).FindAllStringSubmatch(text, -1)
	for i, v := range o.components {
		letters := [...]string{"xrs", "ygt", "zbp", "waq"}[i]
		if slices.ContainsFunc(uses, func(use []string) bool { return use[1] == "" || strings.ContainsAny(use[1], letters) }) {
			used = append(used, v)
		}
	}
	return used
}

// newOperand returns one of which nothing is known but its type.
func newOperand(name string, t *types.Type) operand {
	o := operand{name: name, typ: t.Name}
	for i := range t.Size {
		v := variable{Name: name, Range: [2]float64{0, 1}, Held: 0.5, Local: true}
		if t.Size > 1 {
			v.Name += "." + "xyzw"[i:i+1]
		}
		o.components = append(o.components, v)
	}
	return o
}

// measured returns a local variable with the range and the mean that it has over the picture.
func measured(j job, subject *lab.Subject, spot *lab.Spot, name string) operand {
	o := newOperand(name, spot.Type)
	result, err := probe.Run(j, subject, spot, probe.Options{Visit: probe.Last})
	if err != nil {
		return o
	}
	for i, c := range result.Components[:min(len(result.Components), len(o.components))] {
		o.components[i].Held, o.components[i].Range = lab.Number(rounded(float64(c.Mean), 4)), roundRange(float64(c.Min), float64(c.Max))
	}
	return o
}

func rounded(x float64, digits int) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
	return x
}

// roundRange returns a range with round ends that holds another.
func roundRange(low, high float64) [2]float64 {
	if low == high {
		reach := max(1, math.Abs(low)/100)
		low, high = low-reach, high+reach
	}
	step := math.Pow10(int(math.Floor(math.Log10((high - low) / 4))))
	return [2]float64{rounded(math.Floor(low/step)*step, 12), rounded(math.Ceil(high/step)*step, 12)}
}

// parameterOperand returns a parameter that has a range, if the name is one's.
func parameterOperand(program *shader.Program, name string) []operand {
	for _, p := range program.Parameters() {
		if p.Name == name && p.Range != nil && p.Type.IsScalar() {
			return []operand{{name, p.Type.Name, []variable{{Name: name, Range: [2]float64(p.Range)}}}}
		}
	}
	return nil
}

// substituted returns an expression with the axis in it, and numbers in place of its other local variables.
func substituted(text string, operands []operand, axis string) string {
	return tokens.ReplaceAllStringFunc(text, func(token string) string {
		i := slices.IndexFunc(operands, func(o operand) bool { return o.name == token })
		if i < 0 {
			return token
		}
		var parts []string
		for _, v := range operands[i].components {
			switch {
			case v.Name == axis:
				parts = append(parts, axisName)
			case v.Local:
				parts = append(parts, fmt.Sprintf("%e", float64(v.Held)))
			default:
				return token
			}
		}
		return operands[i].typ + "(" + strings.Join(parts, ", ") + ")"
	})
}
