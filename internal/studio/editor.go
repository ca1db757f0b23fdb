package studio

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/welkin-gfx/welkin/internal/host"
	"github.com/welkin-gfx/welkin/internal/host/shadertoy"
)

const (
	// A compilation cannot be stopped. One that outlasts slowCompilation is left to finish beside the next, up to
	// maxCompilations at once.
	slowCompilation = 200 * time.Millisecond
	maxCompilations = 6
	// dragPause is how long a uniform's control must rest before its text is compiled. It is shorter than restDelay, so
	// that the picture at full size is drawn only once.
	dragPause = restDelay * 2 / 3
)

// An editor keeps a page's documents in step with the disk, and compiles its edits.
type editor struct {
	session *session
	project *project
	player  *player
	watcher *watcher
	changed signal

	mutex   sync.Mutex
	latest  edit
	media   *host.Cache
	playing *build   // the last that worked
	shown   int      // the serial of the last build that the page was sent of
	files   []string // the documents that are files, beside the project's own
	library []document
	sent    map[string]document // the documents as the page last received them
}

func newEditor(s *session, p *project, player *player) (*editor, error) {
	watcher, err := newWatcher(p)
	if err != nil {
		return nil, err
	}
	return &editor{session: s, project: p, player: player, watcher: watcher, changed: newSignal(), media: new(host.Cache), files: s.history.lastOpen(p.name)}, nil
}

func (e *editor) edit(latest edit) error {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.latest.Moved != "" && latest.Moved != "" {
		latest.Moved = e.latest.Moved + " " + latest.Moved // the camera moves two at once
	}
	e.latest = latest
	e.changed.raise()
	return nil
}

func (e *editor) run(ctx context.Context) {
	e.session.work.Go(func() {
		e.watcher.run(ctx, func() {
			e.mutex.Lock()
			defer e.mutex.Unlock()
			e.media = new(host.Cache)
			e.changed.raise()
		})
	})
	slots := make(chan struct{}, maxCompilations)
	for serial := 1; ; serial++ {
		select {
		case <-ctx.Done():
			return
		case <-e.changed:
		}
		for e.moveUniform() {
			select {
			case <-ctx.Done():
				return
			case <-e.changed:
			case <-time.After(dragPause):
			}
		}
		select {
		case <-ctx.Done():
			return
		case slots <- struct{}{}:
		}
		e.mutex.Lock()
		latest, media := e.latest, e.media
		e.mutex.Unlock()
		finished := make(chan struct{})
		go func() {
			e.publish(compile(e.project.read(latest, e.player.keys.Load, media), latest, serial))
			close(finished)
			<-slots
		}()
		select {
		case <-finished:
		case <-time.After(slowCompilation):
		}
	}
}

// moveUniform shows the latest edit at once, if it only moves a uniform and has not been shown. The text is still
// compiled when the drag pauses, since messages and the lab need its places.
func (e *editor) moveUniform() bool {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	moved := e.playing.with(strings.Fields(e.latest.Moved))
	if e.latest.Moved = ""; moved != nil {
		e.play(moved)
	}
	return moved != nil
}

func (e *editor) play(b *build) {
	e.playing = b
	e.player.use(b)
}

func (e *editor) publish(b *build) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	files, library, touched := b.snapshot.filesRead()
	touched = append(touched, e.files...)
	// A file may have changed between its reading and the start of its watch.
	if e.watcher.watch(touched) {
		e.media = new(host.Cache)
		e.changed.raise()
	}
	if b.Serial < e.shown {
		return
	}
	// An error may have hidden what follows it, and a file with unsaved text has to stay.
	for _, file := range e.files {
		if _, edited := e.latest.Drafts[file]; (edited || !b.Works) && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	// The same goes for text that comes back after a reload or an undo, if the shader no longer leads to its file.
	for _, file := range slices.Concat(e.latest.Unsent, slices.Sorted(maps.Keys(e.latest.Drafts))) {
		if e.session.history.wasOpen(e.project.name, file) && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	e.session.history.open(e.project.name, files)
	if e.shown, e.files = b.Serial, files; b.Works || len(library) > len(e.library) {
		e.library = library
	}
	e.sendDocuments()
	e.session.offerSongs(b)
	e.session.send(message{News: "build", Body: b})
	if b.Works {
		e.play(b)
	}
}

// sendDocuments reads the documents afresh, and sends those that have changed. The caller holds the
// lock, so text that was read before a save cannot reach the page after it.
func (e *editor) sendDocuments() {
	documents := e.project.own()
	for _, file := range e.files {
		documents = append(documents, e.project.fileDocument(file))
	}
	if e.project.folder {
		// Tabs go in the order that they run, and what they include after them.
		rank := func(d document) shadertoy.Role { return cmp.Or(shadertoy.RoleNamed(d.Label), shadertoy.Sound+1) }
		slices.SortStableFunc(documents, func(a, b document) int { return cmp.Compare(rank(a), rank(b)) })
	}
	var news struct {
		Names   []string   `json:"names"`
		Changed []document `json:"changed,omitempty"`
	}
	sent := map[string]document{}
	for _, d := range slices.Concat(documents, e.library) {
		d = e.session.history.track(d)
		if news.Names, sent[d.Name] = append(news.Names, d.Name), d; e.sent[d.Name] != d {
			news.Changed = append(news.Changed, d)
		}
	}
	if len(news.Changed) > 0 || len(sent) != len(e.sent) {
		e.session.send(message{News: "documents", Body: news})
	}
	e.sent = sent
}
