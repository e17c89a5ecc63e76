package idle_test

import (
	"context"
	"errors"
	"io"
	"net"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fakelb/fakelb/internal/dataplane/idle"
)

func TestEveryByteRestartsTheTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := net.Pipe()
		start, conn := time.Now(), idle.Watch(t.Context(), near, time.Second)
		conn.SetTimeout(time.Minute)
		go func() {
			time.Sleep(50 * time.Second)
			_, _ = far.Write([]byte("in"))
			time.Sleep(50 * time.Second)
			_, _ = far.Read(make([]byte, 3))
		}()
		go func() { _, _ = conn.Write([]byte("out")) }()

		got, err := io.ReadAll(conn)
		if lasted := time.Since(start); string(got) != "in" || !errors.Is(err, idle.ErrTimeout) || lasted != 160*time.Second {
			t.Errorf("read %q and %v in %s, want a timeout a minute after the last byte", got, err, lasted)
		}
	})
}

func TestAConnectionEndsWithItsContext(t *testing.T) {
	near, _ := net.Pipe()
	ctx, cancel := context.WithCancel(t.Context())
	conn := idle.Watch(ctx, near, time.Hour)
	cancel()
	if _, err := io.ReadAll(conn); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v, want a closed pipe", err)
	}
}
