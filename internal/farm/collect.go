package farm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/welkin-gfx/welkin/internal/film"
	"github.com/welkin-gfx/welkin/internal/imageio"
	"github.com/welkin-gfx/welkin/internal/lang/diag"
	"github.com/welkin-gfx/welkin/internal/render"
)

const (
	// tasksEach is how many tasks may be outstanding for each worker, plus one spare worker. It is enough
	// that a slow worker does not at once hold up the others, and it bounds the results that wait on the server.
	tasksEach = 4
	// taskSeconds is the least time that a task of cheap units should take, so that the queue's overhead stays small.
	taskSeconds = 0.25
)

// A collector turns the units that a writer will ask for into tasks, a little ahead of it, and hands it
// their pixels in order.
type collector struct {
	plan     plan          // the units that are not in a task yet
	unsent   int           // how many units the plan has
	earlier  []task        // the tasks that a killed submitter left
	out      []task        // sent and not yet collected, in order
	batch    int           // how many units the next task should have
	quickest time.Duration // the shortest time that fetching a result has taken

	current collected // the result that is being handed over
	pack    unpacker
	// Finished results stay on the server until lag more units have been delivered, by when their own units
	// are on disk. So a shader with feedback need not start again if the submitter is killed.
	finished       []collected
	lag, delivered int
	blank          bool
}

type collected struct {
	task
	outcome
	stored    layout
	read      int // how many of its units have been unpacked
	delivered int // the collector's count after the last of them
}

// Clip returns a clip whose frames come from the farm.
func (s *Submission) Clip(clip film.Clip) film.Clip {
	clip.Prefetch, clip.Draw, s.lag = s.planUnits, s.draw, clip.Slots()
	return clip
}

// Stream is as [render.Renderer.Stream], for the job's still.
func (s *Submission) Stream(ctx context.Context, frame render.Frame, emit func(strip imageio.Picture) error) error {
	units := s.job.units()
	s.planUnits(func(yield func(int) bool) {
		for unit := 0; unit < units && yield(unit); unit++ {
		}
	})
	_, most := s.job.rows(units - 1)
	buffer, blank := imageio.NewPicture(frame.Width, most, s.job.Picture.Floats), true
	for unit := range units {
		_, height := s.job.rows(unit)
		strip := buffer.Rows(0, height)
		if err := s.draw(ctx, unit, strip); err != nil {
			return err
		}
		if err := emit(strip); err != nil {
			return err
		}
		blank = blank && s.blank
	}
	s.blank = blank
	return nil
}

// FrameWarnings says what is suspect about the still, or the last frame.
func (s *Submission) FrameWarnings() diag.List {
	if !s.blank {
		return nil
	}
	return render.BlankWarning(s.program)
}

func (s *Submission) planUnits(units iter.Seq[int]) {
	for unit := range units {
		s.plan.add(unit)
		s.unsent++
		s.total.Add(1)
	}
	s.current.read, s.delivered = s.current.count, s.delivered+s.lag // Every earlier result may now be deleted.
}

// draw copies the next planned unit into a picture.
func (s *Submission) draw(ctx context.Context, unit int, into imageio.Picture) error {
	both, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.active, cancel)()
	err := s.nextUnit(both, unit, into)
	return cmp.Or(ctx.Err(), context.Cause(s.active), err)
}

func (s *Submission) nextUnit(ctx context.Context, unit int, into imageio.Picture) error {
	if s.stopHeartbeat == nil {
		if err := s.open(ctx); err != nil {
			return err
		}
	}
	if h := &s.current; h.read == h.count || !h.has(unit) || unit < h.unit(h.read) {
		if err := s.collect(ctx); err != nil {
			return err
		}
	}
	h := &s.current
	for ; h.read < h.count && h.unit(h.read) <= unit; h.read++ { // an earlier submitter's task may have more than we want
		if h.read == len(h.Blank) {
			return h.Failure
		}
		err := s.pack.next(into)
		if err == nil && h.read == h.count-1 {
			err = s.pack.end()
		}
		if err != nil {
			return s.damaged(h.task, err)
		}
		s.blank = h.Blank[h.read]
	}
	s.delivered++
	h.delivered = s.delivered
	s.done.Add(1)
	return nil
}

func (s *Submission) damaged(t task, err error) error {
	return fmt.Errorf("the farm's result for %s is damaged: %w", s.job.describe(t), err)
}

// collect waits for the oldest outstanding task, and makes its result the current one.
func (s *Submission) collect(ctx context.Context) error {
	if s.current.count > 0 {
		s.finished, s.current = append(s.finished, s.current), collected{}
	}
	for len(s.finished) > 0 && s.finished[0].delivered+s.lag <= s.delivered {
		if old := s.finished[0]; !slices.Contains(s.out, old.task) { // a GIF may ask for the same again
			if err := s.store.delete(ctx, old.stored); err != nil {
				return err
			}
		}
		s.finished = s.finished[1:]
	}
	tick := time.NewTicker(heartbeat / 2)
	defer tick.Stop()
	for {
		if err := s.topUp(ctx); err != nil {
			return err
		}
		t := s.out[0]
		began := time.Now()
		switch result, err := s.store.getWhole(ctx, t.result(), s.job.maxResultBytes(t)); {
		case err == nil:
			return s.take(t, result, time.Since(began))
		case errors.Is(err, errSize):
			return s.damaged(t, errSize)
		case errors.Is(err, errIncomplete): // Once the result is deleted, the task is sent again.
			if err := s.store.delete(ctx, result.layout); err != nil {
				return err
			}
		}
		select {
		case <-s.stored:
		case <-tick.C:
			if err := s.resendLost(ctx); err != nil {
				return err
			}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s *Submission) take(t task, result part, fetching time.Duration) error {
	outcome, packed, err := parseResult(t, result.data)
	if err != nil {
		return s.damaged(t, err)
	}
	if outcome.Lost != 0 {
		return fmt.Errorf("%s was given up: %d workers took it and stopped; they may have too little memory for it", s.job.describe(t), outcome.Lost)
	}
	s.out, s.current = s.out[1:], collected{task: t, outcome: outcome, stored: result.layout}
	s.pack.begin(packed)
	// Results are fetched one at a time, so many workers or a distant server call for longer tasks.
	s.quickest = min(cmp.Or(s.quickest, fetching), fetching)
	seconds := max(taskSeconds, 4*s.quickest.Seconds()*float64(s.willing.Load()))
	s.batch = int(min(seconds*float64(t.count)/max(outcome.Seconds, 1e-6), float64(s.job.mostInTask())))
	return nil
}

// topUp sends tasks until enough are outstanding.
func (s *Submission) topUp(ctx context.Context) error {
	workers := int(s.willing.Load())
	if s.record.Serial {
		workers = 1
	}
	for len(s.plan) > 0 && len(s.out) < tasksEach*(workers+1) {
		// Tasks shrink towards the end, so that the workers finish together.
		t, isNew := s.nextTask(min(s.batch, s.unsent/(workers+1)))
		if s.out = append(s.out, t); isNew {
			if err := s.send(ctx, t); err != nil {
				return err
			}
		}
	}
	return nil
}

// nextTask takes a task from the plan. It reuses a killed submitter's task that starts at the same unit.
func (s *Submission) nextTask(batch int) (t task, isNew bool) {
	earlier := func(unit int) int { return slices.IndexFunc(s.earlier, func(t task) bool { return t.has(unit) }) }
	run := s.plan[0]
	if i := earlier(run.first); i >= 0 {
		t = s.earlier[i]
		s.earlier = slices.DeleteFunc(s.earlier, func(other task) bool { return other == t })
	} else {
		t, isNew = task{run.first, run.step, 1}, true
		for t.count < min(batch, run.count) && earlier(t.unit(t.count)) < 0 {
			t.count++
		}
	}
	for len(s.plan) > 0 && t.has(s.plan[0].first) {
		s.plan.dropFirst()
		s.unsent--
	}
	return t, isNew
}

func (s *Submission) send(ctx context.Context, t task) error {
	return s.store.do(ctx, func(ctx context.Context) error { return s.store.enqueue(ctx, taskPrefix+s.record.ID+"."+t.String()) })
}

// resendLost sends again each task that is neither in the queue nor done: a worker has declined it, or the
// server has lost what it had not yet synced.
func (s *Submission) resendLost(ctx context.Context) error {
	queued, err := retry(ctx, s.store.retrier, lease, func(ctx context.Context) ([]string, error) {
		_, names, err := s.store.names(ctx, taskStream, taskPrefix+s.record.ID+".")
		return names, err
	})
	for _, t := range s.out {
		if err != nil || slices.Contains(queued, t.String()) {
			continue
		}
		var done bool
		if done, err = s.store.has(ctx, t.result()); err == nil && !done {
			err = s.send(ctx, t)
		}
	}
	return err
}
