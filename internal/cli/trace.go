package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lab/trace"
)

type traceFlags struct {
	labFlags
	pixel, pass string
	line        lineFlag
	watches     []string
	options     trace.Options
}

func traceCommand() *cobra.Command {
	var f traceFlags
	cmd := &cobra.Command{
		Use:   "trace INPUT --pixel X,Y",
		Short: "Follow one pixel through a shader",
		Long: `List each assignment, branch and call of one pixel beside its source, and name the places where
a NaN or an infinity was born. With --line, tabulate values over the pixel's visits to that line.`,
		Example: `  welkin trace tunnel --pixel 900,200 --call-depth 1
  welkin trace tunnel --pixel 900,200 --line 47 --watch here --watch seen.a -o ray.png`,
		Args: oneInput,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.pixel, "pixel", "", "the pixel, as `X,Y` from the bottom left, like gl_FragCoord")
	flags.StringVar(&f.pass, "pass", "", linePassUsage)
	flags.IntVar(&f.options.Depth, "call-depth", -1, "go only `N` calls deep (default: all the way)")
	hideDefault(cmd, "call-depth")
	flags.BoolVar(&f.options.Unfolded, "unfold", false, "list every iteration of each loop")
	flags.BoolVar(&f.options.Library, "library", false, "go inside the built-in library's functions too")
	flags.Var(&f.line, "line", "watch values after `LINE`, or FILE:LINE")
	flags.StringArrayVar(&f.watches, "watch", nil, "an `EXPR` to watch; may be repeated (default: what the line assigns)")
	flags.StringVarP(&f.output, "output", "o", "", "plot the watched values to `FILE`, a PNG")
	f.addTo(cmd)
	for _, listing := range []string{"call-depth", "unfold", "library"} {
		exclusive(cmd, "line", listing)
	}
	return cmd
}

func (f *traceFlags) run(cmd *cobra.Command, args []string) error {
	x, y, ok := wholePair(f.pixel, ",")
	switch {
	case !ok:
		return usagef("say which pixel with two whole numbers, as in --pixel 320,180")
	case f.line.Line == 0 && (len(f.watches) > 0 || f.output != ""):
		return usagef("--watch and -o need a line to watch, as in --line 12")
	}
	if _, err := pageFormat(f.output, false); err != nil {
		return err
	}
	subject, err := f.open(cmd, args[0])
	if err != nil {
		return err
	}
	ctx, stop := interruptible()
	defer stop()
	if f.line.Line == 0 {
		pass, err := subject.Pass(f.pass)
		if err != nil {
			return err
		}
		found, err := trace.Run(ctx, subject, pass, trace.Pixel{X: x, Y: y}, f.options)
		if err != nil {
			return err
		}
		return printFindings(f.json, found, found.Print)
	}
	if len(f.watches) == 0 {
		f.watches = []string{""}
	}
	spots := make([]*lab.Spot, len(f.watches))
	for i, expression := range f.watches {
		if spots[i], err = subject.Find(f.line.Position, f.pass, strings.TrimSpace(expression)); err != nil {
			return err
		}
	}
	watch, err := trace.RunWatch(ctx, subject, spots, trace.Pixel{X: x, Y: y})
	if err != nil {
		return err
	}
	return f.deliver(watch)
}
