package cli

import (
	"cmp"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/engine/backends"
)

// release is set by tools/release. Any other build has the version that the go command gave it.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(release, info.Main.Version)
	}
	return release
}

type versionReport struct {
	Version  string   `json:"version"`
	Go       string   `json:"go"`
	OS       string   `json:"os"`
	Arch     string   `json:"arch"`
	Backends []string `json:"backends"`
}

func availableBackends() (names []string) {
	for _, engine := range backends.Available() {
		names = append(names, engine.Name())
	}
	return names
}

func versionCommand() *cobra.Command {
	var asJSON, devices bool
	cmd := &cobra.Command{
		Use:     "version",
		Short:   "Show the version, and this machine's back ends, the fastest first",
		Example: "  welkin version\n  welkin version --json\n  welkin version --devices",
		Args:    noArguments,
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&devices, "devices", false, "list the devices for --backend gpu instead")
	cmd.RunE = func(*cobra.Command, []string) error {
		if devices {
			return listDevices(asJSON)
		}
		r := versionReport{version(), runtime.Version(), runtime.GOOS, runtime.GOARCH, availableBackends()}
		return printFindings(asJSON, r, func(w io.Writer) {
			fmt.Fprintf(w, "welkin %s (%s, %s/%s)\nback ends: %s\n", r.Version, r.Go, r.OS, r.Arch, strings.Join(r.Backends, ", "))
		})
	}
	return cmd
}
