package suite

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A writer is what the program generators share: dice, fresh names and indented text.
type writer struct {
	*rand.Rand
	text   strings.Builder
	indent int
	names  int
}

func newWriter(seed uint64) *writer {
	return &writer{Rand: rand.New(rand.NewPCG(seed, 0x77656c6b696e))}
}

func (w *writer) oneIn(n int) bool { return w.IntN(n) == 0 }

func pick[T any](w *writer, from ...T) T { return from[w.IntN(len(from))] }

func (w *writer) name(prefix string) string {
	w.names++
	return fmt.Sprint(prefix, w.names)
}

// line writes a line, and follows its braces.
func (w *writer) line(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	depth := w.indent
	if text[0] == '}' {
		depth--
	}
	w.text.WriteString(strings.Repeat("\t", depth) + text + "\n")
	w.indent += strings.Count(text, "{") - strings.Count(text, "}")
}

// swizzle returns count different components out of size, and their letters.
func (w *writer) swizzle(size, count int) (components []int, letters string) {
	components = w.Perm(size)[:count]
	for _, c := range components {
		letters += "xyzw"[c : c+1]
	}
	return components, letters
}
