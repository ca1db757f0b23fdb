package preprocess

import (
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/index"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
)

// indexMacro records a definition and its parameters. The line holds its tokens from the name on.
func (p *Preprocessor) indexMacro(m *macro, line []syntax.Token) {
	const shownTokens = 40
	s := index.Symbol{Name: m.Name, Kind: index.Macro, At: m.at, Declaration: "#define " + m.Name}
	scope := diag.Span{Start: m.at.End, End: line[len(line)-1].At.End}
	for i, sym := range m.params {
		name := p.names.Text(sym)
		s.Params = append(s.Params, name)
		p.Index.Declare(&m.params[i], index.Symbol{Name: name, At: line[2+2*i].At, Scope: scope, Declaration: name})
	}
	for i, param := range m.paramOf {
		if param >= 0 {
			p.Index.Use(m.Body[i], &m.params[param])
		}
	}
	if m.function {
		s.Declaration += "(" + strings.Join(s.Params, ", ") + ")"
	}
	if len(m.body) > shownTokens {
		s.Declaration += " " + p.spell(m.body[:shownTokens]) + " ..."
	} else if len(m.body) > 0 {
		s.Declaration += " " + p.spell(m.body)
	}
	p.Index.Declare(m, s)
}
