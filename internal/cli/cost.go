package cli

import (
	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/lab/cost"
)

func costCommand() *cobra.Command {
	var flags labFlags
	var name string
	cmd := &cobra.Command{
		Use:     "cost INPUT [-o HEAT.png]",
		Short:   "Show where a shader's work goes",
		Long:    "Show where a shader's work goes: how much each pixel takes, which lines and functions take\nthe most, how often each loop runs, and how much pixels wait for their neighbours.",
		Example: "  welkin cost tunnel -o heat.png",
		Args:    oneInput,
	}
	cmd.Flags().StringVarP(&flags.output, "output", "o", "", "write a heat map to `FILE`, a PNG")
	cmd.Flags().StringVar(&name, "pass", "", passUsage)
	flags.addTo(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if _, err := pageFormat(flags.output, false); err != nil {
			return err
		}
		subject, err := flags.open(cmd, args[0])
		if err != nil {
			return err
		}
		pass, err := subject.Pass(name)
		if err != nil {
			return err
		}
		ctx, stop := interruptible()
		defer stop()
		report, err := cost.Run(ctx, subject, pass)
		if err != nil {
			return err
		}
		return flags.deliver(report)
	}
	return cmd
}
