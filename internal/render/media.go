package render

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"

	"github.com/welkin-gfx/welkin/internal/device"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/media"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// A playback is media as a texture, with its player if it changes over time.
type playback struct {
	*surface
	play media.Player
	time *float64 // of the picture that the texture holds
}

type pictureKey struct {
	device  device.Device
	picture *shader.Picture
}

// stills shares the textures of media that never change.
var stills weakCache[pictureKey, surface]

// picture returns the texture of some media at a moment's frame.
func (r *Renderer) picture(ctx context.Context, picture *shader.Picture, m moment) (*surface, error) {
	p := r.media[picture]
	if p == nil {
		var err error
		if p, err = r.upload(picture); err != nil {
			return nil, fmt.Errorf("%s: %w", picture.Media.Name, err)
		}
		r.media[picture] = p
	}
	keyboard := picture.Media.Keyboard // it changes while the time stands still
	at := m.frameTime
	if picture.Media.Numbered {
		at = float64(m.Index)
	}
	if p.play == nil || !keyboard && p.time != nil && *p.time == at {
		return p.surface, nil
	}
	now, err := p.play(ctx, at)
	if err != nil {
		return nil, err
	}
	if keyboard {
		p.key = sha256.Sum256(now.Bytes)
	} else {
		rand.Read(p.key[:])
	}
	p.time = &at
	return p.surface, p.Fill([]imageio.Picture{now}, picture.Media.Flip)
}

func (r *Renderer) upload(picture *shader.Picture) (*playback, error) {
	k, still := pictureKey{r.options.Device, picture}, picture.Media.NewPlayer == nil
	if found := stills.get(k); found != nil {
		return &playback{surface: found}, nil
	}
	layers, err := picture.Layers()
	if err != nil {
		return nil, err
	}
	t, err := k.device.NewTexture(picture.Layout)
	if err != nil {
		return nil, err
	}
	if err := t.Fill(layers, picture.Media.Flip); err != nil {
		return nil, err
	}
	// A key only has to differ from every other, and that is quicker than a digest of the texels.
	p := &playback{surface: &surface{Texture: t, layout: picture.Layout}}
	if rand.Read(p.key[:]); still {
		stills.put(k, p.surface)
	} else {
		p.play = picture.Media.NewPlayer()
	}
	return p, nil
}
