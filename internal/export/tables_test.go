package export

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/hosts"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lang"
	"github.com/welkin-gfx/welkin/internal/shader"
)

// baked returns the export of a shader, and the files that go beside it.
func baked(t *testing.T, source string, options UnityOptions) (lang.File, map[string]string) {
	t.Helper()
	spec := shader.Spec{Goal: shader.ForEverything}
	if options.Skybox {
		spec.Projection = host.Equirect
	}
	text, tables, _, err := Unity(must(shader.Compile(must(hosts.Read(host.Source{File: fileOf(source)}, host.Options{})), spec)), options)
	if err != nil {
		t.Fatal(err)
	}
	files, _, err := unityAssets(filepath.Join(t.TempDir(), "A.shader"), tables)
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

// field returns the value of one of an asset's keys, or "" if it has none.
func field(asset, key string) string {
	_, rest, _ := strings.Cut(asset, " "+key+": ")
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

// withTables binds each .asset file to its property, with the file's own size, format, filter and wrap.
func withTables(t *testing.T, files map[string]string) (options host.Options) {
	t.Helper()
	for name, asset := range files {
		property, isAsset := strings.CutSuffix(name[1:], ".asset")
		if !isAsset {
			continue
		}
		number := func(key string) int { return must(strconv.Atoi(cmp.Or(field(asset, key), "1"))) }
		layers := number("m_Depth")
		picture := imageio.Picture{Width: number("m_Width"), Height: number("m_Height") * layers}
		format := imageio.Options{Texture: imageio.TextureOptions{Layers: layers, Stacked: true, Linear: true, Mipmaps: imageio.NoMipmaps}}
		if layers > 1 {
			format.Texture.Shape = imageio.Volume
		}
		if count := 4 * picture.Width * picture.Height; number("m_Format") == 8 || number("m_TextureFormat") == 4 {
			picture.Bytes = must(hex.DecodeString(field(asset, "_typelessdata")))[:count]
		} else {
			picture.Floats, format.Depth = floatsIn(asset)[:count], 32
		}
		var file bytes.Buffer
		path := filepath.Join(t.TempDir(), "table.ktx2")
		if err := errors.Join(imageio.Encode(&file, imageio.KTX2, picture, format), os.WriteFile(path, file.Bytes(), 0o666)); err != nil {
			t.Fatal(err)
		}
		filter, wrap := []string{"nearest", "linear", "mipmap"}[number("m_FilterMode")], []string{"repeat", "clamp", "mirror"}[number("m_WrapU")]
		options.Channels = append(options.Channels, must(host.ParseChannel(property+"="+path+",noflip,"+filter+","+wrap)))
	}
	return options
}

func floatsIn(asset string) []float32 {
	data := must(hex.DecodeString(field(asset, "_typelessdata")))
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
	export, files := baked(t, source, UnityOptions{})
	passesGlslang(t, export)
	if text := string(export.Text); strings.Contains(text, "_Bend") || strings.Contains(text, "_First") {
		t.Errorf("what only the tables need is a property:\n%s", text)
	}
	for _, name := range []string{"A.shader.meta", "A_Second.asset.meta"} {
		if guid := guidLine.FindStringSubmatch(files[name])[1]; !strings.Contains(files["A.mat"], guid) {
			t.Errorf("the material does not refer to %s:\n%s", name, files["A.mat"])
		}
	}
	wantAlike(t, colours(t, export, withTables(t, files), "_Gain=0.9"), colours(t, fileOf(source), host.Options{}, "gain=0.9"), export)
}

func TestUnityBakesAVolumeWithItsMipmaps(t *testing.T) {
	export, files := baked(t, `uniform highp sampler3D cells;
		#pragma welkin pass cells = draw size(4, 2, 2) mipmap repeat
		vec4 draw(vec3 p) { return vec4(p, -1); }
		void mainImage(out vec4 c, vec2 p) { c = texture(cells, p.xyx); }`, UnityOptions{})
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

// The tables are baked with the scene's defaults, and then the material's sun, cover and wind are moved.
func TestUnitySkyboxDrawsThePhysicalSky(t *testing.T) {
	t.Parallel()
	source := string(sceneFile("skybox").Text)
	export, files := baked(t, source, UnityOptions{Skybox: true})
	passesGlslang(t, export)
	export.Text = []byte(strings.Replace(string(export.Text), "direction = corner.position.xyz", "direction = corner.position.xyz + float3(0, 0.5, 0.5)", 1))
	got := colours(t, export, withTables(t, files), "_SunHeight=20", "_SunBearing=-70", "_Cover=0.5", "_Wind=25")

	quad := strings.Replace(source, "void mainImage", "void unused", 1) +
		"void mainImage(out vec4 c, vec2 p) { mainCubemap(c, p, vec3(0), normalize(vec3(p / iResolution.xy - vec2(0.5, 0), 0.5))); }"
	meanError := func(source string) (mean float64) {
		for i, want := range colours(t, fileOf(source), host.Options{}, "sunHeight=20", "sunBearing=-70", "cover=0.5", "wind=25") {
			mean += math.Abs(got[i]-want) / float64(len(got))
		}
		return mean
	}
	onePass, scene := meanError("#define WK_ONE_PASS\n"+quad), meanError(quad)
	t.Logf("the mean error is %.2f levels against the sky in one pass, and %.1f against the scene", onePass, scene)
	if onePass > 0.1 || scene > 6 {
		t.Fail()
	}
}
