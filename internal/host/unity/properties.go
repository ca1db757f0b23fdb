package unity

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/types"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// A Kind is the type of a property.
type Kind uint8

// Unity's Int is a Float; only its Integer is whole.
const (
	Float Kind = iota
	Range
	Integer
	Colour
	Vector
	Texture2D
	Texture3D
	TextureCube
)

var kinds = map[string]Kind{
	"float": Float, "int": Float, "range": Range, "integer": Integer, "color": Colour, "vector": Vector,
	"2d": Texture2D, "rect": Texture2D, "any": Texture2D, "3d": Texture3D, "cube": TextureCube,
}

var shapes = map[Kind]texture.Shape{Texture2D: texture.Flat, Texture3D: texture.Volume, TextureCube: texture.Cube}

// A Property is a uniform that a material would set.
type Property struct {
	Name    string
	Kind    Kind
	Default []float64 // one number or four; of a texture, the colour that it has until one is bound
	param.Annotation
	toggle toggle
}

// textureColour returns one of Unity's built-in textures. Any other name is grey.
func textureColour(name string) []float64 {
	switch strings.ToLower(name) {
	case "white":
		return []float64{1, 1, 1, 1}
	case "black":
		return []float64{0, 0, 0, 0}
	case "red":
		return []float64{1, 0, 0, 0}
	case "bump":
		return []float64{0.5, 0.5, 1, 0.5}
	}
	return []float64{0.5, 0.5, 0.5, 0.5}
}

func (r *reader) propertyList() {
	r.expect(syntax.LBrace, "'{' after Properties")
	for !r.accept(syntax.RBrace) {
		if r.accept(syntax.Semicolon) || r.accept(syntax.Comma) {
			continue
		}
		attributes := r.attributes()
		if r.tok.Kind == syntax.RBrace {
			continue
		}
		at, p := r.tok.At, r.property()
		if p.Kind <= Integer {
			p.toggle = toggleOf(p.Name, attributes)
		}
		if count := len(p.toggle.keywords); count > 0 {
			p.Range, p.Whole, p.Selects = []float64{0, float64(count - 1)}, true, true
		}
		p.Whole = p.Whole || slices.ContainsFunc(attributes, func(parts []string) bool { return parts[0] == "IntRange" })
		switch {
		case len(r.properties) == maxProperties:
			r.log.Limitf(at, "there are more properties than the limit of %d", maxProperties)
		case syntax.Cg.IsKeyword(p.Name) || len(p.Name) > syntax.MaxTokenLength-len("_TexelSize"):
			r.log.Errorf(at, "'%.40s' cannot be the name of a property", p.Name)
		case !slices.ContainsFunc(r.properties, func(old Property) bool { return old.Name == p.Name }):
			r.properties = append(r.properties, p)
		}
	}
}

// attributes reads [Toggle(KEY)] and the like. Each is its name, and then its arguments with '_' between words.
func (r *reader) attributes() [][]string {
	var all [][]string
	for r.tok.Kind == syntax.LBracket {
		open := r.advance()
		var parts []string
		for r.tok.Kind != syntax.RBracket {
			if r.tok.Kind == syntax.EOF || r.tok.At.Start-open.At.Start > maxAttribute {
				r.log.Fatalf(open.At, "this attribute is not closed with ']'")
			}
			joins := r.previous.Sym != 0 && len(parts) > 0
			if word := r.advance(); word.Sym != 0 && joins {
				parts[len(parts)-1] += "_" + word.text
			} else if word.Sym != 0 {
				parts = append(parts, word.text)
			}
		}
		if r.advance(); len(parts) > 0 {
			all = append(all, parts)
		}
	}
	return all
}

// property reads name ("label", type) = default.
func (r *reader) property() Property {
	name := r.expect(syntax.Ident, `a property, such as _Speed ("Speed", Float) = 1`)
	p := Property{Name: name.text}
	if r.expect(syntax.LParen, "'('"); !r.tok.quoted {
		r.log.Fatalf(r.tok.At, "expected the property's label, in quotes")
	}
	label := r.advance().text
	r.expect(syntax.Comma, "','")
	word, known := r.advance(), false
	if p.Kind, known = kinds[strings.ToLower(word.text)]; !known {
		r.log.Errorf(word.At, "a property of the type '%.40s' is not supported", word.text).
			Hint("there are Float, Int, Integer, Range, Color, Vector, 2D, 3D and Cube").Stop()
	}
	var bounds []float64
	if p.Kind == Range {
		bounds = r.numbers(2, 2)
	}
	r.expect(syntax.RParen, "')'")
	r.expect(syntax.Assign, "'=' and a default")
	value := r.tok.At
	switch {
	case p.Kind <= Integer:
		p.Default = []float64{r.number()}
	case p.Kind <= Vector:
		// Three numbers leave the fourth at 1.
		p.Default = append(r.numbers(3, 4), 1)[:4]
	case !r.tok.quoted:
		r.log.Fatalf(r.tok.At, `expected the name of a texture, such as "white"`)
	default:
		if p.Default = textureColour(r.advance().text); r.tok.Kind == syntax.LBrace {
			r.nested(&block{}, r.advance(), 0)
		}
	}
	value.End = r.previous.At.End
	p.Annotation = param.Annotate(&r.log.Sources, name.At.Start, value)
	p.Exposed, p.Whole, p.Colour = true, word.is("Int"), p.Colour || p.Kind == Colour
	p.Description = cmp.Or(strings.ToValidUTF8(label, "\ufffd"), p.Description)
	if bounds != nil {
		p.Range = []float64{slices.Min(bounds), slices.Max(bounds)}
	}
	return p
}

func (r *reader) numbers(least, most int) []float64 {
	open := r.expect(syntax.LParen, "'('")
	values := []float64{r.number()}
	for len(values) < most && r.accept(syntax.Comma) {
		values = append(values, r.number())
	}
	if r.expect(syntax.RParen, "')'"); len(values) < least {
		r.log.Fatalf(open.At, "expected %d numbers here", most)
	}
	return values
}

func (r *reader) number() float64 {
	sign := 1.0
	if !r.accept(syntax.Plus) && r.accept(syntax.Minus) {
		sign = -1
	}
	word := r.expect(syntax.Number, "a number")
	value, err := strconv.ParseFloat(strings.TrimRight(word.text, "fF"), 64)
	if err != nil || math.IsInf(float64(float32(value)), 0) {
		r.log.Fatalf(word.At, "'%.40s' is not a number that a float can hold", word.text)
	}
	return sign * value
}

// addProperties gives the image a stand-in for each texture that it lacks, and an annotation for every other property.
func (r *reader) addProperties(image *host.Pass) {
	for _, p := range r.properties {
		if shape, isTexture := shapes[p.Kind]; !isTexture {
			image.Annotations[p.Name] = []param.Annotation{p.Annotation}
		} else if _, ofScene := image.Inputs[p.Name]; !ofScene {
			image.Inputs[p.Name] = standIn(p.Name, shape, p.Default, "a material or a script would bind a picture")
		}
	}
}

// standIn returns a texture of one colour, which warns if it is sampled.
func standIn(name string, shape texture.Shape, colour []float64, inUnity string) host.Input {
	input := host.Flat(shape, [4]float32{float32(colour[0]), float32(colour[1]), float32(colour[2]), float32(colour[3])})
	looks := cmp.Or(map[[3]float64]string{{}: "black", {1, 1, 1}: "white", {1, 0, 0}: "red", {0.5, 0.5, 1}: "flat"}[[3]float64(colour)], "grey")
	input.Warning = fmt.Sprintf("in Unity, %s to %s; here it is %s until you bind one with --channel %[2]s=FILE", inUnity, name, looks)
	return input
}

// declarations returns the properties as code, with the tiling, the texel size and the HDR instructions of the textures.
func declarations(properties []Property, dialect syntax.Dialect) string {
	var text strings.Builder
	taken := map[string]bool{}
	for _, p := range properties {
		taken[p.Name] = true
	}
	spell := func(glsl string) string { return dialect.TypeName(types.Named(glsl)) }
	derived := map[bool]string{true: "static const float4", false: "vec4"}[dialect == syntax.Cg]
	for _, p := range properties {
		beside := func(kind, suffix, value string) {
			if !taken[p.Name+suffix] {
				fmt.Fprintf(&text, "%s %s%s = %s;\n", kind, p.Name, suffix, value)
			}
		}
		switch d := p.Default; p.Kind {
		case Float, Range:
			fmt.Fprintf(&text, "uniform float %s = %.17e;\n", p.Name, d[0])
		case Integer:
			fmt.Fprintf(&text, "uniform int %s = int(%.17e);\n", p.Name, d[0])
		case Colour, Vector:
			fmt.Fprintf(&text, "uniform %s %s = {%.17e, %.17e, %.17e, %.17e};\n", spell("vec4"), p.Name, d[0], d[1], d[2], d[3])
		default:
			fmt.Fprintf(&text, "uniform %s %s;\n", spell(shapes[p.Kind].SamplerType()), p.Name)
			beside("uniform "+spell("vec4"), "_HDR", "{1, 1, 0, 0}")
			if p.Kind == Texture2D {
				beside("uniform "+spell("vec4"), "_ST", "{1, 1, 0, 0}")
				beside(derived, "_TexelSize", "welkin_texelSize("+p.Name+")")
			}
		}
	}
	return text.String()
}
