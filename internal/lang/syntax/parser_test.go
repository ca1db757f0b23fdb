package syntax

import (
	"testing"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
)

// FuzzParse wants an error whenever text is missing from the tree, and otherwise spans in order.
func FuzzParse(f *testing.F) {
	f.Add("layout(location = 0) out highp vec4 c; uniform B { mat2 m[2]; } b; invariant c;", uint8(ES300))
	f.Add("struct S { int a, b[2]; } s; S[2] f(const in S, out float x[]); float a[] = {1., 2.,};", uint8(Loose))
	f.Add("void main() { for (int i; bool b = i < 2; i++, --i) if (b) continue; else do ; while (!b); }", uint8(ES300))
	f.Add("void f(void) { switch (a.x[1]) { case 1: default: return b ? int[](1)[0] : (c <<= 2u); } }", uint8(Loose))
	f.Add("void f() { if (a { b = ; } else c d; } } x = 1;", uint8(Loose))
	f.Add("cbuffer B : register(b0) { half4 c; }; typedef struct { ; float2 uv : TEXCOORD0; } S; Texture2D<float> t;", uint8(Cg))
	f.Add("inline fixed4 f(in out S s, unsigned int n = 2) : COLOR { [unroll(2)] for (;;) return (S)1.0h.xx + (int)-a[1][2]; }", uint8(Cg))
	f.Fuzz(func(t *testing.T, source string, choice uint8) {
		log, names, dialect := new(diag.Log), NewNames(), Dialect(choice)%(Cg+1)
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
			decls, whole = Parse(log, names, dialect, tokens, nil)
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
