// Package farm shares a render among machines. NATS JetStream is the queue, the redelivery and the storage;
// the server runs no code of ours, so any cluster will do.
//
//	submitter ─ job ─▶ object store ─▶ workers ─ results ─▶ object store ─▶ submitter ─▶ the usual writers
//	          └ tasks ─▶ work queue ──▶ ┘
//
// A [Job] is a shader with all that it reads. Its units are a film's frames or a still's strips, and a
// task is a run of them. A worker draws a task as a local run would, and stores the pixels under the
// task's name. A unit's pixels depend on nothing but the job, so a task that is done twice does no harm,
// and whatever is lost can be asked for again.
//
// Only the submitter knows what is still wanted. It keeps a few tasks for each worker in the queue, and
// adds one as it collects one, which bounds what the server holds. Each job has its own consumer, so a
// worker declines a job by not asking for its tasks.
//
// docs/farm-protocol.md describes the stored formats.
package farm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// Version is that of the stored formats: a job, its tasks and its results.
const Version = 1

// Every version shares the two lists, so that a worker can see a job of another version and decline it.
var (
	jobList    = list{"WELKIN_JOBS", "welkin.job.", 24 * time.Hour}
	workerList = list{"WELKIN_WORKERS", "welkin.worker.", lease}
)

const (
	taskStream   = "WELKIN_V1_TASKS"
	taskPrefix   = "welkin.v1.task."
	lockPrefix   = "welkin.v1.seat."
	donePrefix   = "welkin.v1.done."
	bucketPrefix = "welkin-v1-"
	lockSuffix   = "-seat"
)

const (
	// lease is how long a silent worker keeps its task.
	lease = 10 * time.Second
	// heartbeat is how often each party says that it is alive, and checks on the others.
	heartbeat = time.Second
	// maxAttempts is how many workers may take a task and not finish it.
	maxAttempts = 4
)

// A list is a stream that keeps the last JSON record of each name, until that is too old.
type list struct {
	stream, prefix string
	age            time.Duration
}

// A JobRecord holds a job's progress. Its submitter rewrites it at every heartbeat.
type JobRecord struct {
	Version int    `json:"version"`
	ID      string `json:"id"`
	Name    string `json:"name"`
	Host    string `json:"host"`
	// Submitter identifies one run of the command, so that a rerun can take the job over.
	Submitter string `json:"submitter"`
	// Serial says that one worker at a time is to take the tasks, in order.
	Serial bool   `json:"serial"`
	Unit   string `json:"unit"` // "frames" or "strips"
	Done   int    `json:"done"`
	Total  int    `json:"total"`
}

// A WorkerRecord says what a worker is doing.
type WorkerRecord struct {
	ID       string            `json:"id"`
	Host     string            `json:"host"`
	Release  string            `json:"release"`
	Backend  string            `json:"backend"`
	Threads  int               `json:"threads"`
	Job      string            `json:"job,omitempty"`
	Task     string            `json:"task,omitempty"`
	Trouble  string            `json:"trouble,omitempty"`  // why it cannot reach its task, or store the result
	Declined map[string]string `json:"declined,omitempty"` // the reason for each job
}

// createStreams makes the streams that are missing. One that exists is left as its administrator has set it.
func (c *Conn) createStreams(ctx context.Context) error {
	configs := []jetstream.StreamConfig{{
		Name: taskStream, Subjects: []string{taskPrefix + "*.*", lockPrefix + "*"}, Retention: jetstream.WorkQueuePolicy,
		// A task is in the queue at most once, however often it is sent.
		Discard: jetstream.DiscardNew, DiscardNewPerSubject: true,
	}}
	for _, l := range []list{jobList, workerList} {
		configs = append(configs, jetstream.StreamConfig{Name: l.stream, Subjects: []string{l.prefix + "*"}, MaxAge: l.age})
	}
	for _, config := range configs {
		_, err := c.js.Stream(ctx, config.Name)
		if errors.Is(err, jetstream.ErrStreamNotFound) {
			if config.MaxMsgsPerSubject = 1; c.nats.ConnectedClusterName() != "" {
				config.Replicas = 3
			}
			if _, err = c.js.CreateStream(ctx, config); isRefusal(err) && config.Replicas > 1 {
				config.Replicas = 1 // the cluster is smaller
				_, err = c.js.CreateStream(ctx, config)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// names returns the last token of each of a stream's subjects that begin with a prefix.
func (c *Conn) names(ctx context.Context, stream, prefix string) (jetstream.Stream, []string, error) {
	s, err := c.js.Stream(ctx, stream)
	if err != nil {
		return nil, nil, err
	}
	info, err := s.Info(ctx, jetstream.WithSubjectFilter(prefix+"*"))
	if err != nil {
		return nil, nil, err
	}
	names := slices.Sorted(maps.Keys(info.State.Subjects))
	for i, subject := range names {
		names[i] = strings.TrimPrefix(subject, prefix)
	}
	return s, names, nil
}

// read returns a record's message, or nil if there is none. Fields that a later version has changed are left zero.
func (l list) read(ctx context.Context, s jetstream.Stream, name string, into any) (*jetstream.RawStreamMsg, error) {
	msg, err := s.GetLastMsgForSubject(ctx, l.prefix+name)
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	_ = json.Unmarshal(msg.Data, into)
	return msg, nil
}

func (c *Conn) write(ctx context.Context, l list, name string, record any, options ...jetstream.PublishOpt) error {
	data, err := json.Marshal(record)
	if err == nil {
		_, err = c.js.Publish(ctx, l.prefix+name, data, options...)
	}
	return err
}

func (c *Conn) purge(ctx context.Context, stream, subject string) error {
	s, err := c.js.Stream(ctx, stream)
	if err != nil {
		return err
	}
	return s.Purge(ctx, jetstream.WithPurgeSubject(subject))
}

// readJob returns a job's record, and its message or nil.
func (c *Conn) readJob(ctx context.Context, id string) (record JobRecord, _ *jetstream.RawStreamMsg, _ error) {
	s, err := c.js.Stream(ctx, jobList.stream)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		return record, nil, nil
	} else if err != nil {
		return record, nil, err
	}
	msg, err := jobList.read(ctx, s, id, &record)
	return record, msg, err
}

// workers returns those that are alive. Their text is safe for a terminal.
func (c *Conn) workers(ctx context.Context) ([]WorkerRecord, error) {
	s, ids, err := c.names(ctx, workerList.stream, workerList.prefix)
	workers := []WorkerRecord{}
	for _, id := range ids {
		var w WorkerRecord
		if msg, err := workerList.read(ctx, s, id, &w); err != nil {
			return nil, err
		} else if msg == nil {
			continue
		}
		w.ID = id
		sanitize(&w.ID, &w.Host, &w.Release, &w.Backend, &w.Job, &w.Task, &w.Trouble)
		for job, reason := range w.Declined {
			sanitize(&reason)
			w.Declined[job] = reason
		}
		workers = append(workers, w)
	}
	return workers, err
}

// remove takes a job off the server. The bucket goes last, since sweep finds leftovers by their buckets.
func (c *Conn) remove(ctx context.Context, id string) error {
	errs := []error{c.purge(ctx, jobList.stream, jobList.prefix+id)}
	for _, name := range []string{id, id + lockSuffix} {
		if err := c.js.DeleteConsumer(ctx, taskStream, name); !errors.Is(err, jetstream.ErrConsumerNotFound) {
			errs = append(errs, err)
		}
	}
	errs = append(errs, c.purge(ctx, taskStream, taskPrefix+id+".*"), c.purge(ctx, taskStream, lockPrefix+id))
	if err := errors.Join(errs...); err != nil {
		return err
	}
	if err := c.js.DeleteObjectStore(ctx, bucketPrefix+id); !errors.Is(err, jetstream.ErrBucketNotFound) {
		return err
	}
	return nil
}

// sweep removes what is left of jobs whose records have expired. A record is written before its bucket is made.
func (c *Conn) sweep(ctx context.Context) error {
	buckets := c.js.ObjectStoreNames(ctx)
	var ids []string
	for name := range buckets.Name() {
		if id, ours := strings.CutPrefix(name, bucketPrefix); ours {
			ids = append(ids, id)
		}
	}
	for _, id := range ids {
		_, msg, err := c.readJob(ctx, id)
		if err == nil && msg == nil {
			err = c.remove(ctx, id)
		}
		if err != nil {
			return fmt.Errorf("cannot remove the job %s: %w", id, err)
		}
	}
	return buckets.Error()
}
