package cli

import (
	"context"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lab/probe"
)

// stepSize is the size of each picture on a sheet of steps, unless --size gives another.
const stepSize = "320x180"

type probeFlags struct {
	labFlags
	visit, span, function, pass string
	line                        lineFlag
	steps                       bool
}

func probeCommand() *cobra.Command {
	var f probeFlags
	cmd := &cobra.Command{
		Use:   "probe INPUT --line N [EXPR] [-o OUT.png|OUT.exr]",
		Short: "Paint a value from inside a shader",
		Long: `Paint an expression as it stands after a line, or by default what the line assigns.

A PNG has an automatic range, a legend, and marks for NaN, for infinity and for pixels that never
got there. An EXR has the raw values. Put -- before an EXPR that begins with a minus.`,
		Example: `  welkin probe tunnel --line 36 here --visit 24 -o density.png
  welkin probe shader.glsl --steps -o steps.png`,
		Args: takes("an INPUT and perhaps an EXPR, in quotes if it has spaces", 1, 2),
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringVarP(&f.output, "output", "o", "", "write the picture to `FILE`, a PNG or an EXR")
	flags.Var(&f.line, "line", "look after `LINE`, or FILE:LINE")
	flags.StringVar(&f.pass, "pass", "", linePassUsage)
	flags.StringVar(&f.visit, "visit", "last", "show this `VISIT`, where a pixel runs the line many times: first, last, a number from 1, min, max, sum or count")
	flags.StringVar(&f.span, "range", "", "paint from `LOW..HIGH` (default: the values' own range)")
	flags.BoolVar(&f.steps, "steps", false, "draw a sheet of every variable in a function, each "+stepSize+" unless --size is given")
	flags.StringVar(&f.function, "function", "", "the function `NAME` for --steps (default: that of --line, or the entry point)")
	f.addTo(cmd)
	exclusive(cmd, "line", "function")
	return cmd
}

func (f *probeFlags) run(cmd *cobra.Command, args []string) error {
	expression := strings.TrimSpace(strings.Join(args[1:], ""))
	switch {
	case f.steps && expression != "":
		return usagef("--steps paints every variable, so it takes no EXPR")
	case !f.steps && f.line.Line == 0:
		return usagef("say where to look, as in --line 12, or ask for --steps")
	case f.steps && !cmd.Flags().Changed("size"):
		f.frame.size = stepSize
	}
	options, err := f.options()
	if err != nil {
		return err
	}
	format, err := pageFormat(f.output, !f.steps)
	if err != nil {
		return err
	}
	subject, err := f.open(cmd, args[0])
	if err != nil {
		return err
	}
	ctx, stop := interruptible()
	defer stop()
	if f.steps {
		steps, err := f.runSteps(ctx, subject, options)
		if err != nil {
			return err
		}
		return f.deliver(steps)
	}
	spot, err := subject.Find(f.line.Position, f.pass, expression)
	if err != nil {
		return err
	}
	var result *probe.Result
	if format == imageio.PNG {
		err = imageio.WriteFile(f.output, func(w io.Writer) (err error) {
			options.PNG = w
			result, err = probe.Run(ctx, subject, spot, options)
			return err
		})
	} else if result, err = probe.Run(ctx, subject, spot, options); err == nil && format == imageio.EXR {
		err = writePicture(f.output, result.Raw())
	}
	if err != nil {
		return err
	}
	return printFindings(f.json, result, result.Print)
}

func (f *probeFlags) options() (options probe.Options, err error) {
	if options.Visit, err = probe.ParseVisit(f.visit); err != nil {
		return options, usagef("--visit %v", err)
	}
	if f.span != "" {
		from, to, _ := strings.Cut(f.span, "..")
		low, errLow := strconv.ParseFloat(from, 32)
		high, errHigh := strconv.ParseFloat(to, 32)
		if errLow != nil || errHigh != nil || !(low < high) || math.IsInf(high-low, 0) {
			return options, usagef("--range %q is not a number and a greater one, such as -1..1", f.span)
		}
		options.Range = &[2]float64{low, high}
	}
	return options, nil
}

func (f *probeFlags) runSteps(ctx context.Context, subject *lab.Subject, options probe.Options) (*probe.Steps, error) {
	pass, err := subject.Pass(f.pass)
	if err != nil {
		return nil, err
	}
	function := pass.Entry()
	switch {
	case f.function != "":
		function, pass, err = subject.Function(f.function, f.pass)
	case f.line.Line > 0:
		function, pass, err = subject.FunctionAt(f.line.Position, f.pass)
	case function == nil:
		err = errors.New("the shader's entry point is a macro, whose statements cannot be probed: name a function that it calls with --function")
	}
	if err != nil {
		return nil, err
	}
	return probe.RunSteps(ctx, subject, pass, function, options)
}
