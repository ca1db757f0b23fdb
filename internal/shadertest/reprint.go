package shadertest

import (
	"context"
	"fmt"
	"strings"

	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/lower"
	"github.com/welkin-gfx/welkin/internal/lang/printer"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// reprinted returns an edit that prints each pass, and compiles that text in its place.
func reprinted(options printer.Options) shader.Edit {
	return shader.Edit{Tree: func(_ *shader.Pass, checked *lang.Result) (*lang.Result, error) {
		// The renderer binds by name, so the copy's variables take back their old ones.
		originals, inputs, options := map[string]*tree.Var{}, "", options
		options.Sources, options.Entry = checked.Sources, "welkin_main"
		options.Input = func(v *tree.Var) string {
			if strings.HasPrefix(v.Name, "gl_") {
				return v.Name
			}
			name := fmt.Sprint("welkin_in", len(originals))
			originals[name], inputs = v, inputs+fmt.Sprintf("flat in %s %s;\n", v.Type, name)
			return name
		}
		printed, err := printer.Print(checked.Program, options)
		if err != nil {
			return nil, err
		}
		text := fmt.Sprintf("%s%s%sout vec4 welkin_colour;\nvoid main() {\nwelkin_main();\nif (%s) discard;\nwelkin_colour = %s;\n}\n",
			printed.Header, inputs, printed.Source, printed.Discarded, printed.Colour)
		again, err := lang.Compile(lang.Unit{Files: []lang.File{{Name: "printed.glsl", Text: []byte(text)}}, Evaluate: lower.Constants(nil)})
		if err != nil {
			return nil, fmt.Errorf("%w\n%s", err, text)
		}
		for _, u := range printed.Uniforms {
			originals[u.Name] = u.Var
		}
		for _, s := range printed.Samplers {
			originals[s.Printed] = &tree.Var{Name: s.Name}
		}
		for _, v := range again.Program.Globals {
			if original := originals[v.Name]; original != nil {
				v.Name, v.Init = original.Name, original.Init
			}
		}
		return again, nil
	}}
}

// DrawReprinted draws a program in floats, after each of its passes has been printed and compiled again.
func DrawReprinted(ctx context.Context, program *shader.Program, options printer.Options, frame render.Frame) (imageio.Picture, error) {
	picture := imageio.NewPicture(frame.Width, frame.Height, true)
	program, err := program.Edited(reprinted(options), program.Spec.Settings)
	if err != nil {
		return picture, err
	}
	r, err := render.New(program, render.Options{Floats: true})
	if err != nil {
		return picture, err
	}
	return picture, r.Draw(ctx, frame, picture)
}
