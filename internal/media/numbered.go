package media

import (
	"context"
	"fmt"

	"github.com/welkin-gfx/welkin/internal/files"
	"github.com/welkin-gfx/welkin/internal/imageio"
)

// OpenNumbered opens the pictures that a pattern names, as a clip that starts with the lowest number.
func OpenNumbered(disk files.FS, pattern files.Pattern, decode func(path string) (imageio.Picture, error)) (*Clip, error) {
	entries, err := disk.ReadDir(pattern.Folder)
	if err != nil {
		return nil, err
	}
	clip, numbers := &Clip{Rate: 1}, pattern.Numbers(entries, func(path string) error {
		_, err := disk.Stat(path)
		return err
	})
	for i, number := range numbers {
		if number != numbers[0]+i {
			return nil, fmt.Errorf("%s is missing from the numbered pictures, which go on to %s", pattern.Path(numbers[0]+i), pattern.Path(numbers[len(numbers)-1]))
		}
		clip.Files = append(clip.Files, pattern.Path(number))
	}
	if clip.Seconds = float64(len(numbers)); len(numbers) == 0 {
		return nil, fmt.Errorf("there are no numbered pictures such as %s or %s", pattern.Path(0), pattern.Path(1))
	}
	clip.First, err = decode(clip.Files[0])
	play := func(_ context.Context, frame float64) (imageio.Picture, error) {
		path := clip.FileAt(int(frame))
		p, err := decode(path)
		if first := clip.First; err == nil && (p.Width != first.Width || p.Height != first.Height || len(p.Floats) != len(first.Floats)) {
			err = fmt.Errorf("%s differs from %s in size or depth, but numbered pictures are alike", path, clip.Files[0])
		}
		return p, err
	}
	clip.NewPlayer = func() Player { return play }
	return clip, err
}

// FileAt returns the one of a clip's Files that is shown in a frame.
func (c *Clip) FileAt(frame int) string {
	return c.Files[(frame%len(c.Files)+len(c.Files))%len(c.Files)]
}
