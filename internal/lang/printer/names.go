package printer

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/welkin-gfx/welkin/internal/lang/syntax"
	"github.com/welkin-gfx/welkin/internal/lang/tree"
	"github.com/welkin-gfx/welkin/internal/lang/types"
)

// builtIn matches the functions of every version of GLSL. Drivers know them even under an older #version.
// It must match no name that ends in _2 or the like, or [numbered] would never find one.
var builtIn = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(main|defined|radians|degrees|a?(sin|cos|tan)h?|pow|(exp|log)2?|(inverse)?sqrt|abs|sign|floor|trunc|` +
		`round(Even)?|ceil|fract|modf?|(min|max|mid)3|min|max|clamp|mix|(smooth)?step|isnan|isinf|floatBitsTo(Int|Uint)|` +
		`u?intBitsToFloat|fma|frexp|ldexp|(un)?pack(Snorm|Unorm|Half|Double)\dx\d+|length|distance|dot|cross|normalize|ftransform|` +
		`faceforward|reflect|refract|matrixCompMult|outerProduct|transpose|determinant|inverse|(less|greater)Than(Equal)?|` +
		`equal|notEqual|any|all|not|uaddCarry|usubBorrow|[ui]mulExtended|bitfield(Extract|Insert|Reverse)|bitCount|find[LM]SB|` +
		`(dFdx|dFdy|fwidth)(Fine|Coarse)?|interpolateAt(Centroid|Sample|Offset)|noise[1-4]|barrier|(groupM|m)emoryBarrier[A-Za-z]*|` +
		`texture(Size|Samples|QueryLod|QueryLevels|Gather(Offsets?)?)|texelFetch(Offset)?|` +
		`(texture|shadow[12]D)([123]D|Cube)?(Rect|Array)?(Proj)?(Lod|Grad)?(Offset)?(EXT|ARB)?|` +
		`image(Size|Samples|Load|Store|Atomic[A-Za-z]+)|atomic(Counter[A-Za-z]*|Add|Min|Max|And|Or|Xor|Exchange|CompSwap))$`)
})

// laterKeyword matches the words that desktop GLSL, later versions and common extensions took.
var laterKeyword = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(buffer|shared|precise|packed|row_major|demote|dmat[2-4](x[2-4])?|` +
		`(u?int|float)(8|16|32|64)_t|[iuf](8|16|32|64)vec[2-4]|` +
		`[iu]?(sampler|image)([123]D|Cube|Buffer|External)(Rect|MS|OES)?(Array)?(Shadow)?)$`)
})

// maxName leaves room for a number within the 1,024 characters that WebGL allows.
const maxName = 1000

// legal returns a name without the beginnings and the pairs of underscores that are kept for others.
func legal(name string) string {
	name = name[:min(len(name), maxName)]
	for strings.Contains(name, "__") {
		name = strings.ReplaceAll(name, "__", "_")
	}
	for _, kept := range []string{"gl_", "GL_", "webgl_", "_webgl_", "welkin_"} {
		if rest, found := strings.CutPrefix(name, kept); found {
			if rest == "" || rest[0] <= '9' {
				return "x" + rest
			}
			return legal(rest)
		}
	}
	return name
}

func isKeyword(name string) bool {
	return syntax.ES300.IsKeyword(name) || laterKeyword().MatchString(name)
}

func isTaken(name string) bool { return isKeyword(name) || builtIn().MatchString(name) }

// numbered returns the first of name, name_2, name_3 and so on that is free. It starts after *last.
func numbered(name string, last *int, free func(string) bool) string {
	for {
		candidate := name
		if *last++; *last > 1 {
			candidate = strings.TrimSuffix(name, "_") + "_" + strconv.Itoa(*last)
		}
		if legal(candidate) != candidate && len(candidate) <= maxName {
			name += "x" // as gl would become gl_2
		} else if free(candidate) && !isTaken(candidate) {
			return candidate
		}
	}
}

// names hands out names. A thing keeps its author's name if it can. A name that is made up differs from
// all of the author's, so it can neither hide nor be hidden.
type names struct {
	authors  map[string]bool
	ofLocals map[string]bool // those of the author's that some local has
	locals   map[string]bool // made up for some function's variable
	// globals holds the signatures of the functions that have each name. Anything else has the signature "".
	globals  map[string]map[string]bool
	reserved map[string]bool
	last     map[string]int

	alsoReserved func(name string) bool
}

func (n *names) isReserved(name string) bool {
	stem := strings.TrimRight(name, "0123456789")
	hasNumber := stem != name && strings.HasSuffix(stem, "_")
	return n.reserved[name] || !hasNumber && n.alsoReserved(name)
}

func newNames(program *tree.Program, reserved []string) *names {
	n := &names{
		authors: map[string]bool{}, ofLocals: map[string]bool{}, locals: map[string]bool{},
		globals: map[string]map[string]bool{}, reserved: map[string]bool{}, last: map[string]int{},
	}
	for _, name := range reserved {
		n.reserved[name] = true
	}
	seen := map[*types.Type]bool{}
	for _, v := range program.Globals {
		n.authors[v.Name] = true
		structNames(v.Type, seen, n.authors)
	}
	for _, f := range program.Functions {
		n.authors[f.Name] = true
		eachLocal(f, func(v *tree.Var) {
			n.authors[v.Name], n.ofLocals[v.Name] = true, true
			structNames(v.Type, seen, n.authors)
		})
	}
	return n
}

func eachLocal(f *tree.Func, visit func(*tree.Var)) {
	for _, v := range f.Params {
		visit(v)
	}
	tree.Walk(f.Body, func(node tree.Node) bool {
		switch n := node.(type) {
		case *tree.Declare:
			visit(n.Var)
		case *tree.Loop:
			if n.CondVar != nil {
				visit(n.CondVar)
			}
		}
		return true
	})
}

// structNames adds the names of the structs in a type to a set.
func structNames(t *types.Type, seen map[*types.Type]bool, set map[string]bool) {
	if t = t.Element(); t.Kind == types.KindStruct && !seen[t] {
		seen[t], set[t.Name] = true, true
		for _, field := range t.Fields {
			structNames(field.Type, seen, set)
		}
	}
}

// global names one of the author's things. Functions share a name if their signatures differ.
func (n *names) global(name, signature string) string {
	others := n.globals[name]
	if legal(name) != name || isTaken(name) || n.isReserved(name) || n.locals[name] || others != nil && (signature == "" || others[""] || others[signature]) {
		return n.madeUp(name)
	}
	if others == nil {
		n.globals[name] = map[string]bool{}
	}
	n.globals[name][signature] = true
	return name
}

// madeUp returns a global name like the one given.
func (n *names) madeUp(like string) string {
	like = legal(like)
	last := n.last[like]
	name := numbered(like, &last, func(name string) bool { return n.isNew(name) && !n.locals[name] })
	n.last[like], n.globals[name] = last, map[string]bool{"": true}
	return name
}

func (n *names) isNew(name string) bool {
	return !n.authors[name] && !n.isReserved(name) && n.globals[name] == nil
}

// A scope names the variables of one function. None hides another, or a global that the function needs.
type scope struct {
	*names
	needed  map[string]bool
	visible map[string]bool
	stack   []string
	last    map[string]int
}

func (s *scope) local(name string) string {
	if name == "" || legal(name) != name || isTaken(name) || s.isReserved(name) || s.needed[name] || s.visible[name] {
		return s.temporary(name)
	}
	return s.show(name)
}

// temporary makes up a name like the one given.
func (s *scope) temporary(like string) string {
	if like = legal(like); like == "" {
		like = "unused"
	}
	last := s.last[like]
	name := numbered(like, &last, func(name string) bool { return s.isNew(name) && !s.visible[name] && !s.needed[name] })
	s.last[like], s.locals[name] = last, true
	return s.show(name)
}

func (s *scope) show(name string) string {
	s.visible[name], s.stack = true, append(s.stack, name)
	return name
}

// scoped frees the names that write declares, once it is done.
func (s *scope) scoped(write func()) {
	outer := len(s.stack)
	write()
	for _, name := range s.stack[outer:] {
		delete(s.visible, name)
	}
	s.stack = s.stack[:outer]
}
