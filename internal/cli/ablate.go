package cli

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lab/ablate"
	"github.com/welkin-gfx/welkin/internal/render"
)

type ablateFlags struct {
	labFlags
	options ablate.Options
}

func ablateCommand() *cobra.Command {
	f := ablateFlags{labFlags: labFlags{onScreen: true}}
	cmd := &cobra.Command{
		Use:   "ablate INPUT [--function F] [-o REPORT.html]",
		Short: "Find out what each statement and number is for",
		Long: `Find out what each statement and number is for.

Each statement is taken out in turn, and each number is made a tenth larger. They are
ranked by how much the picture changes, from 0 to 1. A statement without which the
picture is blank or wrecked is called scaffolding, and is listed apart.

  no bit    the picture is the same in every bit
  unseen    it differs, but no pixel by as much as one level in 255
  endless   a loop never ends without it
  saves     the share of the shader's work that goes with the statement
  ~         an estimate from a thumbnail; in a large shader only the top ranks are exact`,
		Example: `  welkin ablate tunnel -o report.html
  welkin ablate shader.glsl --function map --times 0,10,60 --json`,
		Args: oneInput,
		RunE: f.run,
	}
	cmd.Flags().StringVar(&f.options.Function, "function", "", "study only the function called `NAME`, which may be the library's")
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "write a report with pictures to `FILE`, which ends in .html")
	cmd.Flags().Float64SliceVar(&f.options.Times, "times", nil, "the moments to compare, in seconds, as `A,B,C` (default: --time and two later ones)")
	hideDefault(cmd, "times")
	cmd.Flags().BoolVar(&f.options.Exact, "exact", false, "estimate nothing, even in a large shader, where that takes far longer")
	f.addTo(cmd)
	setDefaultSize(cmd, ablate.DefaultWidth, ablate.DefaultHeight)
	exclusive(cmd, "times", "time", "frame")
	return cmd
}

func (f *ablateFlags) run(cmd *cobra.Command, args []string) error {
	if f.options.Pictures = f.output != ""; f.options.Pictures {
		if extension := strings.ToLower(filepath.Ext(f.output)); extension != ".html" && extension != ".htm" {
			return usagef("the report is a web page: end its name with .html")
		}
		if err := imageio.CheckWritable(f.output); err != nil {
			return err
		}
	}
	for _, seconds := range f.options.Times {
		if !(render.Frame{Rate: f.frame.fps}).CanReach(seconds) {
			return usagef("--times %v is out of range", seconds)
		}
	}
	subject, err := f.open(cmd, args[0])
	if err != nil {
		return err
	}
	study, err := ablate.New(subject, f.options)
	if err != nil {
		return err
	}
	bar := newProgress(study.Steps(), "variants")
	err = study.Run(context.Background(), func() { bar.add(1) })
	bar.close()
	if err == nil && f.output != "" {
		err = writeOutput(f.output, func(ctx context.Context, w io.Writer) error { return cmp.Or(study.WriteHTML(w), ctx.Err()) })
	}
	if err != nil {
		return err
	}
	return printFindings(f.json, study, study.Print)
}
