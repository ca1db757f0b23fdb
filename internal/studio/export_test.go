package studio_test

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/welkin-gfx/welkin/internal/device/cpu"
	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/render"
	"github.com/welkin-gfx/welkin/internal/studio"
)

// installCommand puts welkin on the PATH.
func installCommand(t *testing.T) {
	folder := t.TempDir()
	check(t, os.Symlink(must(os.Executable()), filepath.Join(folder, "welkin")))
	t.Setenv("PATH", folder+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// run starts the command itself, and returns the address that it prints.
func run(t *testing.T, args ...string) string {
	command := exec.Command("welkin", append([]string{"studio", "--no-open"}, args...)...)
	output := must(command.StdoutPipe())
	check(t, command.Start())
	t.Cleanup(func() {
		check(t, command.Process.Signal(os.Interrupt))
		check(t, command.Wait())
	})
	return strings.TrimSpace(must(bufio.NewReader(output).ReadString('\n')))
}

// repeats checks that a shell's line writes a file again, byte for byte.
func repeats(t *testing.T, line, path string) {
	t.Helper()
	exported := read(path)
	check(t, os.Remove(path))
	if out, err := exec.Command("sh", "-c", line).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", line, err, out)
	}
	if read(path) != exported {
		t.Errorf("%s does not repeat the export", line)
	}
}

func TestTheCommandRepeatsTheExport(t *testing.T) {
	installCommand(t)
	const input = "it's $HOME/云 #1.glsl"
	inFolder(t, "#lib/gain.glsl", "const float gain = 1.0;", input, `#include "gain.glsl"
const vec3 tint = vec3(1.0);
const float shift = 0.0;
void mainImage(out vec4 colour, vec2 at) { colour = vec4(tint * gain * sin(SCALE * at.xyx + iTime + iMouse.xyw + shift), 1.0); }
vec2 mainSound(int sample, float time) { return vec2(sin(2000.0 * time)); }`, "-back.glsl", counter("iTime * 9.0 + at.x"))
	still := open(t, run(t, input, "-I", "#lib", "-D", "SCALE=(1.0 / 3.0)", "--set", "tint=#ff8040"), input)
	still.tell("pointer", object{"x": 0.3, "y": 0.6, "down": true})
	feedback := open(t, run(t, "--", "-back.glsl"), "-back.glsl")
	_, noFFmpeg := exec.LookPath("ffmpeg")
	for c, settings := range map[*client][]string{still: {"shift=-0.25"}, feedback: nil} {
		c.tell("seek", 7)
		c.rest(7)
		for _, order := range []object{
			{"name": "-a b.png"}, {"name": "a.JPG", "samples": 4}, {"name": "a.exr", "samples": 4},
			{"name": "a.gif", "seconds": 0.2, "rate": 25}, {"name": "a.apng", "seconds": 0.1, "rate": 29.97, "fromStart": true},
			{"name": "a.mp4", "seconds": 0.1, "rate": 30}, {"name": "loop.gif", "seconds": 0.2, "rate": 25, "loop": true},
		} {
			if order["name"] == "a.mp4" && noFFmpeg != nil {
				t.Log("skipping the film:", noFFmpeg)
				continue
			}
			order["width"], order["height"], order["settings"] = 34, 18, settings
			line := decoded[struct{ Line string }](c.get("command", order)).Line
			repeats(t, line, decoded[struct{ Path string }](c.get("export", order)).Path)
			if c.ask("export", order).Error == "" {
				t.Errorf("%s was replaced unasked", order["name"])
			}
		}
	}
	unsaved := object{"name": "b.png", "width": 2, "height": 2, "drafts": object{input: flat("1.0")}}
	if line := decoded[struct{ Line string }](still.get("command", unsaved)).Line; line != "" {
		t.Errorf("for unsaved text, the command is %s", line)
	}
}

func TestTheCommandRepeatsPanoramasAndOtherHosts(t *testing.T) {
	installCommand(t)
	inFolder(t, "a.glsl", "uniform float gain = 1.0; // [0, 2]\n"+flat("gain * at.x + texture(iChannel0, at).r")+
		"void mainCubemap(out vec4 colour, vec2 at, vec3 origin, vec3 direction) { colour = vec4(gain * direction, 1.0); }")
	c := open(t, run(t, "a.glsl"), "a.glsl")
	c.rest(0)
	for _, order := range []object{
		{"name": "a.png", "width": 16, "height": 8, "projection": "equirect"}, {"name": "a.exr", "width": 24, "height": 4, "projection": "cube"},
		{"name": "a.html", "noControls": true}, {"name": "a.shader", "urp": true, "skybox": true},
	} {
		order["settings"] = []string{"gain=0.5"}
		line := decoded[struct{ Line string }](c.get("command", order)).Line
		repeats(t, line, decoded[struct{ Path string }](c.get("export", order)).Path)
	}

	order := object{"name": "a.gif", "width": 2, "height": 2, "seconds": 0.05, "rate": 60}
	line := decoded[struct{ Line string }](c.get("command", order)).Line
	notes := decoded[struct{ Notes []string }](c.get("export", order)).Notes
	printed := string(must(exec.Command("sh", "-c", line).CombinedOutput()))
	if len(notes) != 2 || !strings.Contains(notes[0], "iChannel0") || !strings.Contains(printed, notes[1]) {
		t.Errorf("the notes are %q, and the command prints %s", notes, printed)
	}
}

func TestAUnityExportReplacesNoTableUnasked(t *testing.T) {
	c := openText(t, "uniform sampler2D table;\n#pragma welkin pass table = draw size(4, 4)\nvec4 draw(vec2 at) { return at.xyxy; }\n"+flat("texture(table, at).r"))
	c.rest(0)
	before := len(must(os.ReadDir(".")))
	others := decoded[struct{ Others int }](c.get("export", object{"name": "b.shader"})).Others
	if made := len(must(os.ReadDir("."))) - before; others == 0 || made != others+1 {
		t.Fatalf("it made %d files, and told of %d beside the shader", made, others)
	}
	check(t, os.Remove("b.shader"))
	if said := c.ask("export", object{"name": "b.shader"}).Error; !strings.Contains(said, "already exists") {
		t.Errorf("it said %q", said)
	}
}

func TestAStoppedExportLeavesNothing(t *testing.T) {
	c := openText(t, flat("at.x"))
	c.rest(0)
	c.tell("export", object{"name": "long.apng", "width": 256, "height": 256, "seconds": 3600, "rate": 1})
	id := c.ids
	for c.receive().ID != id {
	}
	c.tell("cancel", "export")
	c.answer(id)
	if left := must(os.ReadDir(".")); len(left) != 1 {
		t.Errorf("the folder has %v", left)
	}
}

func TestANameThatIsTakenDuringAnExportLosesNothing(t *testing.T) {
	inFolder(t, "a.glsl", flat("at.x"), "a-2.gif", "earlier")
	slow := newStallingEngine()
	c := open(t, serve(t, studio.Config{Input: "a.glsl", Render: render.Options{Device: &cpu.Device{Engine: slow}}}), "a.glsl")
	c.rest(0)
	c.edit(nil) // so that no compilation is still to come
	order := object{"name": "a.gif", "width": 4, "height": 4, "seconds": 1, "rate": 2}
	slow.stall.Store(true)
	c.tell("export", order)
	id := c.ids
	<-slow.stalled
	write(t, "a.gif", "precious")
	close(slow.release)
	if path := decoded[struct{ Path string }](c.answer(id)).Path; path != "a-3.gif" || read("a.gif") != "precious" || read("a-2.gif") != "earlier" {
		t.Fatalf("it wrote %q, and the others have %.8q and %.8q", path, read("a.gif"), read("a-2.gif"))
	}
	order["replace"] = true
	if c.get("export", order); read("a.gif") != read("a-3.gif") || len(must(os.ReadDir("."))) != 4 {
		t.Errorf("the exports differ, or there is litter in %v", must(os.ReadDir(".")))
	}
}

func TestNoExportOverwritesAnInput(t *testing.T) {
	inFolder(t, "a.glsl", "#include \"b.glsl\"\n#iChannel0 \"file://unsampled.png\"\n"+flat("1.0"), "b.glsl", "// b", "new.glsl", "// new")
	for _, name := range []string{"unsampled.png", "channel.png", "new.png"} {
		writeTexture(t, name, 10)
	}
	check(t, os.Symlink("a.glsl", "source.png"))
	check(t, os.Link("b.glsl", "include.gif"))
	check(t, os.Symlink("new.glsl", "new.gif"))
	channels := []host.Channel{{Sampler: "1", Source: "channel.png"}}
	c := open(t, serve(t, studio.Config{Input: "a.glsl", Host: host.Options{Channels: channels}}), "a.glsl")
	c.rest(0)
	// The picture on the page has not read the files that this text names.
	drafts := object{"a.glsl": "#include \"new.glsl\"\n#iChannel0 \"file://new.png\"\n" + flat("1.0")}
	for _, name := range []string{"unsampled.png", "channel.png", "source.png", "include.gif", "new.png", "new.gif"} {
		order, before := object{"name": name, "replace": true, "width": 2, "height": 2, "drafts": drafts}, read(name)
		if strings.HasSuffix(name, ".gif") {
			order["seconds"], order["rate"] = 1, 2
		}
		if said := c.ask("export", order).Error; !strings.Contains(said, "would overwrite") || read(name) != before {
			t.Errorf("for %s, it said %q", name, said)
		}
	}
}
