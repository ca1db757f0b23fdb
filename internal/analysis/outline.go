package analysis

import (
	"cmp"
	"slices"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/index"
)

// A Global is an entry in a file's outline.
type Global struct {
	Name, Declaration string
	Kind              index.Kind
	At, Whole         Range // its name, and a range that holds that
	Fields            []Global
}

// Outline returns what a file declares outside its functions, in order.
func (s *Shader) Outline(file string) (globals []Global) {
	type key struct {
		name string
		at   Range
	}
	seen := map[key]bool{}
	for _, u := range s.units() {
		for _, symbol := range u.Symbols {
			if symbol.Scope != (diag.Span{}) || symbol.Kind == index.Field || u.Sources.IsSynthetic(symbol.At) {
				continue
			}
			if g := u.global(symbol); g.At.Start.File == file && !seen[key{g.Name, g.At}] {
				seen[key{g.Name, g.At}], globals = true, append(globals, g)
			}
		}
	}
	slices.SortStableFunc(globals, func(a, b Global) int { return compare(a.At.Start, b.At.Start) })
	return globals
}

func (u *unit) global(symbol *index.Symbol) Global {
	at := u.rangeOf(symbol.At)
	if u.Sources.Text(symbol.At) == symbol.Name {
		at = u.shader.nameNear(at.Start, symbol.Name)
	}
	g := Global{Name: symbol.Name, Declaration: symbol.Declaration, Kind: symbol.Kind, At: at, Whole: at}
	if whole := u.rangeOf(symbol.Whole); symbol.Whole.Start != 0 && compare(whole.Start, at.Start) <= 0 && compare(at.End, whole.End) <= 0 {
		g.Whole = whole
	}
	for _, field := range symbol.Fields {
		if inner := u.global(field); inner.At.Start.File == at.Start.File && compare(inner.At.End, g.Whole.End) > 0 {
			g.Fields, g.Whole.End = append(g.Fields, inner), inner.At.End
		}
	}
	return g
}

func compare(a, b diag.Location) int {
	return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
}
