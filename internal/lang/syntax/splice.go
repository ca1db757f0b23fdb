package syntax

import "github.com/welkin-gfx/welkin/internal/lang/diag"

// A Splice puts one more statement beside each statement in a function that has the span At.
type Splice struct {
	Extra  Stmt
	At     diag.Span
	Before bool // or else after
}

func (s *Splice) appliesTo(statement Stmt) bool { return s != nil && statement.Span() == s.At }

// around returns a statement and the extra one, in their order.
func (s *Splice) around(statement Stmt) []Stmt {
	if s.Before {
		return []Stmt{s.Extra, statement}
	}
	return []Stmt{statement, s.Extra}
}
