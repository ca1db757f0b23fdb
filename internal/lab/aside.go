package lab

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// A gap is a place between statements, where an expression of the user's can be put.
type gap struct {
	Statement
	before      bool
	file        string
	first, last int      // the lines that it comes after
	end         diag.Pos // of the text that it comes after
	scope       []*tree.Var
}

// gaps returns a function's gaps: after each statement, and at the start and the end of each body.
func (p *Pass) gaps(f *tree.Func) (gaps []gap) {
	add := func(s tree.Stmt, before bool, first int, end diag.Pos, scope []*tree.Var) {
		switch s.(type) {
		case *tree.Return, *tree.Break, *tree.Continue, *tree.Discard:
			before = true
		}
		at := p.Sources.Locate(end)
		gaps = append(gaps, gap{Statement{s, p, f}, before, at.File, min(first, at.Line), at.Line, end, slices.Clip(scope)})
	}
	const lastOnly = 1 << 30
	var list func([]tree.Stmt, []*tree.Var) []*tree.Var
	body := func(b *tree.Block, header int, scope []*tree.Var) {
		if b == nil || len(b.List) == 0 {
			return
		}
		span := p.Sources.Written(b.At)
		if b.At != b.List[0].Span() || header < p.Locate(b.At).Line {
			add(b.List[0], true, header, span.Start, scope)
		}
		scope = list(b.List, scope)
		add(b.List[len(b.List)-1], false, lastOnly, span.End-1, scope)
	}
	list = func(stmts []tree.Stmt, scope []*tree.Var) []*tree.Var {
		for _, stmt := range stmts {
			line, first := p.Locate(stmt.Span()).Line, lastOnly
			switch s := stmt.(type) {
			case *tree.Block:
				body(s, line, scope)
			case *tree.If:
				body(s.Then, line, scope)
				body(s.Else, p.LastLine(s.Then.At)+1, scope)
			case *tree.Loop:
				body(s.Body, line, slices.Concat(scope, countersOf(s)))
			case *tree.Switch:
				for _, c := range s.Cases {
					list(c.Body, scope)
				}
			case *tree.Declare:
				scope, first = append(slices.Clip(scope), s.Var), line
			default:
				first = line
			}
			add(stmt, false, first, p.Sources.Written(stmt.Span()).End, scope)
		}
		return scope
	}
	body(f.Body, p.Locate(f.At).Line, f.Params)
	return gaps
}

// lastGap returns the last of a line's gaps, or with a column, the first that comes after it.
func lastGap(gaps []gap, at Position) gap {
	slices.Reverse(gaps)
	slices.SortStableFunc(gaps, func(a, b gap) int { return cmp.Compare(b.end, a.end) })
	for len(gaps) > 1 && at.Column > 0 && (gaps[1].last > at.Line || gaps[1].Pass.Sources.Locate(gaps[1].end).Column > at.Column) {
		gaps = gaps[1:]
	}
	return gaps[0]
}

// gap returns a gap that has the same names in scope as the spot.
func (s *Spot) gap() gap {
	g := gap{Statement: Statement{s.stmt, s.Pass, s.Func}, before: s.before || s.kind == tested || s.kind == returned, file: s.At.File}
	var counters []*tree.Var
	beside := s.stmt
	for _, statement := range s.Pass.Statements(s.Func) {
		// No statement fits in a loop's header, but just before its body has the same scope.
		if loop, ok := statement.Stmt.(*tree.Loop); ok && (s.stmt == loop && !s.before || slices.Contains(loop.Init, s.stmt)) {
			beside, g.Stmt, g.before, counters = loop, loop.Body, true, countersOf(loop)
		}
	}
	gaps := s.Pass.gaps(s.Func)
	if i := slices.IndexFunc(gaps, func(other gap) bool { return other.Stmt == beside && (other.before || !s.before) }); i >= 0 {
		g.scope = slices.Concat(gaps[i].scope, counters)
	}
	return g
}

// asideAt returns an expression that is read just where a spot's own value is.
func (s *Subject) asideAt(place *Spot, at Position, expression string) (*Spot, error) {
	spot, err := s.asideIn(place.gap(), at, expression)
	if err != nil {
		return nil, err
	}
	// A macro may repeat the statement, and the aside with it. The spot is one of those copies.
	nth := slices.IndexFunc(place.copiesIn(place.Pass, place.Func), func(c *Spot) bool { return c.stmt == place.stmt && (!c.inPlace || c.x == place.x) })
	copies, asides := place.copiesIn(spot.Pass, spot.Func), spot.Pass.asides()
	if nth >= 0 && nth < len(copies) {
		spot.stmt, spot.x, spot.inPlace = asides[nth*len(asides)/len(copies)].Stmt, copies[nth].x, place.inPlace
	}
	return spot, nil
}

// copiesIn returns the spots of a function that come from the same text as this one.
func (s *Spot) copiesIn(p *Pass, f *tree.Func) []*Spot {
	return slices.DeleteFunc(p.Spots(f), func(c *Spot) bool {
		return c.kind != s.kind || c.stmt.Span() != s.stmt.Span() || c.x.Span() != s.x.Span()
	})
}

// asideIn has the front end check an expression in a gap.
func (s *Subject) asideIn(g gap, at Position, expression string) (*Spot, error) {
	pass, text := *g.Pass, diag.OneLine(expression)
	checked, err := s.Program.WithAside(pass.Compiled, lang.Aside{Text: text, Statement: g.Span(), Before: g.before, Written: pass.Sources.Written(g.Span()).Start})
	if err != nil {
		return nil, g.explain(err, at)
	}
	pass.Result = checked
	return pass.asideSpot(text, diag.Location{File: g.file, Line: at.Line})
}

// explain adds to the front end's error which names are in scope, and where a missing one is.
func (g gap) explain(err error, at Position) error {
	var list diag.List
	if !errors.As(err, &list) || list[0].Code != diag.Undeclared {
		return err
	}
	name, p := list[0].Subject, g.Pass
	hint := func(format string, args ...any) {
		list[0].Notes = append(list[0].Notes, p.Sources.Notef(diag.Span{}, format, args...))
	}
	var near []string
	for _, v := range slices.Backward(g.scope) {
		if v.Name != "" && !slices.Contains(near, v.Name) {
			near = append(near, v.Name)
		}
	}
	if len(near) > 0 {
		hint("after line %d, '%s' has %s", at.Line, g.Func.Name, Listed(near))
	}
	var nearest *gap
	distance := func(other *gap) int { return max(other.last-at.Line, at.Line-other.last) }
	for _, f := range p.Reached() {
		for _, other := range p.gaps(f) {
			has := slices.ContainsFunc(other.scope, func(v *tree.Var) bool { return v.Name == name })
			if has && other.file == g.file && other.last != at.Line && (nearest == nil || distance(&other) < distance(nearest)) {
				nearest = &other
			}
		}
	}
	if nearest != nil {
		hint("the nearest line with '%s' in scope is %d, in '%s'", name, nearest.last, nearest.Func.Name)
	}
	return list
}

// asides returns the statements that an Aside became. A macro may have made more than one.
func (p *Pass) asides() (found []Statement) {
	for _, f := range p.Program.Functions {
		for _, s := range p.Statements(f) {
			if _, ok := s.Stmt.(*tree.Eval); ok && !strings.HasPrefix(f.Name, "welkin_") && p.Locate(s.Span()).File == lang.AsideFile {
				found = append(found, s)
			}
		}
	}
	return found
}

func (p *Pass) asideSpot(text string, at diag.Location) (*Spot, error) {
	found := p.asides()
	for _, s := range found {
		x := s.Stmt.(*tree.Eval).X
		switch {
		case Writes(x, false):
			return nil, fmt.Errorf("'%s' changes a variable, and looking at a shader must leave it as it is", text)
		case tree.Reach[*tree.Discard](x) != nil:
			return nil, fmt.Errorf("'%s' may discard the pixel, and looking at a shader must leave it as it is", text)
		case !types.Identical(x.Type(), found[0].Stmt.(*tree.Eval).X.Type()):
			return nil, fmt.Errorf("a macro repeats line %d, and '%s' has a different type each time", at.Line, text)
		}
	}
	if len(found) == 0 || found[0].Stmt.(*tree.Eval).X.Type() == types.Void {
		return nil, fmt.Errorf("'%s' has no value", text)
	}
	return &Spot{Pass: p, Func: found[0].Func, At: at, Label: text, Type: found[0].Stmt.(*tree.Eval).X.Type(), kind: aside}, nil
}

// keepingGlobals returns s, wrapped in statements that save and restore the globals that like's calls write.
func keepingGlobals(s, like tree.Stmt) []tree.Stmt {
	var save, restore []tree.Stmt
	seen := map[*tree.Var]bool{}
	for _, node := range tree.Reach[tree.Expr](like) {
		for _, target := range tree.Targets(node) {
			if v := tree.Root(target); v != nil && (v.Storage == tree.Global || v.Storage == tree.Output) && !seen[v] {
				seen[v] = true
				saved := &tree.Var{Name: v.Name, Type: v.Type, Init: Ref(v), Used: true}
				save = append(save, &tree.Declare{Var: saved})
				restore = append(restore, &tree.Eval{X: &tree.Assign{Typed: tree.Typed{T: v.Type}, Target: Ref(v), Value: Ref(saved)}})
			}
		}
	}
	return slices.Concat(save, []tree.Stmt{s}, restore)
}
