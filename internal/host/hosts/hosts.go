// Package hosts is the table of the hosts whose shaders welkin runs.
package hosts

import (
	"bytes"
	"fmt"

	"github.com/welkin-gfx/welkin/internal/budget"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/bonzomatic"
	"github.com/welkin-gfx/welkin/internal/host/canvas"
	"github.com/welkin-gfx/welkin/internal/host/ghostty"
	"github.com/welkin-gfx/welkin/internal/host/isf"
	"github.com/welkin-gfx/welkin/internal/host/sandbox"
	"github.com/welkin-gfx/welkin/internal/host/shadertoy"
	"github.com/welkin-gfx/welkin/internal/host/transition"
	"github.com/welkin-gfx/welkin/internal/host/unity"
	"github.com/welkin-gfx/welkin/internal/host/vscode"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
)

// table lists the hosts in the order in which they are asked about a source. The canvas takes any file.
var table = []*host.Host{
	&shadertoy.Host,
	&isf.Host,
	&transition.Host,
	&unity.Host,
	&canvas.Host,
	&vscode.Host,
	&ghostty.Host,
	&sandbox.Host,
	&bonzomatic.Host,
}

// Read reads a shader. Its host is told from its content.
func Read(source host.Source, options host.Options) (*host.Shader, error) {
	text, err := syntax.Decode(source.Text)
	isExport := shadertoy.IsExport(source.Name, text)
	if source.Text = text; err == nil && !isExport {
		err = new(budget.Budget).Spend(budget.SourceBytes, len(text)) // before any host scans it
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", source.Name, err)
	case bytes.HasPrefix(bytes.TrimSpace(text), []byte("<")):
		return nil, fmt.Errorf("%s is a web page, not a shader: a saved page does not hold the code. Paste the code into a file, or export the shader as JSON", source.Name)
	case options.ShaderID != "" && (source.Folder || !isExport):
		return nil, fmt.Errorf("%s is not a Shadertoy export, so it has no shader with the ID %q", source.Name, options.ShaderID)
	}
	return host.Build(table, source, options)
}
