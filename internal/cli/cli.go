// Package cli is the command line.
package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/memory"
)

// The exit statuses.
const (
	exitDone = iota
	exitFailed
	exitUsage
)

// A jobError is the failure of a command that has started. Any other error is wrong usage: a usageError,
// or one of cobra's own.
type jobError struct{ error }

// errReported ends a command that has printed its own errors.
var errReported = errors.New("reported")

func job(run func(*cobra.Command, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		err := run(cmd, args)
		if err == nil || errors.As(err, new(usageError)) {
			return err
		}
		return jobError{err}
	}
}

// finishCommands makes a job of each command under cmd, cobra's own too, and has it refuse what it does not know.
func finishCommands(cmd *cobra.Command) {
	for _, sub := range cmd.Commands() {
		finishCommands(sub)
	}
	switch {
	case cmd.RunE != nil:
		cmd.RunE = job(cmd.RunE)
	case cmd.Name() == "help":
		cmd.Args = func(_ *cobra.Command, args []string) error {
			_, _, err := cmd.Root().Find(args)
			return err
		}
	case cmd.HasParent():
		// Only a command that can run has its arguments checked.
		cmd.RunE = func(*cobra.Command, []string) error { return cmd.Help() }
	}
}

// rootCommand returns welkin with all its commands, which its help lists by job.
func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "welkin",
		Short: "Draw skies, seas and any fragment shader, on a CPU, a GPU or a farm",
		Example: `  welkin render opensea -o sea.png
  welkin new mine.glsl
  welkin studio mine.glsl`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	cobra.EnableCommandSorting = false
	group := func(id, title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: id, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = id
		}
		root.AddCommand(commands...)
	}
	group("make", "Make pictures, films and assets:", renderCommand(), scenesCommand(), noiseCommand(), exportCommand(), farmCommand())
	group("write", "Write and test a shader:", newCommand(), studioCommand(), lspCommand(), checkCommand(), testCommand(), diffCommand())
	group("inspect", "See how a shader works:", probeCommand(), traceCommand(), evalCommand(), sweepCommand(), ablateCommand(), costCommand(), benchCommand())
	group("about", "Set up welkin:", versionCommand())
	root.SetCompletionCommandGroupID("about")
	root.SetHelpCommandGroupID("about")
	addCompletions(root)
	finishCommands(root)
	return root
}

// Main runs the command that the process was started with, and returns its exit status.
func Main() int {
	memory.PrepareHeap()
	root := rootCommand()
	cmd, err := root.ExecuteC()
	var failed jobError
	switch {
	case err == nil:
		return exitDone
	case !errors.As(err, &failed):
		fmt.Fprintf(os.Stderr, "welkin: %v\nRun '%s --help' for usage.\n", reword(err), cmd.CommandPath())
		return exitUsage
	}
	report(failed.error)
	return exitFailed
}

// interruptible returns a context that ends on Ctrl-C, SIGTERM or a closed terminal, for work that must
// clean up after itself. Outside such work, those signals end the process at once.
func interruptible() (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // listening for it would undo nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return signal.NotifyContext(context.Background(), signals...)
}

func report(err error) {
	switch {
	case errors.Is(err, errReported):
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(os.Stderr, "welkin: interrupted")
	case errors.As(err, new(diag.List)):
		fmt.Fprintln(os.Stderr, err)
	default:
		fmt.Fprintln(os.Stderr, "welkin:", err)
	}
}

// printJSON writes what --json asks for: one object, on one line.
func printJSON(object any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(object)
}

// printFindings writes to standard output: as JSON, or else by text.
func printFindings(asJSON bool, findings any, text func(io.Writer)) error {
	if asJSON {
		return printJSON(findings)
	}
	return writeText(os.Stdout, text)
}

// writeText returns the first error of what text writes.
func writeText(w io.Writer, text func(io.Writer)) error {
	out := bufio.NewWriter(w)
	text(out)
	return out.Flush()
}

func warn(warnings diag.List) {
	if len(warnings) > 0 {
		report(warnings)
	}
}

func note(format string, args ...any) { fmt.Fprintf(os.Stderr, "welkin: "+format+"\n", args...) }
