package shader

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/welkin-gfx/welkin/internal/budget"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/hosts"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
)

// hinted adds to a unit's errors the advice that takes more than the language to give.
func hinted(err error, unit lang.Unit) error {
	list, _ := errors.AsType[diag.List](err)
	if len(list) == 0 {
		return err
	}
	own := unit.Files[len(unit.Files)-1]
	code := host.WithoutComments(own.Text)
	switch isGLSL := unit.Dialect != lang.Cg; {
	case isGLSL && setsPosition().Match(code) && !drawsPixels().Match(code):
		// Its other errors would only mislead.
		at := list[0]
		at.Message, at.Code, at.Fix = "this is a vertex shader, and welkin draws fragment shaders", diag.Unsupported, nil
		at.Notes = []diag.Note{{Message: "give the file that goes with it and sets the colour, which often ends in .frag or .fs"}}
		return diag.List{at}
	case isGLSL && cgWords().Match(code) && !glslWords().Match(code):
		list[0] = list[0].With(diag.Note{Message: "this looks like Cg or HLSL, so end the file's name with .hlsl; to be drawn, its statements go in " +
			"float4 frag(v2f_img i) : SV_Target { ... }, after #include \"UnityCG.cginc\""})
		return list
	}
	shaped := false
	for i, d := range list {
		switch {
		case d.Code == diag.SamplerShape && !shaped && slices.Contains(host.ChannelNames[:], d.Subject):
			list[i], shaped = d.With(diag.Note{Message: "a channel is 2D unless a cubemap or a volume is bound to it, as in --channel 0=sky.png,cube"}), true
		case d.Code == diag.Undeclared && strings.HasPrefix(strings.ToLower(d.Subject), "wk") && !host.InLibrary(d.Location.File):
			list[i] = hintAtInclude(d, unit)
		}
	}
	return list
}

var (
	setsPosition = syntax.Pattern(`\bgl_Position\b`)
	drawsPixels  = syntax.Pattern(`\b(gl_Frag\w+|mainImage|FRAGMENT)\b`)
	cgWords      = syntax.Pattern(`\b(float|half|fixed)[234]\b`)
	glslWords    = syntax.Pattern(`\bvec[234]\b`)
)

// hintAtInclude names the library's file that declares what is missing, in place of any guess at a misspelling.
func hintAtInclude(d diag.Diagnostic, unit lang.Unit) diag.Diagnostic {
	declared := libraryFiles()
	file := declared[d.Subject]
	if file == "" {
		if near := diag.Suggest(d.Subject, slices.Sorted(maps.Keys(declared))); near != "" && d.Fix == nil {
			return d.With(diag.Note{Message: fmt.Sprintf("did you mean '%s', from <%s>?", near, declared[near])})
		}
		return d
	}
	if d.Fix != nil {
		d.Notes, d.Fix = d.Notes[1:], nil
	}
	if unit.Dialect == lang.Cg && file != "welkin/test.glsl" {
		return d.With(diag.Note{Message: "it is in the library, which is GLSL; welkin export --to unity translates a shader that uses it"})
	}
	directive := "#include <" + file + ">"
	if i := slices.IndexFunc(unit.Files, func(f lang.File) bool { return f.Name == d.Location.File }); i >= 0 {
		at := diag.Location{File: d.Location.File, Line: IncludeLine(unit.Files[i], d.Location.Line), Column: 1}
		d.Fix = &diag.Fix{Title: "add " + directive, Location: at, End: at, Text: directive + "\n"}
	}
	return d.With(diag.Note{Message: "it is in the library: add " + directive + " above it"})
}

// heading matches what must come before any #include: the opening comment, and the lines that set up the language or the library.
var heading = syntax.Pattern(`(?m)\A\s*/\*(?s:.*?)\*/.*\n|\A([ \t]*//.*\n)+|^[ \t]*(#[ \t]*(version|extension|define[ \t]+WK_\w*)|precision)\b.*\n(\s*#[ \t]*endif.*\n)*`)

// IncludeLine returns the first line of a file at which an #include can go, if it is to come before some line.
func IncludeLine(file lang.File, before int) int {
	text, _ := syntax.Decode(file.Text) // it has been compiled
	lineAt := func(offset int) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }
	line := lineAt(file.Start)
	if bytes.Contains(text[bytes.LastIndexByte(text[:file.Start], '\n')+1:file.Start], []byte("PROGRAM")) {
		line++ // Unity's code begins on the line after its keyword
	}
	for _, match := range heading().FindAllIndex(text, -1) {
		if after := lineAt(match[1]); after <= before {
			line = max(line, after)
		}
	}
	return line
}

// libraryFiles gives the file that declares each of the library's public names. The compiler reads it all, since
// macros write some of its functions.
var libraryFiles = sync.OnceValue(func() map[string]string {
	found := map[string]string{}
	parsed, _ := hosts.Read(host.Library(), host.Options{}) // it is built in, and tested
	text := parsed.Image.Unit
	text.Expression = Expression{}.declared()
	library, _, _ := check(text, param.Settings{}, new(budget.Budget))
	add := func(name, file string) {
		if found[name] == "" && host.InLibrary(file) && !strings.HasPrefix(name, "wk_") && !strings.HasSuffix(name, "_GLSL") {
			found[name] = file
		}
	}
	for _, f := range library.Program.Functions {
		add(f.Name, library.Sources.Locate(f.At.Start).File)
	}
	for _, v := range library.Program.Globals {
		add(v.Name, library.Sources.Locate(v.At.Start).File)
	}
	definition := regexp.MustCompile(`(?m)^(?:struct|#define) (\w+)`)
	for _, file := range library.Sources.Files() {
		for _, match := range definition.FindAllSubmatch(file.Text, -1) {
			add(string(match[1]), file.Name)
		}
	}
	return found
})

// needsProjection reports whether an error from compiling says that the image has only rays to draw by.
func needsProjection(shader *host.Shader, err error) bool {
	list, _ := errors.AsType[diag.List](err)
	return len(list) == 1 && list[0].Code == diag.NoEntry && shader.Image != nil && shader.Image.HasRays()
}

// hintAtProjection replaces the usual advice, which is to write a mainImage.
func hintAtProjection(err error) error {
	list, _ := errors.AsType[diag.List](err)
	list[0].Notes = []diag.Note{{Message: "mainCubemap and mainVR are drawn by --projection equirect or --projection cube"}}
	return list
}
