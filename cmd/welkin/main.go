// Command welkin draws fragment shaders on the CPU.
package main

import (
	"os"

	"github.com/welkin-gfx/welkin/internal/cli"
)

func main() { os.Exit(cli.Main()) }
