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
	input                 inputFlags
	noWarn                []string
	json, library, werror bool
	dumpIR                string
}

// A finding is a diagnostic as tools get it.
type finding struct {
	Severity string    `json:"severity"`
	Code     diag.Code `json:"code"`
	Rule     diag.Code `json:"rule"` // the same
	remark
	Notes []remark `json:"notes,omitempty"`
	Fix   *fix     `json:"fix,omitempty"`
}

// A remark is a message, and the place that it is about, if any.
type remark struct {
	File      string `json:"file,omitempty"`
	Line      int    `json:"line,omitempty"`
	Column    int    `json:"column,omitempty"`
	EndLine   int    `json:"endLine,omitempty"`
	EndColumn int    `json:"endColumn,omitempty"`
	Message   string `json:"message"`
}

// A fix is the text to put in a place.
type fix struct {
	remark
	Text string `json:"text"`
}

func remarkAt(start, end diag.Location, message string) remark {
	return remark{start.File, start.Line, start.Column, end.Line, end.Column, message}
}

// findingsOf returns those of an error about an input, which may be nil.
func findingsOf(input string, err error) (findings []finding) {
	list, isList := errors.AsType[diag.List](err)
	if err != nil && !isList {
		return []finding{{Severity: diag.Error.String(), Code: diag.Input, Rule: diag.Input, remark: remark{File: input, Message: err.Error()}}}
	}
	for _, d := range list {
		f := finding{Severity: d.Severity.String(), Code: d.Code, Rule: d.Code, remark: remarkAt(d.Location, d.End, d.Message)}
		for _, note := range d.Notes {
			f.Notes = append(f.Notes, remarkAt(note.Location, note.End, note.Message))
		}
		if d.Fix != nil {
			f.Fix = &fix{remarkAt(d.Fix.Location, d.Fix.End, d.Fix.Title), d.Fix.Text}
		}
		findings = append(findings, f)
	}
	return findings
}

func checkCommand() *cobra.Command {
	var f checkFlags
	help := `Report the errors in shaders, and likely mistakes, without drawing them.

Warnings change the exit status only with --werror. Switch one off with --no-warn NAME,
or for one line with a comment on it: // welkin: no-warn NAME
`
	for _, rule := range lint.Rules {
		help += fmt.Sprintf("\n  %-20s %s", rule.Code, rule.Summary)
	}
	cmd := &cobra.Command{
		Use:     "check INPUT...",
		Short:   "Report errors and likely mistakes, without drawing",
		Long:    help,
		Example: "  welkin check *.glsl --no-warn sine-hash\n  welkin check --library --werror lib/*.glsl",
		Args:    takes("one or more INPUTs, such as a shader's file", 1, math.MaxInt),
	}
	cmd.Flags().StringSliceVar(&f.noWarn, "no-warn", nil, "switch off the warning called `NAME`, or all")
	cmd.Flags().BoolVar(&f.library, "library", false, "accept files that have no entry point")
	cmd.Flags().BoolVar(&f.werror, "werror", false, "fail on warnings too")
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
		if errors.As(err, new(usageError)) {
			return err
		} else if err != nil || f.werror && len(found) > 0 {
			outcome = errReported
		}
		if err == nil && len(found) > 0 {
			err = found
		}
		if findings = append(findings, findingsOf(input, err)...); err != nil && !(f.json && errors.As(err, new(diag.List))) {
			report(err)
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
	if diag.Has(err, diag.NoEntry) && f.library {
		spec.Goal = shader.ForValue
		program, err = shader.Load(spec)
	} else if list, _ := errors.AsType[diag.List](err); diag.Has(err, diag.NoEntry) {
		list[0].Notes = append(list[0].Notes, diag.Note{Message: "if it only has functions for other shaders to include, check it with --library"})
	}
	if err != nil {
		return nil, err
	}
	if f.dumpIR != "" && spec.Goal != shader.ForValue {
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
	return program.Findings(off), nil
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
