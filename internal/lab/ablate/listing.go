package ablate

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
)

// A listing is the lines of a file that the study is about.
type listing struct {
	file  *diag.File
	lines map[int]bool // those of the function, if the study is of only one
}

// show adds the lines from one span to another to their file's listing.
func (p *planner) show(from, to diag.Span) {
	at := p.pass.Locate(from)
	i := slices.IndexFunc(p.listings, func(l *listing) bool { return l.file.Name == at.File })
	if i < 0 {
		file, _, err := p.subject.File(at.File)
		if err != nil {
			return // a host's own, such as Unity's headers
		}
		i, p.listings = len(p.listings), append(p.listings, &listing{file, map[int]bool{}})
	}
	for line, last := at.Line, p.pass.LastLine(to); line <= last && p.options.Function != ""; line++ {
		p.listings[i].lines[line] = true
	}
}

// A row is a line of a listing, with its trials as they are ranked.
type row struct {
	number               int
	text                 string
	statements, literals []*Trial
}

func (s *Study) rows(l *listing, lines []string) (rows []row) {
	all := make([]row, len(lines))
	for _, t := range s.Trials() {
		if t.File != l.file.Name || t.Line > len(all) {
			continue
		}
		if r := &all[t.Line-1]; t.NudgedTo == "" {
			r.statements = append(r.statements, t)
		} else {
			r.literals = append(r.literals, t)
		}
	}
	for i, r := range all {
		if r.number, r.text = i+1, lines[i]; s.options.Function == "" || l.lines[r.number] {
			rows = append(rows, r)
		}
	}
	return rows
}

// foremost returns the trial that is shown for a line: one that never ends, or else the greatest change.
func foremost(trials []*Trial) *Trial {
	if len(trials) == 0 {
		return nil
	}
	if last := trials[len(trials)-1]; last.Effect == Endless {
		return last
	}
	return slices.MaxFunc(trials, func(a, b *Trial) int { return cmp.Compare(a.Change, b.Change) })
}

// barLength returns from 0 to 1. Changes span decades, so it is the square root of their ratio.
func (s *Study) barLength(t *Trial) float64 {
	if t == nil || !t.shows() {
		return 0
	}
	return math.Sqrt(t.Change / s.greatest)
}

func (t *Trial) shows() bool { return t.Effect == Visible || t.Effect == Blank }

// outcome puts a trial's change in a word, with a tilde before an estimate.
func (t *Trial) outcome() string {
	switch {
	case t == nil:
		return ""
	case t.Estimated:
		return "~" + t.changeText()
	}
	return t.changeText()
}

func (t *Trial) changeText() string {
	switch {
	case !t.shows():
		return map[Effect]string{None: "no bit", Invisible: "unseen", Endless: "endless", Undetected: "0"}[t.Effect]
	case t.Change < 0.001:
		return "<0.001"
	}
	return fmt.Sprintf("%.3f", t.Change)
}

func (t *Trial) saving() string {
	switch {
	case t == nil || t.WorkSaved == nil || math.Abs(*t.WorkSaved) < 0.005:
		return ""
	case *t.WorkSaved < -9.99:
		return "<-999%"
	}
	return fmt.Sprintf("%.0f%%", 100**t.WorkSaved)
}

func (t *Trial) title() string {
	if t.NudgedTo != "" {
		return t.Text + " → " + t.NudgedTo + " in " + t.around
	}
	return t.Text
}

func bar(length float64) string {
	const cells = 10
	eighths := int(math.Ceil(length * cells * 8))
	return fmt.Sprintf("%-*s", cells, strings.Repeat("█", eighths/8)+[]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8])
}

// Print writes the source with a bar beside each line, and then the findings.
func (s *Study) Print(w io.Writer) {
	const width = 100
	for _, l := range s.listings {
		fmt.Fprintf(w, "%-10s %8s %6s %8s %5s   %s\n", "taken out", "change", "saves", "nudged", "line", diag.OneLine(l.file.Name))
		for _, r := range s.rows(l, l.file.Lines()) {
			t := foremost(r.statements)
			line := fmt.Sprintf("%s %8s %6s %8s %5d │ %s", bar(s.barLength(t)), t.outcome(), t.saving(), foremost(r.literals).outcome(), r.number, lab.Clip(r.text, width))
			fmt.Fprintln(w, strings.TrimRight(line, " "))
		}
		fmt.Fprintln(w)
	}
	for _, g := range s.groups() {
		const most = 10
		fmt.Fprintln(w, g.title)
		for _, t := range g.trials[:min(len(g.trials), most)] {
			line := fmt.Sprintf("%9s %6s %7s  %s", t.outcome(), t.saving(), s.place(t), lab.Clip(t.title(), width))
			if t.Note != "" {
				line += "  (" + t.Note + ")"
			}
			fmt.Fprintln(w, line)
		}
		if len(g.trials) > most {
			fmt.Fprintf(w, "%9s %d more\n", "and", len(g.trials)-most)
		}
		fmt.Fprintln(w)
	}
	fmt.Fprintln(w, s.summary())
}

type group struct {
	title  string
	trials []*Trial
}

func (s *Study) groups() []group {
	having := func(trials []*Trial, effect Effect) []*Trial {
		return slices.DeleteFunc(slices.Clone(trials), func(t *Trial) bool { return t.Effect != effect || t.Scaffolding || effect == None && t.Note != "" })
	}
	return slices.DeleteFunc([]group{
		{"Statements that shape the picture most", having(s.Statements, Visible)},
		{"Literals that shape it most", slices.DeleteFunc(slices.Clone(s.Literals), func(t *Trial) bool { return !t.shows() })},
		{"Scaffolding: without it the picture is blank or wrecked", slices.DeleteFunc(slices.Clone(s.Statements), func(t *Trial) bool { return !t.Scaffolding })},
		{"Statements whose change is too small to see", having(s.Statements, Invisible)},
		{"Statements that change no bit", having(s.Statements, None)},
		{"Statements in which a thumbnail shows no change, though a larger picture may", having(s.Statements, Undetected)},
		{"Variants that never end", having(s.Trials(), Endless)},
	}, func(g group) bool { return len(g.trials) == 0 })
}

func (s *Study) summary() string {
	times := make([]string, len(s.Times))
	for i, seconds := range s.Times {
		times[i] = fmt.Sprintf("%.4g", seconds)
	}
	text := fmt.Sprintf("%s taken out and %s nudged, at %dx%d and %s s.",
		diag.Count(len(s.Statements), "statement"), diag.Count(len(s.Literals), "literal"), s.Width, s.Height, strings.Join(times, ", "))
	if s.EstimateWidth > 0 {
		text += fmt.Sprintf(" A ~ marks an estimate at %dx%d; --exact measures those too, and --function narrows the study.", s.EstimateWidth, s.EstimateHeight)
	}
	return text
}
