package lang

import (
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
)

// AsideFile is the name under which an Aside's text appears in messages.
const AsideFile = "<expression>"

// An Aside is an expression from outside the shader. It becomes a statement beside one of the shader's
// own, and so sees the names and the macros that are in scope there. The shader's positions stay as
// they are without it.
type Aside struct {
	Text      string
	Statement diag.Span // from an earlier compilation of the same unit
	Before    bool      // or else after
	Written   diag.Pos  // where the statement starts in its file
}

// splice parses the unit's Aside. It returns nil if there is none.
func (c *compilation) splice() *syntax.Splice {
	if c.Aside == nil {
		return nil
	}
	c.log.Stage = diag.Syntax
	tokens := c.preprocessor.Aside(File{Name: AsideFile, Text: []byte(c.Aside.Text)})
	extra := syntax.ParseExpression(&c.log, c.names, c.preprocessor.Dialect, tokens)
	return &syntax.Splice{Extra: extra, At: c.Aside.Statement, Before: c.Aside.Before}
}
