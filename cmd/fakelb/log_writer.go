package main

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	// promptLines is how many lines a second are each written at once. A line beyond those waits for batchDelay at most.
	promptLines = 200
	batchDelay  = 10 * time.Millisecond
	// batchBytes is the size of one write, but for the rest of its last line.
	batchBytes = 64 << 10
	// backlogBytes is how far the reader may fall behind.
	backlogBytes = 1 << 20
	// A reader that has not taken a batch within stallAfter counts as gone, and no longer holds anything up.
	stallAfter = 250 * time.Millisecond
	// At exit it has lastChance for each batch, and flushTimeout for all.
	lastChance   = 500 * time.Millisecond
	flushTimeout = 2 * time.Second
)

// logWriter stands between the server and a stream that may not be read. Only a goroutine of its own ever blocks on that.
// It also gathers lines when they come in a flood, which spares a busy server a system call for each.
type logWriter struct {
	out io.Writer
	// format gives the notice of dropped lines the format of the log.
	format func(io.Writer) slog.Handler
	prompt *rate.Limiter

	mu      sync.Mutex
	backlog bytes.Buffer
	// written is closed once the batch that was begun at began is out. It is nil while there is nothing to write.
	written           chan struct{}
	began             time.Time
	dropped, reported int

	batch []byte // belongs to drain
}

func newLogWriter(out io.Writer, format func(io.Writer) slog.Handler) *logWriter {
	return &logWriter{out: out, format: format, prompt: rate.NewLimiter(promptLines, promptLines)}
}

// Write takes whole lines. It never fails: what cannot be written is counted.
func (w *logWriter) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for w.backlog.Len() >= backlogBytes {
		if !w.awaitBatch(stallAfter - time.Since(w.began)) {
			w.dropped++
			return len(line), nil
		}
	}
	w.backlog.Write(line)
	if w.written != nil {
		return len(line), nil
	}
	w.written, w.began = make(chan struct{}), time.Now()
	if w.prompt.Allow() {
		go w.drain()
		w.awaitBatch(batchDelay) // so that a client which has its answer also finds the line
	} else {
		time.AfterFunc(batchDelay, w.drain)
	}
	return len(line), nil
}

// awaitBatch lets go of the lock until the present batch is out, and reports whether that was in time.
func (w *logWriter) awaitBatch(patience time.Duration) bool {
	if patience <= 0 {
		return false
	}
	written := w.written
	w.mu.Unlock()
	defer w.mu.Lock()
	select {
	case <-written:
		return true
	case <-time.After(patience):
		return false
	}
}

// drain writes batches until the backlog is empty.
func (w *logWriter) drain() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for {
		w.batch = append(w.batch[:0], w.backlog.Next(batchBytes)...)
		if !bytes.HasSuffix(w.batch, []byte("\n")) {
			rest, _ := w.backlog.ReadBytes('\n') // or else to the end
			w.batch = append(w.batch, rest...)
		}
		w.mu.Unlock()
		n, err := w.out.Write(w.batch)
		w.mu.Lock()
		if err != nil {
			w.dropped += bytes.Count(w.batch[n:], []byte("\n"))
		} else if w.dropped > w.reported {
			w.reportDropped()
		}
		close(w.written)
		if w.backlog.Len() == 0 {
			w.written = nil
			return
		}
		w.written, w.began = make(chan struct{}), time.Now()
	}
}

// reportDropped puts a notice where the lines are missing, whatever the level of the log.
func (w *logWriter) reportDropped() {
	notice := slog.NewRecord(time.Now(), slog.LevelWarn, "log lines were dropped, because the log was not read", 0)
	notice.AddAttrs(slog.Int("dropped", w.dropped-w.reported))
	_ = w.format(&w.backlog).Handle(context.Background(), notice) // a buffer takes anything
	w.reported = w.dropped
}

func (w *logWriter) droppedLines() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.dropped
}

// flush returns once the backlog is written, or its reader has had long enough.
func (w *logWriter) flush() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for deadline := time.Now().Add(flushTimeout); w.written != nil; {
		if !w.awaitBatch(min(lastChance, time.Until(deadline))) {
			return
		}
	}
}
