// Package budget counts what compiling one shader takes, across all of its passes.
//
// Each stage spends from the same Budget before it allocates, so any source is compiled or refused
// within a few seconds and a gigabyte. The limits count things, and never time, so the answer is the
// same on every machine.
package budget

import "fmt"

// A Kind is one thing that is counted.
type Kind int

const (
	SourceBytes Kind = iota
	Includes
	Tokens       // after macros are expanded, and those that a condition skips
	MacroTokens  // read in directives, or moved by macros
	Instructions // as lowered, with each value that a call or a jump passes
	Scalars      // that lowering copies, or works out from constants
	VariableWords
	UniformWords
	TableWords
	PassNodes // of the tree, once for each computed texture that can reach them

	// No shader is refused for the rest. When one runs low, the compiler optimises less.
	Growth   // instructions added by inlining, unrolling, masking and widening
	Analysis // steps spent on understanding loops

	numKinds
)

var limits = [numKinds]struct {
	most    int
	refusal string
}{
	SourceBytes:   {16 << 20, "the source, with all that it includes, is larger than the limit of %d bytes"},
	Includes:      {20_000, "files are included more often than the limit of %d times"},
	Tokens:        {1 << 21, "with its macros expanded, the shader is longer than the limit of %d tokens"},
	MacroTokens:   {1 << 22, "macros expand to more than the limit of %d tokens"},
	Instructions:  {1 << 19, "the shader is too large: it needs more than %d instructions"},
	Scalars:       {1 << 23, "the shader is too large: compiling it would copy or work out more than %d numbers"},
	VariableWords: {1 << 19, "the shader's variables are too large: together they may hold %d numbers"},
	UniformWords:  {1 << 20, "the uniforms are too large: together they may hold %d numbers"},
	TableWords:    {1 << 21, "the shader's constant arrays are too large: together they may hold %d numbers"},
	PassNodes:     {1 << 23, "the shader is too large: counted once for each computed texture, its code has more than %d terms"},
	Growth:        {most: 1 << 19},
	Analysis:      {most: 1 << 24},
}

// A Budget is what one shader has spent so far. The zero value has spent nothing. It serves one goroutine
// at a time, and a shader that is compiled again needs a new one.
type Budget struct {
	spent    [numKinds]int
	withheld [numKinds]int // the part of spent that a Share never had
	passes   int
	err      error
}

// OrNew returns b, or a new Budget if b is nil.
func (b *Budget) OrNew() *Budget {
	if b == nil {
		return new(Budget)
	}
	return b
}

// Share returns a new Budget with part/whole of each limit. Passes that are compiled side by side have one each, so
// that what a pass may spend does not depend on which is quicker.
func Share(part, whole int) *Budget {
	b := new(Budget)
	for kind, limit := range limits {
		b.spent[kind] = limit.most - int(int64(limit.most)*int64(part)/int64(whole))
	}
	b.withheld = b.spent
	return b
}

// Absorb spends all that a Share has spent if that much is left, and reports whether it did.
func (b *Budget) Absorb(share *Budget) bool {
	total := b.spent
	for kind, limit := range limits {
		if total[kind] += share.spent[kind] - share.withheld[kind]; total[kind] > limit.most {
			return false
		}
	}
	b.spent, b.passes = total, b.passes+share.passes
	return true
}

// StartPass notes that another pass is being read, so that a refusal can say that several were counted.
func (b *Budget) StartPass() { b.passes++ }

// Spend counts n more of a kind, and returns an error if that passes its limit.
func (b *Budget) Spend(kind Kind, n int) error {
	if b.spent[kind] += n; b.spent[kind] > limits[kind].most {
		return b.refuse(kind)
	}
	return nil
}

func (b *Budget) refuse(kind Kind) error {
	message := limits[kind].refusal
	if b.passes > 1 {
		message += ", counting all of its passes"
	}
	b.err = fmt.Errorf(message, limits[kind].most)
	return b.err
}

// Err returns the latest error from Spend.
func (b *Budget) Err() error { return b.err }

// Take spends n of a kind if that much is left, and reports whether it did.
func (b *Budget) Take(kind Kind, n int) bool {
	if n > b.Left(kind) {
		return false
	}
	b.spent[kind] += n
	return true
}

// Left returns how much of a kind remains.
func (b *Budget) Left(kind Kind) int { return max(limits[kind].most-b.spent[kind], 0) }
