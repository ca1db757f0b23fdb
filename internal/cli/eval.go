package cli

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lab/eval"
	"github.com/welkin-gfx/welkin/internal/lab/sweep"
	"github.com/welkin-gfx/welkin/internal/shader"
)

type evalFlags struct {
	labFlags
	vary []string
}

func evalCommand() *cobra.Command {
	var f evalFlags
	cmd := &cobra.Command{
		Use:   "eval [INPUT] EXPRESSION [--vary NAME=lo..hi] [-o PLOT.png]",
		Short: "Print or graph the value of an expression",
		Long: `Print or graph the value of an expression.

The EXPRESSION may use the globals, functions, macros and textures of INPUT, which
needs no entry point. With no INPUT, it may use the whole library.

--vary gives a row of CSV for each value of NAME, or with -o PLOT.png a graph. NAME
is time, a parameter as for --set, or any new name for the expression to use.
Put -- before an expression that starts with a minus sign.`,
		Example: `  welkin eval 'wkPerlin(vec2(0.3, 1.7))'
  welkin eval 'smoothstep(2.0, 6.0, x)' --vary x=0..8 -o plot.png
  welkin eval shader.glsl 'height(vec2(x, 0.0))' --vary x=0..100:11 --time 3`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) < 1 || len(args) > 2 || strings.TrimSpace(args[len(args)-1]) == "" {
				return usagef("eval takes an EXPRESSION, with an INPUT before it if it needs one; put the expression in quotes")
			}
			return nil
		},
		RunE: f.run,
	}
	cmd.Flags().StringArrayVar(&f.vary, "vary", nil, "evaluate along `NAME=VALUES`: a list a,b,c, or a range lo..hi or lo..hi:n")
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "with --vary, write a graph or a table to `FILE`: .png or .csv")
	f.addTo(cmd)
	f.input.addEase(cmd)
	return cmd
}

func (f *evalFlags) run(cmd *cobra.Command, args []string) (err error) {
	var axis sweep.Axis
	extension := strings.ToLower(filepath.Ext(f.output))
	switch {
	case len(f.vary) > 1:
		return usagef("eval varies one thing; sweep draws a sheet of two")
	case f.output != "" && f.vary == nil:
		return usagef("-o is for --vary")
	case f.output != "" && extension != ".png" && extension != ".csv":
		return usagef("the name %q must end in .png or .csv", f.output)
	case f.vary != nil:
		if axis, err = eval.ParseAxis(f.vary[0]); err != nil {
			return usagef("--vary: %v", err)
		}
	}
	if settings, _ := f.input.parseSettings(); settings.NeedsFilm() {
		return usagef("--set name=a..b moves over a film: use --vary, or pin the keys, as in a@0..b@4")
	}
	frame, options, err := f.drawingFlags.resolve(cmd)
	if err != nil {
		return err
	}
	text, spec := args[len(args)-1], shader.Spec{Source: host.Library(), Goal: shader.ForValue}
	if f.vary == nil {
		spec.Expression.Text = text
	}
	if len(args) == 2 {
		if spec.Source, err = openInput(args[0]); err != nil {
			return err
		}
	}
	program, err := f.input.load(spec)
	if err == nil {
		err = f.frame.followInput(cmd, program, &frame)
	}
	if err != nil {
		if _, missing := os.Stat(text); len(args) == 1 && missing == nil {
			return usagef("%s is an INPUT: give an EXPRESSION after it", text)
		}
		return err
	}
	if err := refuseOverwrite(f.input.read, f.output); err != nil {
		return err
	}
	var result *eval.Result
	if options.Replaying = showReplay(); f.vary == nil {
		result, err = eval.Once(context.Background(), program, options, frame)
	} else {
		result, err = eval.Along(context.Background(), program, text, axis, options, frame)
		if err == nil {
			warn(result.Warnings)
		}
	}
	if err != nil {
		return err
	}
	switch extension {
	case ".png":
		err = writePicture(f.output, result.Page().Picture())
	case ".csv":
		err = writeOutput(f.output, func(_ context.Context, w io.Writer) error { return writeText(w, result.Print) })
	}
	if err != nil || f.output != "" && !f.json {
		return err
	}
	return printFindings(f.json, result, result.Print)
}
