package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/host/scene"
	"github.com/welkin-gfx/welkin/internal/shader"
)

func scenesCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:       "scenes [NAME]",
		Short:     "List the built-in scenes, or one scene's parameters",
		Example:   "  welkin scenes\n  welkin scenes seascape --json",
		Args:      takes("at most one NAME", 0, 1),
		ValidArgs: scene.Names(),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		names := args
		if len(args) == 0 {
			names = scene.Names()
		}
		var scenes []*shader.Scene
		for _, name := range names {
			s, err := shader.DescribeScene(name)
			if err != nil {
				return err
			}
			scenes = append(scenes, s)
		}
		return printFindings(asJSON, map[string]any{"scenes": scenes}, func(w io.Writer) {
			table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
			if len(args) == 0 {
				listScenes(table, scenes)
			} else {
				listParameters(table, scenes[0])
			}
			table.Flush()
		})
	}
	return cmd
}

func listScenes(w io.Writer, scenes []*shader.Scene) {
	for _, s := range scenes {
		var names []string
		for _, p := range s.Parameters {
			names = append(names, p.Name)
		}
		fmt.Fprintf(w, "%s\t%s\n\t  --set %s\n", s.Name, s.Description, strings.Join(names, ", "))
	}
}

func listParameters(w io.Writer, s *shader.Scene) {
	join := func(numbers []float64, between string) string {
		texts := make([]string, len(numbers))
		for i, x := range numbers {
			texts[i] = strconv.FormatFloat(x, 'g', -1, 64)
		}
		return strings.Join(texts, between)
	}
	if s.Description != "" {
		fmt.Fprintf(w, "%s\n\n", s.Description)
	}
	fmt.Fprintln(w, "PARAMETER\tDEFAULT\tRANGE\tMEANING")
	for _, p := range s.Parameters {
		span := join(p.Range, " to ")
		if p.Colour {
			span = "colour"
		}
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\n", p.Name, join(p.Default, ","), span, p.Description)
	}
}

func newCommand() *cobra.Command {
	var from string
	cmd := &cobra.Command{
		Use:     "new FILE",
		Short:   "Start a shader of your own from a scene",
		Long:    "Start a shader of your own from a scene. FILE must not exist yet; - is standard output.",
		Example: "  welkin new dusk.glsl --from seascape",
		Args:    takes("the name of one FILE to write", 1, 1),
	}
	cmd.Flags().StringVar(&from, "from", "sky", "the `SCENE` to copy")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		text, err := scene.Source(from)
		if err != nil {
			return err
		}
		if args[0] == standardOutput {
			_, err = os.Stdout.Write(text)
			return err
		}
		return create(args[0], text)
	}
	return cmd
}

// create writes a file that does not exist yet.
func create(path string, text []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already exists, and was left as it is; choose another name", path)
	} else if err != nil {
		return err
	}
	_, err = f.Write(text)
	if err = errors.Join(err, f.Close()); err != nil {
		os.Remove(path)
	}
	return err
}
