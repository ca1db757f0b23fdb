package export

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/hosts"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// baked returns the export of a shader, and the files that go beside it.
func baked(t *testing.T, source string) (lang.File, map[string]string) {
	t.Helper()
	text, tables, _, err := Unity(must(shader.Compile(must(hosts.Parse(fileOf(source), host.Options{})), shader.Spec{Goal: shader.ForEverything})), UnityOptions{})
	if err != nil {
		t.Fatal(err)
	}
	files, _, err := UnityAssets(filepath.Join(t.TempDir(), "A.shader"), tables)
	if err != nil {
		t.Fatal(err)
	}
	texts := map[string]string{}
	for _, file := range files {
		var text strings.Builder
		if err := file.Write(t.Context(), &text); err != nil {
			t.Fatal(err)
		}
		texts[filepath.Base(file.Path)] = text.String()
	}
	return lang.File{Name: "A.shader", Text: []byte(text)}, texts
}

func floatsIn(asset string) []float32 {
	data := must(hex.DecodeString(regexp.MustCompile(`_typelessdata: (\w+)`).FindStringSubmatch(asset)[1]))
	floats := make([]float32, len(data)/4)
	must(binary.Decode(data, binary.LittleEndian, floats))
	return floats
}

func TestUnityDrawsFromBakedTables(t *testing.T) {
	const source = `uniform float bend = 2.0, gain = 0.5;
		uniform sampler2D first, second;
		uniform vec2 secondResolution;
		#pragma welkin pass first = drawFirst size(8, 4)
		#pragma welkin pass second = drawSecond size(8, 4)
		vec4 drawFirst(vec2 p) { return vec4(p / vec2(8, 4), -0.5, 3.0) * bend; }
		vec4 drawSecond(vec2 p) { return texelFetch(first, ivec2(p), 0).yxzw; }
		void mainImage(out vec4 c, vec2 p) { vec4 v = texture(second, p / iResolution.xy); c.rgb = gain * vec3(v.xy, (v.z + v.w) / secondResolution.x) / bend; }`
	export, files := baked(t, source)
	passesGlslang(t, export)
	if text := string(export.Text); strings.Contains(text, "_Bend") || strings.Contains(text, "_First") {
		t.Errorf("what only the tables need is a property:\n%s", text)
	}
	for _, name := range []string{"A.shader.meta", "A_Second.asset.meta"} {
		if guid := guidLine.FindStringSubmatch(files[name])[1]; !strings.Contains(files["A.mat"], guid) {
			t.Errorf("the material does not refer to %s:\n%s", name, files["A.mat"])
		}
	}
	var file bytes.Buffer
	if err := imageio.Encode(&file, imageio.EXR, imageio.Picture{Width: 8, Height: 4, Floats: floatsIn(files["A_Second.asset"])}, imageio.Options{}); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "second.exr")
	if err := os.WriteFile(path, file.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
	bound := host.Options{Channels: []host.Channel{must(host.ParseChannel("_Second=" + path + ",linear,clamp,noflip"))}}
	wantAlike(t, colours(t, export, bound, "_Gain=0.9"), colours(t, fileOf(source), host.Options{}, "gain=0.9"), export)
}

func TestUnityBakesAVolumeWithItsMipmaps(t *testing.T) {
	export, files := baked(t, `uniform highp sampler3D cells;
		#pragma welkin pass cells = draw size(4, 2, 2) mipmap repeat
		vec4 draw(vec3 p) { return vec4(p, -1); }
		void mainImage(out vec4 c, vec2 p) { c = texture(cells, p.xyx); }`)
	passesGlslang(t, export)
	var want []float32
	for i := range 16 {
		want = append(want, float32(i%4)+0.5, float32(i/4%2)+0.5, float32(i/8)+0.5, -1)
	}
	want = append(want, 1, 1, 1, -1, 3, 1, 1, -1, 2, 1, 1, -1)
	asset := files["A_Cells.asset"]
	if got := floatsIn(asset); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for _, line := range []string{"Texture3D:", "m_Depth: 2", "m_MipCount: 3", "m_DataSize: 304", "m_FilterMode: 2", "m_WrapW: 0"} {
		if !strings.Contains(asset, line+"\n") {
			t.Errorf("there is no %s in\n%s", line, asset)
		}
	}
}
