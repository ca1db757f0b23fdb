package studio

import (
	"context"
	"time"

	"github.com/welkin-gfx/welkin/internal/host/scene"
	"github.com/welkin-gfx/welkin/internal/lab"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shader"
)

const (
	// Only so many of the folder's shaders get a picture, and each only so much time for it.
	maxOwnPictures = 48
	ownPictureTime = 3 * time.Second
)

// A card is a shader in the gallery.
type card struct {
	Name        string `json:"name"` // as the page opens it
	Description string `json:"description"`
	Own         bool   `json:"own"` // it is in the folder
}

// gallery sends each card, and then its picture: first rough, since some are slow.
func (s *session) gallery(j job, _ struct{}) (struct{}, error) {
	var cards []card
	for _, path := range s.ownShaders() {
		j.send(message{Body: card{Name: path, Own: true}})
		if len(cards) < maxOwnPictures {
			cards = append(cards, card{Name: path, Own: true})
		}
	}
	for _, name := range scene.Names() {
		described, err := shader.DescribeScene(name)
		if err != nil {
			return struct{}{}, err
		}
		cards = append(cards, card{Name: name, Description: described.Description})
		j.send(message{Body: cards[len(cards)-1]})
	}
	renderers := map[string]*render.Renderer{}
	for _, c := range cards {
		if r, err := s.rendererOf(c); err == nil && sendPicture(j, c, r, 128) {
			renderers[c.Name] = r
		} else if j.Err() != nil {
			return struct{}{}, j.Err()
		}
	}
	for _, c := range cards {
		if r := renderers[c.Name]; r != nil {
			sendPicture(j, c, r, 512)
			delete(renderers, c.Name)
		}
	}
	return struct{}{}, nil
}

func (s *session) rendererOf(c card) (*render.Renderer, error) {
	if !c.Own {
		return sceneRenderer(c.Name, s.config.Render)
	}
	p, err := s.load(c.Name)
	if err != nil {
		return nil, err
	}
	program, err := p.read(edit{}, nil, nil).load(shader.ForPicture, "")
	if err != nil {
		return nil, err
	}
	return render.New(program, s.config.Render)
}

// sendPicture reports whether it could. A shader that fails keeps a blank card, and says why when it is opened.
func sendPicture(j job, c card, r *render.Renderer, width int) bool {
	ctx := j.Context
	if c.Own {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(j, ownPictureTime)
		defer cancel()
	}
	picture, err := lab.Draw(ctx, r, render.Frame{Width: width, Height: width * 9 / 16, Rate: frameRate}.AtTime(2))
	if err == nil {
		j.send(message{Body: c, Width: picture.Width, Height: picture.Height, pixels: picture.Bytes})
	}
	return err == nil
}

func sceneRenderer(name string, options render.Options) (*render.Renderer, error) {
	source, err := shader.SceneSource(name)
	if err != nil {
		return nil, err
	}
	program, err := shader.Load(shader.Spec{Source: source})
	if err != nil {
		return nil, err
	}
	return render.New(program, options)
}
