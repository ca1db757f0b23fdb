package render

import (
	"errors"

	"github.com/welkin-gfx/welkin/internal/engine"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/lower"
)

// A pass is a compiled program, with a worker for each thread that has run it.
type pass struct {
	program  *lower.Result
	kernel   *engine.Kernel
	sources  *diag.Sources
	warnings diag.List
	workers  []*worker
	threads  int
}

func compile(source host.Pass, options Options) (*pass, error) {
	source.Unit.Evaluate, source.Unit.Settings = lower.NewEvaluator(), options.Settings
	checked, err := lang.Compile(source.Unit)
	if err != nil {
		return nil, err
	}
	program, err := lower.Program(checked.Program, checked.Sources, stage{floats: options.Floats})
	if err != nil {
		return nil, err
	}
	kernel, err := engine.Compile(options.Engine, program.Program, !options.Unoptimised)
	if err != nil {
		return nil, err
	}
	program.Program = nil
	return &pass{program: program, kernel: kernel, sources: checked.Sources, warnings: checked.Warnings, threads: options.Threads}, nil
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
