package studio

import (
	"maps"
	"regexp"
	"slices"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/types"
	"github.com/welkin-gfx/welkin/internal/shader"
)

const maxControls = 200

// A control describes a parameter to the page, which gives it sliders, a colour picker or a tick box.
type control struct {
	Name        string    `json:"name"`
	Type        string    `json:"type"`
	Kind        string    `json:"kind"` // number, whole, colour or switch
	Range       []float64 `json:"range,omitempty"`
	Description string    `json:"description"`
	Marked      bool      `json:"marked"` // by its author, so it comes first
	Live        bool      `json:"live"`   // it can change with no compiling
	File        string    `json:"file"`
	// Numerals are the numbers in the File that the control rewrites. If there are none, it gives a setting, and starts
	// from the Default.
	Numerals []numeral `json:"numerals"`
	Default  []float64 `json:"default,omitempty"`
	// Macro gives a parameter of the library its value. The Numerals are then those of its definition. If there are
	// none, the control adds a definition to the File.
	Macro string `json:"macro,omitempty"`
}

type numeral struct {
	Line   int `json:"line"`
	Column int `json:"column"`
	Length int `json:"length"`
}

var (
	namesPi     = regexp.MustCompile(`(?i)^(M_|TWO_?|HALF_?)?(PI|TAU)_?\d?$`)
	namesColour = regexp.MustCompile(`(?i)col|tint|rgb`)
)

func controlsOf(program *shader.Program) []control {
	controls, unset := []control{}, program.Unset()
	parameters := program.Parameters()
	for _, p := range parameters {
		// With two declarations, an edit of one would not do what a setting does. Nobody wants to change pi.
		if p.Repeated || namesPi.MatchString(p.Name) || !p.Type.IsScalar() && !p.Type.IsVector() || p.Variable && !p.IsMarked() {
			continue
		}
		c := control{Name: p.Name, Type: p.Type.Name, Kind: kindOf(p), Range: p.Range, Description: p.Description, Marked: p.IsMarked(), Live: program.IsLive(p.Name), File: p.At.File, Numerals: []numeral{}}
		switch isSet := program.Spec.Settings.Text(p.Name) != ""; {
		case p.Numerals != nil && !host.IsBuiltIn(p.At.File):
			c.rewrites(p)
		case c.useMacro(program, p, parameters):
		case p.Live && p.IsMarked(), p.Bare && (isSet || slices.Contains(unset, p.Name)):
			c.Default = p.Default
		default:
			continue
		}
		// JSON has no way to write a default such as 1.0 / 0.0.
		if !slices.ContainsFunc(c.Default, func(x float64) bool { return x-x != 0 }) {
			controls = append(controls, c)
		}
		if len(controls) == maxControls {
			break
		}
	}
	// One control serves a parameter and its macro.
	macros := map[string]bool{}
	for _, c := range controls {
		macros[c.Macro] = true
	}
	return slices.DeleteFunc(controls, func(c control) bool { return macros[c.Name] })
}

// rewrites points the control at the numbers of a parameter's value.
func (c *control) rewrites(p shader.Parameter) {
	c.File = p.At.File
	for _, n := range p.Numerals {
		c.Numerals = append(c.Numerals, numeral{n.At.Line, n.At.Column, len(n.Text)})
	}
}

// useMacro makes the control of a library's parameter edit the macro that gives it its value, so that it is saved
// with the shader. It reports false if no one definition would serve.
func (c *control) useMacro(program *shader.Program, p shader.Parameter, all []shader.Parameter) bool {
	library, err := host.ReadLibrary(p.At.File)
	if err != nil {
		return false
	}
	found := regexp.MustCompile(`(?m)^uniform \w+ ` + p.Name + ` = (WK_\w+);`).FindSubmatch(library.Text)
	if found == nil {
		return false
	}
	macro := string(found[1])
	if i := slices.IndexFunc(all, func(m shader.Parameter) bool { return m.Name == macro }); i >= 0 && all[i].Numerals != nil && !all[i].Repeated {
		c.Macro = macro
		c.rewrites(all[i])
		return true
	}
	first := map[string]bool{} // the file that begins each text that has the parameter
	for _, unit := range program.Units {
		for _, file := range unit.Sources.Files() {
			if file.Name == p.At.File {
				first[unit.Text.Files[0].Name] = true
			} else if !host.InLibrary(file.Name) && regexp.MustCompile(`#\s*define\s+`+macro+`\b`).Match(file.Text) {
				return false
			}
		}
	}
	if len(first) != 1 || slices.ContainsFunc(program.Spec.Defines, func(d lang.Define) bool { return d.Name == macro }) {
		return false
	}
	c.Macro, c.File, c.Default = macro, slices.Collect(maps.Keys(first))[0], p.Default
	return true
}

func kindOf(p shader.Parameter) string {
	looksColoured := namesColour.MatchString(p.Name) && slices.Min(p.Default) >= 0 && slices.Max(p.Default) <= 1
	switch {
	case p.Type.Kind == types.KindBool:
		return "switch"
	case p.Whole || p.Type.Kind != types.KindFloat:
		return "whole"
	case p.Type.Size >= 3 && len(p.Numerals) != 1 && (p.Colour || looksColoured):
		return "colour"
	}
	return "number"
}
