package studio_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// TestInFirefox runs the page's main paths again. A test whose name has InFirefox in it is given that browser.
func TestInFirefox(t *testing.T) {
	startFirefox(t)
	t.Run("Editing", TestInTheBrowserEditing)
	t.Run("TheLab", TestInTheBrowserTheLab)
	t.Run("Saving", TestInTheBrowserSaving)
	t.Run("FromGalleryToFile", TestInTheBrowserFromGalleryToFile)
	t.Run("FromABlankPage", TestInTheBrowserFromABlankPage)
	t.Run("Graph", TestInTheBrowserGraph)
	t.Run("TheGPU", TestInTheBrowserTheGPUPlaysAndWelkinRests)
}

// A firefox is a window of that browser, driven through WebDriver BiDi.
type firefox struct {
	*bidi
	context string
}

// A bidi is a connection to the browser. It serves one goroutine.
type bidi struct {
	conn   *websocket.Conn
	lastID int
	errors []string // those in the console
}

var theFirefox *bidi

// firefoxPreferences keep the browser off the network, and to few processes.
const firefoxPreferences = `user_pref("network.proxy.type", 0);
user_pref("network.dns.disabled", true);
user_pref("fission.autostart", false);
user_pref("dom.ipc.processPrelaunch.enabled", false);
user_pref("webgl.force-enabled", true);
`

func startFirefox(t *testing.T) {
	// Firefox has WebGL only with a display, even when it is headless.
	for _, program := range []string{"firefox-esr", "xvfb-run"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(err)
		}
	}
	profile := t.TempDir()
	write(t, filepath.Join(profile, "user.js"), firefoxPreferences)
	command := exec.Command("xvfb-run", "--auto-servernum", "firefox-esr", "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")
	command.Env = append(command.Environ(), "HOME="+profile)
	said := must(command.StdoutPipe())
	command.Stderr = command.Stdout
	check(t, command.Start())
	t.Cleanup(func() {
		if theFirefox == nil || theFirefox.call("browser.close", object{}, nil) != nil {
			command.Process.Kill()
		}
		command.Wait()
	})
	for lines := bufio.NewScanner(said); lines.Scan(); {
		if _, address, found := strings.Cut(lines.Text(), "BiDi listening on "); found {
			go io.Copy(io.Discard, said)
			conn, _, err := websocket.Dial(t.Context(), address+"/session", nil)
			check(t, err)
			conn.SetReadLimit(-1)
			theFirefox = &bidi{conn: conn}
			check(t, theFirefox.call("session.new", object{"capabilities": object{}}, nil))
			check(t, theFirefox.call("session.subscribe", object{"events": []string{"log.entryAdded"}}, nil))
			return
		}
	}
	t.Fatal("Firefox did not start")
}

func (b *bidi) call(method string, params object, result any) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	b.lastID++
	err := wsjson.Write(ctx, b.conn, object{"id": b.lastID, "method": method, "params": params})
	for err == nil {
		var m struct {
			ID             int
			Error, Message string
			Result         json.RawMessage
			Params         struct{ Level, Text string }
		}
		switch err = wsjson.Read(ctx, b.conn, &m); {
		case m.Params.Level == "error":
			b.errors = append(b.errors, m.Params.Text)
		case m.ID != b.lastID:
		case m.Error != "":
			return fmt.Errorf("%s: %s: %s", method, m.Error, m.Message)
		case result == nil:
			return nil
		default:
			return json.Unmarshal(m.Result, result)
		}
	}
	return err
}

func visitInFirefox(t testing.TB, url string) *page {
	var made struct{ Context string }
	check(t, theFirefox.call("browsingContext.create", object{"type": "window"}, &made))
	f := &firefox{theFirefox, made.Context}
	t.Cleanup(func() {
		check(t, f.call("browsingContext.close", object{"context": f.context}, nil))
		for _, text := range f.errors {
			t.Error("in the console:", text)
		}
		f.errors = nil
	})
	check(t, f.call("browsingContext.setViewport", object{"context": f.context, "viewport": object{"width": 1280, "height": 720}}, nil))
	check(t, f.call("browsingContext.navigate", object{"context": f.context, "url": url, "wait": "complete"}, nil))
	return &page{t: t, firefox: f}
}

func (f *firefox) evaluate(script string, value any) error {
	var answer struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}
	params := object{"expression": script + ".then(JSON.stringify)", "target": object{"context": f.context}, "awaitPromise": true}
	if err := f.call("script.evaluate", params, &answer); err != nil {
		return err
	} else if answer.ExceptionDetails != nil {
		return errors.New(answer.ExceptionDetails.Text)
	}
	return json.Unmarshal([]byte(answer.Result.Value), value)
}

func (f *firefox) perform(device string, actions []object) error {
	return f.call("input.performActions", object{"context": f.context, "actions": []object{{"type": device, "id": device, "actions": actions}}}, nil)
}

func (f *firefox) mouse(kind input.DispatchMouseEventType, at point) error {
	actions := []object{{"type": "pointerMove", "x": int(at[0]), "y": int(at[1])}}
	switch kind {
	case input.DispatchMouseEventTypeMousePressed:
		actions = append(actions, object{"type": "pointerDown", "button": 0})
	case input.DispatchMouseEventTypeMouseReleased:
		actions = append(actions, object{"type": "pointerUp", "button": 0})
	}
	return f.perform("pointer", actions)
}

// webDriverKeys turns chromedp's codes for keys into WebDriver's.
var webDriverKeys = strings.NewReplacer(
	kb.Backspace, "\ue003", kb.Tab, "\ue004", kb.Enter, "\ue006", kb.Escape, "\ue00c", kb.End, "\ue010", kb.Home, "\ue011",
	kb.ArrowLeft, "\ue012", kb.ArrowUp, "\ue013", kb.ArrowRight, "\ue014", kb.ArrowDown, "\ue015",
)

func (f *firefox) press(keys string, modifiers []chromedp.Modifier) error {
	var before, strokes, after []object
	for _, modifier := range modifiers {
		key := map[chromedp.Modifier]string{kb.ModifierShift: "\ue008", kb.ModifierCtrl: "\ue009", kb.ModifierAlt: "\ue00a"}[modifier]
		before, after = append(before, object{"type": "keyDown", "value": key}), append(after, object{"type": "keyUp", "value": key})
	}
	for _, key := range webDriverKeys.Replace(keys) {
		strokes = append(strokes, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	return f.perform("key", slices.Concat(before, strokes, after))
}
