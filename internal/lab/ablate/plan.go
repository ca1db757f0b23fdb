package ablate

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/param"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// longestText keeps a table of numbers, or a golfed line, from filling the report.
const longestText = 200

// A site is a piece of text. All the nodes that come of it, by macros or in other passes, are one trial.
type site struct {
	at        diag.Location
	length    diag.Pos
	isLiteral bool
}

type planner struct {
	*Study
	pass     *lab.Pass
	function string
	supplies map[tree.Node]bool // of the function
	trials   map[site]*Trial
}

func (s *Study) plan() {
	s.Statements, s.Literals = []*Trial{}, []*Trial{}
	p := &planner{Study: s, trials: map[site]*Trial{}}
	for _, p.pass = range s.subject.Passes {
		p.function = ""
		for _, v := range p.pass.Program.Globals {
			if s.options.Function == "" && p.pass.IsOwn(v.At) {
				p.literals(v.Init)
			}
		}
		for _, f := range p.pass.Reached() {
			if s.options.Function == "" && p.pass.IsOwn(f.At) || f.Name == s.options.Function && !p.pass.Sources.IsSynthetic(f.At) {
				p.function, p.supplies = f.Name, suppliers(f)
				p.show(f.At, f.Body.At)
				p.statements(f.Body)
				p.literals(f.Body)
			}
		}
	}
	inOrder := func(a, b *Trial) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
	}
	slices.SortStableFunc(s.Statements, inOrder)
	slices.SortStableFunc(s.Literals, inOrder)
}

// add returns the trial of the text at a span, which from now on also replaces node.
func (p *planner) add(list *[]*Trial, span diag.Span, node tree.Node, with tree.Expr) *Trial {
	span = p.pass.Sources.Written(span)
	key := site{p.pass.Locate(span), span.End - span.Start, list == &p.Literals}
	t := p.trials[key]
	if t == nil {
		t = &Trial{
			File: key.at.File, Line: key.at.Line, Column: key.at.Column, Function: p.function,
			Text: lab.Clip(p.pass.Text(span), longestText), replace: map[tree.Node]tree.Expr{},
		}
		p.trials[key], *list = t, append(*list, t)
		p.show(span, span)
	}
	t.replace[node], t.supplies = with, t.supplies || !key.isLiteral && p.supplies[node]
	return t
}

func (p *planner) statements(body *tree.Block) {
	passOver, declared := map[tree.Node]bool{}, map[diag.Span]int{}
	for _, d := range tree.Find[*tree.Declare](body) {
		declared[d.At]++
	}
	tree.Walk(body, func(node tree.Node) bool {
		s, isStmt := node.(tree.Stmt)
		if !isStmt || passOver[node] || p.pass.Sources.IsSynthetic(s.Span()) {
			return isStmt
		}
		switch s := s.(type) {
		case *tree.Block:
		case *tree.Declare:
			p.declaration(s, declared[s.At] > 1)
		case *tree.Eval:
			if !p.sequence(s.X) {
				p.add(&p.Statements, s.At, s, nil)
			}
		case *tree.If:
			// In "if (far) break;" the two statements are one trial.
			if s.Else == nil && len(s.Then.List) == 1 && isSimple(s.Then.List[0]) && p.pass.LastLine(s.At) == p.pass.Locate(s.At).Line {
				passOver[s.Then.List[0]] = true
				p.add(&p.Statements, s.At, s, nil)
			} else {
				p.compound(s, s.Then)
			}
		case *tree.Loop:
			for _, first := range s.Init {
				d, declares := first.(*tree.Declare)
				passOver[first] = declares && isZero(d.Var.Init)
			}
			p.compound(s, s.Body)
			p.sequence(s.Next)
		case *tree.Switch:
			p.add(&p.Statements, s.At, s, nil).Text = "switch (" + lab.Clip(p.pass.Text(s.Value.Span()), longestText) + ") …"
		default:
			p.add(&p.Statements, s.Span(), s, nil)
		}
		return true
	})
}

func isSimple(s tree.Stmt) bool {
	switch s := s.(type) {
	case *tree.Eval:
		_, several := s.X.(*tree.Sequence)
		return !several
	case *tree.Break, *tree.Continue, *tree.Discard, *tree.Return:
		return true
	}
	return false
}

// compound plans a statement that has others in it, and calls it by its heading.
func (p *planner) compound(s tree.Stmt, body *tree.Block) {
	t := p.add(&p.Statements, s.Span(), s, nil)
	heading := diag.Span{Start: p.pass.Sources.Written(s.Span()).Start, End: p.pass.Sources.Written(body.At).Start}
	if heading.End > heading.Start {
		t.Text = lab.Clip(p.pass.Text(heading), longestText) + " …"
	}
}

// declaration plans to take out the initial value. The variable stays, at zero.
func (p *planner) declaration(d *tree.Declare, oneOfSeveral bool) {
	if d.Var.Init == nil {
		return
	}
	span := d.At
	if _, fromMacro := p.pass.Sources.UseOf(d.Var.At.Start); oneOfSeveral && !fromMacro {
		span = diag.Span{Start: d.Var.At.Start, End: d.Var.Init.Span().End}
	}
	t := p.add(&p.Statements, span, d.Var.Init, zero(d.Var.Type, d.At))
	if isZero(d.Var.Init) && len(t.replace) == 1 {
		t.advice = "keep it: variables start at zero here, but not on every GPU"
	}
}

// sequence plans each part of a, b, c as a statement, if e is such a list.
func (p *planner) sequence(e tree.Expr) bool {
	list, ok := e.(*tree.Sequence)
	if ok {
		for _, part := range list.List {
			p.add(&p.Statements, part.Span(), part, zero(part.Type(), part.Span()))
		}
	}
	return ok
}

func zero(t *types.Type, at diag.Span) tree.Expr {
	if t == types.Void { // a call in a, b, c
		t = types.Int
	}
	return param.Literal(t, make([]uint32, t.Size), at)
}

func isZero(e tree.Expr) bool {
	switch e := e.(type) {
	case *tree.Literal:
		return e.Bits == 0
	case *tree.Construct:
		return !slices.ContainsFunc(e.Args, func(arg tree.Expr) bool { return !isZero(arg) })
	}
	return e == nil
}

func (p *planner) literals(root tree.Node) {
	becomesFloat, isIndex := map[tree.Node]bool{}, map[tree.Node]bool{}
	for _, node := range tree.Find[tree.Expr](root) {
		switch n := node.(type) {
		case *tree.Construct:
			for _, arg := range n.Args {
				becomesFloat[arg] = n.T.Kind == types.KindFloat
			}
		case *tree.Index:
			isIndex[n.Index] = true
		case *tree.Literal:
			if !isIndex[n] {
				p.literal(n, becomesFloat[n] && n.T != types.Bool)
			}
		}
	}
}

func (p *planner) literal(old *tree.Literal, becomesFloat bool) {
	span := old.At
	if use, ok := p.pass.Sources.UseOf(span.Start); ok {
		span = use.Token
	}
	// A literal that a setting or the checker made has no number where it points.
	text := p.pass.Text(span)
	if text != "true" && text != "false" && strings.IndexAny(text, ".0123456789") != 0 || strings.ContainsAny(text, " (*") ||
		p.pass.Sources.IsSynthetic(span) || !p.pass.IsOwn(span) && p.options.Function == "" {
		return
	}
	fresh, shown := nudged(old, becomesFloat)
	t := p.add(&p.Literals, span, old, fresh)
	if t.NudgedTo == "" {
		t.NudgedTo, t.around = shown, diag.OneLine(p.pass.Sources.Notef(span, "").Source)
	}
}

// nudged returns a literal a tenth larger. A float's zero becomes 0.1, and a whole number gains at least 1.
func nudged(old *tree.Literal, asFloat bool) (fresh *tree.Literal, text string) {
	fresh = &tree.Literal{Typed: old.Typed}
	x := float64(old.Bits)
	switch old.T {
	case types.Bool:
		fresh.Bits = old.Bits ^ 1
		return fresh, strconv.FormatBool(fresh.Bits != 0)
	case types.Int:
		x = float64(int32(old.Bits))
	case types.Float:
		x, asFloat = float64(math.Float32frombits(old.Bits)), true
	}
	if !asFloat {
		fresh.Bits = uint32(int64(x + max(1, math.Round(x/10))))
		if old.T == types.Int {
			return fresh, fmt.Sprint(int32(fresh.Bits))
		}
		return fresh, fmt.Sprint(fresh.Bits)
	}
	// What is drawn is what the report says.
	text = strconv.FormatFloat(min(cmp.Or(1.1*x, 0.1), 3.4e38), 'g', 6, 64)
	x, _ = strconv.ParseFloat(text, 32)
	fresh.T, fresh.Bits = types.Float, math.Float32bits(float32(x))
	return fresh, text
}
