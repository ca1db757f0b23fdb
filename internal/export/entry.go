package export

import (
	"maps"
	"slices"

	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// signatures gives the types that Shadertoy passes to each of its entry points.
var signatures = map[string][]string{
	"mainImage":   {"vec4", "vec2"},
	"mainCubemap": {"vec4", "vec2", "vec3", "vec3"},
	"mainSound":   {"int", "float"},
}

func hasSignature(f *tree.Func, entry string) bool {
	return slices.EqualFunc(f.Params, signatures[entry], func(v *tree.Var, name string) bool { return v.Type.Name == name })
}

// fromOwnEntry returns the program with the shader's own mainImage, or its like, in the place of the main
// that welkin wrote round it. It returns nil if there is none that Shadertoy could call, or if the image
// has only mainCubemap, and so shows a panorama.
func (j *job) fromOwnEntry() *tree.Program {
	program := tree.Rewrite{}.Apply(j.Program)
	var own *tree.Func
	for _, call := range tree.Find[*tree.Call](program.Main.Body) {
		if call.Func.Name == j.Entry {
			own = call.Func
		}
	}
	if own == nil || signatures[j.Entry] == nil || j.isImage && j.Entry == "mainCubemap" || j.holdsBytes() {
		return nil
	}
	if j.Entry == "mainSound" && len(own.Params) == 1 {
		own.Params = slices.Insert(own.Params, 0, &tree.Var{Name: "sampleNumber", Type: types.Int, Storage: tree.In})
	}
	if !hasSignature(own, j.Entry) {
		return nil
	}
	for i, v := range own.Params {
		// The colour starts at zero, whatever the host passes, and the rest need not be variables.
		if i == 0 && v.Storage == tree.InOut {
			v.Storage = tree.Out
		} else if v.Storage == tree.InOut {
			v.Storage = tree.In
		}
	}
	program.Globals = slices.DeleteFunc(program.Globals, func(v *tree.Var) bool { return v.Storage == tree.Output && v.Name == "welkin_colour" })
	program.Main = own
	return program
}

// asMainImage returns the program with its main made into a mainImage. It returns nil unless the colour is a
// vec4 that only main names.
func (j *job) asMainImage() *tree.Program {
	program := tree.Rewrite{}.Apply(j.Program)
	output, others := program.Output(), program.Reached()
	delete(others, program.Main)
	if output == nil || output.Type.Name != "vec4" || j.draws != nil || j.holdsBytes() ||
		tree.Names(func(v *tree.Var) bool { return v == output }, program.Code(slices.Collect(maps.Keys(others))...)...) {
		return nil
	}
	program.Globals = slices.DeleteFunc(program.Globals, func(v *tree.Var) bool { return v == output })
	output.Name, output.Storage = "fragColor", tree.Out
	program.Main.Params = []*tree.Var{output, {Name: "fragCoord", Type: types.Named("vec2"), Storage: tree.In}}
	return program
}

// withCubemap returns the program with an image's mainCubemap as a second entry, which is nil if there is none to keep.
func (j *job) withCubemap(original *tree.Program) (program *tree.Program, entry *tree.Func) {
	const name = "mainCubemap"
	program = tree.Rewrite{}.Apply(original)
	i := slices.IndexFunc(program.Functions, func(f *tree.Func) bool { return f.Name == name && hasSignature(f, name) })
	if i < 0 || !j.isImage {
		return original, nil
	}
	own := program.Functions[i]
	for _, v := range globalsOf(program, own) {
		if c := j.computedNamed(j.unit, v.Name); c != nil && !c.called && c.buffers == nil {
			j.warnf("mainCubemap is left out, since it reads the computed texture '%s', which the image does not", v.Name)
			return original, nil
		}
	}
	for _, f := range program.Functions {
		if f.Name == name {
			f.Name = "cubemap"
		}
	}
	// An entry starts the globals, which must not happen again when the image calls the function.
	entry = own
	if _, called := program.Reached()[own]; called {
		call := &tree.Call{Typed: tree.Typed{T: own.Result}, Func: own}
		entry = &tree.Func{Result: types.Void, Body: &tree.Block{List: []tree.Stmt{&tree.Eval{X: call}}}}
		for _, v := range own.Params {
			passed := &tree.Var{Name: v.Name, Type: v.Type, Storage: v.Storage, Used: true, Written: v.Storage != tree.In}
			entry.Params, call.Args = append(entry.Params, passed), append(call.Args, &tree.Ref{Typed: tree.Typed{T: v.Type}, Var: passed})
		}
		program.Functions = slices.Insert(program.Functions, i+1, entry)
	}
	entry.Name = name
	return program, entry
}

// globalsOf returns the globals that a function needs.
func globalsOf(program *tree.Program, f *tree.Func) []*tree.Var {
	return (&tree.Program{Globals: program.Globals, Functions: program.Functions, Main: f}).Pruned().Globals
}
