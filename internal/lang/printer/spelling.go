package printer

import (
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// The tree does not keep how things were spelt. For people's sake, some of that is looked up in the source.

// textFrom returns the source from a token onwards, in its macro's definition if it has one.
func (p *printer) textFrom(pos diag.Pos) []byte {
	if p.Exact || pos == 0 {
		return nil
	}
	file, offset := p.Sources.FileOf(p.Sources.Spelled(diag.Span{Start: pos}).Start)
	return file.Text[min(offset, len(file.Text)):]
}

func (p *printer) isHexadecimal(e *tree.Literal) bool {
	text := p.textFrom(e.At.Start)
	return len(text) > 2 && text[0] == '0' && text[1]|0x20 == 'x' && (e.T == types.Uint || e.T == types.Int && int32(e.Bits) >= 0)
}

// componentLetters returns the letters that a swizzle was written in.
func (p *printer) componentLetters(e *tree.Swizzle) string {
	if e.At.End > 1 && e.At.End != e.X.Span().End {
		if text := p.textFrom(e.At.End - 1); len(text) > 0 && strings.IndexByte("rgba", text[0]) >= 0 {
			return "rgba"
		}
	}
	return "xyzw"
}

// helperName names a function that the checker made for Cg after the intrinsic that needed it, if there is one.
func (p *printer) helperName(f *tree.Func) string {
	text := p.textFrom(f.At.Start)
	name, _, isCall := strings.Cut(string(text[:min(len(text), 16)]), "(")
	if isCall && name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz") == "" {
		return name
	}
	return "operation"
}

// macroOf returns the macro that is a constant's whole text, if that is made of numbers alone.
func (p *printer) macroOf(e tree.Expr) *diag.Macro {
	if p.Exact || !e.IsConst() || e.Type().Cols == 0 {
		return nil
	}
	first, ok := p.Sources.UseOf(e.Span().Start)
	last, _ := p.Sources.UseOf(e.Span().End)
	if !ok || first.Expansion != last.Expansion || first.Expansion == p.naming || !p.isWholeBody(first, last) {
		return nil
	}
	if converts, ok := e.(*tree.Construct); ok && converts.Args[0].Span() == e.Span() {
		return nil
	}
	// An argument, or a variable, would differ from use to use.
	plain := true
	tree.Walk(e, func(node tree.Node) bool {
		_, isRef := node.(*tree.Ref)
		_, inMacro := p.Sources.UseOf(node.(tree.Expr).Span().Start)
		plain = plain && inMacro && !isRef && (!p.HLSL || node.(tree.Expr).Type().Kind != types.KindArray)
		return plain
	})
	if after := p.textFrom(first.Call.Start); !plain || strings.HasPrefix(string(after[:min(len(after), len(first.Macro.Name)+1)]), first.Macro.Name+"(") {
		return nil
	}
	return first.Macro
}

// isWholeBody reports whether only parentheses stand outside two tokens of a macro's body.
func (p *printer) isWholeBody(first, last diag.Use) bool {
	for _, token := range first.Macro.Body {
		if token.Start < first.Token.Start || token.Start > last.Token.Start {
			if text := p.textFrom(token.Start); len(text) == 0 || text[0] != '(' && text[0] != ')' {
				return false
			}
		}
	}
	return true
}

// named returns the name of a constant that stands for a macro, and declares it when first asked.
func (w *writer) named(macro *diag.Macro, e tree.Expr) code {
	outer := w.naming
	use, _ := w.Sources.UseOf(e.Span().Start)
	w.naming = use.Expansion
	text := w.initialiser(e)
	w.naming = outer

	key := macro.Name + " " + e.Type().Name + " " + text
	if w.macros[key] == "" {
		w.macros[key] = w.madeUp(macro.Name)
		r := w.remarkAt(macro.Body[0])
		w.macroLines.remarked(r, func() {
			w.macroLines.linef("%sconst %s %s = %s;", w.speller.globalQualifier(), w.typeName(e.Type()), w.macros[key], text)
		})
	}
	return atom(w.macros[key])
}
