package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// Neovim is set up by the manual's own lines.
func TestNeovim(t *testing.T) {
	neovim, err := exec.LookPath(cmp.Or(os.Getenv("WELKIN_NVIM"), "nvim"))
	if err != nil {
		t.Skip("needs Neovim")
	}
	page, err := os.ReadFile("../../docs/editors.md")
	if err != nil {
		t.Fatal(err)
	}
	_, setUp, _ := strings.Cut(string(page), "```lua\n")
	setUp, _, _ = strings.Cut(setUp, "```")
	testscript.Run(t, testscript.Params{Dir: "testdata/neovim", Setup: func(env *testscript.Env) error {
		env.Setenv("NVIM_COMMAND", neovim)
		env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
		return os.WriteFile(filepath.Join(env.WorkDir, "init.lua"), []byte(setUp), 0o644)
	}})
}
