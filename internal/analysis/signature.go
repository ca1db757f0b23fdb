package analysis

import (
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/index"
)

// A Signature is one way to make a call.
type Signature struct {
	Declaration, Comment string
	Params               []string // each is a part of the Declaration
}

// A Call is the one whose arguments are being written.
type Call struct {
	Signatures []Signature
	Likeliest  int // of the signatures
	Argument   int // from 0
}

// codeBefore returns all of a file before a place, without comments, and with a mark after it unless that is in a comment.
func (s *Shader) codeBefore(at diag.Location) string {
	lines := s.Lines(at.File)
	before, _ := s.around(at)
	text := strings.Join(append(slices.Clone(lines[:min(max(at.Line-1, 0), len(lines))]), before), "\n")
	return string(host.WithoutComments([]byte(text + "$")))
}

func (s *Shader) inComment(at diag.Location) bool { return !strings.HasSuffix(s.codeBefore(at), "$") }

// CallAt returns the innermost call whose parentheses are open at a place. It counts brackets in the text, since such a
// call seldom parses.
func (s *Shader) CallAt(at diag.Location) (call Call, found bool) {
	code, depth := s.codeBefore(at), 0
	for i := len(code) - 1; i >= 0 && !strings.ContainsRune(";{}", rune(code[i])); i-- {
		switch c := code[i]; {
		case c == ')' || c == ']':
			depth++
		case c == ',' && depth == 0:
			call.Argument++
		case c != '(' && c != '[':
		case depth > 0:
			depth--
		default:
			lead := strings.TrimSpace(code[:i])
			if name := lead[len(strings.TrimRightFunc(lead, isWordCharacter)):]; c == '(' {
				call.Signatures = s.signatures(name, at)
			}
			if call.Signatures != nil {
				call.Likeliest = max(slices.IndexFunc(call.Signatures, func(s Signature) bool { return len(s.Params) > call.Argument }), 0)
				return call, true
			}
			call.Argument = 0
		}
	}
	return call, false
}

func (s *Shader) signatures(name string, at diag.Location) (signatures []Signature) {
	if !isName(name) {
		return nil
	}
	meanings := s.guessed(word{Range: Range{Start: at}, text: name})
	if meanings == nil || builtins()[name].forms != nil {
		meanings = append(meanings, outside(name)...)
	}
	for _, m := range meanings {
		signature := Signature{m.Declaration, m.comment(), m.Params}
		if m.Fields != nil {
			for _, field := range m.Fields {
				signature.Params = append(signature.Params, field.Declaration)
			}
			signature.Declaration = name + "(" + strings.Join(signature.Params, ", ") + ")"
		}
		if (m.Kind == index.Function || signature.Params != nil) &&
			!slices.ContainsFunc(signatures, func(old Signature) bool { return old.Declaration == signature.Declaration }) {
			signatures = append(signatures, signature)
		}
	}
	return signatures
}
