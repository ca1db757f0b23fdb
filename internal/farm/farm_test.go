package farm

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/welkin-gfx/welkin/internal/device"
	"github.com/welkin-gfx/welkin/internal/device/cpu"
	"github.com/welkin-gfx/welkin/internal/engine"
	"github.com/welkin-gfx/welkin/internal/imageio"
)

// A fakeGPU is any device that is not the CPU's.
type fakeGPU struct{ device.Device }

func TestWorkersWithOtherBitsDecline(t *testing.T) {
	for _, source := range []string{plainCounter, feedbackCounter} {
		t.Run("", func(t *testing.T) {
			r := newFixture(t)
			r.work(spy{best, func(b *engine.Batch) { b.Out[0][0] ^= 1 }})
			r.workOn(fakeGPU{best})
			done := r.collect(r.submit(orderOf(source, 20, 4, 4)), nil)
			r.hear("declines the job: it could give other bits: its engine draws the test film differently")
			r.hear("declines the job: it draws on a GPU")
			r.hear("is waiting for a worker")
			r.work(best)
			r.check(<-done)
			if told := strings.Count(r.said(), "declines the job"); told != 2 {
				t.Errorf("the submitter was told %d times:\n%s", told, r.said())
			}
		})
	}
}

func TestAJobOfAnotherVersionIsDeclined(t *testing.T) {
	r := newFixture(t)
	c := r.connect()
	r.check(c.write(t.Context(), jobList, "later", map[string]any{"version": 2, "done": "a new kind", "name": "\x1b[2J"}))
	r.work(best)
	var status Status
	r.until("it is declined", func() bool {
		status, _ = c.Status(t.Context())
		return len(status.Workers) == 1 && strings.Contains(status.Workers[0].Declined["later"], "version 2, and this welkin knows only version 1")
	})
	if job := status.Jobs[0]; job.Version != 2 || job.Name != " [2J" {
		t.Errorf("the job shows as %+v", job)
	}
}

func TestATaskThatStopsWorkersIsGivenUp(t *testing.T) {
	r := newFixture(t)
	s := r.submit(orderOf(plainCounter, 1, 4, 4))
	done := r.collect(s, nil)
	for range maxAttempts {
		r.check(r.take(s).Nak())
	}
	r.work(best)
	r.fails(done, "frame 0 was given up: 4 workers")
}

func TestATaskThatIsHandedBackIsNotGivenUp(t *testing.T) {
	for name, header := range map[string]string{"parallel": "", "serial": "#iChannel0 \"self\"\n#define C texture(iChannel0, p)\n"} {
		t.Run(name, func(t *testing.T) { testHandingBack(t, header) })
	}
}

func testHandingBack(t *testing.T, header string) {
	r := newFixture(t)
	order := orderOf(header+"#ifndef C\n#define C 0.\n#endif\nvoid mainImage(out vec4 c, vec2 p) { c = p.xyxy + C; for (int i = 0; i < 9000; i++) c = sin(c); }", 9, 2048, 2048)
	order.Options.Sampling.Samples = 4096
	done := r.collect(r.submit(order), nil)
	for i := range maxAttempts + 1 {
		stop := r.work(best)
		r.until("it is drawn once more", func() bool { return len(done) > 0 || strings.Count(r.said(), "drawing job") > i })
		if stop(); len(done) > 0 {
			t.Fatal(<-done)
		}
	}
}

func TestWhatTheServerLosesIsAskedForAgain(t *testing.T) {
	r := newFixture(t)
	s := r.submit(orderOf(plainCounter, 3, 4, 4))
	// The first frame's result has lost its start, and the other frames their tasks.
	info, err := s.store.bucket.Put(t.Context(), jetstream.ObjectMeta{Name: "result/0_1_1", Opts: &jetstream.ObjectMetaOptions{ChunkSize: 2}}, strings.NewReader("torn"))
	r.check(err)
	bucket, err := s.store.js.Stream(t.Context(), "OBJ_"+info.Bucket)
	r.check(err)
	r.check(bucket.DeleteMsg(t.Context(), bucket.CachedInfo().State.LastSeq-2))
	done := r.collect(s, nil)
	for range 3 {
		r.check(r.take(s).Ack())
	}
	r.work(best)
	r.check(<-done)
}

func TestAFullServerIsWaitedFor(t *testing.T) {
	r := newFixture(t)
	s := r.submit(orderOf("void mainImage(out vec4 c, vec2 p) { c = vec4(0, fract(sin(p.xyx * p.yxx) * 1e4)); }", 1, 64, 64))
	allow := func(bytes int64) {
		_, err := s.store.js.UpdateObjectStore(t.Context(), jetstream.ObjectStoreConfig{Bucket: bucketPrefix + s.record.ID, MaxBytes: bytes})
		r.check(err)
	}
	allow(4096) // room for a result's name, but not for its pixels
	r.work(best)
	done := r.collect(s, nil)
	r.hear("is still trying: nats: ")
	allow(-1)
	r.check(<-done)
}

func TestResultsAreChecked(t *testing.T) {
	packed := func(width int) []byte {
		var p packer
		p.begin()
		p.add(imageio.NewPicture(width, 4, false))
		return p.end()
	}
	one := outcome{Blank: []bool{false}}
	r := newFixture(t)
	for i, c := range []struct {
		result []byte
		want   string
	}{
		{one.result(packed(3)), "not of the size"},
		{one.result(packed(5)), "not of the size"},
		{one.result([]byte("not packed")), "not of the size"},
		{one.result(make([]byte, 1<<18)), "wrong size"},
		{outcome{Blank: []bool{false, false}}.result(packed(8)), "does not account"},
		{outcome{}.result(nil), "does not account"},
		{nil, "does not account"},
		{outcome{Failure: &Failure{Text: "bell\a\x1b[0m."}}.result(nil), "bell  [0m."},
	} {
		order := orderOf(plainCounter, 1, 4, 4)
		order.Place = fmt.Sprint(i)
		s := r.submit(order)
		r.check(s.store.put(t.Context(), "result/0_1_1", c.result))
		r.fails(r.collect(s, nil), c.want)
	}
}

func TestASlowSubmitterHoldsTheWorkersBack(t *testing.T) {
	r := newFixture(t)
	r.work(best)
	const frames, stall = 3000, 1500
	s := r.submit(orderOf(plainCounter, frames, 4, 4))
	stalled, resume := make(chan bool), make(chan bool)
	done := r.collect(s, func(frame int) {
		if frame == stall {
			close(stalled)
			select {
			case <-resume:
			case <-t.Context().Done():
			}
		}
	})
	<-stalled
	r.until("the queue is empty", func() bool {
		status, _ := s.store.Status(t.Context())
		return len(status.Jobs) == 1 && status.Jobs[0].Queued == 0
	})
	held, err := s.findEarlier(t.Context())
	r.check(err)
	// One more is in hand, and those of the last few frames are kept.
	if most := 2*tasksEach + 1 + s.lag; len(held) > most || slices.ContainsFunc(held, func(t task) bool { return t.first < stall-3*maxTaskUnits }) {
		t.Errorf("the server holds %v", held)
	}
	if !slices.ContainsFunc(held, func(t task) bool { return t.count > 1 }) {
		t.Errorf("cheap frames are not batched: %v", held)
	}
	close(resume)
	r.check(<-done)
}

func TestFeedbackIsRunOnceByOneWorker(t *testing.T) {
	r := newFixture(t)
	var testFilm atomic.Int64
	_, err := drawTestFilm(t.Context(), &cpu.Device{Engine: counting(&testFilm)})
	r.check(err)
	var batches [3]atomic.Int64
	var stops [3]func()
	for i := range batches {
		stops[i] = r.work(counting(&batches[i]))
	}
	const frames = 250
	s := r.submit(orderOf(feedbackCounter, frames, 4, 4))
	first := -1
	r.check(<-r.collect(s, func(frame int) {
		if frame == 0 {
			first = slices.IndexFunc(upTo(3), func(i int) bool { return batches[i].Load() > 0 })
			stops[first]()
		}
	}))
	// A frame is one batch for the buffer and one for the image, and catching up is the buffer's alone.
	var others []int64
	for i := range batches {
		if n := batches[i].Load(); i != first && n > 0 {
			others = append(others, n-testFilm.Load())
		}
	}
	if len(others) != 1 || others[0] <= frames || others[0] >= 2*frames {
		t.Errorf("after the first worker left, the others ran %v batches for %d frames", others, frames)
	}
}

func TestASecondSubmitterTakesOver(t *testing.T) {
	r := newFixture(t)
	old := r.submit(orderOf(plainCounter, 5, 4, 4))
	done := r.collect(old, nil)
	s := r.submit(orderOf(plainCounter, 5, 4, 4))
	if err := <-done; err != errTakenOver {
		t.Errorf("the first ended with %v", err)
	}
	old.Close()
	r.work(best)
	r.check(<-r.collect(s, nil))
}

func TestAnAbandonedJobExpires(t *testing.T) {
	r := newFixture(t)
	s := r.submit(orderOf(feedbackCounter, 5, 4, 4))
	r.check(s.send(t.Context(), task{0, 1, 1}))
	s.stopHeartbeat()
	jobs, err := s.store.js.Stream(t.Context(), jobList.stream)
	r.check(err)
	config := jobs.CachedInfo().Config
	config.MaxAge, config.Duplicates = 100*time.Millisecond, 0
	_, err = s.store.js.UpdateStream(t.Context(), config)
	r.check(err)
	r.until("its record expires", func() bool {
		_, msg, err := s.store.readJob(t.Context(), s.record.ID)
		return msg == nil && err == nil
	})
	r.work(best)
	r.isEmpty(s.store.Conn)
}

func TestALargeBlobGoesInParts(t *testing.T) {
	r := newFixture(t)
	s := r.submit(orderOf(plainCounter, 1, 4, 4)).store
	data := make([]byte, 2*partBytes+1)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	r.check(s.put(t.Context(), "large", data))
	whole, err := s.getWhole(t.Context(), "large", len(data))
	if err != nil || !bytes.Equal(whole.data, data) {
		t.Fatalf("got %d bytes: %v", len(whole.data), err)
	}
	r.check(s.bucket.Delete(t.Context(), whole.part(1).Name))
	if _, err := s.get(t.Context(), "large", len(data)); !errors.Is(err, errIncomplete) {
		t.Errorf("without a part: %v", err)
	}
	r.check(s.delete(t.Context(), whole.layout))
	if status, _ := s.bucket.Status(t.Context()); status.Size() > 1<<16 {
		t.Errorf("%d bytes are left", status.Size())
	}
}

func TestOnlyLoopbackNeedsNoCredentials(t *testing.T) {
	for text, want := range map[string]bool{"127.0.0.1": true, "::1": true, "": false, "0.0.0.0": false, "::": false, "192.0.2.1": false} {
		ip := net.ParseIP(text)
		if (ServerOptions{TLS: TLS{Cert: "a", Key: "b"}}).mayListenOn(ip) != want {
			t.Errorf("%q with no credentials: want %v", text, want)
		}
		if !(ServerOptions{Token: "t"}).mayListenOn(ip) || !(ServerOptions{TLS: TLS{CA: "ca"}}).mayListenOn(ip) {
			t.Errorf("%q is refused with credentials", text)
		}
	}
}

func TestAddressesLoseTheirSecrets(t *testing.T) {
	for text, want := range map[string]string{
		"hub": "hub", "tls://me:secret@hub:1, nats://secret@[::1]:2": "hub:1,[::1]:2", "me:secret@hub": "hub",
		"": "", "nats://me:1/secret@hub": "", "nats://secret#@hub": "", "nats://me:sec ret@hub": "",
	} {
		if got, err := hostNames(text); got != want || (err != nil) != (want == "") {
			t.Errorf("%q is %q, %v", text, got, err)
		}
	}
}

func TestAServerWithUsers(t *testing.T) {
	t.Parallel()
	node := must(server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: t.TempDir(), NoSigs: true, AuthTimeout: lease.Seconds(),
		Users: []*server.User{{Username: "me", Password: "right secret"}},
	}))
	node.Start()
	defer node.Shutdown()
	r := &fixture{TB: t}
	r.until("it listens", func() bool { return node.ReadyForConnections(heartbeat) })
	access := Access{URL: node.ClientURL(), User: "me", Password: "wrong secret", Patience: time.Hour}
	if _, err := Connect(t.Context(), access, r.note); err == nil || !strings.Contains(err.Error(), "wants other credentials") || strings.Contains(err.Error(), "secret") {
		t.Errorf("with the wrong password: %v", err)
	}
	access.Password = "right secret"
	must(Connect(t.Context(), access, r.note)).Close()
}

func TestAClusterOutlivesANode(t *testing.T) {
	t.Parallel()
	r := &fixture{TB: t}
	// JetStream wants a route to be named before any server starts, so the first port is found beforehand.
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	r.check(err)
	r.check(listener.Close())
	var nodes []*server.Server
	for i, port := range []int{listener.Addr().(*net.TCPAddr).Port, server.RANDOM_PORT, server.RANDOM_PORT} {
		node, err := server.NewServer(&server.Options{
			ServerName: fmt.Sprint("node", i), Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: t.TempDir(), NoSigs: true,
			Cluster: server.ClusterOpts{Name: "test", Host: "127.0.0.1", Port: port}, Routes: []*url.URL{{Scheme: "nats", Host: listener.Addr().String()}},
		})
		r.check(err)
		node.Start()
		t.Cleanup(node.Shutdown)
		nodes = append(nodes, node)
	}
	r.until("the cluster is whole", func() bool {
		return slices.ContainsFunc(nodes, func(node *server.Server) bool { return len(node.JetStreamClusterPeers()) == 3 })
	})
	r.url = nodes[2].ClientURL()
	r.work(best)
	s := r.submit(orderOf(plainCounter, 600, 4, 4))
	if status, _ := s.store.bucket.Status(t.Context()); status.Replicas() != 3 {
		t.Errorf("the job has %d replicas", status.Replicas())
	}
	r.check(<-r.collect(s, func(frame int) {
		if frame == 2 {
			nodes[2].Shutdown()
		}
	}))
	r.hear("is back")
}
