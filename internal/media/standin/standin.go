// Package standin stands in for Shadertoy's textures, whose licence is unknown.
//
// [Generated] makes those that are defined by a rule (noise, dither matrices,
// the font), so a shader works as its author meant. The other functions make
// something of the right kind for a file that is missing.
//
// Pictures have their top row first, as a file would. All are computed in
// integers, so that every platform gives the same bytes.
package standin

import "github.com/welkin-gfx/welkin/internal/imageio"

// Generated returns the texture that Shadertoy keeps under baseName, if it is
// one that we can make: a single picture, or the slices of a volume.
func Generated(baseName string) ([]imageio.Picture, bool) {
	prefix := baseName[:min(len(baseName), 8)]
	seed := seedOf(prefix)
	var p imageio.Picture
	switch prefix {
	case "f735bee5":
		p = oneFetchNoise(seed)
	case "3083c722":
		p = whiteNoise(64, seed)
	case "0c7bf5fe":
		p = greyNoise(256, seed)
	case "0a405623":
		p = greyNoise(64, seed)
	case "cb49c003":
		p = blueNoise(seed)
	case "85a6d686":
		p = bayerMatrix()
	case "08b42b43":
		p = fontAtlas()
	case "27012b4e":
		return noiseVolume(greyNoise, seed), true
	case "aea6b99d":
		return noiseVolume(whiteNoise, seed), true
	default:
		return nil, false
	}
	return []imageio.Picture{p}, true
}

// Keyboard returns the keyboard texture, which has a column for each key's code.
func Keyboard(rows [][256]bool) imageio.Picture {
	return paintGrey(256, len(rows), func(x, y int) uint8 {
		if rows[y][x] {
			return 255
		}
		return 0
	})
}

type texel = [4]uint8

func paint(width, height int, at func(x, y int) texel) imageio.Picture {
	p := imageio.NewPicture(width, height, false)
	for y := range height {
		for x := range width {
			*texelAt(p, x, y) = at(x, y)
		}
	}
	return p
}

func paintGrey(width, height int, at func(x, y int) uint8) imageio.Picture {
	p := paint(width, height, func(x, y int) texel {
		v := at(x, y)
		return texel{v, v, v, 255}
	})
	p.Grey = true
	return p
}

func texelAt(p imageio.Picture, x, y int) *texel {
	return (*texel)(p.Bytes[4*(y*p.Width+x):])
}
