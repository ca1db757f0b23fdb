package lang

import (
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// maxValueSize is the most scalars in an Expression's value.
const maxValueSize = 1024

// An Expression stands after the whole shader, and so sees all of its globals, functions and macros. Its value is
// the program's output.
type Expression struct {
	Text string
	// Declarations is GLSL without directives, for names that only the Text sees.
	Declarations string
}

// expression checks the unit's Expression, if it has one.
func (c *compilation) expression() tree.Expr {
	if c.Expression == nil || len(c.log.Errors) > 0 {
		return nil
	}
	c.implicit("<inputs>", c.Expression.Declarations, "", syntax.Loose)
	if c.Dialect == Cg {
		c.implicit("<inputs>", "", "", Cg) // the Text is in the shader's own language
	}
	x := c.checkExpression(c.preprocessor.Aside(File{Name: AsideFile, Text: []byte(diag.OneLine(c.Expression.Text))}))
	switch t := x.Type(); {
	case t == types.Void:
		c.log.Errorf(x.Span(), "this has no value")
	case t.IsOpaque():
		c.log.Errorf(x.Span(), "a sampler has no value of its own").Hint("read it with texture or texelFetch")
	case t.Size > maxValueSize:
		c.log.Errorf(x.Span(), "this value is %d numbers, and the limit is %d", t.Size, maxValueSize).As(diag.Limit)
	}
	return x
}

// checkExpression checks tokens that end with EOF, outside any function.
func (c *compilation) checkExpression(tokens []syntax.Token) tree.Expr {
	c.log.Stage = diag.Syntax
	parsed := syntax.ParseExpression(&c.log, c.names, c.preprocessor.Dialect, tokens)
	c.log.Stage = diag.Semantic
	return c.checker.Expression(parsed.X)
}
