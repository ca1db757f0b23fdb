package lint

import (
	"fmt"
	"slices"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// macroParentheses looks for an operator that has taken only a part of a macro's body, or of a macro's
// argument. In the tree, that is an operator inside the body or the argument with a child outside it.
func macroParentheses(l *linter) {
	each(l, func(parent *tree.Binary) {
		// A child's span leaves out its parentheses, and its parent's takes them in.
		if x := asWritten(parent.X); x.Span().Start == parent.At.Start && !regroupsFreely(x, parent) {
			l.checkGrouping(parent, x)
		}
		if y := asWritten(parent.Y); y.Span().End == parent.At.End {
			l.checkGrouping(parent, y)
		}
	})
}

// regroupsFreely reports whether (a left b) parent c is a left (b parent c), rounding apart.
func regroupsFreely(left tree.Expr, parent *tree.Binary) bool {
	scales := parent.Op == tree.Mul || parent.Op == tree.Div && parent.T.Kind == types.KindFloat
	switch left := left.(type) {
	case *tree.Unary:
		return left.Op == tree.Plus || left.Op == tree.Neg && (parent.Op == tree.Mul || parent.Op == tree.Div)
	case *tree.Binary:
		switch left.Op {
		case tree.Add:
			return parent.Op == tree.Add || parent.Op == tree.Sub
		case tree.Mul:
			return scales
		case tree.And, tree.Or, tree.Xor, tree.BitAnd, tree.BitOr, tree.BitXor:
			return parent.Op == left.Op
		}
	}
	return false
}

func (l *linter) checkGrouping(parent *tree.Binary, child tree.Expr) {
	var taker string
	var at diag.Pos
	switch child := child.(type) {
	case *tree.Binary:
		taker, at = "'"+child.Op.String()+"'", child.OpAt.Start
	case *tree.Unary:
		taker, at = "'"+child.Op.String()+"'", child.At.Start
	case *tree.Swizzle:
		taker, at = "swizzle", child.At.End-1
	}
	if at == 0 || parent.OpAt.Start == 0 {
		return
	}
	// Each token is seen through the outermost macro that the other did not come from.
	split, taking := l.usesOf(parent.OpAt.Start), l.usesOf(at)
	for len(split) > 0 && len(taking) > 0 && split[0].Expansion == taking[0].Expansion {
		split, taking = split[1:], taking[1:]
	}
	splitAt, takerAt := seenAt(split, parent.OpAt.Start), seenAt(taking, at)
	switch {
	case len(taking) > 0 && within(taking[0].Call, splitAt):
		use := taking[len(taking)-1]
		l.warn(taking[0].Call, fmt.Sprintf("the %s in '%s' takes only a part of its argument, up to the '%s'", taker, use.Macro.Name, parent.Op),
			l.sources.Notef(use.Token, "put parentheses around each parameter here"))
	case len(split) > 0 && !within(split[0].Call, takerAt) && isWhole(split[len(split)-1]):
		use := split[0]
		body := diag.Span{Start: use.Macro.Body[0].Start, End: use.Macro.Body[len(use.Macro.Body)-1].End}
		l.warn(use.Call, fmt.Sprintf("the %s beside '%s' takes only a part of it, up to its '%s'", taker, use.Macro.Name, parent.Op),
			l.sources.Notef(body, "put parentheses around the macro's body"))
	}
}

// usesOf returns the macros that made the token at pos, the outermost first.
func (l *linter) usesOf(pos diag.Pos) (uses []diag.Use) {
	for use, ok := l.sources.UseOf(pos); ok; use, ok = l.sources.UseOf(use.Call.Start) {
		uses = append(uses, use)
	}
	slices.Reverse(uses)
	return uses
}

func seenAt(uses []diag.Use, pos diag.Pos) diag.Pos {
	if len(uses) > 0 {
		return uses[0].Call.Start
	}
	return pos
}

func within(span diag.Span, pos diag.Pos) bool { return span.Start <= pos && pos < span.End }

// isWhole reports whether an operator has both its operands in its macro. If not, the macro is a
// fragment, and means to join what is around it.
func isWhole(operator diag.Use) bool {
	body := operator.Macro.Body
	return operator.Token != body[0] && operator.Token != body[len(body)-1]
}
