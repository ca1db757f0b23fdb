package studio_test

import (
	"os"
	"slices"
	"testing"

	"github.com/welkin-gfx/welkin/internal/host/scene"
	"github.com/welkin-gfx/welkin/internal/studio"
)

func TestTheFoldersShadersCanBeOpened(t *testing.T) {
	inFolder(t, "a.glsl", flat("1.0"), "B.FRAG", "\ufeff"+flat("2.0"), "sky/Image.glsl", flat("3.0"), ".hidden.glsl", flat("4.0"), "notes.txt", flat("5.0"))
	url := serve(t, studio.Config{Input: "a.glsl", Settings: []string{"onlyInA=1"}})
	open(t, url, "B.FRAG").red(2)
	open(t, url, "./sky").red(3)
	for _, name := range []string{".hidden.glsl", "notes.txt"} {
		if connect(t, url).ask("open", name).Error == "" {
			t.Errorf("%s was opened", name)
		}
	}
	c := connect(t, url)
	if c.get("new", object{"name": "mine", "from": "mist"}); read("mine.glsl") != string(must(scene.Source("mist"))) {
		t.Error("the new shader is not the scene")
	}
	for _, name := range []string{"a.glsl", "../b.glsl", "b.sh", ""} {
		if c.ask("new", object{"name": name}).Error == "" {
			t.Errorf("%q was made", name)
		}
	}
}

func TestAnUploadStaysInTheFolderAndReplacesNothing(t *testing.T) {
	inFolder(t, "own/a.glsl", flat("1.0"), "own/a.png", "old", "out.png", "kept")
	check(t, os.Symlink("../out.png", "own/link.png"))
	c := open(t, serve(t, studio.Config{Input: "own/a.glsl"}), "own/a.glsl")
	part := func(name string, size, offset int, data string) message {
		return c.ask("upload", object{"beside": "own/a.glsl", "name": name, "size": size, "offset": offset, "data": []byte(data)})
	}
	for _, u := range []struct{ name, data, want string }{
		{"a.png", "old", "a.png"}, {"a.png", "new", "a-2.png"}, {"a.png", "new", "a-2.png"}, {"link.png", "new", "link-2.png"}, {"../b.PNG", "new", "_b.PNG"},
	} {
		part(u.name, 3, 0, u.data[:1])
		if got := decoded[string](part(u.name, 3, 1, u.data[1:])); got != u.want || read("own/"+got) != u.data {
			t.Errorf("%s became %q, want %q", u.name, got, u.want)
		}
	}
	for _, m := range []message{part("b.sh", 1, 0, "x"), part("c.mp4", 257<<20, 0, "x"), part("c.png", 3, 2, "x"), part("c.png", 1, -1, "x")} {
		if m.Error == "" {
			t.Errorf("%s was accepted", m.Body)
		}
	}
	if read("own/a.png") != "old" || read("out.png") != "kept" || len(must(os.ReadDir("own"))) != 6 {
		t.Errorf("the folder has %v", must(os.ReadDir("own")))
	}
}

func TestAGraphSeesItsOwnPass(t *testing.T) {
	inFolder(t, "t/Image.glsl", flat("texture(iChannel0, at).r"), "t/A.glsl", `const float gain = 3.0; // [1, 5]
float wave(vec2 p) { return gain * p.x + p.y; }
void mainImage(out vec4 colour, vec2 at) {
	vec2 q = vec2(2.0, 4.0);
	colour = vec4(wave(q) * gain + iTime);
}`)
	c := open(t, serve(t, studio.Config{Input: "t"}), "t")
	c.rest(0)
	for _, g := range []struct {
		expression, axis string
		ends             []float64
	}{
		{"wave(q)", "", []float64{7, 13}}, {"wave(q)", "q.y", []float64{9, 11}}, {"wave(q) * gain", "gain", []float64{10, 50}},
		{"wave(q) * gain + iTime", "time", []float64{30, 40}}, {"2.0 * q.y", "", []float64{6, 10}}, {"wave", "p.y", []float64{1.5, 2.5}},
	} {
		curve := decoded[struct{ Curves [][]float64 }](c.get("graph", object{"file": "t/A.glsl", "line": 5, "column": 16, "expression": g.expression, "axis": g.axis})).Curves[0]
		if ends := []float64{curve[0], curve[len(curve)-1]}; !slices.Equal(ends, g.ends) {
			t.Errorf("%s along %q has the ends %v, want %v", g.expression, g.axis, ends, g.ends)
		}
	}
}
