package lab

import (
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// A Spot is a value at a place in a pass, which a tool can look at each time that a pixel comes by.
type Spot struct {
	Pass  *Pass
	Func  *tree.Func
	At    diag.Location
	Label string // the value, as the source spells it
	Type  *types.Type

	kind spotKind
	stmt tree.Stmt
	// x is a node of the program if inPlace is set, and is otherwise worked out beside stmt.
	// An aside is read just after x if inPlace is set, and otherwise in its gap. Its stmt, if set,
	// is the only copy of it that is read.
	x               tree.Expr
	inPlace, before bool
}

// A spotKind ranks the values on one line: the highest is what the line is about.
type spotKind uint8

const (
	tested spotKind = iota
	given           // a parameter, or a loop's counter
	returned
	filled // an out argument of a call whose result is assigned
	assigned
	aside
)

// IsCondition reports whether the spot is the test of an if or a switch, rather than a variable or a result.
func (s *Spot) IsCondition() bool { return s.kind == tested }

// IsPlain reports whether the value is a scalar or a vector.
func (s *Spot) IsPlain() bool { return s.Type.IsScalar() || s.Type.IsVector() }

// Owns reports whether a function is one that the user wrote.
func (p *Pass) Owns(f *tree.Func) bool { return p.Shows(f) && p.IsOwn(f.At) }

// Shows reports whether a function has source to show: the user's or the library's.
func (p *Pass) Shows(f *tree.Func) bool {
	return !p.Sources.IsSynthetic(f.At) && !isSupplied(p.Locate(f.At).File) && !strings.HasPrefix(f.Name, "welkin_")
}

// Entry returns the user's function that a pixel starts in, or nil.
func (p *Pass) Entry() (entry *tree.Func) {
	if p.Shows(p.Program.Main) {
		return p.Program.Main
	}
	// Unity's vertex function is called first, and a host may call through a function of its own.
	var visit func(tree.Node) bool
	visit = func(node tree.Node) bool {
		if call, ok := node.(*tree.Call); ok && p.Shows(call.Func) {
			entry = call.Func
		} else if ok && strings.HasPrefix(call.Func.Name, "welkin_") {
			tree.Walk(call.Func.Body, visit)
		}
		return true
	}
	tree.Walk(p.Program.Main.Body, visit)
	return entry
}

// A Statement is a statement, and where it stands.
type Statement struct {
	tree.Stmt
	Pass *Pass
	Func *tree.Func
}

// Statements returns those of a function, at any depth, in source order. Blocks are not among them.
func (p *Pass) Statements(f *tree.Func) []Statement {
	var all []Statement
	tree.Walk(f.Body, func(node tree.Node) bool {
		s, isStmt := node.(tree.Stmt)
		if _, isBlock := node.(*tree.Block); isStmt && !isBlock {
			all = append(all, Statement{s, p, f})
		}
		return isStmt
	})
	return all
}

// Spots returns what a function is given, assigns, tests and returns, in source order.
func (p *Pass) Spots(f *tree.Func) (spots []*Spot) {
	add := func(kind spotKind, at diag.Span, label string, s tree.Stmt, x tree.Expr) *Spot {
		spots = append(spots, &Spot{Pass: p, Func: f, At: p.Locate(at), Label: label, Type: x.Type(), kind: kind, stmt: s, x: x})
		return spots[len(spots)-1]
	}
	atTop := func(body *tree.Block, v *tree.Var) {
		if len(body.List) > 0 && v.Name != "" && v.Storage != tree.Out && v.Type.Kind != types.KindSampler {
			add(given, v.At, v.Name, body.List[0], Ref(v)).before = true
		}
	}
	outArguments := func(s tree.Stmt, value tree.Expr, result string) {
		tree.Walk(value, func(node tree.Node) bool {
			switch node.(type) {
			case *tree.Call, *tree.Builtin:
				for _, target := range tree.Targets(node) {
					if !Writes(target, true) && p.Spell(target) != result {
						add(filled, target.Span(), p.Spell(target), s, target)
					}
				}
			}
			return true
		})
	}
	for _, param := range f.Params {
		atTop(f.Body, param)
	}
	inHeader := map[tree.Stmt]bool{}
	for _, statement := range p.Statements(f) {
		switch s := statement.Stmt.(type) {
		case *tree.Loop:
			for _, init := range s.Init {
				inHeader[init] = true
			}
			for _, v := range countersOf(s) {
				atTop(s.Body, v)
			}
			// Golfed shaders do their work in a loop's header.
			for _, assign := range slices.Concat(outerWrites(s.Cond), outerWrites(s.Next)) {
				if a, ok := assign.(*tree.Assign); ok {
					add(assigned, a.At, p.Spell(a.Target), s, a).inPlace = true
				}
			}
		case *tree.Declare:
			if s.Var.Init != nil && !inHeader[s] {
				add(assigned, s.Var.At, s.Var.Name, s, Ref(s.Var))
				outArguments(s, s.Var.Init, s.Var.Name)
			}
		case *tree.Eval:
			for _, write := range outerWrites(s.X) {
				if a, ok := write.(*tree.Assign); ok {
					add(assigned, a.At, p.Spell(a.Target), s, a).inPlace = true
					if !inHeader[s] {
						outArguments(s, a.Value, p.Spell(a.Target))
					}
					continue
				}
				for _, target := range tree.Targets(write) {
					if !Writes(target, true) && !inHeader[s] {
						add(assigned, target.Span(), p.Spell(target), s, target)
					}
				}
			}
		case *tree.Return:
			if s.Value != nil {
				add(returned, s.At, p.Text(s.Value.Span()), s, s.Value).inPlace = true
			}
		case *tree.If:
			add(tested, s.At, p.Text(s.Cond.Span()), s, s.Cond).inPlace = true
		case *tree.Switch:
			add(tested, s.At, p.Text(s.Value.Span()), s, s.Value).inPlace = true
		}
	}
	return spots
}

// countersOf returns the variables that a loop's header declares.
func countersOf(loop *tree.Loop) (counters []*tree.Var) {
	for _, init := range loop.Init {
		if d, ok := init.(*tree.Declare); ok {
			counters = append(counters, d.Var)
		}
	}
	return counters
}

// outerWrites returns the parts of an expression that assign, but for those within another.
func outerWrites(x tree.Expr) (writes []tree.Node) {
	tree.Walk(x, func(node tree.Node) bool {
		if len(tree.Targets(node)) == 0 {
			return true
		}
		writes = append(writes, node)
		return false
	})
	return writes
}

// Spell returns what an assignment's target is called: its text, or its variable if a macro hides that.
func (p *Pass) Spell(target tree.Expr) string {
	text := p.Text(target.Span())
	if v := tree.Root(target); v != nil && !strings.HasPrefix(text, v.Name) {
		return v.Name
	}
	return text
}

// Observe returns the rewrite that adds statements at each of some spots, which see its value.
func (p *Pass) Observe(spots []*Spot, observe func(i int, value tree.Expr) []tree.Stmt) tree.Rewrite {
	tap := func(i int, x tree.Expr) tree.Expr {
		return Tap(x, func(value tree.Expr) []tree.Stmt { return observe(i, value) })
	}
	byNode := map[tree.Node][]int{}
	for i, spot := range spots {
		switch {
		case spot.kind == aside:
			for _, s := range p.asides() {
				byNode[s.Stmt] = []int{i}
			}
			if spot.inPlace {
				byNode[spot.x] = append(byNode[spot.x], i)
			}
		case spot.inPlace:
			byNode[spot.x] = append(byNode[spot.x], i)
		default:
			byNode[spot.stmt] = append(byNode[spot.stmt], i)
		}
	}
	return tree.Rewrite{
		Expr: func(old, fresh tree.Expr) tree.Expr {
			for _, i := range byNode[old] {
				if spots[i].kind != aside {
					fresh = tap(i, fresh)
					continue
				}
				moved := spots[i].stmt.(*tree.Eval)
				fresh = Tap(fresh, func(tree.Expr) []tree.Stmt { return keepingGlobals(&tree.Eval{X: tap(i, moved.X)}, moved) })
			}
			return fresh
		},
		Stmt: func(old, fresh tree.Stmt) []tree.Stmt {
			var before, after []tree.Stmt
			for _, i := range byNode[old] {
				switch spot := spots[i]; {
				case spot.kind == aside && (spot.inPlace || spot.stmt != nil && spot.stmt != old):
					return nil
				case spot.kind == aside:
					return keepingGlobals(&tree.Eval{X: tap(i, fresh.(*tree.Eval).X)}, old)
				case spot.before:
					before = append(before, &tree.Eval{X: tap(i, spot.x)})
				default:
					after = append(after, &tree.Eval{X: tap(i, spot.x)})
				}
			}
			return slices.Concat(before, []tree.Stmt{fresh}, after)
		},
	}
}

// Source returns the code that gives the spot its value, from the value's name on.
func (s *Spot) Source() string {
	switch d, declares := s.stmt.(*tree.Declare); {
	case s.before:
		return s.Label
	case s.kind == filled:
		return s.Label + ", from the call"
	case s.inPlace && s.kind == assigned:
		return s.Pass.Text(s.x.Span())
	case declares:
		return d.Var.Name + " = " + s.Pass.Text(d.Var.Init.Span())
	}
	return strings.TrimSuffix(s.Pass.Text(s.stmt.Span()), ";")
}
