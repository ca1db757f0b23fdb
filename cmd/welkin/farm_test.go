package main

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/welkin-gfx/welkin/internal/farm"
)

const (
	// waves takes as long as its STEPS say.
	waves = `#include "steps.glsl"
const float gain = 1.0;
void mainImage(out vec4 c, vec2 p) {
	float x = p.x + p.y * 0.37 + iTime + iMouse.x;
	for (int i = 0; i < STEPS; i++) x += sin(x) * 0.001;
	c = vec4(gain * sin(x * vec3(0.1, 0.2, 0.3)) * 0.5 + 0.5, fract(x));
}`
	steps = "#ifndef STEPS\n#define STEPS 1\n#endif\n"
	// echoes has something of every earlier frame in each.
	echoes = `#iChannel0 "self"
#include "steps.glsl"
const float gain = 1.0;
void mainImage(out vec4 c, vec2 p) {
	float x = p.x * 0.1 + iTime;
	for (int i = 0; i < STEPS; i++) x += sin(x) * 0.001;
	c = fract(texelFetch(iChannel0, ivec2(p.yx) % 8, 0).gbra + gain * sin(x + vec4(0, 1, 2, 3)));
}`
	// slowly makes frames that take some tens of milliseconds.
	slowly = " --size 64x64 -D STEPS=4000 "
)

func TestFarmWritesWhatALocalRunDoes(t *testing.T) {
	y := newTestFarm(t, "waves.glsl", waves, "steps.glsl", steps, "echoes.glsl", echoes,
		"show.glsl", "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p / iResolution.xy); }",
		"table.glsl", "uniform float sunHeight = 1.; uniform sampler3D t;\n#pragma welkin pass t = f size(iResolution.xy / 4., 3) steps(2)\n"+
			"vec4 f(vec3 p) { return texture(t, p / 9.) + sin(p.xyzx * sunHeight); } void mainImage(out vec4 c, vec2 p) { c = texture(t, p.xyx / 30.); }",
		"nan.glsl", "void mainImage(out vec4 c, vec2 p) { c = vec4(sqrt(-p.x)); }",
		"cube.glsl", "void mainCubemap(out vec4 c, vec2 p, vec3 o, vec3 d) { c = vec4(d, 1.); }",
		"song.glsl", bars+"\nvec2 mainSound(int n, float t) { return vec2(sin(2765. * t)); }")
	y.mkdir("tabs 天", "Assets/Lib", "Assets/Shaders", "lib")
	y.write("tabs 天/Image.glsl", "\ufeff#include \"tint.glsl\"\r\nvoid mainImage(out vec4 c, vec2 p) { c = TINT * texture(iChannel0, p / iResolution.xy); }")
	y.write("tabs 天/Buffer A.glsl", "void mainImage(out vec4 c, vec2 p) { c = sin(p.xyxy + iTime); }")
	y.write("lib/tint.glsl", "#define TINT 0.7")
	y.write("Assets/Lib/Tint.cginc", "#define TINT 0.3")
	y.write("Assets/Shaders/a.cg", "#include \"Assets/Lib/Tint.cginc\"\nfloat4 frag(float2 uv : TEXCOORD0) : SV_Target { return float4(uv, TINT, 1); }")
	y.write("Assets/Lib/All.cginc", "#include \"Assets/Lib/Tint.cginc\"")
	y.write("top.cg", "#include \"Assets/Lib/All.cginc\"\nfloat4 frag() : SV_Target { return TINT; }")
	y.run("welkin render waves.glsl --size 32x32 -o photo.png")
	y.run("welkin render waves.glsl --size 8x8 --frame 1 --frames 6 -o in/%02d.png")
	lines := []string{
		"waves.glsl -o a.png --size 1101x701 --mouse 3,4",
		"waves.glsl -o a.exr --size 901x333 --samples 3 --shutter 0.5 --time 0.123",
		"waves.glsl -o a.jpg --size 901x333",
		"echoes.glsl -o a.png --size 901x333 --frame 3",
		"cube.glsl -o a.hdr --projection cube --size 24x24",
		"nan.glsl -o a.png",
		"table.glsl -o a.exr --pass t",
		"table.glsl -o %d.exr --frames 9 --pass t --shutter 0.5 --samples 2 --set sunHeight=0..3@0.05..1 --ease smooth",
		"table.glsl -o %d.png --frames 9 --sun 10,20,2025-01-01T06:00:00Z..2025-01-01T18:00:00Z",
		"sky -o a.png --set cover=0.7",
		"Assets/Shaders/a.cg -o a.png",
		"top.cg -o a.png",
		"show.glsl -o a.png --channel 0=photo.png,clamp",
		"show.glsl -o %d.png --frame 2 --channel 0=in/%02d.png",
		"TABS -I lib -o %d.png --frames 3",
		"waves.glsl -o %03d.png --frames 150 --frame 7 --shard 1/2",
		"waves.glsl -o %d.exr --frames 9 --loop --alpha --depth 16 --set gain=0.2..0.9",
		"echoes.glsl -o %d.png --frames 20 --time 0.11 --loop --set gain=0.2..0.9",
		"echoes.glsl -o a.gif --frames 60 --fps 60",
		"waves.glsl -o a.apng --frames 4 --alpha --samples 2",
		"waves.glsl -o a.y4m --frames 4",
		"waves.glsl -o a.raw --frames 4 --depth 16",
	}
	if _, err := exec.LookPath("ffmpeg"); err == nil {
		y.run("welkin render song.glsl --size 64x16 --frames 7 --fps 30 -o clip.mov")
		y.run("welkin render song.glsl --duration 0.2 -o clip.wav")
		y.run("welkin render song.glsl --size 64x16 --frames 7 --fps 30 --format apng -o clip.png")
		lines = append(lines,
			"song.glsl -o a.mov --frames 3",
			"show.glsl -o %d.png --frames 20 --loop --channel 0=clip.mov",
			"show.glsl -o %d.png --frames 9 --channel 0=clip.png",
			"echoes.glsl -o %d.png --frames 3 --time 0.11 --channel 0=clip.wav")
	}
	y.worker()
	y.worker("--backend", "interp")
	type run struct{ farmed, local *process }
	var runs []run
	for i, line := range lines { // all at once
		start := func(folder string, more ...string) *process {
			y.mkdir(folder)
			cmd := y.command("welkin render --size 48x20 "+strings.Replace(line, "-o ", "-o "+folder+"/", 1), more...)
			if at := slices.Index(cmd.Args, "TABS"); at >= 0 {
				cmd.Args[at] = "tabs 天"
			}
			return launch(y, cmd)
		}
		runs = append(runs, run{start(fmt.Sprint("farmed", i), "--farm", y.url), start(fmt.Sprint("local", i))})
	}
	for i, r := range runs {
		r.local.ends(y, 0)
		r.farmed.ends(y, 0)
		y.same(fmt.Sprint("farmed", i), fmt.Sprint("local", i))
		if got, want := withoutProgress(r.farmed.said()), withoutProgress(r.local.said()); got != want {
			t.Errorf("%s said %q, and without the farm %q", lines[i], got, want)
		}
	}
	y.isEmpty()
}

// withoutProgress drops the lines that depend on how fast the machine is.
func withoutProgress(said string) string {
	return strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(said)), func(line string) bool {
		return strings.HasSuffix(line, " left\n") || strings.Contains(line, "is waiting for a worker")
	}), "")
}

func TestFarmOutlivesAKilledWorker(t *testing.T) {
	y := newTestFarm(t, "waves.glsl", waves, "steps.glsl", steps, "echoes.glsl", echoes)
	// Each shader's fourth frame takes long enough to be caught in.
	const flags = ".glsl --size 64x64 --frames 12 -D STEPS=(iFrame==3?40000:1) -o "
	var submitters []*process
	for _, name := range []string{"waves", "echoes"} {
		victim := y.worker("--backend", "interp")
		id := strings.Fields(victim.hear(y, `worker \w+`))[1]
		submitters = append(submitters, y.submit(name+flags+name+"/%d.png"))
		until(y, "the worker is in the slow frame", func() bool {
			status := y.status()
			job := slices.IndexFunc(status.Jobs, func(j farm.JobStatus) bool { return j.Name == name+".glsl" })
			return job >= 0 && slices.ContainsFunc(status.Workers, func(w farm.WorkerRecord) bool {
				return w.ID == id && w.Job == status.Jobs[job].ID && strings.HasPrefix(w.Task, "3_")
			})
		})
		if victim.kill(); y.count(name+"/3.png") > 0 {
			t.Fatal("the frame was done before its worker was killed")
		}
	}
	y.worker()
	y.worker()
	for i, name := range []string{"waves", "echoes"} {
		y.run("welkin render " + name + flags + "local-" + name + "/%d.png")
		submitters[i].ends(y, 0)
		y.same(name, "local-"+name)
	}
	y.isEmpty()
}

func TestFarmOutlivesAKilledServer(t *testing.T) {
	y := newTestFarm(t, "waves.glsl", waves, "steps.glsl", steps)
	const line = "waves.glsl --frames 40" + slowly + "-o "
	worker := y.worker()
	submitter := y.submit(line + "farmed/%d.png")
	until(y, "some frames are written", func() bool { return y.count("farmed/*.png") >= 3 })
	y.server.kill()
	submitter.hear(y, "lost .*waiting for it")
	y.serve(strings.TrimPrefix(y.url, "nats://"))
	y.run("welkin render " + line + "local/%d.png")
	worker.hear(y, "is back")
	submitter.ends(y, 0)
	y.same("farmed", "local")
	y.isEmpty()
}

func TestFarmOutlivesAKilledSubmitter(t *testing.T) {
	y := newTestFarm(t, "steps.glsl", steps, "echoes.glsl", echoes)
	const line = "echoes.glsl --frames 40 --resume" + slowly + "-o "
	submitter := y.submit(line + "farmed/%d.png")
	id := strings.Fields(submitter.hear(y, `job \w+ is waiting for a worker`))[1]
	worker := y.worker()
	until(y, "some frames are written", func() bool { return y.count("farmed/*.png") >= 3 })
	submitter.kill()
	until(y, "the worker has done all that it was sent", func() bool { return y.status().Jobs[0].Queued == 0 })
	y.check(worker.cmd.Process.Signal(os.Interrupt))
	worker.ends(y, 0)

	// With no worker, any more frames are those that the same job has left on the server.
	written := y.count("farmed/*.png")
	submitter = y.submit(line + "farmed/%d.png")
	submitter.hear(y, fmt.Sprint(written, " of 40 frames are already done"))
	until(y, "more frames are written", func() bool { return y.count("farmed/*.png") > written })
	if jobs := y.status().Jobs; len(jobs) > 1 || len(jobs) == 1 && jobs[0].ID != id {
		t.Errorf("the job was %s, and now there are %+v", id, jobs)
	}
	y.worker()
	y.run("welkin render " + line + "local/%d.png")
	submitter.ends(y, 0)
	y.same("farmed", "local")
	y.isEmpty()
}

func TestFarmReportsAShadersErrorAsUsual(t *testing.T) {
	y := newTestFarm(t, "wrong.glsl", "void mainImage(out vec4 c, vec2 p) { c = nothing; }",
		"midway.glsl", "#define N 0\n#if N == 1\n#error not this one\n#endif\n"+bars,
		"endless.glsl", "void mainImage(out vec4 c, vec2 p) {\n\tc = p.xyxy;\n\twhile (iFrame >= 2 && c.x > 0.) c.y += 1.;\n}")
	y.mkdir("Assets")
	y.write("Assets/endless.glsl", "void mainImage(out vec4 c, vec2 p) { for (c = p.xyxy; c.x > 0.;) c.y += 1.; }")
	y.worker()
	for name, flags := range map[string]string{"wrong": "", "endless": "", "Assets/endless": "", "midway": " --set N=0..3"} {
		line := name + ".glsl --size 2x2 --frames 4" + flags + " -o "
		local, farmed := launch(y, y.command("welkin render "+line+"local/%d.png")), y.submit(line+"farmed/%d.png")
		local.ends(y, 1)
		farmed.ends(y, 1)
		if got := withoutProgress(farmed.said()); got != withoutProgress(local.said()) || !strings.HasPrefix(got, name+".glsl:") {
			t.Errorf("with the farm:\n%s\nwithout:\n%s", got, local.said())
		}
	}
	y.same("farmed", "local")
	y.isEmpty()
}

func TestFarmCancel(t *testing.T) {
	y := newTestFarm(t, "waves.glsl", waves, "steps.glsl", steps)
	y.worker()
	submitter := y.submit("waves.glsl --size 512x512 --samples 4096 -D STEPS=9000 -o never.png")
	until(y, "the job is being drawn", func() bool {
		jobs := y.status().Jobs
		return len(jobs) == 1 && jobs[0].State == "drawing"
	})
	id := y.status().Jobs[0].ID
	if table := y.ask("status"); strings.Count(string(table), id) != 2 || !strings.Contains(string(table), "0 of 1 strips") {
		t.Errorf("the status is:\n%s", table)
	}
	y.ask("cancel " + id)
	submitter.hear(y, "the job was cancelled")
	submitter.ends(y, 1)
	until(y, "the worker has dropped the frame", func() bool { return y.status().Workers[0].Job == "" })
	if y.isEmpty(); y.count("*.png")+y.count(".welkin*") > 0 {
		t.Error("a file is left")
	}
	again := launch(y, y.command("welkin farm cancel "+id+" --server "+y.url))
	again.hear(y, "there is no job")
	again.ends(y, 1)
}

func TestFarmRefusals(t *testing.T) {
	y := newTestFarm(t)
	for line, message := range map[string]string{
		"render sky -o a.png --backend gpu --farm " + y.url: "a farm draws on CPUs",
		"render sky -o a.wav --farm " + y.url:               "sound is made here",
		"render sky -o a.png --tls-ca ca.pem":               "--tls-ca is for --farm",
		"farm status --tls-cert a.pem --server " + y.url:    "go together",
		"farm status --server nats://me:secret@[":           "not a URL",
		"farm sttaus": "unknown command",
	} {
		p := launch(y, y.command("welkin "+line))
		p.hear(y, message)
		if p.ends(y, 2); strings.Contains(p.said(), "secret") {
			t.Errorf("%s shows the password: %s", line, p.said())
		}
	}
	taken := launch(y, y.command("welkin farm serve --store other --listen "+strings.TrimPrefix(y.url, "nats://")))
	taken.hear(y, "cannot start the server")
	taken.ends(y, 1)
	shared := launch(y, y.command("welkin farm serve --listen 127.0.0.1:0 --store", y.store))
	shared.hear(y, "another welkin farm serve keeps its jobs in")
	shared.ends(y, 1)
}

// The manual starts all three at once.
func TestFarmWaitsForItsServerToStart(t *testing.T) {
	y := newTestFarm(t)
	y.server.kill()
	status := launch(y, y.command("welkin farm status --server "+y.url))
	status.hear(y, "nothing is listening")
	status.ends(y, 1)
	worker := launch(y, y.command("welkin farm work --server "+y.url))
	submitter := y.submit("sky -o a.png --size 4x4")
	submitter.hear(y, "waiting for a server")
	submitter.ends(y, 1)
	worker.hear(y, "waiting for a server")
	y.serve(strings.TrimPrefix(y.url, "nats://"))
	worker.hear(y, "has joined")
}

func TestFarmSubmitterMayStartFirst(t *testing.T) {
	y := newTestFarm(t, "bars.glsl", bars)
	y.server.kill()
	submitter := y.submit("bars.glsl -o a.png --size 4x4")
	submitter.hear(y, "waiting for a server")
	y.serve(strings.TrimPrefix(y.url, "nats://"))
	y.worker()
	submitter.ends(y, 0)
}

// Another user is a client with another cache folder.
func TestFarmOnLoopbackRefusesAnotherUser(t *testing.T) {
	y := newTestFarm(t)
	other := &testFarm{workshop: workshop{t, t.TempDir()}}
	status := launch(y, other.command("welkin farm status --server "+y.url))
	status.hear(y, "wants other credentials")
	status.ends(y, 1)
	y.isEmpty()
}

func TestFarmJobCarriesOnlyWhatAShaderMayRead(t *testing.T) {
	y := newTestFarm(t)
	const main = "\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(TINT); }"
	y.mkdir("shader", "private")
	y.write("private/tint.glsl", "#define TINT 0.7")
	y.write("shader/dots.glsl", `#include "../private/tint.glsl"`+main)
	y.write("shader/link.glsl", `#include "linked/tint.glsl"`+main)
	y.linkFolder("private", "shader/linked")
	y.worker()
	for _, name := range []string{"dots", "link"} {
		line := "shader/" + name + ".glsl --size 4x4 "
		for _, output := range []string{"-o a.png", "--frames 2 -o %d.png"} {
			refused := y.submit(line + output)
			refused.hear(y, "allow its folder with -I")
			refused.ends(y, 1)
		}
		y.submit(line+"-I private --frames 2 -o farmed/"+name+"%d.png").ends(y, 0)
		y.run("welkin render " + line + "-I private --frames 2 -o local/" + name + "%d.png")
	}
	y.same("farmed", "local")
	y.isEmpty()
}

// linkFolder makes a symbolic link, or on Windows a junction.
func (y *testFarm) linkFolder(target, name string) {
	target, name = filepath.Join(y.folder, target), filepath.Join(y.folder, name)
	if runtime.GOOS == "windows" {
		y.run("cmd /c mklink /J", name, target)
	} else {
		y.check(os.Symlink(target, name))
	}
}

func TestFarmJobToAPipeIsRemoved(t *testing.T) {
	y := newTestFarm(t, "bars.glsl", bars)
	y.worker()
	for _, interrupt := range []bool{true, false} {
		reader, writer, err := os.Pipe()
		y.check(err)
		defer reader.Close()
		cmd := y.command("welkin render bars.glsl --size 512x512 --frames 9999 -o - --farm " + y.url)
		cmd.Stdout = writer
		submitter := launch(y, cmd)
		writer.Close()
		_, err = io.ReadFull(reader, make([]byte, 1000)) // the rest of the frame does not fit in the pipe
		if y.check(err); interrupt {
			y.check(cmd.Process.Signal(os.Interrupt))
		} else {
			reader.Close()
		}
		submitter.ends(y, 1)
		y.isEmpty()
	}
}

// writeCertificate writes one that is its own authority, for loopback, as an editor on Windows might save it.
func (w workshop) writeCertificate(name string) {
	public, private, err := ed25519.GenerateKey(nil)
	w.check(err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: true, BasicConstraintsValid: true}
	template.Subject.CommonName = name
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	w.check(err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	w.check(err)
	save := func(extension, kind string, data []byte) {
		w.write(name+extension, "\ufeff"+strings.ReplaceAll(string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: data})), "\n", "\r\n"))
	}
	save(".pem", "CERTIFICATE", certificate)
	save(".key", "PRIVATE KEY", key)
}

func TestFarmWithATokenAndTLS(t *testing.T) {
	y := &testFarm{workshop: newWorkshop(t, "token.txt", "\ufeffright-secret\r\n", "wrong.txt", "wrong-secret", "bars.glsl", bars), store: t.TempDir()}
	y.writeCertificate("hub")
	y.writeCertificate("member")
	y.serve("127.0.0.1:0", strings.Fields("--token-file token.txt --tls-cert hub.pem --tls-key hub.key --tls-ca member.pem")...)
	const trusting, member = " --tls-ca hub.pem", " --tls-cert member.pem --tls-key member.key"
	said := ""
	for flags, message := range map[string]string{
		trusting + " --token-file token.txt --tls-cert hub.pem --tls-key hub.key": "cannot reach",
		" --tls-ca hub.key": "hub.key holds no certificate",
		trusting + member:   "wants other credentials",
		trusting + member + " --token-file wrong.txt":                                          "wants other credentials",
		member + " --token-file token.txt":                                                     "certificate",
		trusting + " --token-file token.txt":                                                   "cannot reach",
		trusting + member + " --server " + strings.Replace(y.url, "//", "//me:url-secret@", 1): "wants other credentials",
	} {
		p := launch(y, y.command("welkin farm status --server "+y.url+flags))
		p.hear(y, message)
		p.ends(y, 1)
		said += p.said()
	}
	cmd := y.command("welkin farm work --server " + y.url + trusting + member)
	cmd.Env = append(cmd.Env, "WELKIN_FARM_TOKEN=right-secret")
	worker := launch(y, cmd)
	y.submit("bars.glsl --size 64x4 --frames 2 -o "+filepath.Join("farmed", "%d.png")+" --token-file token.txt"+trusting+member).ends(y, 0)
	y.run("welkin render bars.glsl --size 64x4 --frames 2 -o local/%d.png")
	y.same("farmed", "local")
	if said += worker.said() + y.server.said(); strings.Contains(said, "secret") {
		t.Errorf("a secret shows in:\n%s", said)
	}
}

// BenchmarkFarmWorkers times a film on one worker of one thread, and then on two. The submitter and the
// server share the machine with them, and their processor time is reported against the workers'.
func BenchmarkFarmWorkers(b *testing.B) {
	cpu := func(p *process) float64 {
		p.kill()
		return (p.cmd.ProcessState.UserTime() + p.cmd.ProcessState.SystemTime()).Seconds()
	}
	var seconds [2]float64
	var drawing, serving, submitting float64
	for b.Loop() {
		server := launch(b, exec.Command("welkin", "farm", "serve", "--listen", "127.0.0.1:0", "--store", b.TempDir()))
		url := server.hear(b, urlLine)
		var workers []*process
		for i := range seconds {
			workers = append(workers, launch(b, exec.Command("welkin", "farm", "work", "--threads", "1", "--server", url)))
			workers[i].hear(b, "has joined")
			began := time.Now()
			submitter := launch(b, exec.Command("welkin", "render", "tunnel", "--size", "320x180", "--samples", "16", "--frames", "40",
				"--farm", url, "-o", filepath.Join(b.TempDir(), "%d.png")))
			submitter.ends(b, 0)
			seconds[i] += time.Since(began).Seconds()
			submitting += cpu(submitter)
		}
		drawing, serving = drawing+cpu(workers[0])+cpu(workers[1]), serving+cpu(server)
	}
	b.ReportMetric(seconds[0]/float64(b.N), "s/one-worker")
	b.ReportMetric(seconds[1]/float64(b.N), "s/two-workers")
	b.ReportMetric(seconds[0]/seconds[1], "times-as-fast")
	b.ReportMetric(100*serving/drawing, "server-CPU-%")
	b.ReportMetric(100*submitting/drawing, "submitter-CPU-%")
}
