package lsp

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/welkin-gfx/welkin/internal/analysis"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
)

func pathOf(name uri.URI) (string, error) {
	if !name.IsFile() || !filepath.IsAbs(name.FsPath()) {
		return "", fmt.Errorf("%s is not a file; give the shader a name by saving it", name)
	}
	return filepath.Clean(name.FsPath()), nil
}

// A view is an open file in the shader that it belongs to. It converts places: the protocol counts from 0 and in
// UTF-16, and the compiler from 1 and in characters.
type view struct {
	*version
	shader *analysis.Shader
	path   string
	lines  func(file string) []string
}

func (v *version) view(path string) view {
	s := v.ShaderOf(path)
	return view{v, s, path, s.Lines}
}

// viewOf begins a request about a document.
func (s *server) viewOf(ctx context.Context, id protocol.TextDocumentIdentifier) (view, error) {
	v := s.begin(ctx)
	path, err := pathOf(id.URI)
	if err != nil {
		return view{}, err
	} else if _, isOpen := v.documents[path]; !isOpen {
		return view{}, fmt.Errorf("%s is not open", path)
	}
	return v.view(path), nil
}

// line returns one that is counted from 0, and the width of a byte-order mark before it.
func (v view) line(file string, n int) (text string, indent uint32) {
	if lines := v.lines(file); n < len(lines) {
		text = lines[n]
	}
	if n == 0 && v.documents[file].marked {
		indent = 1
	}
	return text, indent
}

func (v view) location(p protocol.Position) diag.Location {
	at := diag.Location{File: v.path, Line: int(p.Line) + 1, Column: 1}
	line, units := v.line(v.path, int(p.Line))
	for _, r := range line {
		if units += uint32(utf16.RuneLen(r)); units > p.Character {
			break
		}
		at.Column++
	}
	return at
}

func (v view) position(at diag.Location) protocol.Position {
	n := max(at.Line-1, 0)
	line, units := v.line(at.File, n)
	for _, r := range line {
		if at.Column--; at.Column < 1 {
			break
		}
		units += uint32(utf16.RuneLen(r))
	}
	return protocol.Position{Line: uint32(n), Character: units}
}

func (v view) span(r analysis.Range) protocol.Range {
	return protocol.Range{Start: v.position(r.Start), End: v.position(r.End)}
}

// isFile is false for text that is built in, and for a tab of a JSON export.
func (v view) isFile(name string) bool {
	return filepath.IsAbs(name) && !strings.HasPrefix(name, v.shader.Name()+"[")
}

func (v *version) uriOf(path string) uri.URI {
	if d, isOpen := v.documents[path]; isOpen {
		return d.uri
	}
	return uri.File(path)
}

// locations leaves out the places that an editor cannot open.
func (v view) locations(ranges []analysis.Range) (found []protocol.Location, err error) {
	for _, r := range ranges {
		path := r.Start.File
		if host.IsBuiltIn(path) {
			text, _ := v.shader.Text(path)
			if path, err = copyToCache(path, text); err != nil {
				return nil, err
			}
		}
		if v.isFile(path) {
			found = append(found, protocol.Location{URI: v.uriOf(path), Range: v.span(r)})
		}
	}
	return found, nil
}

// copyToCache gives a built-in file a read-only copy that an editor can open.
func copyToCache(name string, text []byte) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(cache, "welkin", "library", fmt.Sprintf("%.6x", sha256.Sum256(text)), filepath.Base(name))
	if _, err := os.Stat(path); err == nil {
		return path, nil
	} else if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	return path, os.WriteFile(path, text, 0o444)
}
