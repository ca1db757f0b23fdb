package lang

import (
	"math"
	"slices"

	"github.com/welkin-gfx/welkin/internal/lang/check"
	"github.com/welkin-gfx/welkin/internal/lang/param"
)

// A Linker shows a host the shader that has been checked, so that it can write a main and choose defaults to suit.
type Linker struct {
	check.Linker
	// ForExpression is set if an Expression takes the place of main, so that only the defaults matter.
	ForExpression bool
	parameters    *param.Recorder // may be nil
}

// IsSet reports whether the user has given a parameter a value.
func (l Linker) IsSet(name string) bool {
	return l.parameters != nil && l.parameters.Settings.Numbers(name) != nil
}

// SetDefault changes the default of one of the host's uniforms, which holds that many floats.
func (l Linker) SetDefault(name string, numbers ...float32) {
	v, words := l.HostVariable(name), make([]uint32, len(numbers))
	for i, x := range numbers {
		words[i] = math.Float32bits(x)
	}
	if v.Init = param.Literal(v.Type, words, v.At); l.parameters != nil {
		l.parameters.Declared[l.declaration(name)].Init = v.Init
	}
}

// Withdraw makes one of the host's uniforms no longer a parameter.
func (l Linker) Withdraw(name string) {
	if l.parameters != nil {
		i := l.declaration(name)
		l.parameters.Declared = slices.Delete(l.parameters.Declared, i, i+1)
	}
}

func (l Linker) declaration(name string) int {
	at := l.HostVariable(name).At
	return slices.IndexFunc(l.parameters.Declared, func(d *param.Declaration) bool { return d.At == at })
}
