package lang

import (
	"slices"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/preprocess"
	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
)

// A Vertex is a vertex shader in GLSL. It is checked as a layer before the fragment shader, with macros of its own. Its
// outputs are ordinary variables there, and so give their values to the fragment shader's inputs.
type Vertex struct {
	File File
	// Directives, if there are any, are read before the File.
	Directives string
	// Link returns the GLSL of the next layer, which runs the vertex shader's main and interpolates its outputs.
	Link func(outputs []*tree.Var) string
}

func (c *compilation) vertex() {
	p := preprocess.New(&c.log, c.names, c.Include, c.Budget)
	c.define(p)
	files := []File{c.Vertex.File}
	if c.Vertex.Directives != "" {
		files = slices.Insert(files, 0, File{Name: "<vertex>", Text: []byte(c.Vertex.Directives)})
	}
	tokens := p.Run(files)
	c.log.StopIfFailed()
	decls := c.parse(tokens, syntax.Loose, nil)
	var names []string
	for _, decl := range decls {
		d, isVariable := decl.(*syntax.VarDecl)
		if isVariable && slices.ContainsFunc(d.Type.Qualifiers.Words, func(t syntax.Token) bool { return t.Kind == syntax.Out || t.Kind == syntax.Varying }) {
			d.Type.Qualifiers = syntax.Qualifiers{}
			for _, v := range d.Vars {
				names = append(names, c.names.Text(v.Name.Sym))
			}
		}
	}
	if c.checker.Implicit(decls, syntax.Loose); len(c.log.Errors) == 0 && !c.checker.Defines("main") {
		c.log.Errorf(tokens[max(len(tokens)-2, 0)].At, "the vertex shader has no entry point: it must define main").As(diag.NoEntry)
	}
	c.log.StopIfFailed()
	var outputs []*tree.Var
	for _, name := range names {
		if v := c.supplied[name]; v != nil { // broken code may not have declared it
			outputs = append(outputs, v)
		}
	}
	c.implicit("<vertex>", c.Vertex.Link(outputs), "", syntax.Loose)
}
