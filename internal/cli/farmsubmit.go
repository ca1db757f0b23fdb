package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/welkin-gfx/welkin/internal/device/gpu"
	"github.com/welkin-gfx/welkin/internal/farm"
	"github.com/welkin-gfx/welkin/internal/files"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/hosts"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// submitFlags have a farm do a render's drawing. They change no pixel.
type submitFlags struct {
	accessFlags
	set   *pflag.FlagSet
	files *farm.Recorder
}

func (f *submitFlags) addTo(cmd *cobra.Command) {
	f.set = pflag.NewFlagSet("farm", pflag.ContinueOnError)
	f.set.SortFlags = false
	f.set.StringVar(&f.url, "farm", "", "have the workers of the farm at `URL` do the drawing")
	f.accessFlags.addTo(f.set)
	cmd.Flags().AddFlagSet(f.set)
}

func (f *submitFlags) wanted() bool { return f.set.Changed("farm") }

// prepareFarm refuses what a farm cannot do.
func (f *renderFlags) prepareFarm(out output) (err error) {
	switch {
	case !f.farm.wanted():
		f.farm.set.VisitAll(func(flag *pflag.Flag) {
			if flag.Changed {
				err = usagef("--%s is for --farm", flag.Name)
			}
		})
	case out.name == "wav":
		err = usagef("a farm draws pictures, and sound is made here: leave out --farm")
	case f.drawing.engine.backend == gpu.Backend:
		err = usagef("a farm draws on CPUs, which all give the same bits: leave out --backend %s", gpu.Backend)
	}
	return err
}

// parse reads the INPUT argument into a spec. For a farm, all that the shader reads from now on is kept for the job.
func (f *renderFlags) parse(input string, spec *shader.Spec) (_ *host.Shader, err error) {
	if spec.Options, err = f.drawing.input.hostOptions(); err != nil {
		return nil, err
	}
	if spec.Source, err = openInput(input); err != nil {
		return nil, err
	}
	if f.farm.wanted() {
		f.farm.files = farm.NewRecorder(files.NewDisk(spec.Allowed(spec.Source)))
		spec.Files = f.farm.files
	}
	return hosts.Read(spec.Source, spec.Options)
}

// serverStart is how long a submitter allows for a server that was started just before it.
const serverStart = 5 * time.Second

// submit makes a farm's job of the input that has been compiled.
func (j *renderJob) submit() (_ *farm.Submission, withdraw func(), err error) {
	input := &j.drawing.input
	o := farm.Order{Spec: j.program.Spec, Files: j.farm.files, Channels: input.channels, Settings: input.assignments(), Options: j.options, Still: j.still, Fade: j.fade}
	path, err := filepath.Abs(j.output.path)
	if err != nil {
		return nil, nil, err
	}
	if o.Place = path + " " + j.film.shard; j.output.path == standardOutput {
		o.Place = fmt.Sprint("the output of process ", os.Getpid())
	}
	conn, err := j.farm.connect(context.Background(), serverStart)
	if err != nil {
		return nil, nil, err
	}
	submission, err := conn.Submit(context.Background(), o)
	if err != nil || j.output.path != standardOutput {
		return submission, submission.Close, err
	}
	return submission, beforeAnySignal(submission.Close), nil
}

// beforeAnySignal is for writing to standard output, where a signal would end the process on the spot. It
// makes a closed pipe a failed write, and has Ctrl-C call tidy first, even while a write waits on a full pipe.
// The function that it returns calls tidy, if Ctrl-C has not.
func beforeAnySignal(tidy func()) func() {
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := interruptible()
	disarm := context.AfterFunc(ctx, func() {
		tidy()
		report(context.Canceled)
		os.Exit(exitFailed)
	})
	return func() {
		if !disarm() {
			select {} // the process is ending
		}
		tidy()
		stop()
	}
}

// reportShaderFailure prints the diagnostics that have come from a worker as it would our own.
func reportShaderFailure(err error) error {
	if failure, ok := errors.AsType[*farm.Failure](err); ok && failure.InSource {
		fmt.Fprintln(os.Stderr, failure)
		return errReported
	}
	return err
}
