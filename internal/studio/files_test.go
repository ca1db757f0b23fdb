package studio_test

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/studio"
)

func (c *client) save(name, text, over string) bool {
	c.t.Helper()
	return decoded[bool](c.get("save", object{"name": name, "text": text, "over": over}))
}

func TestSaveKeepsTheFileAsItWas(t *testing.T) {
	const name = "my 云/A.GLSL"
	windows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
	inFolder(t, "elsewhere/real.glsl", windows(flat("1.0")), "my 云/other", "")
	check(t, os.Chmod("elsewhere/real.glsl", 0o640))
	check(t, os.Symlink("../elsewhere/real.glsl", name))
	c := open(t, serve(t, studio.Config{Input: name}), name)
	first := c.documents[name]
	if first.Text != flat("1.0") {
		t.Fatalf("the page has %q", first.Text)
	}
	if !c.save(name, flat("2.0"), first.Version) || read("elsewhere/real.glsl") != windows(flat("2.0")) {
		t.Errorf("saved %q", read(name))
	}
	if mode := must(os.Stat(name)).Mode(); mode != 0o640 || must(os.Lstat(name)).Mode().IsRegular() {
		t.Errorf("the mode is %v, or the link has gone", mode)
	}
	if c.save(name, flat("3.0"), first.Version) || read(name) != windows(flat("2.0")) {
		t.Error("a file that had changed was overwritten")
	}
	check(t, os.Remove(name))
	c.until(func() bool { return c.documents[name].Version == "" })
	if !c.save(name, flat("4.0"), "") || read(name) != windows(flat("4.0")) {
		t.Errorf("after it was deleted, saved %q", read(name))
	}
}

func TestChangesOnDiskReachThePicture(t *testing.T) {
	const main = "#include \"parts/level.glsl\"\n"
	inFolder(t, "a.glsl", main+flat("LEVEL"), "parts/level.glsl", "#define LEVEL 1.0")
	c := open(t, serve(t, studio.Config{Input: "a.glsl"}), "a.glsl")
	c.red(1)
	write(t, "parts/level.glsl", "#define LEVEL 2.0")
	c.red(2)
	for _, level := range []byte{3, 4} {
		write(t, "parts/new", "#define LEVEL "+string('0'+level)+".0")
		check(t, os.Rename("parts/new", "parts/level.glsl"))
		c.red(level)
	}
	check(t, os.Rename("a.glsl", "a.glsl~"))
	c.until(func() bool { return c.documents["a.glsl"].Version == "" })
	write(t, "a.glsl", "#include \"later.glsl\"\n"+main+flat("LEVEL + MORE"))
	c.until(func() bool { return !c.build.Works && strings.Contains(c.build.Problems[0].Message, "later.glsl") })
	write(t, "later.glsl", "#define MORE 10.0")
	c.red(14)

	check(t, os.RemoveAll("parts"))
	c.until(func() bool { return !c.build.Works })
	write(t, "parts/level.glsl", "#define LEVEL 6.0")
	c.red(16)

	c.edit(map[string]string{"later.glsl": "#define MORE 20.0"})
	c.red(26)
	write(t, "later.glsl", "#define MORE 30.0")
	write(t, "parts/level.glsl", "#define LEVEL 5.0")
	c.red(25)
	if got := c.documents["later.glsl"].Text; got != "#define MORE 30.0" {
		t.Errorf("the page was told that the disk has %q", got)
	}
}

func TestAFolderOfTabs(t *testing.T) {
	inFolder(t, "tabs/Image.glsl", flat("texture(iChannel0, at).r * 255.0 + 1.0"), "tabs/bufa.glsl", flat("LEVEL"), "tabs/Common.glsl", "#define LEVEL 10.0")
	c := open(t, serve(t, studio.Config{Input: "tabs/"}), "tabs/")
	c.red(11)
	write(t, "tabs/Buffer B.glsl", flat("LEVEL * 3.0"))
	c.until(func() bool { return len(c.build.Buffers) == 2 })
	c.view(map[string]string{"tabs/Common.glsl": "#define LEVEL 20.0"}, "Buffer B")
	c.red(60)
	c.edit(map[string]string{"tabs/Buffer B.glsl": flat("wrong")})
	if p := c.build.Problems[len(c.build.Problems)-1]; !c.build.Works || p.File != "tabs/Buffer B.glsl" || c.documents["tabs/bufa.glsl"].Label != "Buffer A" {
		t.Errorf("for a tab that nothing reads: %+v", c.build)
	}
}

func TestWhatIsSavedAsACopy(t *testing.T) {
	shader := func(id, image string) object {
		return object{"info": object{"id": id, "username": "someone <b>"}, "renderpass": []object{
			{"type": "image", "code": image, "inputs": []object{{"channel": 0, "type": "buffer", "id": "4dXGR8"}}},
			{"type": "buffer", "name": "Buffer A", "code": flat("5.0")},
		}}
	}
	export := must(json.Marshal(object{"shaders": []object{shader("one", flat("1.0")), shader("two", flat("255.0 * texture(iChannel0, at).r"))}}))
	inFolder(t, "all.json", "\ufeff"+string(export), "latin.glsl", "// caf\xe9\r\n"+flat("1.0"))
	for _, c := range []struct{ input, id, document, as, keeps string }{
		{"all.json", "two", "all.json[Buffer A]", "two.json", "someone <b>"},
		{"latin.glsl", "", "latin.glsl", "utf8.glsl", ""},
		{"sky", "", "sky", "my sky.glsl", ""},
	} {
		url := serve(t, studio.Config{Input: c.input, Host: host.Options{ShaderID: c.id}})
		page, drafts := open(t, url, c.input), map[string]string{c.document: flat("9.0")}
		page.edit(drafts)
		page.red(9)
		if d := page.documents[c.document]; page.ask("save", object{"name": d.Name, "text": "x", "over": d.Version}).Error == "" {
			t.Errorf("%s was written back", c.document)
		}
		page.get("copy", object{"name": c.document, "as": c.as, "drafts": drafts})
		open(t, url, c.as).red(9)
		if !strings.Contains(read(c.as), c.keeps) {
			t.Errorf("%s has lost %q", c.as, c.keeps)
		}
	}
}

func TestAnUneditedCopyHasOnlyItsOwnShader(t *testing.T) {
	shader := func(id, red string) object {
		return object{"info": object{"id": id}, "renderpass": []object{{"type": "image", "code": flat(red)}}}
	}
	inFolder(t, "all.json", string(must(json.Marshal(object{"shaders": []object{shader("one", "1.0"), shader("two", "2.0")}}))))
	c := open(t, serve(t, studio.Config{Input: "all.json", Host: host.Options{ShaderID: "two"}}), "all.json")
	c.get("copy", object{"name": "all.json[Image]", "as": "two.json"})
	open(t, serve(t, studio.Config{Input: "two.json"}), "two.json").red(2)
}

func TestProblemsHavePlaces(t *testing.T) {
	inFolder(t, "a.glsl", "\ufeff/* 😀\xe9\xe9 */ float x = wrong;\r\n"+flat("x"))
	c := open(t, serve(t, studio.Config{Input: "a.glsl"}), "a.glsl")
	if p := c.build.Problems[0]; p.Line != 1 || string([]rune(c.documents["a.glsl"].Text)[p.Column-1:][:p.Length]) != "wrong" {
		t.Errorf("%+v", p)
	}
	c.edit(map[string]string{"a.glsl": "\n\n#iChannel0 wrong\n"})
	if p := c.build.Problems[0]; p.File != "a.glsl" || p.Line != 3 {
		t.Errorf("%+v", p)
	}
}

func TestHoverSeesUnsavedText(t *testing.T) {
	inFolder(t, "a.glsl", flat("1.0"))
	c := open(t, serve(t, studio.Config{Input: "a.glsl"}), "a.glsl")
	c.edit(map[string]string{"a.glsl": "float height; // In metres.\n" + flat("height")})
	if got := decoded[struct{ Comment string }](c.get("hover", map[string]any{"file": "a.glsl", "line": 1, "column": 8})); got.Comment != "In metres." {
		t.Errorf("got %+v", got)
	}
}

func writeTexture(t *testing.T, name string, red uint8) {
	check(t, imageio.WriteFile(name, func(w io.Writer) error {
		_, err := io.WriteString(w, textureOf(t, red))
		return err
	}))
}

// textureOf returns a PNG file of one red pixel.
func textureOf(t *testing.T, red uint8) string {
	var file strings.Builder
	check(t, imageio.Encode(&file, imageio.PNG, imageio.Picture{Width: 1, Height: 1, Bytes: []byte{red, 0, 0, 255}}, imageio.Options{}))
	return file.String()
}

func TestATextureIsFollowed(t *testing.T) {
	text := func(more string) string {
		return "#iChannel0 \"file://a.png\"\n" + flat("255.0 * texture(iChannel0, at).r + "+more)
	}
	inFolder(t, "a.glsl", text("wrong"))
	writeTexture(t, "a.png", 10)
	c := open(t, serve(t, studio.Config{Input: "a.glsl"}), "a.glsl")
	c.retype(text("1.0"))
	c.red(11)
	c.retype(text("2.0"))
	c.red(12)
	writeTexture(t, "a.png", 20)
	c.red(22)
}

func TestTheCopyOfAnExportIsSavedInPlace(t *testing.T) {
	export := string(must(json.Marshal(object{"renderpass": []object{{"type": "image", "code": flat("LEVEL")}, {"type": "common", "code": "#define LEVEL 1.0"}}})))
	inFolder(t, "a.json", export)
	url := serve(t, studio.Config{Input: "a.json"})
	open(t, url, "a.json").get("copy", object{"name": "a.json[Image]", "as": "b.json"})
	c := open(t, serve(t, studio.Config{Input: "b.json"}), "b.json") // another run of the studio
	image, common := c.documents["b.json[Image]"], c.documents["b.json[Common]"]
	if !c.save(image.Name, flat("LEVEL + 2.0"), image.Version) || !c.save(common.Name, "#define LEVEL 5.0", common.Version) {
		t.Error("a tab was not saved")
	}
	if c.save(image.Name, flat("0.0"), image.Version) || read("a.json") != export {
		t.Error("a tab that had changed was overwritten, or the original was")
	}
	open(t, url, "b.json").red(7)
}

func TestAReadOnlyFileIsNotReplaced(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root may write to any file")
	}
	inFolder(t, "a.glsl", flat("1.0"))
	c := open(t, serve(t, studio.Config{Input: "a.glsl"}), "a.glsl")
	check(t, os.Chmod("a.glsl", 0o444))
	said := c.ask("save", object{"name": "a.glsl", "text": "x", "over": c.documents["a.glsl"].Version}).Error
	if !strings.Contains(said, "permission denied") || read("a.glsl") != flat("1.0") {
		t.Errorf("it said %q, and the file has %q", said, read("a.glsl"))
	}
}

func TestTheTabsOfADeletedExportStayInReach(t *testing.T) {
	exportOf := func(red string) string {
		return string(must(json.Marshal(object{"renderpass": []object{{"type": "image", "code": flat(red)}}})))
	}
	inFolder(t, "a.json", exportOf("1.0"))
	url := serve(t, studio.Config{Input: "a.json"})
	first := open(t, url, "a.json")
	write(t, "a.json", exportOf("2.0"))
	first.red(2)

	check(t, os.Remove("a.json"))
	c := open(t, url, "a.json")
	if got := c.documents["a.json[Image]"].Text; got != flat("2.0") || c.build.Works {
		t.Fatalf("the page has %q, and the build is %+v", got, c.build)
	}
	c.get("copy", object{"name": "a.json[Image]", "as": "b.json", "drafts": object{"a.json[Image]": flat("3.0")}})
	open(t, url, "b.json").red(3)

	check(t, os.Remove("b.json"))
	c = open(t, url, "b.json")
	if !c.save("b.json[Image]", flat("4.0"), c.documents["b.json[Image]"].Version) {
		t.Fatal("the copy was not saved again")
	}
	c.red(4)
}

func TestAMissingInputIsReportedAsByRender(t *testing.T) {
	installCommand(t)
	inFolder(t)
	for _, input := range []string{"gone.glsl", "gone/a.glsl"} {
		got, err := exec.Command("welkin", "studio", "--no-open", input).CombinedOutput()
		want, _ := exec.Command("welkin", "render", input, "-o", "a.png").CombinedOutput()
		if err == nil || string(got) != string(want) {
			t.Errorf("it said %q, and render %q", got, want)
		}
	}
}

func TestTheCopyOfADeletedFileHasItsLastText(t *testing.T) {
	c := openText(t, flat("1.0"))
	check(t, os.Remove("a.glsl"))
	c.until(func() bool { return c.documents["a.glsl"].Version == "" })
	if c.get("copy", object{"name": "a.glsl", "as": "b.glsl"}); read("b.glsl") != flat("1.0") {
		t.Errorf("the copy has %q", read("b.glsl"))
	}
}
