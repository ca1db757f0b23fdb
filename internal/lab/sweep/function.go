package sweep

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/preprocess"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// A swap puts something else in place of a function: another's name, or an expression in its parameters.
// That becomes the body of a stand-in at the end of the source, where it can see all of the shader.
type swap struct {
	name, with string
	overloads  map[*host.Pass][]*tree.Func
}

// functionAxis returns nil if the shader has no such function, and calls no such built-in.
func functionAxis(subject *lab.Subject, name string) *resolvedAxis {
	overloads := map[*host.Pass][]*tree.Func{}
	for _, pass := range subject.Passes {
		// The passes that a unit declares share its text, and so its stand-ins.
		for _, f := range overloadsIn(pass, name) {
			if !slices.ContainsFunc(overloads[pass.Source], func(old *tree.Func) bool { return signature(old) == signature(f) }) {
				overloads[pass.Source] = append(overloads[pass.Source], f)
			}
		}
	}
	if len(overloads) == 0 {
		return nil
	}
	return &resolvedAxis{kind: "function", about: name + "()", label: func(value string) string { return value }, apply: func(v *variant, value string) error {
		if value != name {
			v.swaps = append(v.swaps, swap{name, value, overloads})
		}
		return nil
	}}
}

// overloadsIn returns the forms that a pass calls or, if it calls none yet, those that it has.
func overloadsIn(pass *lab.Pass, name string) []*tree.Func {
	called := map[string]*tree.Func{}
	for _, f := range pass.Reached() {
		for _, node := range tree.Find[tree.Expr](f.Body) {
			if callee := calleeOf(node, name, pass); callee != nil {
				called[signature(callee)] = callee
			}
		}
	}
	if len(called) == 0 {
		for _, f := range pass.Program.Functions {
			if f.Name == name && pass.IsOwn(f.At) && f != pass.Program.Main {
				called[signature(f)] = f
			}
		}
	}
	return slices.SortedFunc(maps.Values(called), func(a, b *tree.Func) int { return strings.Compare(signature(a), signature(b)) })
}

// calleeOf returns the function of that name which node calls, if any; for a built-in, just its heading.
// Built-ins are left alone in constants, which cannot call anything else, and in the library.
func calleeOf(node tree.Node, name string, pass *lab.Pass) *tree.Func {
	switch n := node.(type) {
	case *tree.Call:
		if n.Func.Name == name {
			return n.Func
		}
	case *tree.Builtin:
		if n.Name == name && !n.Const && len(tree.Targets(n)) == 0 && pass.IsOwn(n.At) {
			f := &tree.Func{Name: name, Result: n.T}
			for i, arg := range n.Args {
				f.Params = append(f.Params, &tree.Var{Name: "xyzwuv"[i : i+1], Type: arg.Type(), Storage: tree.In})
			}
			return f
		}
	}
	return nil
}

func signature(f *tree.Func) string {
	text := f.Result.Name
	for _, p := range f.Params {
		text += fmt.Sprint(",", p.Storage, p.Type.Name)
	}
	return text
}

const standInFile = "<in place of "

func standInName(number int) string { return fmt.Sprint("welkin_swap", number) }

var identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// standIns returns the source of the replacement functions, one for each overload.
func (s swap) standIns(number int, pass *host.Pass) lang.File {
	var text strings.Builder
	spell := pass.Unit.Dialect.TypeName
	for _, f := range s.overloads[pass] {
		var params, names []string
		for i, p := range f.Params {
			name := p.Name
			if name == "" {
				name = fmt.Sprint("unnamed", i)
			}
			direction := map[tree.Storage]string{tree.Out: "out ", tree.InOut: "inout "}[p.Storage]
			params, names = append(params, direction+spell(p.Type)+" "+name), append(names, name)
		}
		body := s.with
		if identifier.MatchString(body) && !slices.Contains(names, body) {
			body += "(" + strings.Join(names, ", ") + ")"
		}
		if f.Result != types.Void {
			body = "return " + body
		}
		fmt.Fprintf(&text, "%s %s(%s) { %s; }\n", spell(f.Result), standInName(number), strings.Join(params, ", "), body)
	}
	return lang.File{Name: standInFile + s.name + ">", Text: []byte(text.String())}
}

// apply redirects the calls to the stand-ins. Those in code that a stand-in itself runs stay as they are,
// so the new function may be built on the old, and nothing becomes recursive.
func (s swap) apply(number int, checked *lang.Result) *tree.Program {
	standIns, inside := map[string]*tree.Func{}, map[*tree.Func]bool{}
	for _, f := range checked.Program.Functions {
		if f.Name == standInName(number) {
			standIns[signature(f)] = f
			maps.Copy(inside, (&tree.Program{Main: f}).Reached())
		}
	}
	pass, redirected := &lab.Pass{Result: checked}, map[tree.Node]*tree.Func{}
	outside := slices.DeleteFunc(slices.Clone(checked.Program.Functions), func(f *tree.Func) bool { return inside[f] })
	for _, node := range tree.Find[tree.Expr](checked.Program.Code(outside...)...) {
		if callee := calleeOf(node, s.name, pass); callee != nil {
			redirected[node] = standIns[signature(callee)]
		}
	}
	return tree.Rewrite{Expr: func(old, fresh tree.Expr) tree.Expr {
		if redirected[old] == nil {
			return fresh
		}
		if builtin, ok := fresh.(*tree.Builtin); ok {
			return &tree.Call{Typed: builtin.Typed, Func: redirected[old], Args: builtin.Args}
		}
		fresh.(*tree.Call).Func = redirected[old]
		return fresh
	}}.Apply(checked.Program)
}

var libraryName = regexp.MustCompile(`\b[wW]k[A-Z]`)

// library returns its functions with their macros expanded. As a host's declarations, they are then safe from the
// shader's macros, are hidden by what the shader includes itself, and serve Cg too.
var library = sync.OnceValue(func() string {
	var text strings.Builder
	var log diag.Log
	names := syntax.NewNames()
	p := preprocess.New(&log, names, func(name, _ string) (lang.File, error) { return host.ReadLibrary(name) }, nil)
	for _, t := range p.Run([]lang.File{host.LibraryFunctions().File}) {
		if text.WriteString(names.Spell(t) + " "); t.Kind == syntax.Semicolon || t.Kind == syntax.LBrace {
			text.WriteByte('\n')
		}
	}
	return text.String()
})
