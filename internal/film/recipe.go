package film

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash"
	"maps"
	"os"
	"slices"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// Recipe returns a digest of all that decides a frame's bytes: the sources, the files that they include, the media, the
// settings, and welkin itself, which stands for its numerics, its library and its encoders. It does not depend on where
// the sources lie.
func Recipe(compiled *shader.Program, settings []string) ([]byte, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	program, err := sumFile(path)
	if err != nil {
		return nil, err
	}
	digest := sha256.New()
	fmt.Fprintf(digest, "program %x\nsettings %q\n", program, settings)
	included, _ := compiled.Read()
	for _, include := range included {
		fmt.Fprintf(digest, "include %q %x\n", include.Name, sha256.Sum256(include.File.Text))
	}
	seen := map[*host.Media]int{}
	for _, pass := range compiled.Shader.Passes() {
		unit := pass.Unit
		fmt.Fprintf(digest, "pass %q %v %q\n", pass.Name, pass.Cube, pass.FirstUnit)
		fmt.Fprintf(digest, "unit %d %q %q %q %q\n", unit.Dialect, unit.Host, unit.Libraries, unit.Defines, unit.Entries)
		if unit.Vertex != nil {
			fmt.Fprintf(digest, "vertex %x\n", sha256.Sum256(unit.Vertex.File.Text))
		}
		for _, file := range unit.Files {
			fmt.Fprintf(digest, "source %x\n", sha256.Sum256(file.Text))
		}
		for _, name := range slices.Sorted(maps.Keys(pass.Inputs)) {
			input := pass.Inputs[name]
			if input.Media != nil && seen[input.Media] == 0 {
				seen[input.Media] = len(seen) + 1
				sumMedia(digest, input.Media)
			}
			fmt.Fprintf(digest, "input %q %d %d %d %d\n", name, input.Filter, input.Wrap, slices.Index(compiled.Shader.Buffers, input.Buffer), seen[input.Media])
		}
	}
	return digest.Sum(nil), nil
}

// sumMedia takes the texels, so that it need not know whether they came from a file, or from which.
func sumMedia(digest hash.Hash, media *host.Media) {
	if media.Clip != nil { // of what plays, Load gives only the first moment
		paths := []string{media.File}
		if clip, err := media.Clip(); err == nil && media.Numbered {
			paths = clip.Files
		}
		for _, path := range paths {
			sum, err := sumFile(path)
			fmt.Fprintf(digest, "file %x %v\n", sum, err == nil)
		}
	}
	layers, _, err := media.Load() // media that nothing samples may well be missing
	fmt.Fprintf(digest, "media %d %v %v %v\n", media.Shape, media.Flip, media.Plays, err == nil)
	SumLayers(digest, layers)
}

// SumLayers adds pictures to a digest.
func SumLayers(digest hash.Hash, layers []imageio.Picture) {
	var row []byte
	for _, layer := range layers {
		fmt.Fprintf(digest, "layer %d %d %d\n", layer.Width, layer.Height, len(layer.Floats))
		digest.Write(layer.Bytes)
		for floats := range slices.Chunk(layer.Floats, 4*layer.Width) {
			row, _ = binary.Append(row[:0], binary.LittleEndian, floats) // floats have a fixed size
			digest.Write(row)
		}
	}
	if next := imageio.NextLevel(layers); next != nil {
		SumLayers(digest, next)
	}
}
