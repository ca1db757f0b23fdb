package shadertoy

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/media/standin"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// findMedia looks for an input's file in the media folder, then among what can be generated, and then settles for a
// stand-in. The command line would call its sampler channel.
func findMedia(b *host.Builder, input Input, channel string) (*host.Media, error) {
	key := host.MediaKey{Path: input.File, Kind: input.Kind, Flip: input.Flip}
	switch input.Kind {
	case "keyboard":
		return b.Keyboard(host.KeyReleased), nil // Shadertoy knows of no release
	case "texture", "video", "webcam":
	case "music", "musicstream", "mic":
		key.Flip = false
	case "cubemap":
		key.Shape = texture.Cube
	case "volume":
		key.Shape, key.Flip = texture.Volume, false
	default:
		return nil, fmt.Errorf("the kind of input %.40q is not known", input.Kind)
	}
	key.RedOnly = host.MayBeRedOnly(input.File, key.Shape)
	folder, advice := b.Options.MediaDir, "put it in a folder, and name that with --media"
	if folder != "" {
		file := key
		file.Path, file.Kind, advice = filepath.Join(folder, input.File), "", "put it in "+folder
		_, err := b.Options.Files.Stat(file.Path)
		if err != nil {
			if info, err := b.Options.Files.Stat(folder); err != nil || !info.IsDir() {
				return nil, fmt.Errorf("there is no folder %s to look for %s in", folder, input.File)
			}
		}
		if !errors.Is(err, fs.ErrNotExist) && filepath.IsLocal(input.File) && input.File != "." {
			return b.FileMedia(file), nil
		}
		b.NoteMediaFile(file)
	}
	live := fmt.Sprintf("%s has a %s input, for which", b.Name, input.Kind)
	own := fmt.Sprintf("stands in; bind a picture of your own with --channel %s=FILE", channel)
	switch input.Kind {
	case "music", "musicstream", "mic":
		return b.Tune(key, live+" a little tune "+own), nil
	case "video", "webcam":
		m := b.Shared(key, func() ([]imageio.Picture, string, error) {
			return []imageio.Picture{standin.Video()}, live + " a test card " + own, nil
		})
		m.Plays = true
		return m, nil
	}
	missing := fmt.Sprintf("%s uses %s, which is missing, so", b.Name, input.File)
	return b.Shared(key, func() ([]imageio.Picture, string, error) {
		layers, ok := standin.Generated(input.File)
		if !ok || key.Shape == texture.Cube || (len(layers) > 1) != (key.Shape == texture.Volume) {
			return host.StandInLayers(key), missing + " a stand-in takes its place; " + advice, nil
		} else if folder == "" {
			return layers, "", nil
		}
		// Whoever names a folder expects Shadertoy's own texels, and ours only look like them.
		return layers, missing + " a generated texture of the same kind takes its place; " + advice, nil
	}), nil
}
