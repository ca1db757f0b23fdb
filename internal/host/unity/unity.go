// Package unity reads Unity's shaders: a ShaderLab file, or the bare Cg that tutorials print.
//
// It picks one pass, and hands the compiler that pass's stretches of the file, so that messages have
// the file's own lines. Unity's variables and functions, and then the properties, are libraries in
// scopes around the shader. Once the shader has been checked, link writes a main that runs the vertex
// function at the corners of a quad that fills the picture, and the fragment function between them.
package unity

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
)

// A Shader is the pass that is drawn.
type Shader struct {
	Unit       lang.Unit
	Properties []Property
	// Defines gives the unit's under some settings, since a property may switch a keyword.
	Defines func(param.Settings) []lang.Define
}

// Options are what comes from outside the file.
type Options struct {
	// Defines may name a keyword of multi_compile or shader_feature, which then replaces the default.
	Defines []lang.Define
	Include lang.Includer
}

// Recognise reports whether a file of code is ShaderLab or Cg. Its text counts for more than its name.
func Recognise(name string, text []byte) bool {
	named := slices.Contains([]string{".shader", ".cginc", ".cg", ".hlsl", ".compute"}, strings.ToLower(filepath.Ext(name)))
	contains := func(word string) bool { return bytes.Contains(text, []byte(word)) }
	if !named && !slices.ContainsFunc([]string{"float4", "half4", "fixed4", "SV_", `Shader "`, "SubShader", "PROGRAM"}, contains) {
		return false
	}
	var sure, hasMain, hasFrag bool
	r := newReader(lang.File{Name: name, Text: text})
	r.log.Run(func() {
		r.advance()
		for sure = r.opensShaderLab(); r.tok.Kind != syntax.EOF && !sure; r.advance() {
			_, opensCode := codeEnds[r.tok.text]
			sure = opensCode || r.previous.Kind == syntax.Colon && strings.HasPrefix(strings.ToUpper(r.tok.text), "SV_TARGET")
			if r.tok.Kind == syntax.LParen {
				hasMain = hasMain || r.previous.text == "main" || r.previous.text == "mainImage"
				hasFrag = hasFrag || r.previous.text == "frag"
			}
		}
	})
	return sure || !hasMain && (named || hasFrag)
}

// Load reads a shader. The error is a diag.List.
func Load(file lang.File, options Options) (*Shader, error) {
	r := newReader(file)
	var shader *Shader
	r.log.Run(func() { shader = r.load(options) })
	if len(r.log.Errors) > 0 {
		return nil, r.log.Errors
	}
	return shader, nil
}

func (r *reader) load(options Options) *Shader {
	pass, next := r.choosePass(r.document())
	unit := lang.Unit{Dialect: lang.Cg, Host: builtin("host.glsl"), Include: includer(options.Include)}
	unit.Libraries = []string{builtin("library.cg")}
	unit.Files = []lang.File{header("HLSLSupport.cginc")}
	if pass.program.keyword == "" {
		unit.Libraries, unit.Files = append(unit.Libraries, builtin("bare.cg")), append(unit.Files, header("UnityCG.cginc"))
		r.properties = []Property{{Name: "_MainTex", Kind: Texture2D, Default: textureColour("white")}}
	}
	unit.Libraries = append(unit.Libraries, declarations(r.properties))

	var pragmas []pragma
	for _, code := range pass.code() {
		unit.Files = append(unit.Files, lang.File{Name: r.file.Name, Text: r.file.Text[:code.end], Start: code.start})
		pragmas = append(pragmas, code.pragmas...)
	}
	properties := r.properties
	defines := func(settings param.Settings) []lang.Define {
		return append(keywords(pragmas, properties, settings, options.Defines), options.Defines...)
	}
	unit.Defines = defines(param.Settings{})
	p := r.pipeline(pass, pragmas)
	if next != nil {
		p.skipped = next.program.at
	}
	unit.Link = p.link
	return &Shader{Unit: unit, Properties: properties, Defines: defines}
}
