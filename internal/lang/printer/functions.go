package printer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// An instance is a function printed for particular samplers.
type instance struct {
	source  *tree.Func
	name    string
	order   int
	lines   []line
	callees []*instance
}

type instanceKey struct {
	source   *tree.Func
	samplers string
}

// passedOn binds a parameter that stays one.
var passedOn = binding{param: "?"}

// A writer prints one function.
type writer struct {
	*printer
	page
	scope
	self     *instance
	vars     map[*tree.Var]string
	bindings map[*tree.Var]binding // of the parameters that hold samplers
}

func (p *printer) newWriter() *writer {
	return &writer{
		printer: p, vars: map[*tree.Var]string{}, bindings: map[*tree.Var]binding{},
		scope: scope{names: p.names, needed: map[string]bool{}, visible: map[string]bool{}, last: map[string]int{}},
	}
}

// instance prints a function when first asked. The bindings, if any, are those of its parameters.
func (p *printer) instance(f *tree.Func, bindings []binding) *instance {
	key := instanceKey{f, fmt.Sprint(bindings)}
	if p.instances[key] != nil {
		return p.instances[key]
	}
	w := p.newWriter()
	w.self = &instance{source: f, name: p.Entry, order: len(p.instances)}
	p.instances[key] = w.self
	w.findNeeded(f)

	var params []string
	signature := "()"
	for i, v := range f.Params {
		if bindings != nil {
			w.bindings[v] = bindings[i]
		}
		switch {
		case w.bindings[v] == passedOn:
			w.bindings[v] = binding{param: w.local(v.Name)}
			params, signature = append(params, samplerType(v.Type)+" "+w.bindings[v].param), signature+v.Type.Name+","
		case v.Type.Kind != types.KindSampler:
			qualifier := map[tree.Storage]string{tree.Out: "out ", tree.InOut: "inout "}[v.Storage]
			params, signature = append(params, qualifier+w.declarator(v.Type, w.name(v))), signature+p.typeName(v.Type)+","
		}
	}
	var r remark
	if slices.Contains(p.Kept, f.Name) {
		w.self.name = f.Name
	} else if strings.HasPrefix(f.Name, "welkin_cg") {
		w.self.name = p.names.madeUp(p.helperName(f))
	} else if r = p.remarkAt(f.At); !slices.Contains(p.entries, f) {
		w.self.name = p.names.global(f.Name, signature)
	} else if f != p.program.Main {
		w.self.name = p.SecondEntry
	}
	w.remarked(r, func() { w.openf("%s %s(%s)", p.typeName(f.Result), w.self.name, strings.Join(params, ", ")) })
	w.body(f)
	w.close("")
	w.self.lines = w.lines
	return w.self
}

// findNeeded notes the names outside a function that its variables must not hide.
func (w *writer) findNeeded(f *tree.Func) {
	seen := map[*types.Type]bool{}
	note := func(node tree.Node) bool {
		switch n := node.(type) {
		case *tree.Ref:
			if w.live[n.Var] {
				w.needed[n.Var.Name] = true
			}
		case *tree.Call:
			w.needed[n.Func.Name] = true
		}
		if e, ok := node.(tree.Expr); ok {
			structNames(e.Type(), seen, w.needed)
		}
		return true
	}
	tree.Walk(f.Body, note)
	structNames(f.Result, seen, w.needed)
	eachLocal(f, func(v *tree.Var) { structNames(v.Type, seen, w.needed) })
	for _, v := range w.program.Globals {
		if slices.Contains(w.entries, f) && w.live[v] && w.startsLate(v) {
			note(&tree.Ref{Typed: tree.Typed{T: v.Type}, Var: v})
			tree.Walk(v.Init, note)
		}
	}
}

// name brings a local into scope.
func (w *writer) name(v *tree.Var) string {
	w.vars[v] = w.local(v.Name)
	return w.vars[v]
}

func (w *writer) body(f *tree.Func) {
	if slices.Contains(w.entries, f) {
		w.startGlobals()
	}
	for _, v := range f.Params {
		if v.Storage == tree.Out && !w.setsFirst(f.Body.List, v) {
			w.clear(w.vars[v], v.Type)
		}
	}
	w.stmts(f.Body.List)
	if f.Result != types.Void && !returns(f.Body.List) {
		w.leave()
	}
}

// leave returns from the function, with a zero if it needs a value.
func (w *writer) leave() {
	if result := w.self.source.Result; result != types.Void {
		w.linef("return %s;", w.zeroValue(result))
	} else {
		w.linef("return;")
	}
}

// returns reports whether statements plainly end in a return.
func returns(list []tree.Stmt) bool {
	if len(list) == 0 {
		return false
	}
	switch s := list[len(list)-1].(type) {
	case *tree.Return:
		return true
	case *tree.Block:
		return returns(s.List)
	case *tree.If:
		return s.Else != nil && returns(s.Then.List) && returns(s.Else.List)
	}
	return false
}

// functionLines returns the functions in the source's order, except that each comes after those that it calls.
func (p *printer) functionLines() (all [][]line) {
	bySource := map[*tree.Func][]*instance{}
	for _, one := range p.instances {
		bySource[one.source] = append(bySource[one.source], one)
	}
	placed := map[*instance]bool{}
	var place func(*instance)
	place = func(one *instance) {
		if !placed[one] {
			placed[one] = true
			for _, callee := range one.callees {
				place(callee)
			}
			all = append(all, one.lines)
		}
	}
	for _, f := range p.program.Functions {
		slices.SortFunc(bySource[f], func(a, b *instance) int { return a.order - b.order })
		for _, one := range bySource[f] {
			if f != p.program.Main {
				place(one)
			}
		}
	}
	place(bySource[p.program.Main][0])
	return all
}

// call prints a call of the program's own function.
func (w *writer) call(e *tree.Call) code {
	written := make([]bool, len(e.Args))
	for i, param := range e.Func.Params {
		written[i] = param.Storage != tree.In
	}
	values, copyBack := w.arguments(e.Args, written, e.Func)

	var args []string
	bindings := make([]binding, len(e.Args))
	for i, arg := range e.Args {
		if arg.Type().IsOpaque() {
			bindings[i] = w.binding(arg)
		}
		// In GLSL for people, a sampler stays an argument. Otherwise it is written into an instance of the callee,
		// and so is asked about only if it is sampled.
		if arg.Type().Kind != types.KindSampler {
			args = append(args, values[i].within(assignment))
		} else if !w.Exact && !w.HLSL && w.sampler(bindings[i], arg) != "" {
			args, bindings[i] = append(args, w.sampler(bindings[i], arg)), passedOn
		}
	}
	callee := w.instance(e.Func, bindings)
	w.self.callees = append(w.self.callees, callee)
	result := atom(call(callee.name, args...))
	if copyBack != nil {
		result = w.keep(e.T, result)
		w.add(copyBack)
	}
	return result
}
