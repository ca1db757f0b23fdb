package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/device/gpu"
	"github.com/welkin-gfx/welkin/internal/device/gpu/egl"
)

// openGPU starts a device for the rest of the process, and names it.
func (f *engineFlags) openGPU() (*gpu.Device, error) {
	device, err := gpu.Open(f.device)
	if err != nil {
		return nil, err
	}
	for _, other := range device.PassedOver {
		note("device %d: %v", other.Number, other)
	}
	note("drawing on %v", device.Adapter)
	// A film's recipe takes in the flags, and its frames depend on the device and the driver, however chosen.
	f.device = device.Adapter.String()
	return device, nil
}

func listDevices(asJSON bool) error {
	adapters, err := egl.Adapters()
	if err != nil {
		return err
	}
	return printFindings(asJSON, map[string]any{"devices": adapters}, func(w io.Writer) {
		for _, a := range adapters {
			fmt.Fprintf(w, "%d: %v\n", a.Number, a)
		}
	})
}

func completeDevice(*cobra.Command, []string, string) (numbers []string, _ cobra.ShellCompDirective) {
	adapters, _ := egl.Adapters() // with no driver there is nothing to offer
	for _, a := range adapters {
		if a.Problem == "" {
			numbers = append(numbers, cobra.CompletionWithDesc(fmt.Sprint(a.Number), a.Name))
		}
	}
	return numbers, cobra.ShellCompDirectiveNoFileComp
}
