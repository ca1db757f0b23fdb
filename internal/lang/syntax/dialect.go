package syntax

import "github.com/welkin-gfx/welkin/internal/lang/types"

// A Dialect is a variety of the language.
type Dialect uint8

const (
	// Loose takes what WebGL 1, WebGL 2 and desktop drivers take.
	Loose Dialect = iota
	// ES300 is GLSL ES 3.00 as specified.
	ES300
	// Cg is Cg and HLSL, as Unity compiles them.
	Cg
)

// Language returns what messages call the dialect.
func (d Dialect) Language() string {
	if d == Cg {
		return "Cg"
	}
	return "GLSL"
}

// Strict reports whether the dialect refuses what its specification refuses.
func (d Dialect) Strict() bool { return d == ES300 }

// IsKeyword reports whether a word cannot be a name.
func (d Dialect) IsKeyword(word string) bool { return d.kind(word) != Ident }

// IsTypeName reports whether a word is the keyword for a type.
func (d Dialect) IsTypeName(word string) bool { return d.kind(word) == TypeName }

// keywords are those of every version of GLSL.
var keywords = map[string]Kind{
	"true": True, "false": False, "struct": Struct, "precision": Precision,
	"if": If, "else": Else, "for": For, "while": While, "do": Do, "switch": Switch, "case": Case, "default": Default,
	"break": Break, "continue": Continue, "discard": Discard, "return": Return,
	"invariant": Invariant, "const": Const, "uniform": Uniform, "in": In, "out": Out, "inout": InOut,
	"lowp": PrecisionLevel, "mediump": PrecisionLevel, "highp": PrecisionLevel,

	"void": TypeName, "sampler2D": TypeName, "samplerCube": TypeName,
	"bool": TypeName, "bvec2": TypeName, "bvec3": TypeName, "bvec4": TypeName,
	"int": TypeName, "ivec2": TypeName, "ivec3": TypeName, "ivec4": TypeName,
	"float": TypeName, "vec2": TypeName, "vec3": TypeName, "vec4": TypeName,
	"mat2": TypeName, "mat3": TypeName, "mat4": TypeName,
}

// kind returns what a word is wherever it stands.
func (d Dialect) kind(word string) Kind {
	if d == Cg {
		if kind, differs := cgKind(word); differs {
			return kind
		}
	}
	if kind, ok := keywords[word]; ok {
		return kind
	}
	switch {
	case !d.Strict():
		return Ident
	case reservedInES300(word):
		return Reserved
	case types.Named(word) != nil:
		return TypeName
	}
	return d.softQualifier(word)
}

// softQualifier returns the kind of a word that some versions of GLSL leave free, or else Ident.
// The loose dialect takes it as a qualifier only where it stands as one.
func (d Dialect) softQualifier(word string) Kind {
	if d == Cg {
		switch word {
		case "linear", "centroid", "noperspective", "sample", "precise", "shared":
			return Advice
		}
		return Ident
	}
	switch word {
	case "smooth", "flat", "noperspective":
		return Interpolation
	case "layout":
		return Layout
	case "centroid":
		return Centroid
	case "varying":
		return Varying
	}
	return Ident
}

func reservedInES300(word string) bool {
	switch word {
	case "attribute", "varying", "coherent", "volatile", "restrict", "readonly", "writeonly", "resource", "atomic_uint",
		"noperspective", "patch", "sample", "subroutine", "common", "partition", "active", "asm", "class", "union",
		"enum", "typedef", "template", "this", "goto", "inline", "noinline", "public", "static", "extern", "external",
		"interface", "long", "short", "double", "half", "fixed", "unsigned", "superp", "input", "output", "filter",
		"sizeof", "cast", "namespace", "using",
		"hvec2", "hvec3", "hvec4", "dvec2", "dvec3", "dvec4", "fvec2", "fvec3", "fvec4",
		"image1D", "image2D", "image3D", "imageCube", "image1DArray", "image2DArray", "imageBuffer",
		"iimage1D", "iimage2D", "iimage3D", "iimageCube", "iimage1DArray", "iimage2DArray", "iimageBuffer",
		"uimage1D", "uimage2D", "uimage3D", "uimageCube", "uimage1DArray", "uimage2DArray", "uimageBuffer",
		"image1DShadow", "image2DShadow", "image1DArrayShadow", "image2DArrayShadow",
		"sampler1DShadow", "sampler1DArrayShadow", "sampler2DRectShadow", "sampler3DRect",
		"sampler1D", "sampler1DArray", "sampler2DRect", "samplerBuffer", "sampler2DMS", "sampler2DMSArray",
		"isampler1D", "isampler1DArray", "isampler2DRect", "isamplerBuffer", "isampler2DMS", "isampler2DMSArray",
		"usampler1D", "usampler1DArray", "usampler2DRect", "usamplerBuffer", "usampler2DMS", "usampler2DMSArray":
		return true
	}
	return false
}
