package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/welkin-gfx/welkin/"

// root stands for the public package, which nothing else of ours imports.
const root = "."

// layers runs from the bottom up. A folder stands for all below it that is not listed itself, and may
// import only from itself and from earlier lines.
var layers = [][]string{
	{"shaders", "internal/budget", "internal/files", "internal/memory", "internal/portable", "internal/lang/diag", "internal/ffmpeg"},
	{"internal/lessons", "internal/sun", "internal/imageio"},
	{"internal/lang", "internal/ir", "internal/media"},
	{"internal/texture", "internal/engine"},
	{"internal/lang/lower"},
	{"internal/host", "internal/lang/printer"},
	{"internal/shader"},
	{"internal/device"},
	{"internal/render"},
	{"internal/shadertest"},
	{"internal/lab", "internal/film", "internal/export"},
	{"internal/analysis"},
	{"internal/studio", "internal/lsp", "internal/farm"},
	{"internal/cli"},
	{"cmd", "tools", root},
}

func layerOf(path string) (layer int, folder string) {
	if path+"/" == module {
		path = module + root
	}
	for i, folders := range layers {
		for _, f := range folders {
			if strings.HasPrefix(path+"/", module+f+"/") && len(f) > len(folder) {
				layer, folder = i, f
			}
		}
	}
	return layer, folder
}

func TestImportsRunOneWay(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		paths := slices.DeleteFunc(strings.Fields(line), func(path string) bool { return !strings.HasPrefix(path+"/", module) })
		layer, folder := layerOf(paths[0])
		if folder == "" {
			t.Errorf("%s is in no layer", paths[0])
		}
		for _, path := range paths[1:] {
			if below, other := layerOf(path); below >= layer && other != folder {
				t.Errorf("%s imports %s", paths[0], path)
			}
		}
	}
}
