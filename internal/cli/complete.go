package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/device/gpu"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/scene"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// addCompletions teaches every command what its INPUT and its flags may be, and gives examples to
// cobra's own commands. Flags of one name mean one thing throughout.
func addCompletions(root *cobra.Command) {
	folder := cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	completers := map[string]cobra.CompletionFunc{
		"set":        completeParameter,
		"backend":    completeNames(append([]string{"cpu", gpu.Backend}, availableBackends()...)...),
		"device":     completeDevice,
		"from":       completeNames(scene.Names()...),
		"projection": completeNames(string(host.Equirect), string(host.EquirectX), string(host.CubeStrip)),
		"format":     completeNames(namesOf(fileFormats)...),
		"visit":      completeNames("first", "last", "min", "max", "sum", "count"),
		"include":    folder,
		"media":      folder,
	}
	for _, cmd := range root.Commands() {
		if strings.Contains(cmd.Use, "INPUT") {
			cmd.ValidArgsFunction = completeInput
		}
		for flag, complete := range completers {
			_ = cmd.RegisterFlagCompletionFunc(flag, complete) // the command may have no such flag
		}
	}

	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for path, example := range map[string]string{
		"help":                  "welkin help render",
		"completion":            "source <(welkin completion bash)",
		"completion bash":       "source <(welkin completion bash)",
		"completion zsh":        "source <(welkin completion zsh)",
		"completion fish":       "welkin completion fish | source",
		"completion powershell": "welkin completion powershell | Out-String | Invoke-Expression",
	} {
		if cmd, _, err := root.Find(strings.Fields(path)); err == nil {
			cmd.Example = "  " + example
		}
	}
}

func completeNames(names ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp)
}

// completeInput offers scenes. A shell offers files only when it is given nothing, so they go beside them.
func completeInput(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	names := slices.DeleteFunc(scene.Names(), func(name string) bool { return !strings.HasPrefix(name, typed) })
	if len(names) > 0 {
		files, _ := filepath.Glob(typed + "*") // the start of a scene's name is no pattern
		names = append(names, slices.DeleteFunc(files, func(name string) bool { return name[0] == '.' })...)
	}
	return names, cobra.ShellCompDirectiveDefault
}

func completeParameter(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	const directive = cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	if len(args) == 0 || args[0] == "-" {
		return nil, directive
	}
	// A pipe or a device could keep the shell waiting.
	if info, err := os.Stat(args[0]); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil, directive
	}
	source, err := openInput(args[0])
	if err != nil {
		return nil, directive
	}
	program, err := shader.Load(shader.Spec{Source: source, Goal: shader.ForEverything})
	if err != nil {
		return nil, directive
	}
	isScene, _ := scene.Named(args[0])
	for _, p := range program.Parameters() {
		if p.Description != "" && (p.Range != nil || p.Colour) {
			names = append(names, cobra.CompletionWithDesc(p.Name+"=", p.Description))
		} else if isScene == nil {
			names = append(names, p.Name+"=")
		}
	}
	return names, directive
}
