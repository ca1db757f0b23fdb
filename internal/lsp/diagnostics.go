package lsp

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/welkin-gfx/welkin/internal/analysis"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
)

// publishDiagnostics checks the open files after each change, until the server stops.
func (s *server) publishDiagnostics() {
	published := map[uri.URI]*protocol.PublishDiagnosticsParams{}
	for {
		select {
		case <-s.ctx.Done():
			return
		case <-s.changed:
		}
		v := s.current()
		found := s.diagnose(v)
		if v.ctx.Err() != nil {
			continue
		}
		for name := range published {
			if found[name] == nil {
				delete(published, name)
				s.publish(&protocol.PublishDiagnosticsParams{URI: name, Diagnostics: []protocol.Diagnostic{}})
			}
		}
		for name, p := range found {
			if !reflect.DeepEqual(p, published[name]) {
				published[name] = p
				s.publish(p)
			}
		}
		if s.canRefreshHints.Load() && len(v.documents) > 0 {
			// A change to one file may change the hints in another.
			go s.client.InlayHintRefresh(v.ctx)
		}
	}
}

func (s *server) publish(p *protocol.PublishDiagnosticsParams) {
	if err := s.client.PublishDiagnostics(s.ctx, p); err != nil && s.ctx.Err() == nil {
		s.Log.Print(err)
	}
}

// diagnose has an entry for each open file, and for each file of theirs that has a fault.
func (s *server) diagnose(v *version) map[uri.URI]*protocol.PublishDiagnosticsParams {
	found := map[uri.URI]*protocol.PublishDiagnosticsParams{}
	entry := func(path string) *protocol.PublishDiagnosticsParams {
		name := v.uriOf(path)
		if found[name] == nil {
			found[name] = &protocol.PublishDiagnosticsParams{URI: name, Diagnostics: []protocol.Diagnostic{}}
		}
		return found[name]
	}
	add := func(path string, d protocol.Diagnostic) {
		p := entry(path)
		if !slices.ContainsFunc(p.Diagnostics, func(old protocol.Diagnostic) bool { return old.Range == d.Range && old.Message == d.Message }) {
			p.Diagnostics = append(p.Diagnostics, d)
		}
	}
	for _, path := range v.Open() {
		entry(path).Version.Set(v.documents[path].version)
		err := s.guarded(func() error {
			if v.ctx.Err() == nil {
				view := v.view(path)
				for _, d := range view.shader.Diagnostics() {
					view.report(d, add)
				}
			}
			return nil
		})
		if err != nil {
			add(path, protocol.Diagnostic{Severity: protocol.DiagnosticSeverityError, Message: protocol.String(err.Error())})
		}
	}
	return found
}

// report shows a diagnostic at its own place. An error in a file that is not open, and anything with no place that can be
// opened, is shown in the view's file: at the line that leads to it, or else at the top.
func (v view) report(d diag.Diagnostic, add func(path string, d protocol.Diagnostic)) {
	shown := v.diagnostic(d)
	_, isOpen := v.documents[d.Location.File]
	if v.isFile(d.Location.File) {
		if add(d.Location.File, shown); isOpen || d.Severity != diag.Error {
			return
		}
	}
	if shown.Range = (protocol.Range{}); d.Location.Line > 0 {
		shown.Message = protocol.String(fmt.Sprintf("%v: %s", d.Location, shown.Message))
	}
	if i := slices.IndexFunc(d.Notes, func(n diag.Note) bool { return n.Location.File == v.path }); i >= 0 {
		shown.Range = v.noteSpan(d.Notes[i])
	}
	add(v.path, shown)
}

func (v view) noteSpan(n diag.Note) protocol.Range {
	return v.span(analysis.Range{Start: n.Location, End: n.End})
}

func (v view) diagnostic(d diag.Diagnostic) protocol.Diagnostic {
	shown := protocol.Diagnostic{Range: v.noteSpan(d.Note), Severity: protocol.DiagnosticSeverityError, Code: protocol.String(d.Code), Source: protocol.NewOptional("welkin")}
	if d.Severity == diag.Warning {
		shown.Severity = protocol.DiagnosticSeverityWarning
	}
	message := d.Message
	for _, note := range d.Notes {
		if v.isFile(note.Location.File) {
			at := protocol.Location{URI: v.uriOf(note.Location.File), Range: v.noteSpan(note)}
			shown.RelatedInformation = append(shown.RelatedInformation, protocol.DiagnosticRelatedInformation{Location: at, Message: note.Message})
		} else {
			message += "\n" + note.Message
		}
	}
	shown.Message = protocol.String(message)
	return shown
}

func (s *server) CodeAction(ctx context.Context, p *protocol.CodeActionParams) (actions []protocol.CommandOrCodeAction, err error) {
	v, err := s.viewOf(ctx, p.TextDocument)
	if err != nil || p.Context.Only != nil && !slices.Contains(p.Context.Only, protocol.CodeActionKindQuickFix) {
		return nil, err
	}
	for _, d := range v.shader.Diagnostics() {
		if d.Fix != nil && d.Location.File == v.path && d.Location.Line <= int(p.Range.End.Line)+1 && d.End.Line > int(p.Range.Start.Line) {
			actions = append(actions, &protocol.CodeAction{
				Title: d.Fix.Title, Kind: new(protocol.CodeActionKindQuickFix), IsPreferred: new(true), Diagnostics: []protocol.Diagnostic{v.diagnostic(d)},
				Edit: v.edit(analysis.Edit{Range: analysis.Range{Start: d.Fix.Location, End: d.Fix.End}, Text: d.Fix.Text}),
			})
		}
	}
	return actions, nil
}

func (v view) edit(edits ...analysis.Edit) *protocol.WorkspaceEdit {
	changes := map[uri.URI][]protocol.TextEdit{}
	for _, e := range edits {
		name := v.uriOf(e.Start.File)
		changes[name] = append(changes[name], protocol.TextEdit{Range: v.span(e.Range), NewText: e.Text})
	}
	return &protocol.WorkspaceEdit{Changes: changes}
}
