package files

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Pattern names numbered files.
type Pattern struct {
	Folder, Prefix, Suffix string
	digits                 int
}

// placeholder is %d or %05d, but not the start of a word, as in 50%done.
var placeholder = regexp.MustCompile(`(%(\d|0\d\d?)?d)(?:[^a-zA-Z]|$)`)

// ParsePattern returns nil for a path whose last part has no %d or %05d. Any other % stands for itself.
func ParsePattern(path string) (*Pattern, error) {
	folder, name := filepath.Split(path)
	at := placeholder.FindStringSubmatchIndex(name)
	if at == nil {
		return nil, nil
	}
	p := &Pattern{Folder: filepath.Clean(folder), Prefix: name[:at[2]], Suffix: name[at[3]:]}
	if placeholder.MatchString(p.Suffix) {
		return nil, fmt.Errorf("%s has more than one place for the frame's number", path)
	}
	p.digits, _ = strconv.Atoi(name[at[2]+1 : at[3]-1]) // none is 0
	return p, nil
}

func (p Pattern) name(number int) string {
	return fmt.Sprintf("%s%0*d%s", p.Prefix, p.digits, number, p.Suffix)
}

// number returns the frame number in a file's name. It is the inverse of name.
func (p Pattern) number(name string) (int, bool) {
	number, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(name, p.Prefix), p.Suffix))
	return number, err == nil && p.name(number) == name
}

// Path returns that of the file with a number.
func (p Pattern) Path(number int) string { return filepath.Join(p.Folder, p.name(number)) }

// mayName returns the number in a name that is the pattern's, but for its case.
func (p Pattern) mayName(name string) (int, bool) {
	p.Prefix, p.Suffix = strings.ToLower(p.Prefix), strings.ToLower(p.Suffix)
	number, ok := p.number(strings.ToLower(name))
	return number, ok && number >= 0
}

// Numbers returns those of the pattern's files among its folder's entries, in order. Whether a name in another case
// is the same file is for the file system to decide, which stat asks.
func (p Pattern) Numbers(entries []fs.DirEntry, stat func(path string) error) (numbers []int) {
	for _, entry := range entries {
		if number, ok := p.mayName(entry.Name()); ok && stat(p.Path(number)) == nil {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}
