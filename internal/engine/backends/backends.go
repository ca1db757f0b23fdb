// Package backends finds an engine by its name.
package backends

import (
	"errors"
	"fmt"

	"github.com/welkin-gfx/welkin/internal/engine"
	"github.com/welkin-gfx/welkin/internal/engine/interp"
	"github.com/welkin-gfx/welkin/internal/engine/jit"
)

// Names lists what Named knows. The first stands for the best of the others that the machine has.
var Names = []string{"cpu", "avx512", "avx2", "interp"}

// ErrUnknown is the error for a name that is not among Names.
var ErrUnknown = errors.New("no such back end")

var jits = []jit.Engine{jit.AVX512, jit.AVX2}

// Available returns the engines that this machine can run, the fastest first.
func Available() []engine.Engine {
	var engines []engine.Engine
	for _, e := range jits {
		if e.Available() {
			engines = append(engines, e)
		}
	}
	return append(engines, interp.Engine{})
}

// Named returns an engine that this machine can run.
func Named(name string) (engine.Engine, error) {
	available := Available()
	for _, e := range available {
		if name == "cpu" || name == e.Name() {
			return e, nil
		}
	}
	for _, e := range jits {
		if name == e.Name() {
			return nil, fmt.Errorf("this processor cannot run the %s back end; the best that it has is %s", name, available[0].Name())
		}
	}
	return nil, ErrUnknown
}
