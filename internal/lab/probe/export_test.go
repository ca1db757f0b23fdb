package probe

import "github.com/welkin-gfx/welkin/internal/lab/sheet"

// Page paints in memory what Run streams to a PNG.
func (r *Result) Page() *sheet.Canvas { return r.layout().Draw() }
