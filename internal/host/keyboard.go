package host

import (
	"context"

	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/media"
	"github.com/welkin-gfx/welkin/internal/media/standin"
)

// Keys is a keyboard: a row of JavaScript's key codes for each of the states below.
type Keys [4][256]bool

// A key is pressed, or released, for one frame. Each press toggles it.
const (
	KeyDown = iota
	KeyPressed
	KeyToggled
	KeyReleased
)

// Keyboard returns a texture of the first so many states.
func (b *Builder) Keyboard(rows int) *Media {
	picture := func(keys *Keys) imageio.Picture { return redOnly(standin.Keyboard(keys[:rows])) }
	m := &Media{Name: "the keyboard", Keyboard: true, Load: func() ([]imageio.Picture, string, error) {
		return []imageio.Picture{picture(new(Keys))}, "", nil
	}}
	if keys := b.Options.Keys; keys != nil {
		m.NewPlayer = func() media.Player {
			return func(context.Context, float64) (imageio.Picture, error) { return picture(keys()), nil }
		}
	}
	return m
}
