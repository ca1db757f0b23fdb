package cli

import (
	"fmt"
	"math"
	"os/exec"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/studio"
)

type studioFlags struct {
	input  inputFlags
	engine engineFlags
	port   int
	noOpen bool
}

func studioCommand() *cobra.Command {
	f := studioFlags{engine: engineFlags{backend: "cpu"}} // the lab needs its exact bits
	cmd := &cobra.Command{
		Use:   "studio [INPUT]",
		Short: "Edit, play and inspect a shader in the browser",
		Long: `Edit, play and inspect a shader in the browser. With no INPUT, it opens on a gallery
of the lessons, the scenes and the shaders in this folder.

The studio listens on this machine only, and runs until Ctrl-C. A shader reads the same files as
under render. Whoever has the address that it prints can change the shader's files.`,
		Example: "  welkin studio\n  welkin studio clouds.glsl -I ../common",
		Args:    takes(anInput, 0, 1),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.IntVar(&f.port, "port", 0, "listen on port `N` (default: the same each time in one folder, if it is free)")
	flags.BoolVar(&f.noOpen, "no-open", false, "print the address, but do not open a browser")
	f.input.addTo(cmd)
	flags.IntVar(&f.engine.threads, "threads", 0, "draw on `N` threads (default: one for each core)")
	cmd.RunE = func(_ *cobra.Command, args []string) error { return f.run(args) }
	return cmd
}

func (f *studioFlags) run(args []string) error {
	config, err := f.config()
	if err != nil {
		return err
	}
	if len(args) > 0 {
		// The studio reads files for itself, but one that is missing is reported as by any other command.
		input, err := openInput(args[0])
		if err != nil {
			return err
		}
		if config.Input = input.Name; args[0] == "-" {
			config.Text = input.Text
		}
	}
	server, err := studio.Listen(config)
	if err != nil {
		return err
	}
	ctx, stop := interruptible()
	defer stop()
	fmt.Println(server.URL())
	note("the studio is at that address until Ctrl-C")
	if got, wanted := server.Ports(); got != wanted {
		note("port %d is taken, so unsaved text from there is not shown; to get back any that you leave here, use --port %d", wanted, got)
	}
	if !f.noOpen {
		go openBrowser(server.URL())
	}
	return server.Serve(ctx)
}

func (f *studioFlags) config() (config studio.Config, err error) {
	config = studio.Config{Settings: f.input.assignments(), Flags: f.input.words(), Port: f.port}
	if f.port < 0 || f.port > math.MaxUint16 {
		return config, usagef("--port must be from 1 to %d, or 0 to have one chosen", math.MaxUint16)
	}
	if err := f.input.refuseKeyframes(); err != nil {
		return config, err
	}
	if config.Host, err = f.input.hostOptions(); err != nil {
		return config, err
	}
	config.Render, err = f.engine.resolve()
	return config, err
}

// openBrowser may fail unseen, since the address has been printed.
func openBrowser(url string) {
	command := exec.Command("xdg-open", url)
	switch runtime.GOOS {
	case "darwin":
		command = exec.Command("open", url)
	case "windows":
		command = exec.Command("rundll32", "url.dll,FileProtocolHandler", url)
	}
	_ = command.Run()
}
