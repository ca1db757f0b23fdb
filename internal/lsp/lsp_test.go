package lsp

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/textproto"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"go.lsp.dev/uri"

	"github.com/welkin-gfx/welkin/internal/render"
)

// An editor speaks to a server in raw JSON.
type editor struct {
	testing.TB
	folder   string
	out      io.Writer
	messages chan gjson.Result
	id       int
}

func newEditor(t testing.TB) *editor {
	fromEditor, out := io.Pipe()
	in, toEditor := io.Pipe()
	e, done := &editor{TB: t, folder: t.TempDir(), out: out, messages: make(chan gjson.Result, 64)}, make(chan error)
	go func() {
		done <- Serve(t.Context(), fromEditor, toEditor, Config{Frame: render.Frame{Width: 64, Height: 36, Rate: 60}, Log: log.New(io.Discard, "", 0)})
	}()
	go func() {
		for reader := bufio.NewReader(in); ; {
			header, err := textproto.NewReader(reader).ReadMIMEHeader()
			length, _ := strconv.Atoi(header.Get("Content-Length"))
			body := make([]byte, length)
			if _, short := io.ReadFull(reader, body); err != nil || short != nil {
				return
			}
			e.messages <- gjson.ParseBytes(body)
		}
	}()
	t.Cleanup(func() {
		if err := <-done; err != nil {
			t.Error(err)
		}
		out.Close()
		in.Close()
	})
	e.ask("initialize", `{"capabilities":{}}`)
	return e
}

func (e *editor) send(body string) {
	fmt.Fprintf(e.out, "Content-Length: %d\r\n\r\n%s", len(body), body)
}

func (e *editor) await(matches func(gjson.Result) bool) gjson.Result {
	e.Helper()
	for limit := time.After(time.Minute); ; {
		select {
		case message := <-e.messages:
			if matches(message) {
				return message
			}
		case <-limit:
			e.Fatal("no answer came")
		}
	}
}

func (e *editor) start(method, params string) func(gjson.Result) bool {
	e.id++
	id := int64(e.id)
	e.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, id, method, params))
	return func(m gjson.Result) bool { return m.Get("id").Int() == id }
}

func (e *editor) ask(method, params string) gjson.Result { return e.await(e.start(method, params)) }

func (e *editor) uri(name string) string { return string(uri.File(filepath.Join(e.folder, name))) }

// about returns the parameters of a request about a file.
func (e *editor) about(name string, line, character int) string {
	return fmt.Sprintf(`{"textDocument":{"uri":%q},"position":{"line":%d,"character":%d},"range":{"start":{"line":0,"character":0},"end":{"line":99,"character":0}},"context":{}}`,
		e.uri(name), line, character)
}

// set opens or changes a file, and returns its diagnostics.
func (e *editor) set(name, text string) gjson.Result {
	e.Helper()
	e.id++
	quoted, _ := json.Marshal(text)
	e.send(fmt.Sprintf(`{"jsonrpc":"2.0","method":"textDocument/didChange","params":{"textDocument":{"uri":%q,"version":%d},"contentChanges":[{"text":%s}]}}`, e.uri(name), e.id, quoted))
	return e.await(func(m gjson.Result) bool { return m.Get("params.version").Int() == int64(e.id) }).Get("params.diagnostics")
}

func (e *editor) expect(got gjson.Result, path, want string) {
	e.Helper()
	if text := got.Get(path).String(); !strings.Contains(text, want) {
		e.Fatalf("%s is %s, want %s, in %.2000s", path, text, want, got)
	}
}

func TestRequests(t *testing.T) {
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	e := newEditor(t)
	// The emoji is two units of UTF-16, so the comment is nine.
	found := e.set("a.glsl", "\ufeff#include <welkin/noise.glsl>\r\n/* 天😀 */vec3 sky = vec3(0.5, 0.5, 1.0) * wkPerlin(vec2(skyy));")
	e.expect(found, "0.range", `{"start":{"line":1,"character":56},"end":{"line":1,"character":60}}`)
	for _, c := range []struct {
		method     string
		character  int
		path, want string
	}{
		{"hover", 14, "contents.value", "vec3 sky"},
		{"hover", 17, "range.start.character", "14"},
		{"completion", 56, `#(label=="smoothstep").detail`, "smoothstep(low, high, x)"},
		{"completion", 56, `#(label=="wkSimplex").detail`, "float wkSimplex("},
		{"signatureHelp", 51, "signatures.0.parameters.0.label", "[15,"},
		{"documentSymbol", 0, "0.selectionRange.end.character", "17"},
		{"documentColor", 0, "0.color.blue", "1"},
		{"documentHighlight", 14, "#", "1"},
		{"definition", 43, "0.uri", "/perlin.glsl"},
		{"prepareRename", 14, "end.character", "17"},
	} {
		e.expect(e.ask("textDocument/"+c.method, e.about("a.glsl", 1, c.character)), "result."+c.path, c.want)
	}
}

func TestAnErrorInAClosedIncludeIsShownAtItsLine(t *testing.T) {
	e := newEditor(t)
	if err := os.WriteFile(filepath.Join(e.folder, "b.glsl"), []byte("float b = c;"), 0o644); err != nil {
		t.Fatal(err)
	}
	found := e.set("a.glsl", "\n#include \"b.glsl\"")
	e.expect(found, "0.message", "b.glsl:1:11: 'c' is not declared")
	e.expect(found, "0.range.start.line", "1")
}

func TestBadMessagesDoNotEndTheServer(t *testing.T) {
	e := newEditor(t)
	for _, body := range []string{"", "{", "[]", "7", `{"jsonrpc":"2.0"}`, "\xff\x00",
		`{"jsonrpc":"2.0","method":"textDocument/didOpen","params":7}`, `{"jsonrpc":"2.0","method":"textDocument/didChange"}`,
		`{"jsonrpc":"2.0","method":"$/cancelRequest","params":{"id":[]}}`, `{"jsonrpc":"2.0","method":"unknown"}`, `{"jsonrpc":"2.0","id":9999,"result":1}`,
		`{"jsonrpc":"2.0","method":"textDocument/didOpen","params":{"textDocument":{"uri":"untitled:1","text":""}}}`,
	} {
		e.send(body)
	}
	fmt.Fprint(e.out, "noise\r\n\r\nContent-Length: 2\r\n\r\n{too long}")
	e.expect(e.ask("textDocument/hover", `{"position":"here"}`), "error.code", "-32")
	e.expect(e.ask("textDocument/hover", e.about("closed.glsl", 0, 0)), "error.message", "is not open")
	e.expect(e.set("a.glsl", "float a = b;"), "0.code", "undeclared")
	for _, method := range []string{"hover", "completion", "signatureHelp", "definition", "references", "documentHighlight"} {
		if answer := e.ask("textDocument/"+method, e.about("a.glsl", 1<<31-1, 1<<31-1)); answer.Get("error").Exists() {
			t.Errorf("%s past the end: %s", method, answer)
		}
	}
}

func TestARunawayShaderYieldsToTheNextEdit(t *testing.T) {
	e := newEditor(t)
	e.set("a.glsl", "void mainImage(out vec4 o, vec2 p) { while (p.x > -2.) p.x = sin(p.x); o = p.xyxy; }")
	e.start("textDocument/inlayHint", e.about("a.glsl", 0, 0))
	time.Sleep(2 * hintDelay)
	e.expect(e.ask("textDocument/hover", e.about("a.glsl", 0, 32)), "result.contents.value", "vec2 p")
	e.set("a.glsl", "void mainImage(out vec4 o, vec2 p) { o = p.xyxy; }")
	e.expect(e.ask("textDocument/inlayHint", e.about("a.glsl", 0, 0)), "result.0.label", "o = (32.5, 18.5, 32.5, 18.5)")
}

// BenchmarkEdit changes a shader of 40 kB, and waits for its diagnostics, and then for completions. Run it with
// -benchtime 1000x to see that the heap ends as it was after the first edits.
func BenchmarkEdit(b *testing.B) {
	source := "float f0(vec3 p) { return p.x; }\n"
	n := 0
	for ; len(source) < 40_000; n++ {
		source += fmt.Sprintf(`// One more layer.
float f%d(vec3 p) {
    float sum = 0.0, size = %[1]d.0;
    for (int i = 0; i < 4; i++) {
        sum += abs(dot(sin(p * size), cos(p.yzx))) / size;
        size *= 2.0;
    }
    return sum > 0.5 ? sum : mix(sum, f%d(p + iTime), smoothstep(0.0, 1.0, p.y));
}
`, n+1, n)
	}
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / 1e6
	}
	e := newEditor(b)
	var checks, completions []float64
	edit := func() {
		start := time.Now()
		if found := e.set("a.glsl", fmt.Sprintf("%svoid mainImage(out vec4 o, vec2 p) { o = vec4(f%d(vec3(p, %d))); }", source, n, e.id)); found.Raw != "[]" {
			b.Fatal(found)
		}
		checked := time.Now()
		answer := e.ask("textDocument/completion", e.about("a.glsl", strings.Count(source, "\n"), 47))
		checks, completions = append(checks, checked.Sub(start).Seconds()*1e3), append(completions, time.Since(checked).Seconds()*1e3)
		e.expect(answer, "result.0.label", "p")
	}
	for range 5 {
		edit()
	}
	before := heap()
	for b.Loop() {
		edit()
	}
	b.ReportMetric(before, "MB-before")
	b.ReportMetric(heap(), "MB-after")
	for name, times := range map[string][]float64{"diagnostics": checks, "completion": completions} {
		slices.Sort(times)
		b.ReportMetric(times[len(times)/2], "ms-median-"+name)
		b.ReportMetric(times[len(times)*99/100], "ms-p99-"+name)
	}
}
