// Package lint finds code that is legal, but seldom what its author meant.
//
// A rule warns only when it is sure of the fact that it states: a variable is unset on every path,
// or a macro's missing parentheses have changed the meaning at this very use. It would rather miss a
// fault than teach people to ignore it.
package lint

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
)

// A Rule is one kind of warning.
type Rule struct {
	Code    diag.Code
	Summary string
	find    func(*linter)
}

var dropped = Rule{"dropped-components", "a constructor drops part of its last argument", droppedComponents}

// Rules lists them all.
var Rules = []Rule{
	dropped,
	{"unset", "a variable is read before anything sets it", unsetVariables},
	{"unused-result", "a statement works out a value and throws it away", unusedResults},
	{"unused-variable", "a variable is worked out, and never read", unusedVariables},
	{"macro-parentheses", "a macro's missing parentheses change an expression", macroParentheses},
	{"sine-hash", "a fract(sin()) hash, which differs between GPUs", sineHashes},
}

// IsRule reports whether code is that of a rule.
func IsRule(code diag.Code) bool {
	return slices.ContainsFunc(Rules, func(r Rule) bool { return r.Code == code })
}

// maxPerRule keeps one habit from burying the other warnings.
const maxPerRule = 20

type linter struct {
	program  *tree.Program
	sources  *diag.Sources
	rule     diag.Code
	warnings diag.List
	warned   map[diag.Pos]bool // where this rule has already warned
}

// Check returns a program's warnings in the order of the source, but for those of the rules in off.
func Check(program *tree.Program, sources *diag.Sources, off []diag.Code) diag.List {
	return apply(program, sources, slices.DeleteFunc(slices.Clone(Rules), func(r Rule) bool { return slices.Contains(off, r.Code) }))
}

// Typos returns only the warnings that usually mean a wrong picture. Every command shows these.
func Typos(program *tree.Program, sources *diag.Sources) diag.List {
	return apply(program, sources, []Rule{dropped})
}

func apply(program *tree.Program, sources *diag.Sources, rules []Rule) diag.List {
	l := &linter{program: program, sources: sources}
	for _, rule := range rules {
		l.rule, l.warned = rule.Code, map[diag.Pos]bool{}
		rule.find(l)
	}
	slices.SortStableFunc(l.warnings, func(a, b diag.Diagnostic) int {
		x, y := a.Location, b.Location
		return cmp.Or(cmp.Compare(x.File, y.File), x.Line-y.Line, x.Column-y.Column)
	})
	return l.warnings
}

var noWarn = regexp.MustCompile(`welkin:\s*no-warn((?:[ \t,]+[a-z-]+)+)`)

// warn reports once for each place as it is typed, however often a macro repeats it.
func (l *linter) warn(at diag.Span, message string, notes ...diag.Note) {
	typed := l.sources.Spelled(at)
	if len(l.warned) == maxPerRule || l.warned[typed.Start] || l.sources.IsSynthetic(at) || l.isSuppressed(at) || l.isSuppressed(typed) {
		return
	}
	l.warned[typed.Start] = true
	l.warnings = append(l.warnings, l.sources.Warnf(l.rule, at, "%s [%s]", message, l.rule).With(notes...))
}

// isSuppressed reports whether a comment on the line switches the rule off.
func (l *linter) isSuppressed(at diag.Span) bool {
	found := noWarn.FindSubmatch(l.sources.RestOfLine(at.Start))
	return found != nil && slices.Contains(strings.Fields(strings.ReplaceAll(string(found[1]), ",", " ")), string(l.rule))
}

func (l *linter) hint(format string, args ...any) diag.Note {
	return l.sources.Notef(diag.Span{}, format, args...)
}

// each visits every node of one type in the program.
func each[N tree.Node](l *linter, visit func(N)) {
	for _, node := range tree.Find[N](l.program.Code(l.program.Functions...)...) {
		visit(node)
	}
}

// asWritten takes the checker's conversions off an expression.
func asWritten(e tree.Expr) tree.Expr {
	for {
		c, ok := e.(*tree.Construct)
		if !ok || !c.Implicit || len(c.Args) != 1 {
			return e
		}
		e = c.Args[0]
	}
}
