package film

import (
	"fmt"
	"os"
	"strings"

	"github.com/welkin-gfx/welkin/internal/files"
)

// Existing finds what earlier runs have left under a pattern, for a film of count frames from first.
// It returns the paths that the film would replace, both frames and their records. It also describes the
// frames that lie outside the film, as in "out/03.png to out/09.png", or gives "" if there are none.
func Existing(p files.Pattern, first, count int) (replaced []string, stale string) {
	inFilm := func(number int) bool { return number >= first && number-first < count }
	var outside []int
	for _, number := range numbersOnDisk(p) {
		if inFilm(number) {
			replaced = append(replaced, p.Path(number))
		} else {
			outside = append(outside, number)
		}
	}
	for _, number := range numbersOnDisk(records(p)) {
		if inFilm(number) {
			replaced = append(replaced, records(p).Path(number))
		}
	}
	return replaced, describe(p, outside)
}

// numbersOnDisk returns the numbers of the pattern's files that exist, in order. It lists the folder,
// since a film may have far more frames than there are files.
func numbersOnDisk(p files.Pattern) []int {
	entries, _ := os.ReadDir(p.Folder) // the folder may not have been made yet
	return p.Numbers(entries, func(path string) error {
		_, err := os.Lstat(path)
		return err
	})
}

// describe names the files of sorted numbers, with each unbroken run as a range.
func describe(p files.Pattern, numbers []int) string {
	const maxRanges = 8
	var ranges []string
	for len(numbers) > 0 && len(ranges) < maxRanges {
		n := 1
		for n < len(numbers) && numbers[n] == numbers[0]+n {
			n++
		}
		text := p.Path(numbers[0])
		if n > 1 {
			text += " to " + p.Path(numbers[n-1])
		}
		ranges, numbers = append(ranges, text), numbers[n:]
	}
	if len(numbers) > 0 {
		ranges = append(ranges, fmt.Sprintf("and %d more, up to %s", len(numbers), p.Path(numbers[len(numbers)-1])))
	}
	return strings.Join(ranges, ", ")
}
