//go:build !amd64

package jit

import "github.com/welkin-gfx/welkin/internal/engine/jit/abi"

const canEnter = false

func enter(*byte, *abi.State) { panic("jit: no code is generated for this processor") }
