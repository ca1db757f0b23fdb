package host

import (
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/shaders"
)

// libraryPrefix begins the names of the files that are built in.
const libraryPrefix = "welkin/"

var libraryMembers = sync.OnceValue(func() []string {
	members, _ := fs.Glob(shaders.Library, "*") // only a malformed pattern fails
	return members
})

// InLibrary reports whether a file is built in. The prefix is not enough: a user's folder may be called welkin.
func InLibrary(name string) bool {
	member, found := strings.CutPrefix(name, libraryPrefix)
	return found && slices.Contains(libraryMembers(), member)
}

// IsBuiltIn reports whether a file is the library's, or a host's such as <unity>/UnityCG.cginc. The user cannot change it.
func IsBuiltIn(name string) bool {
	return InLibrary(name) || strings.HasPrefix(name, "<") && strings.Contains(name, ">/")
}

// ReadLibrary reads a file that is [InLibrary].
func ReadLibrary(name string) (lang.File, error) {
	text, err := fs.ReadFile(shaders.Library, strings.TrimPrefix(name, libraryPrefix))
	return lang.File{Name: name, Text: text}, err
}

// Library returns a shader that only includes the whole library.
func Library() Source { return includeMembers(libraryMembers()) }

// LibraryFunctions is like Library, without the files that bring parameters or textures of their own, as the sky does.
func LibraryFunctions() Source {
	dependency := regexp.MustCompile(`(?m)^uniform |^#include <` + libraryPrefix + `(.*)>`)
	known := map[string]bool{}
	var hasUniforms func(member string) bool
	hasUniforms = func(member string) bool {
		if _, seen := known[member]; !seen {
			text, _ := fs.ReadFile(shaders.Library, member) // it is embedded
			known[member] = slices.ContainsFunc(dependency.FindAllSubmatch(text, -1), func(m [][]byte) bool { return m[1] == nil || hasUniforms(string(m[1])) })
		}
		return known[member]
	}
	return includeMembers(slices.DeleteFunc(slices.Clone(libraryMembers()), hasUniforms))
}

func includeMembers(members []string) Source {
	var text []byte
	for _, member := range members {
		text = fmt.Appendf(text, "#include <%s%s>\n", libraryPrefix, member)
	}
	return Source{File: lang.File{Name: "<library>", Text: text}}
}

func notInLibrary(member string) error {
	if near := diag.Suggest(member, libraryMembers()); near != "" {
		return fmt.Errorf("the library has no such file; did you mean <%s%s>?", libraryPrefix, near)
	}
	return fmt.Errorf("the library has only %s", strings.Join(libraryMembers(), ", "))
}
