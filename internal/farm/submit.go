package farm

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// A Submission is a job, seen from the machine that wants its pixels. It goes to the server when the
// first of them is asked for. Only Close may be called from another goroutine.
type Submission struct {
	packedJob
	collector
	store store

	// active ends if the job is cancelled, taken over or closed, with that as its cause.
	active        context.Context
	end           context.CancelCauseFunc
	opening       sync.Mutex // guards stopHeartbeat
	stopHeartbeat func()     // stops the heartbeat; nil until the job may be on the server
	// stored has a value when a worker has said that it has stored a result.
	stored chan *nats.Msg

	done, total atomic.Int64
	willing     atomic.Int64 // the workers that have not declined
	// Only the heartbeat goroutine uses these fields.
	told         map[string]bool
	toldNoWorker time.Time
}

var (
	errCancelled = errors.New("the job was cancelled, or the server has lost it")
	errTakenOver = errors.New("the same command has been started again, and has taken the job over")
)

const (
	// reminder is how often a submitter says that it is waiting.
	reminder = 5 * time.Minute
	// listTime is how long listing a job's objects may take.
	listTime = 2 * time.Minute
)

func newID() string { return strings.ToLower(rand.Text()[:8]) }

// Submit makes a job of an order. The submission owns the connection from now on.
func (c *Conn) Submit(ctx context.Context, order Order) (*Submission, error) {
	p, err := order.pack(ctx)
	if err != nil {
		c.Close()
		return nil, err
	}
	s := &Submission{packedJob: p, stored: make(chan *nats.Msg, 1), told: map[string]bool{}}
	s.active, s.end = context.WithCancelCause(context.Background())
	s.store.retrier = retrier{c, func(err error) {
		if err != nil {
			c.notef("still trying: %v", err)
		}
	}}
	return s, nil
}

// Close takes the job off the server, unless another submitter has it now. If the server is out of reach,
// the job is left to expire.
func (s *Submission) Close() {
	defer s.store.Close()
	s.end(context.Canceled)
	s.opening.Lock()
	defer s.opening.Unlock()
	if s.stopHeartbeat == nil {
		return
	}
	s.stopHeartbeat()
	_ = s.store.once(context.Background(), func(ctx context.Context) error {
		record, msg, err := s.store.readJob(ctx, s.record.ID)
		if err != nil || msg != nil && record.Submitter != s.record.Submitter {
			return err
		}
		return s.store.remove(ctx, s.record.ID)
	})
}

// open puts the job on the server. Each step leaves alone what an earlier run of the command has done.
func (s *Submission) open(ctx context.Context) (err error) {
	s.opening.Lock()
	defer s.opening.Unlock()
	c, id := s.store.Conn, s.record.ID
	_ = c.once(ctx, c.sweep) // Failing to remove an expired job does not affect this one.
	if err := context.Cause(s.active); err != nil {
		return err
	}
	s.stopHeartbeat = func() {} // even a write that is interrupted may have landed
	record := s.progress()
	if err := s.store.do(ctx, func(ctx context.Context) error { return c.write(ctx, jobList, id, record) }); err != nil {
		return err
	}
	s.stopHeartbeat = everyHeartbeat(s.active, s.heartbeat)
	if _, err := c.nats.ChanSubscribe(donePrefix+id, s.stored); err != nil {
		return err
	}
	s.store.bucket, err = retry(ctx, s.store.retrier, lease, func(ctx context.Context) (jetstream.ObjectStore, error) {
		tasks, err := c.js.Stream(ctx, taskStream)
		if err != nil {
			return nil, err
		}
		bucket, err := c.js.CreateOrUpdateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: bucketPrefix + id, Replicas: tasks.CachedInfo().Config.Replicas})
		if err != nil {
			return nil, err
		}
		return bucket, s.openQueue(ctx, tasks)
	})
	if err != nil {
		return err
	}
	for name, data := range s.blobs.named {
		if err := s.store.put(ctx, name, data); err != nil {
			return err
		}
	}
	if err := s.store.put(ctx, jobBlob, s.json); err != nil {
		return err
	}
	s.earlier, err = retry(ctx, s.store.retrier, listTime, s.findEarlier)
	return err
}

// openQueue makes the job's consumer. A serial job has a second, with a single message that is never
// acknowledged and serves as a lock. Only the worker that holds it asks for tasks.
func (s *Submission) openQueue(ctx context.Context, tasks jetstream.Stream) error {
	id := s.record.ID
	config := jetstream.ConsumerConfig{Durable: id, FilterSubject: taskPrefix + id + ".*", AckWait: lease, MaxAckPending: -1}
	if s.record.Serial {
		config.MaxAckPending = 1 // so that a lost task comes again before the next
	}
	if _, err := tasks.CreateOrUpdateConsumer(ctx, config); err != nil || !s.record.Serial {
		return err
	}
	config.Durable, config.FilterSubject = id+lockSuffix, lockPrefix+id
	if _, err := tasks.CreateOrUpdateConsumer(ctx, config); err != nil {
		return err
	}
	return s.store.enqueue(ctx, config.FilterSubject)
}

// enqueue adds a message to the queue, unless it is there.
func (c *Conn) enqueue(ctx context.Context, subject string) error {
	_, err := c.js.Publish(ctx, subject, nil)
	if isRefusal(err) {
		// The refusal of a second message has no code of its own, so the queue is asked whether it has the first.
		if tasks, away := c.js.Stream(ctx, taskStream); away == nil {
			if _, missing := tasks.GetLastMsgForSubject(ctx, subject); missing == nil {
				return nil
			}
		}
	}
	return err
}

// findEarlier returns the tasks that a killed submitter has left, in the queue or done.
func (s *Submission) findEarlier(ctx context.Context) (tasks []task, _ error) {
	// The queue comes first, since a task leaves it only once its result is stored.
	_, names, err := s.store.names(ctx, taskStream, taskPrefix+s.record.ID+".")
	if err != nil {
		return nil, err
	}
	objects, err := s.store.bucket.List(ctx)
	for _, object := range objects {
		names = append(names, strings.TrimPrefix(object.Name, resultPrefix))
	}
	for _, name := range names {
		if t, ok := s.job.parseTask(name); ok {
			tasks = append(tasks, t)
		}
	}
	return tasks, err
}

func (s *Submission) progress() JobRecord {
	record := s.record
	record.Done, record.Total = int(s.done.Load()), int(s.total.Load())
	return record
}

// heartbeat renews the job's record, if that is still ours, and checks on the workers. What fails is
// tried again at the next heartbeat.
func (s *Submission) heartbeat(ctx context.Context) {
	c := s.store.Conn
	workers, err := try(ctx, c, lease, func(ctx context.Context) ([]WorkerRecord, error) {
		record, msg, err := c.readJob(ctx, s.record.ID)
		switch {
		case err != nil:
			return nil, err
		case msg == nil:
			s.end(errCancelled)
		case record.Submitter != s.record.Submitter:
			s.end(errTakenOver)
		default:
			// The write is conditional, so that it cannot bring back a job that has just been cancelled.
			_ = c.write(ctx, jobList, s.record.ID, s.progress(), jetstream.WithExpectLastSequencePerSubject(msg.Sequence))
		}
		return c.workers(ctx)
	})
	if err == nil && s.active.Err() == nil {
		s.reportWorkers(workers)
	}
}

// reportWorkers passes on, once, each worker's reason to decline and each one's trouble, and says when none is left.
func (s *Submission) reportWorkers(workers []WorkerRecord) {
	tell := func(w WorkerRecord, news string) {
		if line := fmt.Sprintf("worker %s on %s %s", w.ID, w.Host, news); !s.told[line] {
			s.told[line] = true
			s.store.note(line)
		}
	}
	willing := 0
	for _, w := range workers {
		if reason, declined := w.Declined[s.record.ID]; declined {
			tell(w, "declines the job: "+reason)
			continue
		}
		if willing++; w.Job != s.record.ID {
			continue
		}
		if s.toldNoWorker = (time.Time{}); w.Trouble != "" {
			tell(w, "is still trying: "+w.Trouble)
		}
	}
	s.willing.Store(int64(willing))
	if willing == 0 && time.Since(s.toldNoWorker) > reminder {
		s.toldNoWorker = time.Now()
		s.store.notef("job %s is waiting for a worker; start one with: welkin farm work --server %s", s.record.ID, s.store.Address)
	}
}
