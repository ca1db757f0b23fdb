package cli

import (
	"cmp"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/export"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/shader"
)

type exportFlags struct {
	input        inputFlags
	to, output   string
	pipeline     string
	skybox, live bool
	noControls   bool
}

func exportCommand() *cobra.Command {
	var f exportFlags
	cmd := &cobra.Command{
		Use:   "export INPUT --to html|shadertoy|glsl|unity",
		Short: "Write a shader as one file for a browser or for Unity",
		Long: `Write a shader as one file for a browser or for Unity, with its includes and
macros resolved. GLSL and Unity's Cg are translated into each other.

  html       a page that plays every pass in WebGL 2, with its pictures and sliders, and needs no other file
  shadertoy  a mainImage to paste into Shadertoy; in a .json file, every tab with its channels
  glsl       a whole #version 300 es fragment shader, with glslCanvas's uniforms
  unity      a .shader for an unlit material or a skybox, with the parameters as its properties`,
		Example: "  welkin export sky --to html -o sky.html\n  welkin export seascape --to shadertoy\n  welkin export Water.shader --to glsl --set _Speed=2 -o water.frag\n" +
			"  welkin export skybox --to unity --skybox --pipeline urp -o Sky.shader",
		Args: oneInput,
	}
	choiceFlag(cmd, &f.to, "to", "", "write for `HOST`: html, shadertoy, glsl or unity (default: what -o means, if it ends in .html, .shader or .json)", "html", "shadertoy", "glsl", "unity")
	choiceFlag(cmd, &f.pipeline, "pipeline", "", "write for Unity's render `PIPELINE`: builtin (the default) or urp", "builtin", "urp")
	cmd.Flags().BoolVar(&f.skybox, "skybox", false, "write a Unity skybox, from the shader's mainCubemap")
	cmd.Flags().StringVarP(&f.output, "output", "o", standardOutput, "write to `FILE`, or - for standard output")
	cmd.Flags().BoolVar(&f.live, "live", false, "for --to glsl: keep the parameters as uniforms, for your page to set")
	cmd.Flags().BoolVar(&f.noControls, "no-controls", false, "for --to html: leave out the sliders and buttons, as for a background")
	f.input.addTo(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error { return f.run(args[0]) }
	return cmd
}

func (f *exportFlags) wantsJSON() bool { return strings.EqualFold(filepath.Ext(f.output), ".json") }

// hostsByExtension has the names of files that only one host can mean.
var hostsByExtension = map[string]string{".html": "html", ".shader": "unity", ".json": "shadertoy"}

func (f *exportFlags) check() error {
	f.to = cmp.Or(f.to, hostsByExtension[strings.ToLower(filepath.Ext(f.output))])
	switch {
	case f.to == "":
		return usagef("say what to write: --to html, shadertoy, glsl or unity")
	case f.to != "unity" && (f.skybox || f.pipeline != ""):
		return usagef("--skybox and --pipeline are for --to unity")
	case f.to != "glsl" && f.live:
		return usagef("--live is for --to glsl")
	case f.to != "html" && f.noControls:
		return usagef("--no-controls is for --to html")
	case f.to != "shadertoy" && f.wantsJSON():
		return usagef("a .json file holds a shader for Shadertoy: give --to shadertoy, or another name")
	}
	return f.input.refuseKeyframes()
}

// files returns what to write, with the output first.
func (f *exportFlags) files(program *shader.Program) ([]export.File, diag.List, error) {
	format := export.Shadertoy
	switch {
	case f.to == "unity":
		files, warnings, err := export.UnityFiles(f.output, program, export.UnityOptions{URP: f.pipeline == "urp", Skybox: f.skybox})
		if errors.Is(err, export.ErrNoPlaceForTables) {
			err = usagef("%v: give -o NAME.shader", err)
		}
		return files, warnings, err
	case f.to == "html":
		page, warnings, err := export.HTML(f.output, program, !f.noControls)
		return []export.File{page}, warnings, err
	case f.live:
		format = export.LiveGLSL
	case f.to == "glsl":
		format = export.GLSL
	case f.wantsJSON():
		format = export.ShadertoyJSON
	}
	text, warnings, err := export.Export(program, format)
	return []export.File{export.TextFile(f.output, text)}, warnings, err
}

func (f *exportFlags) run(input string) error {
	if err := f.check(); err != nil {
		return err
	}
	spec := shader.Spec{Goal: shader.ForEverything}
	if f.skybox {
		spec.Projection = host.Equirect
	}
	if f.to == "html" {
		// A page has a keyboard, on which no key is down at first.
		spec.Keys = func() *host.Keys { return new(host.Keys) }
	}
	program, err := f.input.loadInput(input, spec)
	if err != nil {
		return err
	}
	files, warnings, err := f.files(program)
	if err != nil {
		return err
	}
	warn(warnings)
	var paths []string
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	if err := refuseOverwrite(f.input.read, paths...); err != nil {
		return err
	} else if len(files) == 1 {
		return writeOutput(f.output, files[0].Write)
	}
	ctx, stop := interruptible()
	defer stop()
	return imageio.WriteFiles(paths, func(writers []io.Writer) error {
		for i, file := range files {
			if err := file.Write(ctx, writers[i]); err != nil {
				return err
			}
		}
		return nil
	})
}
