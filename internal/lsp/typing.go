package lsp

import (
	"context"
	"fmt"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/welkin-gfx/welkin/internal/analysis"
	"github.com/welkin-gfx/welkin/internal/lang/index"
)

// markdown puts the comment in a fence too, so that a shader's text cannot become a link or a picture.
func markdown(d analysis.Description) *protocol.MarkupContent {
	text := strings.Join(d.Declarations, "\n")
	for line := range strings.Lines(d.Comment) {
		text += "\n// " + strings.TrimSuffix(line, "\n")
	}
	return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: "```glsl\n" + strings.TrimSpace(text) + "\n```"}
}

func (s *server) Hover(ctx context.Context, p *protocol.HoverParams) (*protocol.Hover, error) {
	v, err := s.viewOf(ctx, p.TextDocument)
	if err != nil {
		return nil, err
	}
	if d, r, found := v.shader.Hover(v.location(p.Position)); found {
		return &protocol.Hover{Contents: markdown(d), Range: new(v.span(r))}, nil
	}
	return nil, nil
}

var completionKinds = [...]protocol.CompletionItemKind{
	index.Variable: protocol.CompletionItemKindVariable, index.Constant: protocol.CompletionItemKindConstant,
	index.Function: protocol.CompletionItemKindFunction, index.Type: protocol.CompletionItemKindStruct, index.Field: protocol.CompletionItemKindField,
	index.Macro: protocol.CompletionItemKindConstant, index.Keyword: protocol.CompletionItemKindKeyword,
}

func (s *server) Completion(ctx context.Context, p *protocol.CompletionParams) (protocol.CompletionResult, error) {
	v, err := s.viewOf(ctx, p.TextDocument)
	if err != nil {
		return nil, err
	}
	items := protocol.CompletionItemSlice{}
	for i, c := range v.shader.Completions(v.location(p.Position)) {
		item := protocol.CompletionItem{Label: c.Name, Kind: completionKinds[c.Kind], SortText: protocol.NewOptional(fmt.Sprintf("%06d", i))}
		if len(c.Declarations) > 0 {
			item.Detail.Set(c.Declarations[0])
		}
		if c.Comment != "" {
			item.Documentation = protocol.String(c.Comment)
		}
		if c.Include != "" {
			at := protocol.Position{Line: uint32(c.IncludeLine - 1)}
			item.AdditionalTextEdits = []protocol.TextEdit{{Range: protocol.Range{Start: at, End: at}, NewText: "#include <" + c.Include + ">\n"}}
		}
		items = append(items, item)
	}
	return items, nil
}

func (s *server) SignatureHelp(ctx context.Context, p *protocol.SignatureHelpParams) (*protocol.SignatureHelp, error) {
	v, err := s.viewOf(ctx, p.TextDocument)
	if err != nil {
		return nil, err
	}
	call, found := v.shader.CallAt(v.location(p.Position))
	if !found {
		return nil, nil
	}
	help := &protocol.SignatureHelp{ActiveSignature: new(uint32(call.Likeliest)), ActiveParameter: protocol.NewNullable(uint32(call.Argument))}
	for _, signature := range call.Signatures {
		info := protocol.SignatureInformation{Label: signature.Declaration, Documentation: protocol.String(signature.Comment)}
		// Offsets are needed, since a parameter's text may also stand earlier, as the a of atan(a) does.
		end := strings.IndexByte(info.Label, '(')
		for _, param := range signature.Params {
			start := end + strings.Index(info.Label[end:], param)
			end = start + len(param)
			info.Parameters = append(info.Parameters, protocol.ParameterInformation{Label: protocol.ParameterInformationLabelTuple{uint32(start), uint32(end)}})
		}
		help.Signatures = append(help.Signatures, info)
	}
	return help, nil
}

func (s *server) DocumentColor(ctx context.Context, p *protocol.DocumentColorParams) (found []protocol.ColorInformation, err error) {
	v, err := s.viewOf(ctx, p.TextDocument)
	if err != nil {
		return nil, err
	}
	for _, c := range v.shader.Colours(v.path) {
		found = append(found, protocol.ColorInformation{Range: v.span(c.Range), Color: protocol.Color{Red: c.RGBA[0], Green: c.RGBA[1], Blue: c.RGBA[2], Alpha: c.RGBA[3]}})
	}
	return found, nil
}

func (s *server) ColorPresentation(ctx context.Context, p *protocol.ColorPresentationParams) ([]protocol.ColorPresentation, error) {
	v, err := s.viewOf(ctx, p.TextDocument)
	if err != nil {
		return nil, err
	}
	text := v.shader.SpellColour(v.location(p.Range.Start), [4]float64{p.Color.Red, p.Color.Green, p.Color.Blue, p.Color.Alpha})
	return []protocol.ColorPresentation{{Label: text, TextEdit: protocol.TextEdit{Range: p.Range, NewText: text}}}, nil
}
