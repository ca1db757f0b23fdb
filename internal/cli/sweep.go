package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/lab/sweep"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
)

type sweepFlags struct {
	labFlags
	vary []string
}

func sweepCommand() *cobra.Command {
	f := sweepFlags{labFlags: labFlags{onScreen: true}}
	cmd := &cobra.Command{
		Use:   "sweep INPUT --vary WHAT=a,b,c [--vary WHAT=lo..hi:n] [-o SHEET.png]",
		Short: "Draw a contact sheet with one or two things varied",
		Long: `Draw a contact sheet with one or two things varied. WHAT is one of:

  NAME                a constant, macro or uniform, as for --set
  time                the moment, in seconds
  [FILE:]LINE:COLUMN  the literal or the operator that stands there
  FUNCTION            a function, or a built-in such as sin. Each value is another
                      function to call in its place, or an expression in its
                      parameters; either may use the library without including it

The first axis runs across, and the second down. --size is that of one cell.`,
		Example: `  welkin sweep sky --vary cover=0.2..0.8:4 --vary time=0,30 -o sheet.png
  welkin sweep clouds.glsl --vary 29:14=0.5,0.2 --vary noise=noise,wkPerlin -o sheet.png`,
		Args: oneInput,
		RunE: f.run,
	}
	cmd.Flags().StringArrayVar(&f.vary, "vary", nil, "an axis, as `WHAT=VALUES`: a list a,b,c, or n numbers, vectors or colours lo..hi:n")
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "write the sheet to `FILE`")
	f.addTo(cmd)
	setDefaultSize(cmd, 480, 270)
	return cmd
}

func (f *sweepFlags) run(cmd *cobra.Command, args []string) (err error) {
	if err := checkPicture(f.output); err != nil {
		return err
	}
	axes, cells := make([]sweep.Axis, len(f.vary)), 1
	for i, text := range f.vary {
		if axes[i], err = sweep.ParseAxis(text); err != nil {
			return usagef("--vary: %v", err)
		}
		cells *= len(axes[i].Values)
	}
	subject, err := f.open(cmd, args[0])
	if err != nil {
		return err
	}
	if err := sweep.CheckAxes(axes, subject.Frame.Width, subject.Frame.Height); err != nil {
		return usageError{err}
	}
	bar := newProgress(cells, "cells")
	result, err := sweep.Run(context.Background(), subject, axes, func() { bar.add(1) })
	bar.close()
	if err != nil {
		return err
	}
	for _, message := range result.Warnings {
		warn(diag.List{diag.Warnf(diag.Parameter, "%s", diag.OneLine(message))})
	}
	return f.deliver(result)
}
