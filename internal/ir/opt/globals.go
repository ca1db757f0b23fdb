package opt

import "github.com/welkin-gfx/welkin/internal/ir"

// A variable that a real function shares with its callers, such as a global, can leave memory too. The function is
// given each word that it uses as a parameter, and hands back each that it writes as a result. What depends on
// such a word is then shared, hoisted and dropped like anything else, and the function may well become pure.

// A sharedWord is a word of a variable that a function uses, itself or through its calls, and does not declare.
type sharedWord struct {
	cell
	typ     ir.Type
	written bool
}

// findSharedWords returns each function's, of the variables that could be promoted. It returns nil if there would be
// more words to pass and to hold than the program has values.
func findSharedWords(p *ir.Program, promotable []bool) [][]sharedWord {
	shared, room := make([][]sharedWord, len(p.Funcs)), p.NumValues
	for i, f := range p.Funcs {
		declared, met, places := map[int32]bool{}, map[int32]bool{}, map[cell]int{}
		add := func(word sharedWord) {
			if place, found := places[word.cell]; found {
				shared[i][place].written = shared[i][place].written || word.written
			} else if promotable[word.variable] && !declared[word.variable] {
				places[word.cell], shared[i] = len(shared[i]), append(shared[i], word)
				if !met[word.variable] {
					met[word.variable], room = true, room-p.Vars[word.variable].Size // the function has a slot for each
				}
			}
		}
		f.Root.Body.Walk(func(v *ir.Value) {
			switch {
			case v.Op == ir.OpDeclare:
				declared[v.Space] = true
			case v.Op == ir.OpLoad:
				add(sharedWord{cell{v.Space, v.Aux}, v.Type, false})
			case v.Op == ir.OpStore:
				add(sharedWord{cell{v.Space, v.Aux}, v.Args[1].Type, true})
			case v.Op == ir.OpCall && room >= 0:
				for _, word := range shared[v.Callee.Index] {
					add(word)
					room--
				}
			}
		})
	}
	if room < 0 {
		return nil
	}
	return shared
}

// sharedWith returns the words that a real function is given, and those that it hands back.
func (r *rebuilder) sharedWith(f *ir.Func) (used, written []sharedWord) {
	if r.shared == nil {
		return nil, nil
	}
	for _, word := range r.shared[f.Index] {
		if word.written {
			written = append(written, word)
		}
	}
	return r.shared[f.Index], written
}

func withTypesOf(types []ir.Type, words []sharedWord) []ir.Type {
	for _, word := range words {
		types = append(types, word.typ)
	}
	return types
}
