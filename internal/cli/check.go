package cli

import (
	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/engine/interp"
	"github.com/welkin-gfx/welkin/internal/render"
)

func checkCommand() *cobra.Command {
	var flags inputFlags
	cmd := &cobra.Command{
		Use:     "check INPUT...",
		Short:   "Report the errors in shaders, without drawing them",
		Example: "  welkin check *.glsl",
		Args:    cobra.MinimumNArgs(1),
	}
	flags.addTo(cmd)
	cmd.RunE = job(func(_ *cobra.Command, args []string) (outcome error) {
		for _, input := range args {
			if err := check(&flags, input); err != nil {
				report(err)
				outcome = errReported
			}
		}
		return outcome
	})
	return cmd
}

func check(flags *inputFlags, input string) error {
	shader, err := readInput(input)
	if err != nil {
		return err
	}
	return flags.build(shader, render.Options{Engine: interp.Engine{}, Unoptimised: true}, render.Check)
}
