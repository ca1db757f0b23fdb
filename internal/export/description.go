package export

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/types"
	"github.com/welkin-gfx/welkin/internal/shader"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// A Description is a program as the WebGL 2 player takes it, in JSON. Its fields are explained beside the player, in
// internal/studio/web/src/webgl/description.ts. It always travels with its player, so it has no version.
type Description struct {
	Passes     []webPass      `json:"passes"`
	Image      int            `json:"image"`
	Sound      *int           `json:"sound,omitempty"`
	Pictures   []webPicture   `json:"pictures"`
	Parameters []webParameter `json:"parameters"`
}

type webForm struct {
	Shape   string `json:"shape"`
	Format  string `json:"format"`
	Mipmaps bool   `json:"mipmaps"`
}

type webPass struct {
	webForm
	Name      string   `json:"name"`
	Code      *webCode `json:"code,omitempty"`
	Size      any      `json:"size"`
	Steps     any      `json:"steps"`
	Measure   *webCode `json:"measure,omitempty"`
	Discarded string   `json:"discarded,omitempty"`
}

type webParameter struct {
	Name        string  `json:"name"`
	Description string  `json:"description"`
	Kind        string  `json:"kind"`
	Value       numbers `json:"value"`
	Range       numbers `json:"range,omitempty"`
}

// numbers may be infinite, which JavaScript reads from a number that is too large. A NaN becomes zero.
type numbers []float64

func (list numbers) MarshalJSON() ([]byte, error) {
	text := []byte{'['}
	for i, x := range list {
		if i > 0 {
			text = append(text, ',')
		}
		switch {
		case math.IsNaN(x):
			text = append(text, '0')
		case math.IsInf(x, 0):
			text = fmt.Appendf(text, "%.0fe999", math.Copysign(1, x))
		default:
			text = strconv.AppendFloat(text, x, 'g', -1, 64)
		}
	}
	return append(text, ']'), nil
}

// A describer gathers what a program's picture and its sound need.
type describer struct {
	exporter
	draft bool
	// A pass whose size alone is asked for is not in the program's list, so passes are known by their Order.
	passes   map[int]*shader.Pass
	orders   []int
	drawn    map[int]*shader.Pass
	pictures []*shader.Picture
	// offered are the parameters that can be live, and values has those that some pass has turned out to read.
	offered []shader.Parameter
	values  map[string]numbers
}

// Describe returns a program for the player, and what the player cannot keep of it.
func Describe(program *shader.Program) (*Description, diag.List, error) {
	return describeProgram(program, nil)
}

// DescribeDraft is Describe for a shader that is being edited, and so may have an endless loop: its code counts their
// steps. If the player already has the pictures, as has reports, their texels are left out.
func DescribeDraft(program *shader.Program, has func([]*shader.Picture) bool) (*Description, error) {
	description, _, err := describeProgram(program, has)
	return description, err
}

func describeProgram(program *shader.Program, hasPictures func([]*shader.Picture) bool) (*Description, diag.List, error) {
	if program.Image == nil {
		return nil, nil, fmt.Errorf("%s has sound but no picture; render it to a .wav file, or export it --to shadertoy", program.Shader.Name)
	}
	d := &describer{exporter: exporter{program: program}, passes: map[int]*shader.Pass{}, drawn: map[int]*shader.Pass{}, values: map[string]numbers{}}
	addDrawn(d.drawn, program.Image)
	addDrawn(d.drawn, program.Sound)
	for _, p := range d.drawn {
		for _, other := range passesReadBy(p) {
			d.passes[other.Order] = other
		}
	}
	maps.Copy(d.passes, d.drawn)
	d.draft = hasPictures != nil
	d.orders = slices.Sorted(maps.Keys(d.passes))
	d.offered = mayVary(program)

	result := &Description{Image: d.indexOf(program.Image), Parameters: []webParameter{}}
	if program.Sound != nil {
		result.Sound = new(d.indexOf(program.Sound))
	}
	for _, order := range d.orders {
		pass, err := d.pass(d.passes[order])
		if err != nil {
			return nil, nil, err
		}
		result.Passes = append(result.Passes, pass)
	}
	var err error
	if result.Pictures, err = d.packPictures(d.draft && hasPictures(d.pictures)); err != nil {
		return nil, nil, err
	}
	for _, p := range program.Parameters() {
		if value := d.values[p.Name]; value != nil {
			result.Parameters = append(result.Parameters, webParameter{p.Name, p.Description, kindOf(p), value, p.Range})
		} else if p.IsMarked() && !program.IsLive(p.Name) && !host.IsBuiltIn(p.At.File) {
			d.warnf("'%s' is not live in the page; choose its value with --set, or make it a uniform", p.Name)
		}
	}
	return result, d.warnings, nil
}

func (d *describer) indexOf(p *shader.Pass) int { return slices.Index(d.orders, p.Order) }

func (d *describer) pass(p *shader.Pass) (pass webPass, err error) {
	pass = webPass{webForm: formOf(p.Form()), Name: p.Name, Size: "picture"}
	layout, steps, err := p.Plan(stillFrame.Width, stillFrame.Height)
	if err != nil {
		return pass, err
	}
	d.checkSize(p, layout)
	if pass.Steps = steps; p.HasFixedSize() || layout.Shape == texture.Cube {
		pass.Size = [3]int{layout.Width, layout.Height, layout.Depth}
	} else if p.Size != nil {
		pass.Size = "measured"
	}
	if p.Declared != nil && p.Declared.Steps != nil && !p.Declared.Steps.IsConst() {
		pass.Steps = "measured"
	}
	if pass.Size == "measured" || pass.Steps == "measured" {
		if pass.Measure, err = d.measure(p); err != nil {
			return pass, err
		}
	}
	if d.drawn[p.Order] == nil {
		return pass, nil
	}
	if p.Retains() && p != d.program.Image && p != d.program.Sound {
		pass.Discarded = "kept"
	} else if p.Discards {
		pass.Discarded = "zero"
	}
	pass.Code, err = d.code(p)
	return pass, err
}

func formOf(layout texture.Layout) webForm {
	form := webForm{[...]string{texture.Flat: "flat", texture.Volume: "volume", texture.Cube: "cube"}[layout.Shape], "float", layout.Mipmapped}
	if layout.Format == texture.Bytes {
		form.Format = "byte"
	} else if layout.Half {
		form.Format = "half"
	}
	return form
}

func kindOf(p shader.Parameter) string {
	switch kind := p.Type.Kind; {
	case kind == types.KindBool:
		return "bool"
	case p.Whole || kind == types.KindInt || kind == types.KindUint:
		return "whole"
	case p.Colour && kind == types.KindFloat && p.Type.IsVector() && p.Type.Size >= 3:
		return "colour"
	}
	return "float"
}
