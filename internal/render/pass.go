package render

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/welkin-gfx/welkin/internal/engine"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/lower"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
)

// A pass is a compiled program, with a worker for each thread that has run it.
type pass struct {
	source   *host.Pass
	program  *lower.Result
	kernel   *engine.Kernel
	sources  *diag.Sources
	discards bool
	bindings []binding       // the samplers that it reads, in the order of their buffers
	unbound  map[string]bool // and those that have nothing behind them
	measured map[*host.Media]*picture
	workers  []*worker
	threads  int
	shift    [2]float32 // of the sample being drawn, from each pixel's centre
}

func (g *graph) compile(source *host.Pass, output output) (*pass, error) {
	unit, options := source.Unit, g.options
	unit.Evaluate, unit.Settings = lower.NewEvaluator(), options.Settings
	if options.Check == nil {
		options.Check = func(_ *host.Pass, unit lang.Unit) (*lang.Result, error) { return lang.Compile(unit) }
	}
	checked, err := options.Check(source, unit)
	if err != nil {
		return nil, hintAtShapes(err)
	}
	g.warn(checked.Warnings...)
	p := &pass{source: source, sources: checked.Sources, threads: options.Threads, unbound: map[string]bool{}}
	p.discards = output >= floatTexture && slices.ContainsFunc(checked.Program.Functions, hasDiscard)
	if p.program, err = lower.Program(checked.Program, checked.Sources, stage{p, g, output}); err != nil {
		return nil, err
	}
	if p.kernel, err = engine.Compile(options.Engine, p.program.Program, !options.Unoptimised); err != nil {
		return nil, err
	}
	p.program.Program = nil
	if err := g.measureInputs(p); err != nil {
		return nil, err
	}
	g.warnOfUnsetUniforms(p)
	if checked.Program.Output() == nil {
		g.warn(p.warningAt(checked.Program.Main.At, "nothing is written to gl_FragColor or to an output, so the picture is black; where there is a main, mainImage runs only if main calls it"))
	}
	return p, nil
}

func hasDiscard(f *tree.Func) (found bool) {
	tree.Walk(f.Body, func(node tree.Node) bool {
		_, discards := node.(*tree.Discard)
		found = found || discards
		return !found
	})
	return found
}

// bind returns what the workers bind for a frame.
func (p *pass) bind(frame Frame, textures [][]uint32) [][]uint32 {
	return p.kernel.Buffers(p.uniformWords(frame), textures...)
}

func (p *pass) textures(ctx context.Context, frame Frame) ([][]uint32, error) {
	size := frame.sizeOf(p.source)
	textures := [][]uint32{{math.Float32bits(float32(size.x)), math.Float32bits(float32(size.y))}}
	for _, b := range p.bindings {
		words, err := b.words(ctx, frame)
		if err != nil {
			return nil, err
		}
		textures = append(textures, words)
	}
	return textures, nil
}

// explain gives an endless loop its place in the source.
func (p *pass) explain(err error) error {
	var over *engine.OverBudget
	if !errors.As(err, &over) {
		return err
	}
	const maxNotes = 3
	var notes []diag.Note
	for _, loop := range over.Loops[1:min(len(over.Loops), 1+maxNotes)] {
		notes = append(notes, p.sources.Notef(loop.At, "this loop was running too, and its steps count"))
	}
	return diag.List{p.sources.Errorf(over.Loops[0].At, "%v", over).With(notes...)}
}
