package cli

import (
	"context"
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
			"  welkin export seascape --to unity --skybox --pipeline urp -o Seascape.shader",
		Args: oneInput,
	}
	choiceFlag(cmd, &f.to, "to", "", "write for `HOST`: html, shadertoy, glsl or unity", "html", "shadertoy", "glsl", "unity")
	choiceFlag(cmd, &f.pipeline, "pipeline", "", "write for Unity's render `PIPELINE`: builtin (the default) or urp", "builtin", "urp")
	cmd.Flags().BoolVar(&f.skybox, "skybox", false, "write a Unity skybox, from the shader's mainCubemap")
	cmd.Flags().StringVarP(&f.output, "output", "o", standardOutput, "write to `FILE`, or - for standard output")
	cmd.Flags().BoolVar(&f.live, "live", false, "for --to glsl: keep the parameters as uniforms, for your page to set")
	cmd.Flags().BoolVar(&f.noControls, "no-controls", false, "for --to html: leave out the sliders and buttons, as for a background")
	f.input.addTo(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error { return f.run(args[0]) }
	return cmd
}

// An exportWriter returns a program's files for one host, and warnings.
type exportWriter func(*shader.Program) ([]export.File, diag.List, error)

func (f *exportFlags) writer() (exportWriter, error) {
	as := func(format export.Format) (exportWriter, error) {
		return func(p *shader.Program) ([]export.File, diag.List, error) {
			text, warnings, err := export.Export(p, format)
			return []export.File{export.TextFile(f.output, text)}, warnings, err
		}, nil
	}
	switch json := strings.EqualFold(filepath.Ext(f.output), ".json"); {
	case f.to == "":
		return nil, usagef("say what to write: --to html, shadertoy, glsl or unity")
	case f.to != "unity" && (f.skybox || f.pipeline != ""):
		return nil, usagef("--skybox and --pipeline are for --to unity")
	case f.to != "glsl" && f.live:
		return nil, usagef("--live is for --to glsl")
	case f.to != "html" && f.noControls:
		return nil, usagef("--no-controls is for --to html")
	case f.to == "shadertoy" && json:
		return as(export.ShadertoyJSON)
	case f.to == "shadertoy":
		return as(export.Shadertoy)
	case json:
		return nil, usagef("a .json file holds a shader for Shadertoy: give --to shadertoy, or another name")
	case f.live:
		return as(export.LiveGLSL)
	case f.to == "glsl":
		return as(export.GLSL)
	case f.to == "unity":
		return f.unity, nil
	}
	return f.html, nil
}

func (f *exportFlags) html(program *shader.Program) ([]export.File, diag.List, error) {
	page, warnings, err := export.HTML(f.output, program, !f.noControls)
	return []export.File{page}, warnings, err
}

func (f *exportFlags) unity(program *shader.Program) ([]export.File, diag.List, error) {
	text, tables, warnings, err := export.Unity(program, export.UnityOptions{URP: f.pipeline == "urp", Skybox: f.skybox})
	files := []export.File{export.TextFile(f.output, text)}
	switch {
	case err != nil || tables == nil:
		return files, warnings, err
	case !strings.EqualFold(filepath.Ext(f.output), ".shader"):
		return nil, nil, usagef("the shader has tables, which are baked into files beside it: give -o NAME.shader")
	}
	assets, more, err := export.UnityAssets(f.output, tables)
	return append(files, assets...), append(warnings, more...), err
}

func (f *exportFlags) run(input string) error {
	write, err := f.writer()
	if err != nil {
		return err
	}
	if err := f.input.refuseKeyframes(); err != nil {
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
	files, warnings, err := write(program)
	if err != nil {
		return err
	}
	warn(warnings)
	for _, file := range files {
		if err := refuseOverwrite(f.input.read, file.Path); err != nil {
			return err
		}
	}
	return writeOutput(f.output, func(ctx context.Context, w io.Writer) error { return writeTogether(ctx, w, files) })
}

// writeTogether writes the first file to w, and the others to their paths. None takes its name until all are written.
func writeTogether(ctx context.Context, w io.Writer, files []export.File) error {
	if err := files[0].Write(ctx, w); err != nil || len(files) == 1 {
		return err
	}
	return imageio.WriteFile(files[1].Path, func(w io.Writer) error { return writeTogether(ctx, w, files[1:]) })
}
