package main

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// reader keeps each write apart, and takes its time over each.
type reader struct {
	writes []string
	wait   func()
}

func (r *reader) Write(p []byte) (int, error) {
	r.wait()
	r.writes = append(r.writes, string(p))
	return len(p), nil
}

func logTo(out io.Writer) *logWriter {
	return newLogWriter(out, (&serverFlags{LogFormat: "json"}).logHandler)
}

const lineBytes = 1000

// writeLines returns what it wrote.
func writeLines(log io.Writer, n int) string {
	var all strings.Builder
	for i := range n {
		fmt.Fprintf(io.MultiWriter(log, &all), "%*d\n", lineBytes-1, i)
	}
	return all.String()
}

func TestOnlyAFloodOfLinesIsGathered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		got := reader{wait: func() {}}
		want := writeLines(logTo(&got), promptLines+50)
		if len(got.writes) != promptLines {
			t.Errorf("%d lines were written at once, want %d", len(got.writes), promptLines)
		}
		synctest.Wait()
		time.Sleep(batchDelay)
		synctest.Wait()
		if len(got.writes) != promptLines+1 || strings.Join(got.writes, "") != want {
			t.Error("the rest did not follow in order, in one write")
		}
	})
}

func TestALogThatIsReadLosesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		got := reader{wait: func() { time.Sleep(stallAfter / 4) }}
		log := logTo(&got)
		want := writeLines(log, 3*backlogBytes/lineBytes)
		if log.flush(); strings.Join(got.writes, "") != want || log.droppedLines() > 0 {
			t.Errorf("the log differs, and %d lines were dropped", log.droppedLines())
		}
		for _, batch := range got.writes {
			assert.Equal(t, len(batch)%lineBytes, 0)
		}
	})
}

func TestALogThatIsNotReadDropsLinesAndSaysSo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const lines = 2 * backlogBytes / lineBytes
		resume, start := make(chan struct{}), time.Now()
		got := reader{wait: func() { <-resume }}
		log := logTo(&got)
		writeLines(log, lines)
		log.flush()
		assert.Equal(t, time.Since(start), stallAfter+lastChance)

		close(resume)
		log.flush()
		all := strings.Split(strings.TrimSuffix(strings.Join(got.writes, ""), "\n"), "\n")
		notice := decode[struct{ Dropped int }](t, all[len(all)-1])
		assert.Equal(t, []int{notice.Dropped, len(all) - 1}, []int{log.droppedLines(), lines - log.droppedLines()})
	})
}

func TestLinesForAReaderThatHasGoneAreCounted(t *testing.T) {
	gone, pipe := io.Pipe()
	assert.NoError(t, gone.Close())
	log := logTo(pipe)
	writeLines(log, 3)
	log.flush()
	assert.Equal(t, log.droppedLines(), 3)
}
