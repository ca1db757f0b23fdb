package lsp

import (
	"context"
	"errors"
	"maps"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/welkin-gfx/welkin/internal/lang/syntax"
)

func (s *server) DidOpen(_ context.Context, p *protocol.DidOpenTextDocumentParams) error {
	return s.setText(p.TextDocument.URI, p.TextDocument.Version, p.TextDocument.Text)
}

func (s *server) DidChange(_ context.Context, p *protocol.DidChangeTextDocumentParams) error {
	if n := len(p.ContentChanges); n > 0 {
		if whole, isWhole := p.ContentChanges[n-1].(*protocol.TextDocumentContentChangeWholeDocument); isWhole {
			return s.setText(p.TextDocument.URI, p.TextDocument.Version, whole.Text)
		}
	}
	return errors.New("a change must give the whole text")
}

func (s *server) setText(name uri.URI, number int32, text string) error {
	path, err := pathOf(name)
	if err != nil {
		return err
	}
	v := s.current()
	documents := maps.Clone(v.documents)
	documents[path] = document{name, number, strings.HasPrefix(text, syntax.ByteOrderMark)}
	s.replace(v.With(path, []byte(text)), documents)
	return nil
}

func (s *server) DidClose(_ context.Context, p *protocol.DidCloseTextDocumentParams) error {
	path, err := pathOf(p.TextDocument.URI)
	if err != nil {
		return err
	}
	v := s.current()
	documents := maps.Clone(v.documents)
	delete(documents, path)
	s.replace(v.Without(path), documents)
	return nil
}

func (s *server) DidSave(context.Context, *protocol.DidSaveTextDocumentParams) error {
	return s.reread()
}

func (s *server) DidChangeWatchedFiles(context.Context, *protocol.DidChangeWatchedFilesParams) error {
	return s.reread()
}

func (s *server) reread() error {
	v := s.current()
	s.replace(v.Reread(), v.documents)
	return nil
}
