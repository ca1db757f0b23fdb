package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/welkin-gfx/welkin/internal/analysis"
	"github.com/welkin-gfx/welkin/internal/lang/index"
)

func (s *server) Definition(ctx context.Context, p *protocol.DefinitionParams) (protocol.DefinitionResult, error) {
	v, err := s.viewOf(ctx, p.TextDocument)
	if err != nil {
		return nil, err
	}
	found, err := v.locations(v.shader.Definitions(v.location(p.Position)))
	return protocol.LocationSlice(found), err
}

func (s *server) References(ctx context.Context, p *protocol.ReferenceParams) ([]protocol.Location, error) {
	v, err := s.viewOf(ctx, p.TextDocument)
	if err != nil {
		return nil, err
	}
	at := v.location(p.Position)
	found, err := v.References(ctx, at)
	if err != nil {
		return nil, err
	}
	if definitions := v.shader.Definitions(at); !p.Context.IncludeDeclaration {
		found.Ranges = slices.DeleteFunc(found.Ranges, func(r analysis.Range) bool { return slices.Contains(definitions, r) })
	}
	v.lines = found.Lines
	return v.locations(slices.DeleteFunc(found.Ranges, func(r analysis.Range) bool { return !v.isFile(r.Start.File) && !v.shader.Reads(r.Start.File) }))
}

func (s *server) DocumentHighlight(ctx context.Context, p *protocol.DocumentHighlightParams) (found []protocol.DocumentHighlight, err error) {
	v, err := s.viewOf(ctx, p.TextDocument)
	if err != nil {
		return nil, err
	}
	for _, r := range v.shader.Occurrences(v.location(p.Position)) {
		found = append(found, protocol.DocumentHighlight{Range: v.span(r)})
	}
	return found, nil
}

func (s *server) PrepareRename(ctx context.Context, p *protocol.PrepareRenameParams) (protocol.PrepareRenameResult, error) {
	v, err := s.viewOf(ctx, p.TextDocument)
	if err != nil {
		return nil, err
	}
	r, err := v.shader.Renameable(v.location(p.Position))
	if err != nil {
		return nil, err
	}
	return new(v.span(r)), nil
}

func (s *server) Rename(ctx context.Context, p *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	v, err := s.viewOf(ctx, p.TextDocument)
	if err != nil {
		return nil, err
	}
	found, err := v.Rename(ctx, v.location(p.Position), p.NewName)
	if err != nil {
		return nil, err
	}
	var edits []analysis.Edit
	for _, r := range found.Ranges {
		edits = append(edits, analysis.Edit{Range: r, Text: p.NewName})
	}
	v.lines = found.Lines
	return v.edit(edits...), nil
}

var symbolKinds = [...]protocol.SymbolKind{
	index.Variable: protocol.SymbolKindVariable, index.Constant: protocol.SymbolKindConstant, index.Function: protocol.SymbolKindFunction,
	index.Type: protocol.SymbolKindStruct, index.Field: protocol.SymbolKindField, index.Macro: protocol.SymbolKindConstant,
}

func (s *server) DocumentSymbol(ctx context.Context, p *protocol.DocumentSymbolParams) (protocol.DocumentSymbolResult, error) {
	v, err := s.viewOf(ctx, p.TextDocument)
	if err != nil {
		return nil, err
	}
	return protocol.DocumentSymbolSlice(v.symbols(v.shader.Outline(v.path))), nil
}

func (v view) symbols(globals []analysis.Global) (symbols []protocol.DocumentSymbol) {
	for _, g := range globals {
		symbols = append(symbols, protocol.DocumentSymbol{
			Name: g.Name, Detail: &g.Declaration, Kind: symbolKinds[g.Kind], Range: v.span(g.Whole), SelectionRange: v.span(g.At), Children: v.symbols(g.Fields),
		})
	}
	return symbols
}
