package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/hosts"
	"github.com/welkin-gfx/welkin/internal/host/scene"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/shader"
	"github.com/welkin-gfx/welkin/internal/sun"
)

// inputFlags say how to read a shader.
type inputFlags struct {
	includeDirs, defines, settings []string
	channels                       []string
	media, shader                  string
	sun                            sunFlag
	ease                           string   // of keyframes, if the command has them
	read                           []string // the files of every shader that has been loaded
}

func (f *inputFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.settings, "set", nil, "change a uniform, constant or macro, as `NAME=VALUE`; a value is like 0.5, 1,0,0 or #ff8800")
	flags.Var(&f.sun, "sun", "set sunHeight and sunBearing for a place and a time, as `LAT,LON,TIME`: 51.5,0,2025-06-21T18:30:00Z")
	f.addSourceFlags(cmd)
	flags.StringArrayVar(&f.channels, "channel", nil, "bind a texture, as `NAME=SOURCE`: 0=photo.jpg, 0=photo.jpg,clamp or, for Buffer A, A:0=self")
	flags.StringVar(&f.shader, "shader", "", "take the shader with this `ID`, if Shadertoy's JSON holds several")
}

// addSourceFlags adds those that can apply to many shaders at once.
func (f *inputFlags) addSourceFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVarP(&f.includeDirs, "include", "I", nil, "look in `DIR` for #include files, and let the shader read from it")
	flags.StringArrayVarP(&f.defines, "define", "D", nil, "define a macro, as `NAME[=VALUE]`")
	flags.StringVar(&f.media, "media", "", "look in `DIR` for Shadertoy's textures")
}

// addEase is for a command that takes keyframes.
func (f *inputFlags) addEase(cmd *cobra.Command) {
	choiceFlag(cmd, &f.ease, "ease", "linear", "move --set between keyframes along this `CURVE`: linear or smooth", "linear", "smooth")
}

// words returns the flags as another command would be given them.
func (f *inputFlags) words() (words []string) {
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				words = append(words, flag, value)
			}
		}
	}
	add("-I", f.includeDirs...)
	add("-D", f.defines...)
	add("--sun", f.sun.text)
	add("--set", f.settings...)
	add("--channel", f.channels...)
	add("--media", f.media)
	add("--shader", f.shader)
	return words
}

// openInput reads an INPUT argument.
func openInput(input string) (host.Source, error) {
	if input == "-" {
		file, err := host.Read("<stdin>", os.Stdin)
		return host.Source{File: file}, err
	}
	if text, err := scene.Named(input); text != nil || err != nil {
		return host.Source{File: lang.File{Name: input, Text: text}}, err
	}
	return host.Open(input)
}

func (f *inputFlags) hostOptions() (host.Options, error) {
	options := host.Options{IncludeDirs: f.includeDirs, MediaDir: f.media, ShaderID: f.shader}
	for _, define := range f.defines {
		name, value, given := strings.Cut(define, "=")
		if !given {
			value = "1"
		}
		options.Defines = append(options.Defines, lang.Define{Name: name, Value: value})
	}
	for _, text := range f.channels {
		channel, err := host.ParseChannel(text)
		if err != nil {
			return options, usagef("--channel %q: %v", text, err)
		}
		options.Channels = append(options.Channels, channel)
	}
	return options, nil
}

func (f *inputFlags) parseSettings() (param.Settings, error) {
	if f.sun.Moves() && f.sun.film.Frames == 0 {
		return param.Settings{}, usagef("--sun with two times moves over a film, which render makes with --duration SECONDS or --frames K")
	}
	settings, err := param.Settings{Smooth: f.ease == "smooth"}.With(f.assignments()...)
	if err != nil {
		return settings, usagef("--set %v", err)
	}
	return settings, nil
}

// refuseKeyframes is for a command that makes no film.
func (f *inputFlags) refuseKeyframes() error {
	for _, assignment := range f.settings {
		if settings, _ := param.Parse(assignment); settings.Moves() {
			return usagef("--set %s moves over a film, which only render makes: give one value", assignment)
		}
	}
	_, err := f.parseSettings()
	return err
}

// settle adds the settings to a spec.
func (f *inputFlags) settle(spec shader.Spec) (_ shader.Spec, err error) {
	if f.sun.text != "" {
		spec.Optional = []string{sun.HeightName, sun.BearingName}
	}
	spec.Settings, err = f.parseSettings()
	return spec, err
}

// complete adds all the flags to a spec.
func (f *inputFlags) complete(spec shader.Spec) (_ shader.Spec, err error) {
	keys := spec.Keys
	if spec.Options, err = f.hostOptions(); err != nil {
		return spec, err
	}
	spec.Keys = keys
	return f.settle(spec)
}

// load compiles a spec with the flags, and prints the warnings.
func (f *inputFlags) load(spec shader.Spec) (*shader.Program, error) {
	spec, err := f.complete(spec)
	if err != nil {
		return nil, err
	}
	parsed, err := hosts.Read(spec.Source, spec.Options)
	if err != nil {
		return nil, err
	}
	return f.compile(parsed, spec)
}

// compile is load for a shader that its host has read already.
func (f *inputFlags) compile(parsed *host.Shader, spec shader.Spec) (*shader.Program, error) {
	spec, err := f.settle(spec)
	if err != nil {
		return nil, err
	}
	program, err := shader.Compile(parsed, spec)
	if err != nil {
		return nil, err
	}
	if err := f.checkSun(program); err != nil {
		return nil, err
	}
	f.read = append(f.read, program.Shader.Files()...)
	// A bearing from --sun is right whether the shader counts from 0 or from -180.
	warn(slices.DeleteFunc(slices.Clone(program.Warnings), func(d diag.Diagnostic) bool {
		return f.sun.text != "" && d.Code == diag.Parameter && d.Subject == sun.BearingName
	}))
	return program, nil
}

// loadInput is load for an INPUT argument.
func (f *inputFlags) loadInput(input string, spec shader.Spec) (_ *shader.Program, err error) {
	if spec.Source, err = openInput(input); err != nil {
		return nil, err
	}
	return f.load(spec)
}
