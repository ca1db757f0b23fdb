// Package unity reads Unity's shaders: a ShaderLab file, or the bare Cg that tutorials print.
//
// It picks one pass, and hands the compiler that pass's stretches of the file, so that messages have
// the file's own lines. Unity's variables and functions, and then the properties, are libraries in
// scopes around the shader. Once the shader has been checked, link writes a main that runs the vertex
// function at the corners of a quad that fills the picture, and the fragment function between them. A GLSLPROGRAM is
// linked in glsl.go.
package unity

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
)

// A Shader is the pass that is drawn.
type Shader struct {
	Unit       lang.Unit
	Properties []Property
	Grabbed    []string      // the textures that a GrabPass would fill
	Start      diag.Location // of the file's first word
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
	root := r.document()
	pass, next := r.choosePass(root)
	if pass.program.keyword == "" {
		r.properties = []Property{{Name: "_MainTex", Kind: Texture2D, Default: textureColour("white")}}
	}
	var pragmas []pragma
	for _, code := range pass.code() {
		pragmas = append(pragmas, code.pragmas...)
	}
	p := r.pipeline(pass, pragmas)
	if next != nil {
		p.skipped = next.program.at
	}
	unit := lang.Unit{Host: builtin("host.glsl") + builtin("camera.glsl"), Include: includer(options.Include)}
	if pass.program.keyword == "GLSLPROGRAM" {
		r.addGLSL(&unit, pass, p)
	} else {
		r.addCg(&unit, pass, p)
	}
	properties, own := r.properties, unit.Defines
	defines := func(settings param.Settings) []lang.Define {
		return slices.Concat(own, keywords(pragmas, properties, settings, options.Defines), options.Defines)
	}
	unit.Defines = defines(param.Settings{})
	return &Shader{Unit: unit, Properties: properties, Grabbed: r.grabbed, Start: r.log.Sources.Locate(root.word.At.Start), Defines: defines}
}

func (r *reader) addCg(unit *lang.Unit, pass *block, p pipeline) {
	unit.Dialect, unit.Link = lang.Cg, p.link
	unit.Host += "layout(location = 0) out vec4 welkin_colour;\n"
	unit.Libraries, unit.Files = []string{builtin("library.cg") + builtin("colour.cg")}, []lang.File{header("HLSLSupport.cginc")}
	if pass.program.keyword == "" {
		unit.Libraries, unit.Files = append(unit.Libraries, builtin("bare.cg")), append(unit.Files, header("UnityCG.cginc"))
	}
	unit.Libraries = append(unit.Libraries, declarations(r.properties, lang.Cg))
	for _, code := range pass.code() {
		unit.Files = append(unit.Files, lang.File{Name: r.file.Name, Text: r.file.Text[:code.end], Start: code.start})
	}
}
