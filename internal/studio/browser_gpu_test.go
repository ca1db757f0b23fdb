package studio_test

import (
	"bytes"
	"encoding/binary"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/welkin-gfx/welkin/internal/studio"
)

// asHardware makes the browser's WebGL pass for a GPU's, and keeps the red of its last picture in gpuRed. The page's
// clock stands still while pixels are read, so that a busy machine does not count as a slow GPU, unless slowness is set.
const asHardware = `(() => {
	const [gl, canvas] = [WebGL2RenderingContext.prototype, HTMLCanvasElement.prototype];
	const [{getExtension, drawArrays, readPixels, linkProgram}, {getContext}, now] = [gl, canvas, performance.now.bind(performance)];
	let began, justRead;
	Object.assign(window, {links: 0, slowness: 0});
	performance.now = () => justRead ? (justRead = false, began + slowness) : (began = now());
	canvas.getContext = function (kind, options) { return getContext.call(this, kind, {...options, failIfMajorPerformanceCaveat: false}); };
	gl.getExtension = function (name) { return name === "WEBGL_debug_renderer_info" ? null : getExtension.call(this, name); };
	gl.linkProgram = function (program) { links++; linkProgram.call(this, program); };
	gl.readPixels = function (...args) { readPixels.apply(this, args); justRead = true; };
	gl.drawArrays = function (...args) {
		drawArrays.apply(this, args);
		if (this.getParameter(this.FRAMEBUFFER_BINDING)) return;
		const pixel = new Uint8Array(4);
		readPixels.call(this, 0, 0, 1, 1, this.RGBA, this.UNSIGNED_BYTE, pixel);
		window.gpuRed = pixel[0];
	};
	return true;
})()`

// visitWithGPU opens a shader, paused and small, and leaves it to the page to choose what draws.
func visitWithGPU(t *testing.T, files ...string) *page {
	inFolder(t, files...)
	p := visitPaused(t, serve(t, studio.Config{Input: files[0]}))
	p.await(`$("#drawer").title.startsWith("welkin draws") && $("#drawer").title.includes("since")`)
	p.choose("#size", "320×180")
	p.await(asHardware)
	p.choose("#drawer", "")
	return p
}

func (p *page) togglePlay() { p.press(kb.Enter, kb.ModifierCtrl) }
func (p *page) gpuShows(level int) {
	p.t.Helper()
	p.await(`!$("#moving").hidden && gpuRed === %d`, level)
}
func (p *page) welkinDraws(why string) {
	p.t.Helper()
	p.await(`$("#moving").hidden && $("#drawer").title.includes(%q)`, why)
}

func TestInTheBrowserTheGPUPlaysAndWelkinRests(t *testing.T) {
	text := strings.Replace(simple, "red / 255.0,", "(red - 10.0 + 0.001 * iTime) / 255.0 + texture(iChannel0, at).r,", 1)
	p := visitWithGPU(t, "a.glsl", "#iChannel0 \"file://a.png\"\n"+text, "a.png", textureOf(t, 10))
	p.says("#drawer option:checked, #drawer", "Auto: GPU")
	p.togglePlay()
	p.gpuShows(50)
	p.await(`$("#moving").width === 320 && $("#time").value > 0.5`)

	// The slider reaches the GPU with no word to the server, and nothing is compiled.
	links := value[int](p, "links")
	p.await(`window.send = WebSocket.prototype.send, WebSocket.prototype.send = function (m) { m.includes('"edit"') || send.call(this, m); }`)
	p.choose("input[type=range][name=level]", "100")
	p.gpuShows(110)
	p.await(`WebSocket.prototype.send = send`)
	p.choose("input[type=range][name=level]", "120")
	p.togglePlay()
	p.shows(130)
	p.await(`$("#moving").hidden && Math.abs($("#picture").dataset.index / 60 - $("#time").value) < 0.006`)
	p.choose("input[type=range][name=level]", "140")
	p.await("gpuRed === 150")
	p.shows(150)
	p.await("links === %d", links)

	// An edit reaches both, and a probe is welkin's.
	p.extend("+5.")
	p.shows(155)
	p.togglePlay()
	p.gpuShows(155)
	p.clickAt(p.word("across", "float across"))
	p.press("p", kb.ModifierAlt)
	p.await(`$("#moving").hidden && text("#probe-card").includes("mean")`)
	p.press("p", kb.ModifierAlt)
	p.gpuShows(155)
	p.choose("#drawer", "welkin")
	p.welkinDraws("you chose")
}

func TestInTheBrowserWelkinDrawsWhatTheGPUCannot(t *testing.T) {
	p := visitWithGPU(t, "a.glsl", flat("255.0 * fract(sin(dot(at, vec2(12.9898, 78.233))) * 43758.5453)"))
	p.welkinDraws("another picture")
	write(t, "a.glsl", counter("1.0"))
	p.welkinDraws("feeds back")

	// The user may insist. Feedback then has the same frames in both.
	p.seek("0.5")
	p.shows(31)
	p.choose("#drawer", "gpu")
	p.await(`$("#drawer").title.startsWith("Your GPU")`)
	p.togglePlay()
	p.await(`window.gpuRed > 31 && gpuRed === Math.min($("#scrubber").valueAsNumber + 1, 255)`)
	p.togglePlay()
	p.await(`atRest() && red() === gpuRed`)

	p.await("slowness = 60000")
	write(t, "a.glsl", flat("7.0"))
	p.shows(7)
	p.choose("#drawer", "")
	p.welkinDraws("slower")
}

func TestInTheBrowserAnEndlessLoopLeavesTheGPU(t *testing.T) {
	p := visitWithGPU(t, "a.glsl", `const float stride = 1.0; // [0, 1]
void mainImage(out vec4 colour, vec2 at) {
	float x = 0.0;
	while (x < 8.0) x += at.y < 4.0 ? stride : 1.0;
	colour = vec4(x / 255.0);
}`)
	p.togglePlay()
	p.gpuShows(8)
	p.choose("input[type=range][name=stride]", "0")
	p.says("#problems", "this loop seems endless")
	p.welkinDraws("loop")
	p.choose("input[type=range][name=stride]", "1")
	p.gpuShows(8)
}

// steadySound returns a WAV file that holds one level for so many seconds. Silence is 128.
func steadySound(seconds int, level byte) string {
	const rate = 8000
	var file bytes.Buffer
	for _, field := range []any{
		[]byte("RIFF"), int32(36 + rate*seconds), []byte("WAVEfmt "), int32(16), int16(1), int16(1), int32(rate), int32(rate), int16(1), int16(8),
		[]byte("data"), int32(rate * seconds), bytes.Repeat([]byte{level}, rate*seconds),
	} {
		must(0, binary.Write(&file, binary.LittleEndian, field))
	}
	return file.String()
}

func TestInTheBrowserSoundFollowsTheTimeline(t *testing.T) {
	inFolder(t, "a.wav", steadySound(200, 128), "a.glsl", "#iChannel0 \"file://a.wav\"\n"+flat("1.0")+
		"vec2 mainSound(int sample, float time) { return vec2(time / 1000.0, -0.5); }")
	p := visitPaused(t, serve(t, studio.Config{Input: "a.glsl"}))
	p.choose("#size", "320×180")
	p.await(`(() => {
		const [{start}, {play}] = [AudioBufferSourceNode.prototype, HTMLMediaElement.prototype];
		AudioBufferSourceNode.prototype.start = function (when, offset) {
			const [left, right] = [0, 1].map((side) => this.buffer.getChannelData(side)[Math.round(44100 * offset)]);
			// The time that the block says it is of, less the wait before it is heard.
			window.heard = {time: 1000 * left - (when - this.context.currentTime) - $("#scrubber").value / 60, right};
			start.call(this, when, offset);
		};
		return HTMLMediaElement.prototype.play = function () { return play.call(window.song = this); };
	})()`)
	p.seek("3:30")
	p.click("[data-command=sound]")
	p.togglePlay()
	p.await(`heard.right === -0.5 && Math.abs(heard.time) < 0.3`)
	p.await(`!song.paused && Math.abs(song.currentTime + 200 - $("#scrubber").value / 60) < 0.3`)
	p.togglePlay()
	p.await("song.paused")
}

func TestInTheBrowserDraggingTurnsTheCamera(t *testing.T) {
	p := visitText(t, "#include <welkin/sky-parameters.glsl>\n"+flat("cameraBearing"))
	p.drag(point{400, 200}, -180) // half the picture's height, which is 55 degrees
	p.says(".cm-line", "#define WK_CAMERA_BEARING 27.5")
	p.press(kb.ArrowUp)
	p.says(".cm-line", "#define WK_CAMERA_PITCH 26.75")
	p.press(kb.ArrowRight)
	p.shows(30)
	p.clickAt(point{100, 200})
	p.says("#trace-card", "100, ")
}
