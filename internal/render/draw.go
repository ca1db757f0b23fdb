package render

import (
	"context"
	"crypto/sha256"
	"encoding/binary"

	"github.com/welkin-gfx/welkin/internal/device"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// A key is a digest of all that decided a texture's texels, so textures of one layout with equal keys are equal.
// That of a texture of zeros is zero.
type key [sha256.Size]byte

// unfinished is the key of a texture that is being drawn.
var unfinished = key{1}

// A surface is a texture on the device, and what it holds.
type surface struct {
	device.Texture
	layout  texture.Layout
	key     key
	derived bool // its mipmaps and borders are up to date
	// shared is set once another renderer or a State may have it. It then never changes.
	shared bool
}

func (s *surface) derive() error {
	if s.derived {
		return nil
	}
	s.derived = true
	return s.Derive()
}

func (s *surface) share() error {
	if s == nil || s.shared {
		return nil
	}
	s.shared = true
	return s.derive()
}

type textureKey struct {
	device device.Device
	key    key
}

// Renderers share code and tables for as long as any of them uses those. So an edit in the studio, or one of the lab's
// variants, draws only the tables that it changes.
var (
	codes  weakCache[codeKey, code]
	tables weakCache[textureKey, surface]
)

// draw brings a target to a moment, after so many of its steps, unless it holds that already.
func (r *Renderer) draw(ctx context.Context, t *target, m moment, steps int) error {
	k, err := r.keyOf(ctx, t, m, steps)
	if err != nil {
		return err
	}
	mustDraw := t.Retains() || r.options.RedrawBuffers && t.Declared == nil
	isTable := t.table && !mustDraw
	if !mustDraw && t.front != nil && t.front.key == k {
		return nil
	}
	if isTable {
		if found := tables.get(textureKey{r.options.Device, k}); found != nil {
			t.front = found
			return nil
		}
	}
	if t.Declared != nil && !t.Declared.Feedback && t.readsItself() {
		if err := t.clear(); err != nil {
			return err
		}
	}
	for m.step = range steps {
		if err := r.drawStep(ctx, t, m); err != nil {
			return err
		}
	}
	if steps == 0 {
		return nil
	}
	if t.front.key = k; isTable {
		if err := t.front.share(); err != nil {
			return err
		}
		tables.put(textureKey{r.options.Device, k}, t.front)
		t.back = nil
	}
	return nil
}

func (t *target) readsItself() bool {
	for i, input := range t.inputs {
		if input == t && t.Bindings[i].Reads {
			return true
		}
	}
	return false
}

// clear gives the first step its zeros.
func (t *target) clear() error {
	if t.front == nil || t.front.shared {
		t.front = nil
		return nil
	}
	t.front.key, t.front.derived = key{}, true
	return t.front.Clear()
}

func (r *Renderer) drawStep(ctx context.Context, t *target, m moment) error {
	compiled, err := r.code(t)
	if err != nil {
		return err
	}
	slot := &t.front
	if t.needsPair() {
		slot = &t.back
	}
	if old := *slot; old == nil || old.shared {
		if *slot, err = r.newSurface(t); err != nil {
			return err
		} else if old != nil && t.Retains() {
			copyTexels(*slot, old)
		}
	}
	into := *slot
	into.key, into.derived = unfinished, false
	for m.layer = range t.layout.Depth {
		call, err := r.call(ctx, t, m)
		if err != nil {
			return err
		}
		if err := compiled.DrawLayer(ctx, call, into.Texture, m.layer); err != nil {
			return err
		}
	}
	t.front, *slot = into, t.front
	return nil
}

func (r *Renderer) newSurface(t *target) (*surface, error) {
	zeros, err := r.options.Device.NewBuffer(t.layout)
	if err != nil {
		return nil, err
	}
	return &surface{Texture: zeros, layout: t.layout, derived: true}, nil
}

// keyOf returns the key that a target's texture would have if it were drawn now.
func (r *Renderer) keyOf(ctx context.Context, t *target, m moment, steps int) (key, error) {
	words, err := uniformWords(t.Pass, m)
	if err != nil {
		return key{}, err
	}
	digest := t.Digest()
	text := appendLayout(binary.AppendUvarint(digest[:], uint64(steps)), t.layout)
	if !t.Retains() {
		text = append(text, 'd') // a discarded texel is zero
	} else if t.back != nil {
		text = append(text, t.back.key[:]...) // the texels that it discards come from there
	}
	text, _ = binary.Append(text, binary.LittleEndian, words) // words have a fixed size
	for i, b := range t.Bindings {
		var held key
		switch input := t.inputs[i]; {
		case input == nil:
			s, err := r.picture(ctx, b.Picture, m)
			if err != nil {
				return key{}, err
			}
			text, held = appendLayout(text, s.layout), s.key
		case input.front != nil && b.Reads && (input != t || t.ReadsLate(b)):
			held = input.front.key
			fallthrough
		default:
			text = appendLayout(text, input.layout)
		}
		text = append(append(text, byte(b.Filter), byte(b.Wrap), byte(oneIf(t.inputs[i] == t))), held[:]...)
	}
	return sha256.Sum256(text), nil
}

func appendLayout(text []byte, l texture.Layout) []byte {
	for _, n := range []int{int(l.Shape), int(l.Format), l.Width, l.Height, l.Depth} {
		text = binary.AppendUvarint(text, uint64(n))
	}
	text, _ = binary.Append(text, binary.LittleEndian, [2]bool{l.Mipmapped, l.Half})
	return text
}

// call gathers what a pass reads at a moment.
func (r *Renderer) call(ctx context.Context, t *target, m moment) (call device.Call, err error) {
	call = device.Call{Width: t.layout.Width, Height: t.layout.Height, Threads: r.options.Threads}
	if t == r.graph.root {
		call.Width, call.Height = m.Width, m.Height
	}
	if call.Uniforms, err = uniformWords(t.Pass, m); err != nil {
		return call, err
	}
	for i, b := range t.Bindings {
		var s *surface
		if input := t.inputs[i]; input == nil {
			s, err = r.picture(ctx, b.Picture, m)
		} else if s = input.front; s == nil {
			s, err = r.newSurface(input)
			input.front = s
		} else if b.Reads && (b.Filter.HasMipmaps() || b.Shape == texture.Cube) {
			err = s.derive()
		}
		if err != nil {
			return call, err
		}
		call.Textures = append(call.Textures, s.Texture)
	}
	return call, nil
}
