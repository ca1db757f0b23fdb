package printer

import (
	"fmt"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// A level is how tightly an operator binds.
type level uint8

const (
	comma level = iota
	assignment
	conditional
	logicalOr
	logicalXor
	logicalAnd
	bitOr
	bitXor
	bitAnd
	equality
	relation
	shift
	sum
	product
	prefix
	postfix
)

var levels = [...]level{
	tree.Add: sum, tree.Sub: sum, tree.Mul: product, tree.Div: product, tree.Rem: product, tree.Shl: shift, tree.Shr: shift,
	tree.BitAnd: bitAnd, tree.BitOr: bitOr, tree.BitXor: bitXor,
	tree.Less: relation, tree.LessEqual: relation, tree.Greater: relation, tree.GreaterEqual: relation,
	tree.Equal: equality, tree.NotEqual: equality, tree.And: logicalAnd, tree.Or: logicalOr, tree.Xor: logicalXor,
}

// A code is the text of an expression. It is empty if the expression is void, and has become statements.
type code struct {
	text  string
	level level
	fuses bool // it is a product, which would fuse with a sum directly over it
}

func atom(text string) code { return code{text: text, level: postfix} }

// within returns the text for a place where nothing looser than a level can stand.
func (c code) within(least level) string {
	if c.level < least {
		return "(" + c.text + ")"
	}
	return c.text
}

// texts returns codes as they stand in a list of arguments.
func texts(codes []code) []string {
	list := make([]string, len(codes))
	for i, c := range codes {
		list[i] = c.within(assignment)
	}
	return list
}

func infix(x code, op tree.Op, y code) code {
	own := levels[op]
	left, right := own, own+1
	// Few people know how these rank, so they get the parentheses that a person would write.
	if own == shift || own >= bitOr && own <= bitAnd {
		if right = prefix; x.level != own {
			left = prefix
		}
	}
	return code{text: x.within(left) + " " + op.String() + " " + y.within(right), level: own}
}

// expr returns an expression's text. It may first write statements, which must run just before that.
func (w *writer) expr(e tree.Expr) code {
	if e.Type().Kind == types.KindSampler {
		w.effect(e)
		return atom("0")
	}
	if c, ok := w.constant(e); ok {
		return c
	}
	switch e := e.(type) {
	case *tree.Literal:
		if w.isHexadecimal(e) {
			return atom(fmt.Sprintf("0x%X%s", e.Bits, map[*types.Type]string{types.Uint: "u"}[e.T]))
		}
		return w.speller.literal(e.T.Kind, e.Bits)
	case *tree.Unary:
		x := w.expr(e.X)
		if x.level == prefix && (x.text[0] == '-' || x.text[0] == '+') {
			return code{text: e.Op.String() + "(" + x.text + ")", level: prefix}
		}
		return code{text: e.Op.String() + x.within(prefix), level: prefix}
	case *tree.Binary:
		if e.Op == tree.And || e.Op == tree.Or {
			return w.shortCircuit(e)
		}
		x := w.term(e.Op, e.X, w.effects.Of(e.Y))
		return w.operate(e, x, w.term(e.Op, e.Y, tree.Effects{}))
	case *tree.Assign:
		return w.assign(e)
	case *tree.Step:
		target, op := w.place(e.Target, tree.Effects{}).text, strings.Repeat(e.Op.String(), 2)
		if e.Postfix {
			return atom(target + op)
		}
		return code{text: op + target, level: prefix}
	case *tree.Choice:
		return w.choice(e)
	case *tree.Sequence:
		return w.sequence(e)
	case *tree.Construct:
		return w.construct(e)
	case *tree.Call:
		return w.call(e)
	case *tree.Builtin:
		return w.builtin(e)
	case *tree.Tap:
		w.vars[e.Var] = w.keep(e.T, w.expr(e.X)).text
		w.stmts(e.Then)
		return atom(w.vars[e.Var])
	}
	return w.place(e, tree.Effects{})
}

// constant returns the text of a constant expression that is not printed as it was written.
func (w *writer) constant(e tree.Expr) (code, bool) {
	if !e.IsConst() {
		return code{}, false
	}
	if macro := w.macroOf(e); macro != nil {
		return w.named(macro, e), true
	}
	folds := w.Exact
	switch e := e.(type) {
	case *tree.Literal, *tree.Ref:
		folds = false
	case *tree.Construct:
		folds = folds || len(e.Args) == 1 && e.Args[0].Type().Kind != e.T.Kind && w.isNumber(e.Args[0])
	}
	if folds {
		if bits := w.scalars(e); bits != nil {
			return w.value(e.Type(), bits), true
		}
	}
	return code{}, false
}

// isNumber reports whether e is a literal, with a sign or without.
func (p *printer) isNumber(e tree.Expr) bool {
	if signed, ok := e.(*tree.Unary); ok && p.macroOf(e) == nil {
		e = signed.X
	}
	_, ok := e.(*tree.Literal)
	return ok && p.macroOf(e) == nil
}

// operate joins the operands of a binary operator.
func (w *writer) operate(e *tree.Binary, x, y code) code {
	if w.Exact && !e.Const {
		if c, ok := w.exactOperator(e, x, y); ok {
			return c
		}
	}
	c := w.speller.operate(w, e, x, y)
	c.fuses = e.Fuses()
	return c
}

// term prints an operand that must be worked out before the effects in later. It fuses just if it did in the source.
func (w *writer) term(under tree.Op, e tree.Expr, later tree.Effects) code {
	if under != tree.Add && under != tree.Sub {
		return w.before(e, later)
	}
	if p, ok := e.(*tree.Binary); ok && p.Fuses() {
		x := w.before(p.X, w.effects.Of(p.Y).With(later))
		return infix(x, tree.Mul, w.before(p.Y, later))
	}
	c := w.before(e, later)
	if c.fuses {
		return atom(call(w.typeName(e.Type()), c.text))
	}
	return c
}

func (w *writer) assign(e *tree.Assign) code {
	operation := &tree.Binary{Typed: e.Typed, Op: e.Op, X: e.Target, Y: e.Value}
	later, root := w.effects.Of(e.Value), tree.VarSet{tree.Root(e.Target): true}
	expands := w.Exact && w.needsHelper(operation) || w.HLSL && e.Op.IsLinearProduct(e.Target.Type(), e.Value.Type())
	if expands {
		later = later.With(w.effects.Of(e.Target)) // the target is written twice, so its indices must do nothing
	}
	target := w.place(e.Target, later)
	// The target is read after the value, and what the value writes there is overwritten or kept part by part.
	value := w.term(e.Op, e.Value, tree.Effects{Uses: root})
	op := e.Op
	switch {
	case expands:
		op, value = tree.NoOp, w.operate(operation, target, value)
	case w.Exact && (op == tree.Shl || op == tree.Shr):
		value = w.shiftCount(e.Value, value)
	}
	return code{text: target.text + " " + op.String() + "= " + value.within(assignment), level: assignment}
}

func (w *writer) construct(e *tree.Construct) code {
	if len(e.Args) == 1 && e.Args[0].Type() == e.T {
		return w.expr(e.Args[0])
	}
	args, _ := w.arguments(e.Args, nil, nil)
	kinds := make([]*types.Type, len(args))
	for i, arg := range e.Args {
		from := arg.Type()
		kinds[i] = from
		switch {
		case e.T.Cols == 0 || from.Kind == e.T.Kind:
		case w.isNumber(arg):
			converted := &tree.Construct{Typed: tree.Typed{T: types.Vector(e.T.Kind, 1), Const: true}, Args: []tree.Expr{arg}}
			args[i], kinds[i] = w.expr(converted), converted.T
		case w.Exact && !e.Const && from.Kind == types.KindFloat && from.Cols == 1 && e.T.Kind != types.KindBool:
			to := types.Vector(e.T.Kind, from.Rows)
			if args[i] = atom(w.saturated(to, args[i].within(assignment))); to == e.T {
				return args[i]
			}
		}
	}
	return w.speller.construct(w, e.T, kinds, args)
}

func (w *writer) builtin(e *tree.Builtin) code {
	sampler := ""
	if first := e.Args[0]; first.Type().Kind == types.KindSampler {
		b := w.binding(first)
		if sampler = w.sampler(b, first); sampler == "" {
			return w.unbound(e, b.uniform)
		}
	}
	var written []bool
	if e.Name == "modf" {
		written = []bool{false, true}
	}
	args, _ := w.arguments(e.Args, written, nil)
	if sampler != "" {
		args[0] = atom(sampler)
	}
	if w.Exact && !e.Const {
		if text := w.exactBuiltin(e, texts(args)); text != "" {
			return atom(text)
		}
	}
	return w.speller.builtin(w, e, args)
}

// place prints a variable or a part of a value. Its indices are worked out before the effects in later.
func (w *writer) place(e tree.Expr, later tree.Effects) code {
	switch e := e.(type) {
	case *tree.Ref:
		if name, isLocal := w.vars[e.Var]; isLocal {
			return atom(name)
		}
		return atom(w.global(e.Var))
	case *tree.Member:
		return atom(w.place(e.X, later).within(postfix) + "." + w.structure(e.X.Type()).fields[e.Field])
	case *tree.Swizzle:
		if picked := w.picked(e); picked != nil {
			return w.before(picked, later)
		}
		return w.swizzle(e, w.place(e.X, later))
	case *tree.Index:
		x := w.place(e.X, later.With(w.effects.Of(e.Index)))
		if root := tree.Root(e.X); root != nil {
			later = later.With(tree.Effects{Uses: tree.VarSet{root: true}})
		}
		return atom(x.within(postfix) + "[" + w.index(e, later) + "]")
	}
	return w.before(e, later)
}

func (w *writer) index(e *tree.Index, later tree.Effects) string {
	// Drivers refuse an index that they find constant and out of range.
	if index, ok := w.fixedIndex(e); ok && (w.Exact || w.scalars(e.Index)[0] != uint32(index)) {
		return literal(types.KindInt, uint32(index)).text
	}
	index := w.before(e.Index, later).within(assignment)
	if w.Exact {
		return clamped(e, index)
	}
	return index
}

// picked returns the argument that a swizzle takes from a constructor, as Unity's _Time.y does, or nil.
func (w *writer) picked(e *tree.Swizzle) tree.Expr {
	vector, ok := e.X.(*tree.Construct)
	for ok && len(vector.Args) == 1 && vector.Args[0].Type() == vector.T {
		vector, ok = vector.Args[0].(*tree.Construct)
	}
	if !ok || !e.T.IsScalar() || len(vector.Args) != vector.T.Size || vector.Args[e.Components[0]].Type() != e.T || !w.effects.Of(vector).None() {
		return nil
	}
	return vector.Args[e.Components[0]]
}

func (w *writer) swizzle(e *tree.Swizzle, x code) code {
	switch {
	case e.X.Type().IsScalar() && e.T.IsScalar():
		return x
	case e.X.Type().IsScalar():
		return w.speller.construct(w, e.T, []*types.Type{e.X.Type()}, []code{x})
	}
	letters, set := make([]byte, len(e.Components)), w.componentLetters(e)
	for i, component := range e.Components {
		letters[i] = set[component]
	}
	return atom(x.within(postfix) + "." + string(letters))
}
