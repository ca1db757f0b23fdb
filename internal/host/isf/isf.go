// Package isf reads the Interactive Shader Format, version 2 and version 1.
//
// The file is compiled once for each of its passes, with PASSINDEX as a constant. The header's inputs are declared in a
// scope round the shader, as uniforms with their defaults, so they are parameters like any other.
package isf

import (
	"bytes"
	_ "embed"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/uniform"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// Host is any program that plays ISF.
var Host = host.Host{Recognise: recognise, Read: read}

//go:embed prelude.glsl
var prelude string

var uniforms = uniform.Names{
	"welkin_picture": uniform.Resolution, "TIME": uniform.Time, "FRAMEINDEX": uniform.Frame,
	"welkin_delta": uniform.TimeDelta, "welkin_date": uniform.Date,
}

var macros = []lang.Define{
	{Name: "vv_FragNormCoord", Value: "isf_FragNormCoord"}, {Name: "vv_vertShaderInit", Value: "isf_vertShaderInit"},
	{Name: "gl_Position", Value: "welkin_position"},
}

// A reader holds the pass that each of the file's passes is a copy of.
type reader struct {
	*host.Builder
	*header
	whole        *host.Pass
	code         []byte          // of both shaders
	declarations strings.Builder // of the inputs and the images
	declared     map[string]bool
	defaults     map[string]float64 // of the inputs that are one number
}

func read(b *host.Builder, source host.Source) error {
	h, err := readHeader(source.File)
	if err != nil {
		return err
	}
	r := &reader{Builder: b, header: h, whole: b.NewOwnPass(source.File, prelude, uniforms), code: source.Text, declared: map[string]bool{}, defaults: map[string]float64{}}
	r.whole.Unit.Defines = append(r.whole.Unit.Defines, macros...)
	b.Sampling = host.Channel{Filter: new(texture.Linear), Wrap: new(texture.Clamp)}
	clear(b.Aliases)
	for _, step := range []func() error{r.findVertexShader, r.addInputs, r.addImported, r.addPasses} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// maxNames bounds the inputs, the images and the targets together.
const maxNames = 1024

var identifier = syntax.Pattern(`^[A-Za-z_]\w*$`)

// declare adds a uniform, unless the header has had that name already.
func (r *reader) declare(typ, name, value string) error {
	switch {
	case !identifier().MatchString(name):
		return r.errorAbout(name, "%.40q cannot be a name in GLSL, which has only letters, digits and underscores", name)
	case len(r.declared) == maxNames:
		return r.errorAbout(name, "the header has more names than the limit of %d", maxNames)
	case r.declared[name]:
		return nil
	}
	r.declared[name] = true
	fmt.Fprintf(&r.declarations, "uniform %s %s%s;\n", typ, name, value)
	if typ == "sampler2D" && bytes.Contains(r.code, []byte("_"+name+"_")) {
		// The reference host declares these for its own use, and some files read them.
		fmt.Fprintf(&r.declarations, "vec2 _%s_imgSize = IMG_SIZE(%[1]s);\nvec4 _%[1]s_imgRect = vec4(0.0, 0.0, _%[1]s_imgSize);\nconst bool _%[1]s_flip = false;\n", name)
	}
	return nil
}

func (r *reader) addImported() error {
	folder := filepath.Dir(r.Name)
	for _, name := range slices.Sorted(maps.Keys(r.Imported)) {
		var key host.MediaKey
		switch path := r.Imported[name].Path.(type) {
		case string:
			key.Path, key.Flip = host.Beside(folder, path), true
		case []any:
			if len(path) == texture.CubeFaces {
				for i, face := range path {
					key.Faces[i] = host.Beside(folder, fmt.Sprint(face))
				}
				key.Path, key.Shape = key.Faces[0], texture.Cube
			}
		}
		if key.Path == "" {
			return r.errorAbout(name, "the PATH of %.40q must be a file, or the six files of a cubemap", name)
		} else if err := r.declare(key.Shape.SamplerType(), name, ""); err != nil {
			return err
		}
		r.whole.Inputs[name] = host.Input{Media: r.FileMedia(key), Filter: texture.Linear, Wrap: texture.Clamp}
	}
	return nil
}
