// Package assert runs a shader's tests, and checks its assertions.
//
// An assertion is a function that does nothing, so a shader with tests draws and exports as any other. Here each call
// of one is rewritten into a call of assert.glsl, which keeps the first that fails.
package assert

import (
	"context"
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/device/cpu"
	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

//go:embed assert.glsl
var instrumentSource string

const (
	// Points is how many a property is tried on.
	Points = 4096
	// parts is how many queries each point has, and firstNumber the first of those that give the point itself.
	parts, firstNumber = 64, 3
)

// A Test is a function such as void testSomething(). If it has parameters it is a property.
type Test struct {
	*tree.Func
	subject *lab.Subject
}

// testName is as in Go: testsPassed is no test.
var testName = regexp.MustCompile(`^test($|[^a-z])`)

// Tests returns those in a subject's own files, and not those that it includes.
func Tests(subject *lab.Subject) (tests []Test) {
	pass := subject.Passes[0]
	for _, f := range pass.Program.Functions {
		isOwn := func(file lang.File) bool { return file.Name == pass.Locate(f.At).File }
		if testName.MatchString(f.Name) && f.Result == types.Void && pass.Owns(f) && slices.ContainsFunc(pass.Compiled.Unit.Text.Files, isOwn) {
			tests = append(tests, Test{f, subject})
		}
	}
	return tests
}

// CanRun reports whether all that the test takes is numbers, and few enough to make up.
func (t Test) CanRun() bool {
	size := 0
	for _, p := range t.Params {
		if size += p.Type.Size; p.Storage != tree.In || !p.Type.IsScalar() && !p.Type.IsVector() && !p.Type.IsMatrix() {
			return false
		}
	}
	return size <= parts-firstNumber
}

// Run runs the test. A failure is a diag.List.
func (t Test) Run(ctx context.Context) error {
	pass, c := *t.subject.Passes[0], newChecker(t.subject.Passes[0])
	call, slot, points := &tree.Call{Typed: tree.Typed{T: types.Void}, Func: t.Func}, 0, 1
	for _, p := range t.Params {
		var numbers []tree.Expr
		for range p.Type.Size {
			numbers, slot = append(numbers, c.instrument.CallExpr("number", lab.Int(slot), lab.Int(int(p.Type.Kind)))), slot+1
		}
		call.Args, points = append(call.Args, lab.Make(p.Type, numbers...)), Points
	}
	checked, program := *pass.Result, *pass.Program
	program.Main = &tree.Func{Name: "welkin_test", At: t.At, Result: types.Void, Body: &tree.Block{List: []tree.Stmt{&tree.Eval{X: call}}}}
	pass.Result, checked.Program = &checked, &program
	inspector, err := t.subject.Attach(ctx, &pass, c.instrument, tree.Rewrite{Expr: c.rewrite})
	if err != nil {
		return err
	}
	quads := make([]cpu.Quad, points)
	for i := range quads {
		quads[i].Query = i * parts
	}
	readings, err := inspector.Read(ctx, quads)
	failed := slices.IndexFunc(readings, func(r cpu.Reading) bool { return r[0][0] != 0 })
	if err != nil || failed < 0 {
		return err
	}
	found, err := readParts(ctx, inspector, quads[failed])
	if err != nil {
		return err
	}
	var point []string
	numbers := found[firstNumber:]
	for _, p := range t.Params {
		point = append(point, p.Name+" = "+lab.Tuple(numbers[:p.Type.Size], func(x [4]float32) string { return text(x[0]) }))
		numbers = numbers[p.Type.Size:]
	}
	if point == nil {
		return c.failure(found, t.Name+" fails")
	}
	return c.failure(found, t.Name+" fails at "+strings.Join(point, ", "))
}

// Drawing checks the assertions that drawing a subject's frame comes to, and reports whether there are any. A failure is
// a diag.List.
func Drawing(ctx context.Context, subject *lab.Subject) (any bool, _ error) {
	for _, pass := range subject.Passes {
		c := newChecker(pass)
		asserts := slices.ContainsFunc(tree.Reachable[tree.Node](pass.Program), c.isAssertion)
		if any = any || asserts; !asserts {
			continue
		}
		inspector, err := subject.Attach(ctx, pass, c.instrument, tree.Rewrite{Expr: c.rewrite})
		if err != nil {
			return true, err
		}
		picture, err := inspector.Picture(ctx, 0)
		if err != nil {
			return true, err
		}
		if i := slices.IndexFunc(picture.Floats, func(x float32) bool { return x != 0 }); i >= 0 {
			pixel := cpu.Quad{X: i / 4 % picture.Width, Y: picture.Height - 1 - i/4/picture.Width}
			found, err := readParts(ctx, inspector, pixel)
			if err != nil {
				return true, err
			}
			return true, c.failure(found, fmt.Sprintf("an assertion fails at the pixel %d,%d of %s", pixel.X, pixel.Y, pass.Compiled.Name))
		}
	}
	return any, nil
}

// readParts returns all that the instrument has to say of a pixel, or of the point that its query begins.
func readParts(ctx context.Context, inspector *cpu.Inspector, first cpu.Quad) (found [][4]float32, _ error) {
	quads := slices.Repeat([]cpu.Quad{first}, parts)
	for i := range quads {
		quads[i].Query += i
	}
	readings, err := inspector.Read(ctx, quads)
	for _, reading := range readings {
		found = append(found, reading[first.Y&1<<1|first.X&1])
	}
	return found, err
}
