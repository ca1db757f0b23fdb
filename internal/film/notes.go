package film

import (
	"fmt"
	"math"
)

// UsualFade returns how many frames of a loop are cross-faded unless the user says: a second, or half of a shorter film.
func UsualFade(rate, frames float64) float64 { return math.Ceil(min(rate, frames/2)) }

// GIFNotes tells the user how a GIF will differ from the frames that were asked for.
func GIFNotes(rate float64, frames int) []string {
	if rate <= MaxGIFRate || frames <= 1 {
		return nil
	}
	return []string{fmt.Sprintf("a GIF shows at most %d frames a second, so some are left out; its length is kept", MaxGIFRate)}
}

// Notes is GIFNotes for a container that the user calls by some name.
func (k Container) Notes(name string, width, height int) []string {
	if !k.EvenSides || (width|height)&1 == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s needs even sides, so the edge is repeated to make %dx%d", name, width+width&1, height+height&1)}
}
