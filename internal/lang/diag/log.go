package diag

import "slices"

// MaxErrors is how many errors, and how many warnings, one run reports.
const MaxErrors = 20

// maxTolerated bounds the work that a tolerant run spends on errors.
const maxTolerated = 5000

// A Log collects the diagnostics of one run.
type Log struct {
	Sources          Sources
	Errors, Warnings List
	// Stage is the code of each diagnostic that is not given a finer one with Report.As.
	Stage Code
	// Blame, if set, takes the errors that would point at text which the user cannot open.
	Blame Span
	// Respell, if set, replaces each argument of a message: a dialect has its own names for types.
	Respell func(any) any
	// Tolerant drops all messages, and has the stages read on past an error wherever they can.
	Tolerant bool
	repeats  int
}

// stop is the panic by which a stage gives up.
type stop struct{}

// Run calls stages, which ends early at a fatal error or at one error too many.
func (l *Log) Run(stages func()) {
	defer func() {
		if r := recover(); r != nil && r != (stop{}) {
			panic(r)
		}
	}()
	stages()
}

// Errorf reports an error, unless there is one at that place already.
func (l *Log) Errorf(span Span, format string, args ...any) Report {
	if l.Tolerant {
		if l.repeats++; l.repeats > maxTolerated {
			l.Stop()
		}
		return Report{}
	}
	if l.Blame.Start != 0 && l.Sources.IsSynthetic(span) {
		span = l.Blame
	}
	d := l.Sources.Errorf(l.Stage, span, format, l.respell(args)...)
	if len(l.Errors) == MaxErrors {
		d.Code, d.Message = Limit, "too many errors; stopping here"
		l.Errors = append(l.Errors, d)
		l.Stop()
	}
	if slices.ContainsFunc(l.Errors, func(old Diagnostic) bool { return old.Note == d.Note }) {
		// This bounds the work spent on one error that a macro makes again and again.
		if l.repeats++; l.repeats > 5*MaxErrors {
			l.Stop()
		}
		return Report{}
	}
	l.Errors = append(l.Errors, d)
	return Report{l, &l.Errors[len(l.Errors)-1], span, len(d.Notes)}
}

func (l *Log) respell(args []any) []any {
	if l.Respell == nil {
		return args
	}
	spelled := make([]any, len(args))
	for i, arg := range args {
		spelled[i] = l.Respell(arg)
	}
	return spelled
}

// Fatalf reports an error and ends the run.
func (l *Log) Fatalf(span Span, format string, args ...any) {
	l.Errorf(span, format, args...).Stop()
}

// Limitf reports that the source passes a limit, and ends the run.
func (l *Log) Limitf(span Span, format string, args ...any) {
	l.Errorf(span, format, args...).As(Limit).Stop()
}

// Stop ends a run that has an error.
func (l *Log) Stop() { panic(stop{}) }

// StopIfFailed ends the run if it has an error.
func (l *Log) StopIfFailed() {
	if len(l.Errors) > 0 {
		l.Stop()
	}
}

// StopUnlessTolerant is Stop for a stage that could go on, though its later errors would mislead.
func (l *Log) StopUnlessTolerant() {
	if !l.Tolerant {
		l.Stop()
	}
}

// Warnf reports a warning.
func (l *Log) Warnf(span Span, format string, args ...any) Report {
	if len(l.Warnings) == MaxErrors || l.Tolerant {
		return Report{}
	}
	d := l.Sources.Warnf(l.Stage, span, format, l.respell(args)...)
	l.Warnings = append(l.Warnings, d)
	return Report{l, &l.Warnings[len(l.Warnings)-1], span, len(d.Notes)}
}

// A Report takes the notes of the diagnostic that was logged last. The zero Report drops them.
type Report struct {
	log   *Log
	to    *Diagnostic
	span  Span
	trail int // notes on macros and includes, which stay at the end
}

// Stop ends the run with this error.
func (Report) Stop() { panic(stop{}) }

// As gives the diagnostic a finer code than its stage's.
func (r Report) As(code Code) Report { return r.About(code, "") }

// About is As for the codes that have a Subject.
func (r Report) About(code Code, subject string) Report {
	if r.to != nil {
		r.to.Code, r.to.Subject = code, subject
	}
	return r
}

// Note points at another place, if there is one.
func (r Report) Note(span Span, format string, args ...any) Report {
	if r.to != nil {
		r.to.Notes = slices.Insert(r.to.Notes, len(r.to.Notes)-r.trail, r.log.Sources.Notef(span, format, r.log.respell(args)...))
	}
	return r
}

// Hint adds advice.
func (r Report) Hint(format string, args ...any) Report { return r.Note(Span{}, format, args...) }

// Replace offers a fix, if the diagnostic points at just the old text, and not at a macro that gives it.
func (r Report) Replace(old, text string) Report {
	if r.to != nil && r.to.Location.Line > 0 && r.log.Sources.Text(r.span) == old {
		r.to.Fix = &Fix{"write " + text, r.to.Location, r.to.End, text}
	}
	return r
}

// Suggest adds "did you mean", if a candidate is close to name.
func (r Report) Suggest(name string, candidates []string) Report {
	if near := Suggest(name, candidates); near != "" {
		r.Hint("did you mean '%s'?", near).Replace(name, near)
	}
	return r
}
