package host_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/welkin-gfx/welkin/internal/engine/backends"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/hosts"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/shadertest"
)

type (
	object = map[string]any
	files  = map[string]string
	rgba   = [4]float32
)

// A job is a shader among its files, and what to draw.
type job struct {
	files    files
	input    string // "s" if empty
	channels []string
	settings []string
	options  host.Options
	frame    int
	width    int // 1 if zero
}

// run returns the bottom row of the frame, and every message.
func (j job) run(t *testing.T) (row []rgba, messages string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range j.files {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	shader, err := j.parse()
	if err != nil {
		return nil, err.Error()
	}
	r, err := shadertest.Renderer(shader, render.Options{Floats: true}, j.settings...)
	if err != nil {
		return nil, err.Error()
	}
	picture := r.NewPicture(max(j.width, 1), 1)
	if err := r.Draw(t.Context(), shadertest.Size(picture.Width, 1).AtIndex(j.frame), picture); err != nil {
		return nil, err.Error()
	}
	for pixel := range slices.Chunk(picture.Floats, 4) {
		row = append(row, rgba(pixel))
	}
	return row, append(r.Program().Warnings, r.FrameWarnings()...).Error()
}

func (j job) parse() (*host.Shader, error) {
	for _, text := range j.channels {
		channel, err := host.ParseChannel(text)
		if err != nil {
			return nil, err
		}
		j.options.Channels = append(j.options.Channels, channel)
	}
	if j.input == "" {
		j.input = "s"
	}
	source, err := host.Open(j.input)
	if err != nil {
		return nil, err
	}
	return hosts.Read(source, j.options)
}

// expect requires a first pixel, and a message with the given text or else none.
func (j job) expect(t *testing.T, want rgba, message string) {
	t.Helper()
	row, messages := j.run(t)
	if len(row) == 0 || row[0] != want || !strings.Contains(messages, message) || message == "" && messages != "" {
		t.Errorf("got %v and %q, want %v and %q", row, messages, want, message)
	}
}

func drawing(colour string) string {
	return "void mainImage(out vec4 O, vec2 U) { O = " + colour + "; }"
}

func marshal(v any) string {
	text, _ := json.Marshal(v)
	return string(text)
}

// tab and input are in the API's shape.
func tab(kind string, id int, code string, inputs ...object) object {
	return object{"type": kind, "code": code, "outputs": []object{{"id": id}}, "inputs": inputs}
}

func input(channel int, kind string, id int, file string, flip bool) object {
	return object{"channel": channel, "ctype": kind, "id": id, "src": "/media/a/" + file,
		"sampler": object{"filter": "linear", "wrap": "repeat", "vflip": fmt.Sprint(flip)}}
}

func reads(channel, id int) object { return input(channel, "buffer", id, "", true) }

func api(tabs ...object) files {
	return files{"s": marshal(object{"Shader": object{"renderpass": tabs}})}
}

func encoded(picture image.Image) string {
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		panic(err)
	}
	return file.String()
}

// column is a PNG file one texel wide, from the top down.
func column(texels ...color.NRGBA) string {
	picture := image.NewNRGBA(image.Rect(0, 0, 1, len(texels)))
	for y, texel := range texels {
		picture.SetNRGBA(0, y, texel)
	}
	return encoded(picture)
}

func chunk(kind, data string) string {
	sized := binary.BigEndian.AppendUint32(nil, uint32(len(data)))
	return string(binary.BigEndian.AppendUint32(append(sized, kind+data...), crc32.ChecksumIEEE([]byte(kind+data))))
}

var (
	red, blue   = color.NRGBA{255, 0, 0, 255}, color.NRGBA{0, 0, 255, 255}
	redOverBlue = column(red, blue)
)

const (
	bom       = "\ufeff"
	bottomRow = "texelFetch(iChannel0, ivec2(0), 0)"
	bufferA   = 257
)

func TestEveryShapeOfJSON(t *testing.T) {
	site := func(id string) object {
		return object{"info": object{"id": id, "name": "Number " + id}, "renderpass": []object{
			{"type": "image", "code": drawing(bottomRow + " + " + id), "inputs": []object{
				{"channel": 0, "type": "buffer", "id": "XsXGR8", "filepath": "/media/previz/buffer01.png", "sampler": object{"vflip": true}}}},
			{"type": "buffer", "name": "Buf B", "code": drawing("K")},
			{"type": "common", "code": "#define K vec4(1, 2, 3, 4) // \" CGPROGRAM float4 frag( and no line's end"},
		}}
	}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(marshal(site("1")))
	for _, text := range []string{
		marshal(site("1")), marshal([]object{site("1")}), marshal(object{"Shader": site("1")}),
		marshal(object{"shaders": []object{site("1")}}), bom + "\r\n" + marshal(site("1")), wide,
	} {
		job{files: files{"s": text}}.expect(t, rgba{2, 3, 4, 5}, "")
	}
	export := files{"s": marshal(object{"shaders": []object{site("1"), site("7")}})}
	job{files: export, options: host.Options{ShaderID: "7"}}.expect(t, rgba{8, 9, 10, 11}, "")
	for id, want := range map[string]string{"": "pick one with --shader ID:\n  1  \"Number 1\"\n  7  \"Number 7\"", "3": `no shader with the ID "3"`} {
		if _, messages := (job{files: export, options: host.Options{ShaderID: id}}).run(t); !strings.Contains(messages, want) {
			t.Errorf("got %q, want %q", messages, want)
		}
	}
}

func TestOnlyAnExportHasIDs(t *testing.T) {
	for _, input := range []string{"tabs", "tabs/Image.glsl"} {
		j := job{files: files{"tabs/Image.glsl": drawing("vec4(1)")}, input: input, options: host.Options{ShaderID: "7"}}
		if _, messages := j.run(t); !strings.Contains(messages, "is not a Shadertoy export") {
			t.Errorf("%s gives %q", input, messages)
		}
	}
}

func TestBuffersRunInOrder(t *testing.T) {
	// A counts its frames and reads B's last; B reads A's present one.
	shader := api(
		tab("image", 37, drawing("vec4("+bottomRow+".xy, texelFetch(iChannel1, ivec2(0), 0).x, iChannelResolution[1].x)"), reads(0, bufferA), reads(1, 258)),
		tab("buffer", 258, drawing("10.0 * "+bottomRow), reads(0, bufferA)),
		tab("buffer", bufferA, drawing("vec4("+bottomRow+".x + 1.0, texelFetch(iChannel3, ivec2(0), 0).xxx)"), reads(0, bufferA), reads(3, 258)))
	job{files: shader, width: 3}.expect(t, rgba{1, 0, 10, 3}, "")
	job{files: shader, width: 3, frame: 4}.expect(t, rgba{5, 40, 50, 3}, "")
}

func TestDiscardKeepsTheTexelOfTwoFramesBefore(t *testing.T) {
	shader := api(tab("image", 37, drawing(bottomRow), reads(0, bufferA)),
		tab("buffer", bufferA, "void mainImage(out vec4 O, vec2 U) { if (iFrame > 1) discard; O = vec4(iFrame + 1); }"))
	job{files: shader, frame: 6}.expect(t, rgba{1, 1, 1, 1}, "")
	job{files: shader, frame: 7}.expect(t, rgba{2, 2, 2, 2}, "")
}

func TestOnlyTheFramesAndPassesThatMatterRun(t *testing.T) {
	const far = 1 << 24
	job{frame: far, files: api(
		tab("image", 37, drawing(bottomRow), reads(0, bufferA), reads(1, 259)),
		tab("buffer", bufferA, drawing("vec4(iFrame & 255, "+bottomRow+".xxx)"), reads(0, 258)),
		tab("buffer", 258, "void mainImage(out vec4 O, vec2 U) { while (iFrame < 16777215) {} O = vec4(iFrame & 255); }"),
		tab("buffer", 259, "void mainImage(out vec4 O, vec2 U) { for (;;) O += "+bottomRow+"; }", reads(0, 259)),
	)}.expect(t, rgba{0, 255, 255, 255}, "")
}

func TestBuffersGetMipmaps(t *testing.T) {
	job{width: 8, channels: []string{"0=A,mipmap"}, files: api(
		tab("image", 37, drawing("textureLod(iChannel0, vec2(0.5), 9.0)")), tab("buffer", bufferA, drawing("vec4(U.x + float(iFrame))")),
	), frame: 2}.expect(t, rgba{6, 6, 6, 6}, "")
}

func TestCubeA(t *testing.T) {
	if backends.Available()[0].Name() == "interp" {
		t.Skip("six million pixels are too many for the interpreter")
	}
	directions := [][3]float64{{3, 1, 2}, {-3, 1, 2}, {1, 3, -2}, {1, -3, -2}, {2, -1, 3}, {2, -1, -3}, {1, 1, 1}}
	var list []string
	for _, d := range directions {
		list = append(list, fmt.Sprintf("vec3(%v, %v, %v)", d[0], d[1], d[2]))
	}
	row, messages := job{width: len(directions), files: api(
		tab("image", 37, drawing("texture(iChannel0, vec3[]("+strings.Join(list, ",")+")[int(U.x)])"), input(0, "cubemap", 41, "", true)),
		tab("cubemap", 41, "void mainCubemap(out vec4 O, vec2 U, vec3 from, vec3 ray) { O = vec4(from + ray, 2048.9); }"),
	)}.run(t)
	if messages != "" {
		t.Fatal(messages)
	}
	for i, d := range directions {
		for c, x := range d {
			// A half float cannot hold the alpha.
			if want := x / math.Sqrt(d[0]*d[0]+d[1]*d[1]+d[2]*d[2]); math.Abs(float64(row[i][c])-want) > 1e-3 || row[i][3] != 2048 {
				t.Errorf("towards %v it holds %v", d, row[i])
			}
		}
	}
}

func TestMedia(t *testing.T) {
	with := func(colour string, in object) files {
		f := api(tab("image", 37, drawing(colour), in))
		f["media/a.png"], f["media/grey.png"], f["outside.png"] = redOverBlue, encoded(&image.Gray{Pix: []uint8{255}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)}), redOverBlue
		f["media/ad56fba9.png"] = f["media/grey.png"]
		return f
	}
	options := host.Options{MediaDir: "media"}
	const size = "vec4(iChannelResolution[0], iChannelTime[0])"
	for _, c := range []struct {
		colour  string
		input   object
		want    rgba
		warning string
	}{
		{bottomRow, input(0, "texture", 1, "a.png", false), rgba{1, 0, 0, 1}, ""},
		{bottomRow, input(0, "texture", 1, "a.png", true), rgba{0, 0, 1, 1}, ""},
		{bottomRow, input(0, "texture", 1, "grey.png", true), rgba{1, 1, 1, 1}, ""},
		{bottomRow, input(0, "texture", 1, "ad56fba9.png", true), rgba{1, 0, 0, 1}, ""},
		{size, input(0, "texture", 1, "a.png", true), rgba{1, 2, 1, 0}, ""},
		{size, input(0, "texture", 1, "0a405623.png", true), rgba{64, 64, 1, 0}, "uses 0a405623.png, which is missing, so a generated texture"},
		{size, input(0, "volume", 1, "27012b4e.bin", true), rgba{32, 32, 32, 0}, "a generated texture"},
		{size, input(0, "keyboard", 1, "", true), rgba{256, 3, 1, 0}, ""},
		{size, input(0, "music", 1, "a.mp3", true), rgba{512, 2, 1, 0.5}, "--channel 0=FILE"},
		{size, input(0, "webcam", 1, "", true), rgba{640, 360, 1, 0.5}, "a test card"},
		{size, input(0, "cubemap", 1, "sky.png", false), rgba{256, 256, 1, 0}, "uses sky.png, which is missing, so a stand-in takes its place; put it in media"},
		{"vec4(iChannelResolution[0].y > 2.0)", input(0, "texture", 1, "../../outside.png", true), rgba{1, 1, 1, 1}, "uses outside.png, which is missing"},
		{bottomRow, reads(0, 260), rgba{}, "reads Buffer D, but has no such tab"},
		{"vec4(1)", input(0, "texture", 1, "unused.png", true), rgba{1, 1, 1, 1}, ""},
	} {
		job{files: with(c.colour, c.input), options: options, frame: 30}.expect(t, c.want, c.warning)
	}

	// With no media folder, generated noise is what was asked for.
	job{files: with(size, input(0, "texture", 1, "0a405623.png", true))}.expect(t, rgba{64, 64, 1, 0}, "")

	own := api(tab("image", 37, "uniform sampler2D own;"+drawing("texelFetch(own, ivec2(0), 0)"), input(0, "texture", 1, "a.png", true)))
	own["media/a.png"] = redOverBlue
	job{files: own, options: options}.expect(t, rgba{0, 0, 1, 1}, "")
}

func TestOneFetchNoiseHasNoSeams(t *testing.T) {
	// The top of one cell and the bottom of the next come from different channels of different texels.
	// A shader for a flipped texture steps down by 17 rows where the others step up.
	for flip, step := range map[bool]string{false: "17.0", true: "239.0"} {
		row, messages := job{width: 300, files: api(tab("image", 37,
			`vec2 slab(vec2 xy, float z) { return textureLod(iChannel0, (xy + vec2(37.0, `+step+`) * z + 0.5) / 256.0, 0.0).yx; }`+
				drawing("vec4(slab(U.x * vec2(1.75, -2.25), floor(U.x)), slab(U.x * vec2(1.75, -2.25), floor(U.x) + 1.0))"),
			input(0, "texture", 1, "f735bee5.png", flip)))}.run(t)
		varied := 0
		for _, p := range row {
			if math.Abs(float64(p[1]-p[2])) > 1e-6 {
				t.Fatalf("with vflip %v a cell ends at %v, and the next begins at %v", flip, p[1], p[2])
			} else if math.Abs(float64(p[0]-p[1])) > 0.01 {
				varied++
			}
		}
		if varied < 250 {
			t.Errorf("only %d cells vary: %s", varied, messages)
		}
	}
}

func TestTexelsAreAsStored(t *testing.T) {
	const headerBytes = 33
	plain := column(color.NRGBA{200, 100, 50, 0}, color.NRGBA{51, 102, 153, 17})
	withGamma := plain[:headerBytes] + chunk("gAMA", "\x00\x01\x86\xa0") + plain[headerBytes:]
	f := files{"s": drawing(bottomRow), "a, b.png": withGamma}
	job{files: f, channels: []string{"0=a, b.png,noflip"}}.expect(t, rgba{200.0 / 255, 100.0 / 255, 50.0 / 255, 0}, "")
	job{files: f, channels: []string{"0=a, b.png"}}.expect(t, rgba{0.2, 0.4, 0.6, 17.0 / 255}, "")
}

func TestChannels(t *testing.T) {
	with := func(source string) files {
		f := files{"s": source, "a.png": redOverBlue, "v.BIN": "BIN\x00\x01\x00\x00\x00\x01\x00\x00\x00\x02\x00\x00\x00\x01\x00\x00\x00\x00\xff"}
		for face, name := range []string{"px", "nx", "py", "ny", "pz", "nz"} {
			f["c"+strings.TrimSuffix(fmt.Sprint("_", face), "_0")+".png"] = column(color.NRGBA{51 * uint8(face), 0, 0, 255})
			f[name+".png"] = column(color.NRGBA{0, 51 * uint8(face), 0, 255})
		}
		return f
	}
	above := drawing("texture(iChannel0, vec2(0.5, 1.25))")
	for _, c := range []struct {
		source, channel string
		want            rgba
	}{
		{above, "0=a.png", rgba{0, 0, 1, 1}},
		{above, "iChannel0=a.png,clamp", rgba{1, 0, 0, 1}},
		{drawing("texture(iChannel0, vec2(0.5))"), "image:0=a.png,mirror,linear", rgba{0.5, 0, 0.5, 1}},
		{drawing("texture(iChannel0, vec2(0.5))"), "0=a.png,nearest", rgba{1, 0, 0, 1}},
		{drawing(bottomRow + " + 1.0"), "0=self", rgba{3, 3, 3, 3}},
		{drawing(bottomRow), "0=keyboard", rgba{0, 0, 0, 1}},
		{drawing("texture(iChannel2, vec3(0, -1, 0))"), "2=c.png,cube", rgba{0.6, 0, 0, 1}},
		{drawing("texture(iChannel2, vec3(0, -1, 0))"), "2=c.png,cube,flip", rgba{0.4, 0, 0, 1}},
		{drawing("texture(iChannel2, vec3(0, 0, 1))"), "2={}.png,cube", rgba{0, 0.8, 0, 1}},
		{drawing("texture(iChannel1, vec3(0.5))"), "1=v.BIN", rgba{0.5, 0, 0, 1}},
		{"uniform sampler2D u_tex1; uniform vec2 u_tex1Resolution;" + drawing("vec4(texture(u_tex1, vec2(0.25)).rb, u_tex1Resolution)"), "1=a.png", rgba{0, 1, 1, 2}},
		{"struct L { float f; sampler2D s[2]; }; uniform L l[2]; vec4 f(sampler2D s) { return texture(s, vec2(0.75)); }" + drawing("f(l[1].s[1])"), "l[1].s[1]=a.png", rgba{1, 0, 0, 1}},
	} {
		job{files: with(c.source), channels: []string{c.channel}, frame: 2}.expect(t, c.want, "")
	}
}

func TestFolderOfTabs(t *testing.T) {
	folder := files{
		"天 空/Common.glsl":   bom + "const float k = 2.0;",
		"天 空/Image.GLSL":    drawing(bottomRow + " + texelFetch(iChannel1, ivec2(0), 0)"),
		"天 空/Buffer A.glsl": drawing(bottomRow + " + k"),
		"天 空/buf_b.frag":    "#iChannel2 \"file://Buffer A.glsl\"\r\n" + drawing("10.0 * texelFetch(iChannel2, ivec2(0), 0)"),
		"天 空/image.png":     redOverBlue,
	}
	job{files: folder, input: "天 空", frame: 1}.expect(t, rgba{44, 44, 44, 44}, "does not say what iChannel1 reads, so it reads Buffer B")
	job{files: folder, input: "天 空", frame: 1, channels: []string{"Buffer A:0=keyboard", "0=B", "1=B"}}.expect(t, rgba{40, 40, 40, 60}, "")
}

func TestCanvas(t *testing.T) {
	job{frame: 3, files: files{"a.png": redOverBlue, "s": `
		uniform sampler2D u_buffer0, u_buffer1, u_doubleBuffer0;
		uniform sampler2D u_photo; // a.png
		varying vec2 v_texcoord;
		// #ifdef BUFFER_2 is only a comment
		void main() {
		#if defined(BUFFER_1)
			gl_FragColor = 3.0 * texture2D(u_buffer0, v_texcoord);
		#elif defined(BUFFER_0)
			gl_FragColor = vec4(2.0);
		#elif defined(DOUBLE_BUFFER_0)
			gl_FragColor = texture2D(u_doubleBuffer0, v_texcoord) + texture2D(u_buffer1, v_texcoord);
		#else
			gl_FragColor = vec4(texture2D(u_doubleBuffer0, v_texcoord).r, texture2D(u_photo, vec2(0.25)).rgb);
		#endif
		}`}}.expect(t, rgba{24, 0, 0, 1}, "")
}

func TestDirectivesOfTheEditorExtension(t *testing.T) {
	job{frame: 2, input: "in/s", files: files{
		"in/a.png":      redOverBlue,
		"in/count.glsl": `#iChannel0 "self"` + "\n" + drawing(bottomRow+" + 1.0"),
		"in/lib.glsl":   bom + "#pragma once\r\nconst float one = 1.0;\r\n",
		"in/s": bom + `#iChannel0 "file://./count.glsl" // a buffer
			#iChannel1::WrapMode "Clamp"
			#iChannel1 'file://a.png' /* and
			#iChannel1 "file://commented out.png" */
			#iUniform float k = 1.5 in { 0.0, 5.0 } step 0.1
			#iUniform color3 tint = color3(0.25, 0.5, 1.0)
			#iUniform vec2 low in { vec2(2.0, 3.0), vec2(9.0) }
			#iKeyboard
			#include "lib.glsl"
			void main() { gl_FragColor = vec4(` + bottomRow + `.x, texture(iChannel1, vec2(1.25)).r, k * tint.y * low.y, isKeyDown(Key_A) ? 0.0 : one); }`,
	}}.expect(t, rgba{3, 1, 2.25, 1}, "")
}

func TestBlackComesWithAWord(t *testing.T) {
	black := rgba{0, 0, 0, 1}
	job{files: files{"s": drawing(bottomRow)}}.expect(t, black, "s:1:53: warning: nothing is bound to 'iChannel0', so it reads as black; bind a picture with --channel 0=FILE")
	job{files: files{"s": "uniform vec3 tint;" + drawing("vec4(tint, 1)")}}.expect(t, black, "s:1:14: warning: nothing sets the uniform 'tint'")
	job{files: files{"s": "varying vec2 vUv;" + drawing("vec4(vUv, 0, 1)")}}.expect(t, black, "no vertex shader sets 'vUv'")
	job{files: files{"s": drawing("vec4(0, 0, 0, 1)"), "a.png": redOverBlue}, channels: []string{"noise=a.png"}}.expect(t, black, "nothing that is drawn samples it")
	for test, warned := range map[string]bool{"U.x > 0.0": true, "U.x < 40.0": false} {
		source := "void mainImage(out vec4 O, vec2 U) { if (" + test + ") discard; O = vec4(0, 0, 0, 1); }"
		if _, messages := (job{files: files{"s": source}, width: 41}).run(t); strings.Contains(messages, "every pixel is discarded") != warned {
			t.Errorf("a discard where %s gives %q", test, messages)
		}
	}
	for colour, warned := range map[string]bool{"vec4(sqrt(-U.x))": true, "vec4(sqrt(U.x - 40.0))": false} {
		if _, messages := (job{files: files{"s": drawing(colour)}, width: 41}).run(t); strings.Contains(messages, "every pixel is NaN") != warned {
			t.Errorf("%s gives %q", colour, messages)
		}
	}
}

func TestFaultsOfOtherRenderers(t *testing.T) {
	// Each once with constants, which are folded, and once with what only the frame knows.
	for _, one := range []string{"1.0", "iResolution.z"} {
		job{files: files{"s": drawing(strings.ReplaceAll("vec4(smoothstep(ONE, 0.0, vec3(-1, 0.25, 2)), mod(-0.25, ONE))", "ONE", one))}}.expect(t, rgba{1, 0.84375, 0, 0.75}, "")
	}
}

func TestBadInput(t *testing.T) {
	whole := api(tab("image", 37, drawing("vec4(1)")))["s"]
	sampling := func(picture string) files { return files{"s": drawing(bottomRow), "a.png": picture} }
	huge := redOverBlue[:8] + chunk("IHDR", "\x00\x01\x00\x00\x00\x01\x00\x00\x08\x06\x00\x00\x00") + redOverBlue[33:]
	for _, c := range []struct {
		files         files
		channel, want string
	}{
		{files{"s": bom + "\n<!DOCTYPE html><html>"}, "", "s is a web page"},
		{files{"s": `{"Error": "Shader not found"}`}, "", `s: it holds no shader, but an error from Shadertoy's API: "Shader not found"`},
		{files{"s": whole[:len(whole)/2]}, "", "s: its JSON is cut short"},
		{files{"s": "{\n\"a\" 1}"}, "", "s: its JSON is damaged on line 2"},
		{files{"s": `{"a": 1,}`}, "", "s: its JSON is damaged on line 1"},
		{files{"s": `{"name": "a package"}`}, "", "holds no Shadertoy shader"},
		{files{"s": `{"renderpass": 3}`}, "", "cannot be a JSON number"},
		{files{"s": strings.Repeat("[", 1e5)}, "", "s: its JSON is damaged"},
		{files{"s": "[ "}, "", "s: its JSON is cut short"},
		{files{"s": "[numthreads(8, 8, 1)]\nvoid Blur(uint3 id : SV_DispatchThreadID) {}"}, "", "s:1:1: error: "},
		{api(tab("buffer", bufferA, "")), "", "s has no Image tab"},
		{api(tab("image", 37, ""), tab("image", 37, "")), "", "two Image tabs"},
		{api(tab("image", 37, "", reads(4, bufferA))), "", "an input on channel 4"},
		{api(tab("image", 37, "", reads(0, 5))), "", "unknown id"},
		{api(tab("image", 37, "", input(0, "smell", 1, "", true))), "", `input "smell" is not known`},
		{api(tab("common", 0, "\n\n\n"), tab("image", 37, drawing(bottomRow), reads(0, 258)), tab("buffer", 258, "\n"+drawing("oops"))), "", "s[Buffer B]:2:42: error: "},
		{api(tab("common", 0, "\nfloat x = y;"), tab("image", 37, drawing("vec4(x)"))), "", "s[Common]:2:11: error: "},
		{files{"s": `#include "gone.glsl"`}, "", `s:1:10: error: cannot include "gone.glsl"`},
		{files{"s": "\n#iChannel0 photo.png"}, "", "s:2:1: error: expected #iChannel0"},
		{files{"s": `#iChannel0 "gone.glsl"`}, "", "s:1:1: error: open gone.glsl: " + syscall.ENOENT.Error()},
		{files{"s": "#iChannel0 \"self\"\nvec2 mainSound(float t) { return " + bottomRow + ".xy; }"}, "", "iChannel0 is bound to a sound"},
		{files{"s": "vec2 mainSound(float t) { return vec2(t); }"}, "", "s has sound but no picture"},
		{files{"s": drawing("texture(iChannel0, vec3(1))")}, "", "--channel 0=sky.png,cube"},
		{files{"s": "uniform samplerCube sky;" + drawing("texture(sky, vec3(1))"), "a.png": redOverBlue}, "sky=a.png", "'sky' is a samplerCube, but it is bound to a.png, which is a 2D picture"},
		{sampling(redOverBlue[:45]), "0=a.png", "a.png: cannot read this PNG file: "},
		{sampling(huge), "0=a.png", "a.png: cannot read this PNG file: it declares a size of 65536x65536"},
		{sampling("<html>"), "0=a.png", "a.png: not a PNG"},
		{sampling(""), "0=b.png", "open b.png: " + syscall.ENOENT.Error()},
		{sampling(""), "0=.", ". is not an ordinary file"},
		{sampling(""), "0=a.png,clmap", `"clmap" is not an option`},
		{sampling(""), "a.png", "expected a sampler and its source"},
		{sampling(""), "C:0=a.png", `has no pass called "C"`},
		{sampling(""), "Common:0=a.png", `has no pass called "Common"`},
		{files{"s": drawing(bottomRow)}, "0=common", "cannot bind iChannel0: "},
		{files{"s": drawing("texture(iChannel0, vec3(1))"), "a.png": redOverBlue}, "0=a.png,cube", "a.png is 1x2, but a cubemap's faces are square"},
		{files{"s": drawing("texture(iChannel0, vec3(1))"), "a.png": column(red)}, "0=a.png,cube", "open a_1.png: " + syscall.ENOENT.Error()},
	} {
		if row, messages := (job{files: c.files, channels: strings.Fields(c.channel)}).run(t); row != nil || !strings.Contains(messages, c.want) {
			t.Errorf("got %v and %q, want the error %q", row, messages, c.want)
		}
	}
}
