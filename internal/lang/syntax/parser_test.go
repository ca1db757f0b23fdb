package syntax

import (
	"testing"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
)

// FuzzParse wants an error whenever text is missing from the tree, and otherwise spans in order.
func FuzzParse(f *testing.F) {
	f.Add("layout(location = 0) out highp vec4 c; uniform B { mat2 m[2]; } b; invariant c;", true)
	f.Add("struct S { int a, b[2]; } s; S[2] f(const in S, out float x[]); float a[] = {1., 2.,};", false)
	f.Add("void main() { for (int i; bool b = i < 2; i++, --i) if (b) continue; else do ; while (!b); }", true)
	f.Add("void f(void) { switch (a.x[1]) { case 1: default: return b ? int[](1)[0] : (c <<= 2u); } }", false)
	f.Add("void f() { if (a { b = ; } else c d; } } x = 1;", false)
	f.Fuzz(func(t *testing.T, source string, strict bool) {
		log, names, dialect := new(diag.Log), NewNames(), Loose
		if strict {
			dialect = ES300
		}
		file := &diag.File{Name: "a", Text: []byte(source)}
		log.Sources.Add(file)
		var decls []Stmt
		whole := false
		log.Run(func() {
			scanner := NewScanner(log, names, source, file.Base)
			tokens := []Token{scanner.Next()}
			for tokens[len(tokens)-1].Kind != EOF {
				tokens = append(tokens, scanner.Next())
			}
			decls, whole = Parse(log, names, dialect, tokens)
		})
		if !whole {
			if len(log.Errors) == 0 {
				t.Fatal("gave up without an error")
			}
			return
		}
		end := file.Base
		for _, decl := range decls {
			at := decl.Span()
			if at.Start < end || at.End <= at.Start || int(at.End-file.Base) > len(source) {
				t.Fatalf("span %v after %d", at, end)
			}
			end = at.End
		}
	})
}
