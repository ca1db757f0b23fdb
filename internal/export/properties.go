package export

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// A property is a line of a Unity shader's Properties, and the uniform behind it.
type property struct {
	Attributes, Name, Label, Kind, Default, Comment string
	Type                                            string // in HLSL
	IsTexture                                       bool

	source string // the shader's name for it
}

// takenProperty matches the names that Unity or the template sets.
var takenProperty = syntax.Pattern(`^_(Resolution|HDR|(Sin|Cos)?Time|TimeParameters|(Scaled)?Screen(Params|Size)|(Projection|ZBuffer)Params|WorldSpace[A-Za-z0]+|` +
	`(Main)?Light(Color0?|Position(Range)?)|FrustumPlanes|(Inv)?(View|Proj|ViewProj)Matrix)$`)

// add returns the name of the property for one of the shader's names, and adds it when first asked.
func (u *unityShader) add(p property, source string) string {
	if i := slices.IndexFunc(u.Properties, func(old property) bool { return old.source == source }); i >= 0 {
		return u.Properties[i].Name
	}
	stem := "_" + strings.ReplaceAll(p.Label, " ", "")
	// A table's file is named after its property, and some systems ignore case.
	p.Name, p.source = stem, source
	for n := 2; takenProperty().MatchString(p.Name) || slices.ContainsFunc(u.Properties, func(old property) bool { return strings.EqualFold(old.Name, p.Name) }); n++ {
		p.Name = fmt.Sprint(stem, n)
	}
	u.Properties = append(u.Properties, p)
	return p.Name
}

var (
	hostPrefix = regexp.MustCompile(`^u_|^i([A-Z])`)
	wordStart  = regexp.MustCompile(`([a-z])([A-Z])`)
	notPlain   = regexp.MustCompile(`[^A-Za-z0-9]+`)
)

// plainWords keeps only what ShaderLab takes in an attribute.
func plainWords(text string) string {
	return strings.TrimSpace(notPlain.ReplaceAllString(strings.ReplaceAll(text, "'", ""), " "))
}

// label turns sunHeight into Sun Height.
func label(name string) string {
	words := strings.Fields(plainWords(wordStart.ReplaceAllString(hostPrefix.ReplaceAllString(name, "$1"), "$1 $2")))
	if len(words) == 0 || words[0][0] <= '9' {
		words = slices.Insert(words, 0, "Value")
	}
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, " ")
}

// quotable returns text that can stand between ShaderLab's quotes, which have no escapes.
func quotable(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '"' || r == '\\' || !unicode.IsPrint(r) {
			return '_'
		}
		return r
	}, blockWord.ReplaceAllStringFunc(text, strings.ToLower))
}

// decimals writes numbers with no exponent, which ShaderLab cannot read.
func decimals(numbers ...float64) string {
	texts := make([]string, len(numbers))
	for i, x := range numbers {
		texts[i] = strconv.FormatFloat(x, 'f', -1, 64)
	}
	return strings.Join(texts, ", ")
}

// parameter returns a variable's value from a new property, or nil if no kind of property can hold it.
func (u *unityShader) parameter(v *tree.Var, about shader.Parameter) tree.Expr {
	t, numbers := v.Type, about.Default
	if t.Cols != 1 {
		u.warnf("'%s' is a %s, which a Unity property cannot be, so it keeps its value", v.Name, t)
		return nil
	}
	if set := u.job.settings.Words(v); set != nil {
		numbers = t.Numbers(set)
	}
	p, read := property{Label: label(v.Name), Kind: "Float", Default: decimals(numbers...), Type: "float"}, "%s"
	if words := plainWords(blockWord.ReplaceAllStringFunc(about.Description, strings.ToLower)); words != "" {
		p.Attributes = "[Tooltip(" + words + ")] "
	}
	if strings.ContainsFunc(about.Description, func(r rune) bool { return r > unicode.MaxASCII }) {
		p.Comment = " // " + quotable(about.Description) // a tooltip takes only ASCII
	}
	whole := t.Kind != types.KindFloat || about.Whole
	switch {
	case t.IsVector():
		p.Kind, p.Type = "Vector", "float4"
		p.Default = "(" + decimals(append(slices.Clone(numbers), []float64{0, 0, 0, 1}[t.Size:]...)...) + ")"
		if about.Colour {
			p.Kind, read, u.HasColours = "Color", "fromProject(%s)", true
		}
	case t == types.Bool:
		p.Attributes += "[ToggleUI] "
	case about.Range != nil:
		if p.Kind = "Range(" + decimals(about.Range...) + ")"; whole {
			p.Attributes += "[IntRange] "
		}
	case whole && slices.ContainsFunc(numbers, func(x float64) bool { return float64(float32(x)) != x }):
		u.warnf("'%s' is too large for a Unity property, which is a float, so it keeps its value", v.Name)
		return nil
	}
	typ := map[string]string{"float": "float", "float4": "vec4"}[p.Type]
	return fitted(t, []tree.Expr{verbatim(typ, fmt.Sprintf(read, u.add(p, v.Name)))})
}

// defaultTextures names Unity's textures of one colour.
var defaultTextures = map[[4]float32]string{
	{1, 1, 1, 1}: "white", {1, 0, 0, 0}: "red", {0.5, 0.5, 1, 0.5}: "bump", {0.5, 0.5, 0.5, 0.5}: "gray",
}

// texture returns the name of a sampler's property.
func (u *unityShader) texture(sampler string, t *types.Type) string {
	in, _ := u.job.InputOf(sampler, t.Name)
	shape := map[types.Shape]string{types.Shape2D: "2D", types.Shape3D: "3D", types.ShapeCube: "Cube"}[t.Shape]
	p := property{Attributes: "[NoScaleOffset] ", Label: label(sampler), Kind: shape, Default: `"black" {}`, Type: "Texture" + shape, IsTexture: true}
	for _, b := range u.program.Image.Bindings {
		if b.Name == sampler && b.Pass != nil {
			p.Comment = " // baked"
			name := u.add(p, sampler)
			if !slices.ContainsFunc(u.tables, func(t Table) bool { return t.Property == name }) {
				u.tables = append(u.tables, Table{name, u.program, b.Pass, b.Sampler})
			}
			return name
		}
	}
	if name := defaultTextures[colourOf(in)]; name != "" {
		p.Default = `"` + name + `" {}`
	} else if in.Media != nil && in.Media.Keyboard {
		u.warnf("Unity has no keyboard texture, so no key is down until a script draws one for '%s'", p.Label)
	} else if in.Media != nil && !isFlat(in) {
		p.Comment = " // " + quotable(describe(in, ""))
		u.warnf("give the material's '%s' the texture %s, imported with sRGB off", p.Label, describe(in, ""))
	}
	return u.add(p, sampler)
}
