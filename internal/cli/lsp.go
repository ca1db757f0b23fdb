package cli

import (
	"log"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/lsp"
)

func lspCommand() *cobra.Command {
	var input inputFlags
	var frame frameFlags
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Be the language server of an editor such as VS Code, Neovim or Helix",
		Long: `Be the language server of an editor such as VS Code, Neovim or Helix, which starts this command itself.

Inlay hints show each line's value at the middle pixel of a frame. Choose another with a comment: // welkin: pixel X,Y`,
		Example: "  welkin lsp -I ~/lygia --time 2",
		Args:    cobra.NoArgs,
	}
	input.addSourceFlags(cmd)
	frame.addTo(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		config := lsp.Config{Version: version(), Log: log.New(os.Stderr, "welkin: ", 0)}
		if config.Frame, err = frame.resolve(cmd); err != nil {
			return err
		}
		// An editor names every file by its whole path.
		for i, folder := range input.includeDirs {
			if input.includeDirs[i], err = filepath.Abs(folder); err != nil {
				return err
			}
		}
		if config.Options, err = input.hostOptions(); err != nil {
			return err
		}
		return lsp.Serve(cmd.Context(), os.Stdin, os.Stdout, config)
	}
	return cmd
}
