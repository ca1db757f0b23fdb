package lab

import (
	"fmt"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/lang/lower"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
)

// Find returns what a line assigns, or an expression as it stands at that same place. On a line with no
// value of its own, an expression is read in the last gap. If in is not empty, it names the pass.
func (s *Subject) Find(at Position, in, expression string) (*Spot, error) {
	file, passes, err := s.holders(at, in)
	if err != nil {
		return nil, err
	}
	lines := file.Lines()
	var choices []Choice
	offer := func(line int) {
		if line <= len(lines) {
			choices = append(choices, Choice{Position{File: at.File, Line: line}, lines[line-1]})
		}
	}
	hasStatement := false
	for _, pass := range passes {
		var here []gap
		var best *Spot
		for _, f := range slices.DeleteFunc(pass.Reached(), func(f *tree.Func) bool { return !pass.Shows(f) }) {
			for _, g := range pass.gaps(f) {
				if g.file == file.Name && g.first <= at.Line && at.Line <= g.last {
					here = append(here, g)
				} else if g.file == file.Name && expression != "" {
					offer(g.last)
				}
			}
			for _, spot := range pass.Spots(f) {
				if spot.At.File == file.Name {
					if offer(spot.At.Line); spot.covers(at.Line) && spot.beats(best, at) {
						best = spot
					}
				}
			}
		}
		switch hasStatement = hasStatement || len(here) > 0; {
		case best != nil && expression == "":
			return best, nil
		case best != nil:
			return s.asideAt(best, at, expression)
		case expression != "" && len(here) > 0:
			return s.asideIn(lastGap(here, at), at, expression)
		}
	}
	if err := passes[0].inMacro(file.Name, at, choices); err != nil && !hasStatement {
		return nil, err
	}
	if f := passes[0].uncalledAt(file.Name, at.Line); f != nil && !hasStatement {
		return nil, fmt.Errorf("line %d is in '%s', which %s never calls, so %w", at.Line, f.Name, caller(in, passes), NothingAt(at, "statement that runs", choices))
	}
	if hasStatement {
		return nil, fmt.Errorf("name an expression to look at, since %w", NothingAt(at, "assignment", choices))
	}
	return nil, NothingAt(at, "statement"+within(in, passes), choices)
}

// inMacro returns the error for a line that is in the definition of a macro that runs, or else nil.
func (p *Pass) inMacro(file string, at Position, choices []Choice) error {
	for _, node := range tree.Reach[tree.Node](p.Program.Main.Body) {
		use, ok := p.Sources.UseOf(node.Span().Start)
		if !ok || len(use.Macro.Body) == 0 {
			continue
		}
		body := use.Macro.Body
		if first := p.Locate(body[0]); first.File != file || at.Line < first.Line || at.Line > p.LastLine(body[len(body)-1]) {
			continue
		}
		name := diag.OneLine(use.Macro.Name)
		if use.Macro.Name == p.Result.Entry {
			return fmt.Errorf("line %d is in the macro '%s', which stands for the whole entry point, and its statements cannot be probed: write it as a function. "+
				"The functions that it calls can be, but %w", at.Line, name, NothingAt(at, "statement of theirs", choices))
		}
		used := p.Locate(node.Span())
		place := Position{Line: used.Line}
		if used.File != file || at.File != "" {
			place.File = diag.OneLine(shortName(used.File))
		}
		return fmt.Errorf("line %d is in the macro '%s', whose code counts as being where the macro is used, as in --line %s; to probe its statements one by one, write it as a function",
			at.Line, name, place)
	}
	return nil
}

func (p *Pass) uncalledAt(file string, line int) *tree.Func {
	for _, f := range p.Program.Functions {
		if at := p.Locate(f.At); p.Shows(f) && at.File == file && at.Line <= line && line <= p.LastLine(f.Body.At) && !slices.Contains(p.Reached(), f) {
			return f
		}
	}
	return nil
}

// covers reports whether the spot is on a line, or its statement runs on to there.
func (s *Spot) covers(line int) bool {
	last := s.At.Line
	if s.inPlace {
		last = s.Pass.LastLine(s.x.Span())
	} else if !s.before {
		last = s.Pass.LastLine(s.stmt.Span())
	}
	return s.At.Line <= line && line <= last
}

// beats reports whether the spot suits a position better than an earlier one does.
func (s *Spot) beats(earlier *Spot, at Position) bool {
	if earlier == nil {
		return true
	}
	if at.Column > 0 {
		return s.At.Line < at.Line || s.At.Column <= at.Column
	}
	return s.kind >= earlier.kind
}

// Function returns the function of that name which the shader calls, and its pass, which in may name. Of
// overloads it returns the last.
func (s *Subject) Function(name, in string) (*tree.Func, *Pass, error) {
	passes := s.Passes
	if in != "" {
		pass, err := s.Pass(in)
		if err != nil {
			return nil, nil, err
		}
		passes = []*Pass{pass}
	}
	var names []string
	who, unused := caller(in, passes), false
	for _, pass := range passes {
		for _, f := range slices.Backward(pass.Reached()) {
			if f.Name == name && !pass.Sources.IsSynthetic(f.At) {
				return f, pass, nil
			}
			if pass.IsOwn(f.At) && !slices.Contains(names, f.Name) {
				names = append(names, f.Name)
			}
		}
		unused = unused || slices.ContainsFunc(pass.Program.Functions, func(f *tree.Func) bool { return f.Name == name && pass.IsOwn(f.At) })
	}
	if unused {
		return nil, nil, fmt.Errorf("%s never calls '%s'; it calls %s", who, name, Listed(names))
	}
	if near := diag.Suggest(name, names); near != "" {
		return nil, nil, fmt.Errorf("%s has no function %q; did you mean '%s'?", who, name, near)
	}
	return nil, nil, fmt.Errorf("%s has no function %q; it has %s", who, name, Listed(names))
}

// FunctionAt returns the function that holds a line, and its pass, which in may name.
func (s *Subject) FunctionAt(at Position, in string) (*tree.Func, *Pass, error) {
	file, passes, err := s.holders(at, in)
	if err != nil {
		return nil, nil, err
	}
	var choices []Choice
	for _, pass := range passes {
		for _, f := range pass.Reached() {
			if start := pass.Locate(f.At); pass.Shows(f) && start.File == file.Name {
				if start.Line <= at.Line && at.Line <= pass.LastLine(f.Body.At) {
					return f, pass, nil
				}
				choices = append(choices, Choice{Position{File: at.File, Line: start.Line}, f.Name})
			}
		}
	}
	return nil, nil, NothingAt(at, "function that runs"+within(in, passes), choices)
}

// Pass returns the pass of the file, the tab or the computed texture that the user calls name, or with no name, the picture's.
func (s *Subject) Pass(name string) (*Pass, error) {
	for _, pass := range s.Passes {
		if declared := pass.Compiled.Declared; declared != nil && (name == pass.Compiled.Name || name == declared.Sampler.Name) ||
			declared == nil && name != "" && (strings.EqualFold(name, pass.Source.Name) || name == pass.Compiled.Name) {
			return pass, nil
		}
	}
	_, passes, err := s.File(name)
	if err != nil {
		return nil, err
	}
	return passes[0], nil
}

// holders returns a position's file and the passes that read it: all of them, or the one called in.
func (s *Subject) holders(at Position, in string) (*diag.File, []*Pass, error) {
	file, passes, err := s.File(at.File)
	if err != nil {
		return nil, nil, err
	} else if in == "" {
		// One text may serve several passes, and choose among them by a constant, as ISF's PASSINDEX is.
		running := slices.DeleteFunc(slices.Clone(passes), func(p *Pass) bool { return len(passes) > 1 && p.rulesOut(file.Name, at.Line) })
		if len(running) > 0 {
			passes = running
		}
		return file, passes, nil
	}
	pass, err := s.Pass(in)
	if err != nil {
		return nil, nil, err
	}
	if slices.Contains(passes, pass) {
		return file, []*Pass{pass}, nil
	}
	var names []string
	for _, holder := range passes {
		names = append(names, holder.title())
	}
	return nil, nil, fmt.Errorf("the pass %s does not hold line %d of %s; give --pass one of those that do (%s), or name its own line, as in '%s'",
		pass.title(), at.Line, diag.OneLine(shortName(file.Name)), Listed(names), Position{pass.title(), at.Line, at.Column})
}

// rulesOut reports whether a line lies inside a branch that a constant condition never takes.
func (p *Pass) rulesOut(file string, line int) bool {
	constant := lower.Constants(nil)
	return slices.ContainsFunc(tree.Reachable[*tree.If](p.Program), func(branch *tree.If) bool {
		if !branch.Cond.IsConst() || line <= p.LastLine(branch.Cond.Span()) {
			return false
		}
		skipped, holds := branch.Then, constant(branch.Cond)
		if holds != nil && holds[0] != 0 {
			skipped = branch.Else
		}
		return holds != nil && skipped != nil && p.Locate(skipped.At).File == file && p.Locate(skipped.At).Line <= line && line <= p.LastLine(skipped.At)
	})
}

func (p *Pass) title() string {
	if p.Compiled.Declared != nil {
		return p.Compiled.Name
	}
	return diag.OneLine(shortName(p.Name))
}

// caller and within say in a message which passes were searched: all, or the one called in.
func caller(in string, passes []*Pass) string {
	if in == "" {
		return "the shader"
	}
	return "the pass " + passes[0].title()
}

func within(in string, passes []*Pass) string {
	if in == "" {
		return ""
	}
	return " in " + caller(in, passes)
}
