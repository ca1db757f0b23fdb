package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/welkin-gfx/welkin/internal/device"
	"github.com/welkin-gfx/welkin/internal/device/cpu"
	"github.com/welkin-gfx/welkin/internal/engine"
	"github.com/welkin-gfx/welkin/internal/ir"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/lint"
	"github.com/welkin-gfx/welkin/internal/shader"
)

type checkFlags struct {
	input  inputFlags
	noWarn []string
	json   bool
	dumpIR string
}

// A finding is a diagnostic as tools get it.
type finding struct {
	Severity  string    `json:"severity"`
	Code      diag.Code `json:"code"`
	Rule      diag.Code `json:"rule,omitempty"` // the code again, if --no-warn takes it
	File      string    `json:"file,omitempty"`
	Line      int       `json:"line,omitempty"`
	Column    int       `json:"column,omitempty"`
	EndLine   int       `json:"endLine,omitempty"`
	EndColumn int       `json:"endColumn,omitempty"`
	Message   string    `json:"message"`
}

func findingOf(d diag.Diagnostic) finding {
	f := finding{
		Severity: d.Severity.String(), Code: d.Code, Message: d.Message, File: d.Location.File,
		Line: d.Location.Line, Column: d.Location.Column, EndLine: d.End.Line, EndColumn: d.End.Column,
	}
	if lint.IsRule(d.Code) {
		f.Rule = d.Code
	}
	return f
}

func checkCommand() *cobra.Command {
	var f checkFlags
	help := `Report the errors in shaders, and likely slips, without drawing them.

Warnings do not change the exit status. Switch one off with --no-warn NAME, or for
one line with a comment on it: // welkin: no-warn NAME
`
	for _, rule := range lint.Rules {
		help += fmt.Sprintf("\n  %-20s %s", rule.Code, rule.Summary)
	}
	cmd := &cobra.Command{
		Use:     "check INPUT...",
		Short:   "Report the errors in shaders, and likely slips, without drawing them",
		Long:    help,
		Example: "  welkin check *.glsl --no-warn sine-hash",
		Args:    takes("INPUT...", 1, math.MaxInt),
	}
	cmd.Flags().StringSliceVar(&f.noWarn, "no-warn", nil, "switch off the warning called `NAME`, or all")
	cmd.Flags().BoolVar(&f.json, "json", false, "print JSON")
	choiceFlag(cmd, &f.dumpIR, "dump-ir", "", "print the compiler's IR after `PASS`: "+strings.Join(engine.PassNames(), ", "), engine.PassNames()...)
	exclusive(cmd, "json", "dump-ir")
	f.input.addTo(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error { return f.run(args) }
	return cmd
}

func (f *checkFlags) run(inputs []string) (outcome error) {
	off, err := rulesNamed(f.noWarn)
	if err != nil {
		return err
	}
	findings := []finding{}
	for _, input := range inputs {
		found, err := f.check(input, off)
		var failures diag.List
		switch {
		case errors.As(err, new(usageError)):
			return err
		case err != nil && !errors.As(err, &failures):
			findings = append(findings, finding{Severity: diag.Error.String(), Code: diag.Input, File: input, Message: err.Error()})
			report(err)
		}
		if err != nil {
			outcome = errReported
		}
		for _, d := range append(found, failures...) {
			findings = append(findings, findingOf(d))
			if !f.json {
				report(diag.List{d})
			}
		}
	}
	if f.json {
		return errors.Join(outcome, printJSON(map[string]any{"diagnostics": findings}))
	}
	return outcome
}

// check returns the compiler's warnings, and then the linter's.
func (f *checkFlags) check(input string, off []diag.Code) (found diag.List, err error) {
	source, err := openInput(input)
	if err != nil {
		return nil, err
	}
	spec, err := f.input.complete(shader.Spec{Source: source, Goal: shader.ForEverything})
	if err != nil {
		return nil, err
	}
	program, err := shader.Load(spec)
	if err != nil {
		return nil, err
	}
	if f.dumpIR != "" {
		dumper := &cpu.Device{Engine: irDumper{cpu.Best().Engine, f.dumpIR}}
		for _, pass := range program.All() {
			output := device.Texels
			if !slices.Contains(program.Passes, pass) {
				output = device.BytePicture
			}
			if _, err := dumper.Compile(pass, output, nil); err != nil {
				return nil, err
			}
		}
	}
	// The linter gives its own again, less those that are switched off.
	found = slices.DeleteFunc(slices.Clone(program.Warnings), func(d diag.Diagnostic) bool { return lint.IsRule(d.Code) })
	return append(found, program.Lint(off)...), nil
}

// An irDumper is a back end that prints each program after one pass.
type irDumper struct {
	engine.Engine
	after string
}

func (d irDumper) Inspect(pass string, p *ir.Program) {
	if pass == d.after {
		fmt.Println(p)
	}
}

func rulesNamed(names []string) (codes []diag.Code, err error) {
	var all []string
	for _, rule := range lint.Rules {
		all = append(all, string(rule.Code))
		if slices.Contains(names, "all") || slices.Contains(names, string(rule.Code)) {
			codes = append(codes, rule.Code)
		}
	}
	for _, name := range names {
		if name != "all" && !slices.Contains(all, name) {
			return nil, usagef("--no-warn %q is not one of %s, all", name, strings.Join(all, ", "))
		}
	}
	return codes, nil
}
