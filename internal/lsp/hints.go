package lsp

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"go.lsp.dev/protocol"

	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
)

const (
	// hintDelay lets the user finish a word before the shader is run.
	hintDelay = 150 * time.Millisecond
	// hintLimit ends a run that is too slow to be worth a hint.
	hintLimit     = 10 * time.Second
	maxHintLength = 72
)

func (s *server) InlayHint(ctx context.Context, p *protocol.InlayHintParams) (hints []protocol.InlayHint, err error) {
	v, err := s.viewOf(ctx, p.TextDocument)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(v.ctx, cancel)()
	notes, finished := s.notes(ctx, v)
	if !finished && v.ctx.Err() != nil {
		return nil, protocol.ErrContentModified
	} else if !finished {
		return nil, protocol.ErrRequestCancelled
	}
	for _, note := range notes {
		if line := uint32(note.Line - 1); line < p.Range.Start.Line || line > p.Range.End.Line {
			continue
		}
		label := []rune(note.Text)
		if len(label) > maxHintLength {
			label = append(label[:maxHintLength-1], '…')
		}
		hints = append(hints, protocol.InlayHint{
			Position: v.position(diag.Location{File: v.path, Line: note.Line, Column: math.MaxInt}),
			Label:    protocol.String(label), Tooltip: protocol.String(note.Detail), PaddingLeft: new(true),
		})
	}
	return hints, nil
}

// notes runs one shader at a time, and each version of it once.
func (s *server) notes(ctx context.Context, v view) (notes []lab.Note, finished bool) {
	select {
	case s.running <- struct{}{}:
		defer func() { <-s.running }()
	case <-ctx.Done():
		return nil, false
	}
	if known, found := v.hints.Load(v.path); found {
		return known.([]lab.Note), true
	}
	select {
	case <-time.After(hintDelay):
	case <-ctx.Done():
		return nil, false
	}
	limited, cancel := context.WithTimeout(ctx, hintLimit)
	defer cancel()
	notes, err := v.shader.Notes(limited, v.path, s.Frame)
	if ctx.Err() != nil {
		return nil, false
	} else if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("the shader ran for more than %v", hintLimit)
	}
	if list, isList := errors.AsType[diag.List](err); isList {
		err = errors.New(list[0].Message)
	}
	if err != nil {
		notes = append(notes, lab.Note{Line: 1, Text: diag.OneLine(err.Error()), Detail: err.Error()})
	}
	v.hints.Store(v.path, notes)
	return notes, true
}
