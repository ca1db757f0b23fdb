package suite

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// overloads spells out a builtin's signatures, each as its result's type and then its parameters'.
func (b builtin) overloads() (all [][]string) {
	for signature := range strings.SplitSeq(b.signatures, "|") {
		for cols := 2; cols <= 4; cols++ {
			for rows := 1; rows <= 4; rows++ {
				if types := spell(signature, cols, rows); types != nil && !slices.ContainsFunc(all, func(o []string) bool { return slices.Equal(o, types) }) {
					all = append(all, types)
				}
			}
		}
	}
	return all
}

// spell is nil if the signature has no overload of that shape.
func spell(signature string, cols, rows int) (types []string) {
	for word := range strings.FieldsSeq(signature) {
		word, out := strings.CutPrefix(word, "&")
		if len(word) == 1 {
			if rows == 1 && !strings.Contains("FIUB", word) {
				return nil
			}
			word = map[string]string{
				"F": vectorOf("float", rows), "I": vectorOf("int", rows), "U": vectorOf("uint", rows), "B": vectorOf("bool", rows),
				"M": fmt.Sprintf("mat%dx%d", cols, rows), "T": fmt.Sprintf("mat%dx%d", rows, cols), "Q": fmt.Sprint("mat", rows),
				"C": vectorOf("float", rows), "R": vectorOf("float", cols),
			}[strings.ToUpper(word)]
		}
		if out {
			word = "&" + word
		}
		types = append(types, word)
	}
	return types
}

func scalarIn(typ string) string {
	if scalar, size := shape(typ); size > 0 {
		return scalar
	}
	return "float"
}

func literal(scalar string, x float64) string {
	switch {
	case scalar == "bool":
		return strconv.FormatBool(x != 0)
	case scalar == "int":
		return fmt.Sprintf("%#x", uint32(int64(x)))
	case scalar == "uint":
		return fmt.Sprintf("%du", uint32(x))
	case math.IsNaN(x) || math.IsInf(x, 0):
		return fmt.Sprintf("uintBitsToFloat(%#xu)", math.Float32bits(float32(x)))
	}
	return fmt.Sprintf("%.9e", x)
}

func decode(scalar string, bits uint32) float64 {
	switch scalar {
	case "float":
		return float64(float(bits))
	case "int":
		return float64(int32(bits))
	}
	return float64(bits)
}

// A sample is one call with its arguments.
type sample struct {
	call, statement, scalar string
	want                    []float64
}

func (b builtin) sample(w *writer, types []string) sample {
	var args []operand
	var texts []string
	before, after := "CONST ", putAll("r", types[0])
	for i, typ := range types[1:] {
		if typ, out := strings.CutPrefix(typ, "&"); out {
			before, after, texts = typ+" o; ", after+putAll("o", typ), append(texts, "o")
			continue
		}
		column, _ := elements(typ)
		arg, parts := operand{rows: len(scalarsOf("", column))}, scalarsOf("", typ)
		for k := range parts {
			x := b.domains[min(i, len(b.domains)-1)](w, scalarIn(typ))
			if strings.Contains(b.signatures, "Q") && k%(arg.rows+1) == 0 {
				x = float64(float32(x + 4)) // a heavy diagonal keeps the inverse well conditioned
			}
			arg.scalars, parts[k] = append(arg.scalars, x), "H("+literal(scalarIn(typ), x)+")"
		}
		args, texts = append(args, arg), append(texts, typ+"("+strings.Join(parts, ", ")+")")
	}
	call := b.name + "(" + strings.Join(texts, ", ") + ")"
	return sample{call, fmt.Sprintf("{ %s%s r = %s; %s }\n", before, types[0], call, after), scalarIn(types[0]), b.formula(args)}
}

// TestBuiltins calls each overload in strict GLSL, where arguments and results must have exactly its types.
func TestBuiltins(t *testing.T) {
	for n, b := range builtins {
		t.Run(b.name, func(t *testing.T) {
			t.Parallel()
			w, overloads := newWriter(uint64(n)), b.overloads()
			var samples []sample
			var statements string
			count := 0
			for i := range effort(min(len(overloads), 2), max(len(overloads), 18)) {
				s := b.sample(w, overloads[i%len(overloads)])
				samples, statements, count = append(samples, s), statements+s.statement, count+len(s.want)
			}
			var first []uint32
			for _, stage := range effort([]stage{varying}, stages) {
				words := stage.evaluate(t, "", statements, count)
				if first == nil {
					first = words
				} else if !slices.Equal(words, first) {
					t.Errorf("%s arguments give other bits than %s ones:\n%x\n%x", stage.name, stages[0].name, words, first)
				}
				for _, s := range samples {
					for i, want := range s.want {
						if s.scalar == "float" {
							want = float64(float32(want))
						}
						if got := decode(s.scalar, words[i]); !(math.Abs(got-want) <= b.tolerance*max(1, math.Abs(want))) {
							t.Errorf("%s: scalar %d of %s is %.9g, want %.9g", stage.name, i, s.call, got, want)
						}
					}
					words = words[len(s.want):]
				}
			}
		})
	}
}

// Component k of the argument rises by k+1 to the right, and falls by twice that upwards.
var derivativeBuiltins = map[string]float32{"dFdx": 1, "dFdy": -2, "fwidth": 3}

func TestDerivativeBuiltins(t *testing.T) {
	t.Parallel()
	for name, slope := range derivativeBuiltins {
		var statements string
		var want []uint32
		for size := 1; size <= 4; size++ {
			typ := vectorOf("float", size)
			for _, factor := range []string{"(gl_FragCoord.x - 2. * gl_FragCoord.y)", "H(5.)"} {
				statements += fmt.Sprintf("{ %s r = %s(%[1]s(vec4(1, 2, 3, 4)) * %[3]s); %s }\n", typ, name, factor, putAll("r", typ))
			}
			for k := range size {
				want = append(want, math.Float32bits(slope*float32(k+1)))
			}
			want = append(want, make([]uint32, size)...)
		}
		for _, stage := range stages {
			if got := stage.evaluate(t, "", statements, len(want)); !slices.Equal(got, want) {
				t.Errorf("%s, %s: got %x, want %x", name, stage.name, got, want)
			}
		}
	}
}

// textureBuiltins gives, for each sampler that a function takes, the arguments after it. A digit is that
// many floats, and i before it makes them ints. A function with a final ? also takes a bias.
var textureBuiltins = map[string]string{
	"textureSize":           "2D i1|3D i1|Cube i1|2DArray i1|2DShadow i1|CubeShadow i1|2DArrayShadow i1",
	"texture":               "2D 2 ?|3D 3 ?|Cube 3 ?|2DArray 3 ?|2DShadow 3 ?|CubeShadow 4 ?|2DArrayShadow 4",
	"textureProj":           "2D 3 ?|2D 4 ?|3D 4 ?|2DShadow 4 ?",
	"textureLod":            "2D 2 1|3D 3 1|Cube 3 1|2DArray 3 1|2DShadow 3 1",
	"textureOffset":         "2D 2 i2 ?|3D 3 i3 ?|2DArray 3 i2 ?|2DShadow 3 i2 ?",
	"texelFetch":            "2D i2 i1|3D i3 i1|2DArray i3 i1",
	"texelFetchOffset":      "2D i2 i1 i2|3D i3 i1 i3|2DArray i3 i1 i2",
	"textureProjOffset":     "2D 3 i2 ?|2D 4 i2 ?|3D 4 i3 ?|2DShadow 4 i2 ?",
	"textureLodOffset":      "2D 2 1 i2|3D 3 1 i3|2DArray 3 1 i2|2DShadow 3 1 i2",
	"textureProjLod":        "2D 3 1|2D 4 1|3D 4 1|2DShadow 4 1",
	"textureProjLodOffset":  "2D 3 1 i2|2D 4 1 i2|3D 4 1 i3|2DShadow 4 1 i2",
	"textureGrad":           "2D 2 2 2|3D 3 3 3|Cube 3 3 3|2DArray 3 2 2|2DShadow 3 2 2|CubeShadow 4 3 3|2DArrayShadow 4 2 2",
	"textureGradOffset":     "2D 2 2 2 i2|3D 3 3 3 i3|2DArray 3 2 2 i2|2DShadow 3 2 2 i2|2DArrayShadow 4 2 2 i2",
	"textureProjGrad":       "2D 3 2 2|2D 4 2 2|3D 4 3 3|2DShadow 4 2 2",
	"textureProjGradOffset": "2D 3 2 2 i2|2D 4 2 2 i2|3D 4 3 3 i3|2DShadow 4 2 2 i2",
}

// An unbound sampler is one texel of opaque black, or of 0 if it is a shadow sampler.
func TestUnboundTextures(t *testing.T) {
	for name, signatures := range textureBuiltins {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var declarations, statements string
			var want []uint32
			for signature := range strings.SplitSeq(signatures, "|") {
				signature, biased := strings.CutSuffix(signature, "?")
				shape, args := strings.Fields(signature)[0], textureArguments(strings.Fields(signature)[1:])
				for _, prefix := range []string{"", "i", "u"} {
					if prefix != "" && strings.HasSuffix(shape, "Shadow") {
						continue
					}
					sampler, result := fmt.Sprint("s", len(want)), unboundResult(name, prefix, shape)
					declarations += fmt.Sprintf("uniform highp %ssampler%s %s;\n", prefix, shape, sampler)
					for _, bias := range []string{"", ", H(.5)"}[:1+truth(biased)] {
						statements += fmt.Sprintf("{ %s r = %s(%s%s%s); %s }\n", result.typ, name, sampler, args, bias, putAll("r", result.typ))
						want = append(want, result.words...)
					}
				}
			}
			if got := varying.evaluate(t, declarations, statements, len(want)); !slices.Equal(got, want) {
				t.Errorf("got %x, want %x, from\n%s%s", got, want, declarations, statements)
			}
		})
	}
}

func textureArguments(sizes []string) (text string) {
	for _, size := range sizes {
		if count := int(size[len(size)-1] - '0'); size[0] == 'i' {
			text += ", " + vectorOf("int", count) + "(1)"
		} else {
			text += ", " + vectorOf("float", count) + "(H(.5))"
		}
	}
	return text
}

type typedWords struct {
	typ   string
	words []uint32
}

func unboundResult(name, prefix, shape string) typedWords {
	switch {
	case name == "textureSize" && (shape == "3D" || strings.Contains(shape, "Array")):
		return typedWords{"ivec3", []uint32{1, 1, 1}}
	case name == "textureSize":
		return typedWords{"ivec2", []uint32{1, 1}}
	case strings.HasSuffix(shape, "Shadow"):
		return typedWords{"float", []uint32{0}}
	case prefix == "":
		return typedWords{"vec4", []uint32{0, 0, 0, math.Float32bits(1)}}
	}
	return typedWords{prefix + "vec4", []uint32{0, 0, 0, 1}}
}

// The checker does not export its table, so this reads the names from its source.
func TestEveryBuiltinIsListed(t *testing.T) {
	if testing.Short() {
		t.Skip("needs the source tree")
	}
	file, err := parser.ParseFile(token.NewFileSet(), "../../lang/check/builtins.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	known := map[string]bool{}
	for node := range ast.Preorder(file) {
		if spec, ok := node.(*ast.ValueSpec); ok && spec.Names[0].Name == "builtins" {
			for _, row := range spec.Values[0].(*ast.CompositeLit).Elts {
				known[strings.Trim(row.(*ast.CompositeLit).Elts[0].(*ast.BasicLit).Value, `"`)] = true
			}
		}
	}
	if !known["sin"] {
		t.Fatal("the checker's table has moved")
	}
	for name := range known {
		if textureBuiltins[name] == "" && derivativeBuiltins[name] == 0 && !slices.ContainsFunc(builtins, func(b builtin) bool { return b.name == name }) {
			t.Errorf("no test calls %s", name)
		}
	}
}
