package ablate

import (
	"context"
	"math"

	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lab/diff"
	"github.com/welkin-gfx/welkin/internal/lab/sheet"
)

// grain is about the detail of a dithered gradient. Detail much below it cannot be seen to come or go.
const grain = diff.Level / 4

// measure compares a trial's pictures with the originals.
func (s *Study) measure(ctx context.Context, t *Trial, pictures []imageio.Picture) {
	var shown *diff.Result
	sameBits, flat, wasFlat, most := true, true, true, -1.0
	for i, picture := range pictures {
		original := s.originals[i]
		result, detail := diff.Shown(original, picture), 0.0
		if result.Largest >= diff.Level {
			before, after := diff.Detail(original), diff.Detail(picture)
			detail = (after - before) / (max(before, after) + grain)
		}
		change := (result.Score + math.Abs(detail)) / 2
		t.Change, t.Pixels, t.Detail, t.Largest = t.Change+change, t.Pixels+result.Score, t.Detail+detail, max(t.Largest, result.Largest)
		if change > most {
			most, shown, t.moment = change, result, i
		}
		sameBits, flat, wasFlat = sameBits && diff.SameBits(original, picture), flat && diff.IsFlat(picture), wasFlat && diff.IsFlat(original)
	}
	count := float64(len(pictures))
	t.Change, t.Pixels, t.Detail = t.Change/count, t.Pixels/count, t.Detail/count
	switch {
	case sameBits:
		t.Effect = None
	case t.Largest < diff.Level:
		t.Effect = Invisible
	case flat && !wasFlat:
		t.Effect = Blank
	default:
		t.Effect = Visible
	}
	if s.options.Pictures && !sameBits {
		t.after, t.difference = pictureURL(sheet.Opaque(pictures[t.moment])), pictureURL(shown.Picture(s.originals[t.moment]))
	}
	if t.NudgedTo == "" && s.work > 0 {
		if work := s.countWork(ctx, t); work > 0 {
			saved := 1 - float64(work)/float64(s.work)
			t.WorkSaved = &saved
		}
	}
}
