package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/farm"
	"github.com/welkin-gfx/welkin/internal/render"
)

const usualFarm = "127.0.0.1:4222"

func farmCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "farm",
		Short: "Share renders among machines",
		Long: `Share renders among machines.

One machine serves, or any NATS cluster with JetStream does. Others work. A render with --farm URL
is then drawn by the workers, and written where it was started, exactly as it would be without.

On one machine nothing needs setting up: the server makes a secret, and your own commands find it.
Other credentials come from a file or the environment, so that they do not show in a list of processes:

  --token-file FILE, or ` + tokenVariable + `     the secret that welkin farm serve was given
  ` + userVariable + `, ` + passwordVariable + `      for a cluster with users
  --credentials FILE                          for a cluster with NATS credentials files`,
		Example: "  welkin farm serve &\n  welkin farm work &\n  welkin render tunnel -o tunnel.mp4 --duration 10 --farm nats://" + usualFarm,
		Args:    cobra.NoArgs,
	}
	cmd.AddCommand(farmServeCommand(), farmWorkCommand(), farmStatusCommand(), farmCancelCommand())
	return cmd
}

func farmServeCommand() *cobra.Command {
	var secrets secretFlags
	options := farm.ServerOptions{Note: farmNote}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Hold a farm's queue and results, and print its URL",
		Example: `  welkin farm serve
  welkin farm serve --listen :4222 --token-file token.txt --tls-cert hub.pem --tls-key hub.key`,
		Args: noArguments,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&options.Listen, "listen", usualFarm, "listen on `HOST:PORT`; any but loopback needs a token or --tls-ca")
	flags.StringVar(&options.Store, "store", "", "keep the jobs in `DIR` (default: welkin/farm in the user's cache folder)")
	secrets.addTo(flags, "clients")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if options.Token, options.TLS, err = secrets.resolve(); err != nil {
			return err
		}
		if options.TLS.CA != "" && options.TLS.Cert == "" {
			return usagef("--tls-ca needs the server's own --tls-cert and --tls-key")
		}
		if options.Store == "" {
			cache, err := os.UserCacheDir()
			if err != nil {
				return usagef("say where to keep the jobs, with --store DIR: %v", err)
			}
			options.Store = filepath.Join(cache, "welkin", "farm")
		}
		ctx, stop := interruptible()
		defer stop()
		server, err := farm.Serve(options)
		if errors.Is(err, farm.ErrOpen) {
			return usagef("%v: give it --token-file FILE or %s, or ask for clients' certificates with --tls-ca", err, tokenVariable)
		} else if err != nil {
			return err
		}
		defer server.Close()
		fmt.Fprintln(cmd.OutOrStdout(), server.URL)
		<-ctx.Done()
		return nil
	}
	return cmd
}

// farmClient adds the flags and the connection to a command that talks to a server.
func farmClient(cmd *cobra.Command, patience time.Duration, run func(ctx context.Context, conn *farm.Conn, args []string) error) *cobra.Command {
	var access accessFlags
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVar(&access.url, "server", "nats://"+usualFarm, "the farm's `URL`")
	access.addTo(cmd.Flags())
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		ctx, stop := interruptible()
		defer stop()
		conn, err := access.connect(ctx, patience)
		if err != nil {
			return err
		}
		defer conn.Close()
		return run(ctx, conn, args)
	}
	return cmd
}

func farmWorkCommand() *cobra.Command {
	const forever = math.MaxInt64
	var engine engineFlags
	var machine render.Options
	cmd := farmClient(&cobra.Command{
		Use:     "work",
		Short:   "Draw a farm's jobs on this machine, until interrupted",
		Example: "  welkin farm work\n  welkin farm work --server tls://hub:4222 --token-file token.txt --threads 6",
		Args:    noArguments,
	}, forever, func(ctx context.Context, conn *farm.Conn, _ []string) error {
		conn.Work(ctx, machine, version())
		return nil
	})
	// The flags are checked first, so that a mistake is reported without waiting for the server.
	cmd.PreRunE = job(func(*cobra.Command, []string) (err error) {
		machine, err = engine.resolve()
		return err
	})
	engine.addTo(cmd)
	return cmd
}

func farmStatusCommand() *cobra.Command {
	var asJSON bool
	cmd := farmClient(&cobra.Command{
		Use:     "status",
		Short:   "List a farm's jobs and workers",
		Example: "  welkin farm status\n  welkin farm status --server nats://hub:4222 --json",
		Args:    noArguments,
	}, 0, func(ctx context.Context, conn *farm.Conn, _ []string) error {
		status, err := conn.Status(ctx)
		if err != nil {
			return err
		}
		return printFindings(asJSON, status, func(w io.Writer) { printFarmStatus(w, status) })
	})
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func printFarmStatus(w io.Writer, status farm.Status) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	heading := func(rows int, titles, none string) {
		if rows == 0 {
			titles = none
		}
		fmt.Fprintln(table, titles)
	}
	heading(len(status.Jobs), "JOB\tSHADER\tFROM\tSTATE\tDONE\tQUEUED\tSTORED", "no jobs")
	for _, j := range status.Jobs {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%d of %d %s\t%d\t%.1f MB\n", j.ID, j.Name, j.Host, j.State, j.Done, j.Total, j.Unit, j.Queued, float64(j.Bytes)/1e6)
	}
	heading(len(status.Workers), "\nWORKER\tHOST\tRELEASE\tBACK END\tTHREADS\tJOB", "\nno workers")
	for _, k := range status.Workers {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%d\t%s\n", k.ID, k.Host, k.Release, k.Backend, k.Threads, cmp.Or(k.Job, "idle"))
	}
	for _, k := range status.Workers {
		for _, id := range slices.Sorted(maps.Keys(k.Declined)) {
			if slices.ContainsFunc(status.Jobs, func(j farm.JobStatus) bool { return j.ID == id }) {
				fmt.Fprintf(table, "%s declines %s: %s\n", k.ID, id, k.Declined[id])
			}
		}
		if k.Trouble != "" {
			fmt.Fprintf(table, "%s is still trying: %s\n", k.ID, k.Trouble)
		}
	}
	table.Flush()
}

func farmCancelCommand() *cobra.Command {
	return farmClient(&cobra.Command{
		Use:     "cancel JOB...",
		Short:   "Stop jobs, and remove them from the farm",
		Example: "  welkin farm cancel 3fa9c01b77e2",
		Args:    takes("one or more jobs, as farm status lists them", 1, math.MaxInt),
	}, 0, func(ctx context.Context, conn *farm.Conn, ids []string) error {
		var errs []error
		for _, id := range ids {
			errs = append(errs, conn.Cancel(ctx, id))
		}
		return errors.Join(errs...)
	})
}
