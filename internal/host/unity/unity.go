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

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
)

// Host reads ShaderLab or bare Cg. Its prelude works out Unity's variables from Shadertoy's uniforms.
var Host = host.Host{Recognise: func(s host.Source) bool { return Recognise(s.Name, s.Text) }, Read: read}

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

// read makes the image of the pass that is drawn. The error is a diag.List.
func read(b *host.Builder, source host.Source) error {
	b.Image = b.NewPass("")
	r := newReader(source.File)
	if r.log.Run(func() { r.load(b.Image, b.Options.Defines) }); len(r.log.Errors) > 0 {
		return r.log.Errors
	}
	return nil
}

// load fills in the image. A macro that is given may name a keyword of multi_compile or shader_feature, which then
// replaces the default.
func (r *reader) load(image *host.Pass, given []lang.Define) {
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
	unit := lang.Unit{Host: builtin("host.glsl") + builtin("camera.glsl"), Include: includer(image.Unit.Include)}
	if pass.program.keyword == "GLSLPROGRAM" {
		r.addGLSL(&unit, pass, p)
	} else {
		r.addCg(&unit, pass, p)
	}
	properties, own := r.properties, unit.Defines
	image.Defines = func(settings param.Settings) []lang.Define { // a property may switch a keyword
		return slices.Concat(own, keywords(pragmas, properties, settings, given), given)
	}
	unit.Defines = image.Defines(param.Settings{})
	image.Unit, image.Inputs, image.Channels = unit, sceneInputs(r.grabbed), nil
	for name, description := range cameraParameters {
		image.Annotations[name] = []param.Annotation{{At: r.log.Sources.Locate(root.word.At.Start), Description: description, Exposed: true}}
	}
	r.addProperties(image)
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
