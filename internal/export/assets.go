package export

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/shader"
	"github.com/welkin-gfx/welkin/internal/texture"
)

// A File is one that an export writes.
type File struct {
	Path  string
	Write func(context.Context, io.Writer) error
}

// TextFile returns a file that holds some text.
func TextFile(path, text string) File {
	return File{path, func(_ context.Context, w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}}
}

// Unity's numbers for the classes of its objects. The main object of a file has its class times 100000 as its ID.
const (
	materialClass  = 21
	texture2DClass = 28
	shaderClass    = 48
	texture3DClass = 117
)

const assetHeader = "%%YAML 1.1\n%%TAG !u! tag:unity3d.com,2011:\n--- !u!%d &%[1]d00000\n%s:\n  m_Name: %q\n"

var guidLine = regexp.MustCompile(`(?m)^guid: ([0-9a-f]{32})\b`)

// ErrNoPlaceForTables is why a shader with tables cannot be written to a stream, or under a name that Unity does not read.
var ErrNoPlaceForTables = errors.New("the shader has tables, which are baked into files beside it")

// UnityFiles returns a program as the Unity shader at a path, and then the files that go beside it.
func UnityFiles(path string, program *shader.Program, options UnityOptions) ([]File, diag.List, error) {
	text, tables, warnings, err := Unity(program, options)
	if err != nil || tables == nil {
		return []File{TextFile(path, text)}, warnings, err
	} else if !strings.EqualFold(filepath.Ext(path), ".shader") {
		return nil, nil, ErrNoPlaceForTables
	}
	assets, more, err := unityAssets(path, tables)
	return append([]File{TextFile(path, text)}, assets...), append(warnings, more...), err
}

// unityAssets returns the files that go beside the shader at a path: its tables, a material that binds them, and
// their .meta files. A .meta file or a material that is there already is left, since the project refers to it.
func unityAssets(path string, tables []Table) (files []File, warnings diag.List, err error) {
	identify := func(path, importer string) string {
		old, failure := os.ReadFile(path + ".meta")
		if m := guidLine.FindSubmatch(old); m != nil {
			return string(m[1])
		} else if !os.IsNotExist(failure) {
			err = fmt.Errorf("cannot find a guid in %s.meta; delete it to have it written anew", path)
		}
		var guid [16]byte
		rand.Read(guid[:])
		files = append(files, TextFile(path+".meta", fmt.Sprintf("fileFormatVersion: 2\nguid: %x\n%s\n", guid, importer)))
		return hex.EncodeToString(guid[:])
	}
	native := func(class int) string {
		return fmt.Sprintf("NativeFormatImporter:\n  mainObjectFileID: %d00000", class)
	}

	stem := strings.TrimSuffix(path, filepath.Ext(path))
	old, failure := os.ReadFile(stem + ".mat")
	material := fmt.Sprintf(assetHeader, materialClass, "Material", filepath.Base(stem)) +
		fmt.Sprintf("  serializedVersion: 6\n  m_Shader: {fileID: %d00000, guid: %s, type: 3}\n", shaderClass, identify(path, "ShaderImporter:\n  defaultTextures: []")) +
		"  m_CustomRenderQueue: -1\n  m_SavedProperties:\n    serializedVersion: 3\n    m_TexEnvs:\n"
	for _, t := range tables {
		name, class := stem+t.Property, texture2DClass
		if t.sampler.Shape == texture.Volume {
			class = texture3DClass
		}
		guid := identify(name+".asset", native(class))
		files = append(files, File{name + ".asset", func(ctx context.Context, w io.Writer) error { return t.writeAsset(ctx, w, filepath.Base(name)) }})
		material += fmt.Sprintf("    - %s:\n        m_Texture: {fileID: %d00000, guid: %s, type: 2}\n", t.Property, class, guid) +
			"        m_Scale: {x: 1, y: 1}\n        m_Offset: {x: 0, y: 0}\n"
		if failure == nil && !strings.Contains(string(old), guid) {
			warnings = append(warnings, diag.Warnf(diag.Unsupported, "%s.mat is kept as it was; give its %s the texture %s.asset", stem, t.Property, name))
		}
	}
	if os.IsNotExist(failure) {
		identify(stem+".mat", native(materialClass))
		files = append(files, TextFile(stem+".mat", material+"    m_Floats: []\n    m_Colors: []\n"))
	}
	return files, warnings, err
}

// writeAsset bakes a table into Unity's own form of texture. An importer would convert the colours of an EXR.
func (t Table) writeAsset(ctx context.Context, to io.Writer, name string) error {
	layout, _, err := t.pass.Plan(1, 1)
	if err != nil {
		return err
	}
	levels, err := t.draw(ctx, layout)
	if err != nil {
		return err
	}
	length := 0
	for _, level := range levels {
		length += len(level)
	}
	// These are RGBAFloat or RGBA32, in Unity's TextureFormat and its GraphicsFormat.
	flatFormat, volumeFormat := 20, 52
	if layout.Format == texture.Bytes {
		flatFormat, volumeFormat = 4, 8
	}
	w := bufio.NewWriter(to)
	if t.sampler.Shape == texture.Volume {
		fmt.Fprintf(w, assetHeader, texture3DClass, "Texture3D", name)
		fmt.Fprintf(w, "  serializedVersion: 3\n  m_Format: %d\n  m_Depth: %d\n  m_DataSize: %d\n", volumeFormat, layout.Depth, length)
	} else {
		fmt.Fprintf(w, assetHeader, texture2DClass, "Texture2D", name)
		fmt.Fprintf(w, "  serializedVersion: 2\n  m_TextureFormat: %d\n  m_CompleteImageSize: %d\n  m_ImageCount: 1\n  m_TextureDimension: 2\n", flatFormat, length)
	}
	fmt.Fprintf(w, "  m_Width: %d\n  m_Height: %d\n  m_MipCount: %d\n  m_ColorSpace: 0\n  m_IsReadable: 1\n", layout.Width, layout.Height, len(levels))
	fmt.Fprintf(w, "  m_TextureSettings:\n    serializedVersion: 2\n    m_FilterMode: %d\n    m_Aniso: 0\n    m_MipBias: 0\n    m_WrapU: %d\n    m_WrapV: %[2]d\n    m_WrapW: %[2]d\n",
		map[texture.Filter]int{texture.Linear: 1, texture.Mipmap: 2}[t.sampler.Filter.Named()], map[texture.Wrap]int{texture.Clamp: 1, texture.Mirror: 2}[t.sampler.Wrap])
	fmt.Fprintf(w, "  image data: %d\n  _typelessdata: ", length)
	for _, level := range levels {
		hex.NewEncoder(w).Write(level) // Flush reports a failure
	}
	w.WriteString("\n  m_StreamData:\n    offset: 0\n    size: 0\n    path: \n")
	return w.Flush()
}
