package cli

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang"
)

// inputFlags say how to read a shader.
type inputFlags struct {
	includeDirs, defines []string
	media                string
}

func (f *inputFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVarP(&f.includeDirs, "include", "I", nil, "look in `DIR` for #include files")
	flags.StringArrayVarP(&f.defines, "define", "D", nil, "define a macro, as `NAME[=VALUE]`")
	flags.StringVar(&f.media, "media", "", "look in `DIR` for the shader's textures")
}

// readInput reads an INPUT argument.
func readInput(input string) (lang.File, error) {
	if input == "-" {
		return host.Read("<stdin>", os.Stdin)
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

func (f *inputFlags) load(input string) (*host.Shader, error) {
	file, err := readInput(input)
	if err != nil {
		return nil, err
	}
	return f.parse(file)
}

// oneInput checks the arguments of a command that takes a single shader.
func oneInput(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return usagef("%s takes one INPUT, a shader's file or - for standard input, but was given %d", cmd.Name(), len(args))
	}
	return nil
}
