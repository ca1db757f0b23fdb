package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/scene"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/render"
)

// inputFlags say how to read a shader.
type inputFlags struct {
	includeDirs, defines, settings []string
	media                          string
}

func (f *inputFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.settings, "set", nil, "override a constant, macro or uniform, as `NAME=VALUE`: 0.5, 1,0,0 or #ff8800")
	flags.StringArrayVarP(&f.includeDirs, "include", "I", nil, "look in `DIR` for #include files")
	flags.StringArrayVarP(&f.defines, "define", "D", nil, "define a macro, as `NAME[=VALUE]`")
	flags.StringVar(&f.media, "media", "", "look in `DIR` for the shader's textures")
}

// readInput reads an INPUT argument. A bare name is a scene's, unless a file has it.
func readInput(input string) (lang.File, error) {
	if input == "-" {
		return host.Read("<stdin>", os.Stdin)
	}
	if info, err := os.Stat(input); !strings.ContainsAny(input, `./\`) && (err != nil || info.IsDir() && slices.Contains(scene.Names(), input)) {
		text, err := scene.Source(input)
		if err != nil {
			return lang.File{}, fmt.Errorf("there is no file %q, and %w", input, err)
		}
		return lang.File{Name: input, Text: text}, nil
	}
	return host.ReadFile(input)
}

func (f *inputFlags) parse(file lang.File) (*host.Shader, error) {
	options := host.Options{IncludeDirs: f.includeDirs}
	for _, define := range f.defines {
		name, value, given := strings.Cut(define, "=")
		if !given {
			value = "1"
		}
		options.Defines = append(options.Defines, lang.Define{Name: name, Value: value})
	}
	return host.Parse(file, options)
}

// compile takes a shader from its text to runnable code, and prints its warnings.
func (f *inputFlags) compile(file lang.File, options render.Options) (*render.Renderer, error) {
	settings := new(param.Set)
	for _, assignment := range f.settings {
		if err := settings.Add(assignment); err != nil {
			return nil, usagef("--set %v", err)
		}
		options.Settings = settings
	}
	shader, err := f.parse(file)
	if err != nil {
		return nil, err
	}
	renderer, err := render.New(shader, options)
	if err != nil {
		return nil, err
	}
	if err := settings.Err(); err != nil {
		return nil, err
	}
	warn(renderer.Warnings)
	return renderer, nil
}

func (f *inputFlags) load(input string, options render.Options) (*render.Renderer, error) {
	file, err := readInput(input)
	if err != nil {
		return nil, err
	}
	return f.compile(file, options)
}

// oneInput checks the arguments of a command that takes a single shader.
func oneInput(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return usagef("%s takes one INPUT, a scene, a shader's file or - for standard input, but was given %d", cmd.Name(), len(args))
	}
	return nil
}
