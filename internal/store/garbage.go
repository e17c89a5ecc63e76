package store

import (
	"io"
	"runtime"
	"runtime/metrics"
)

const (
	sweepEvery   = 256 << 10 // bytes of work
	minGarbage   = 4 << 20
	garbageShare = 4 // one in
	// minJobShare keeps a job that is small beside the heap from paying for a collection of all of it.
	minJobShare = 16
)

// sweeper keeps the garbage of an export or an import to a share of what is live. Left to itself, the collector lets
// the heap grow to a multiple of that, and here what is live is as large as the state.
type sweeper struct {
	looked int64
}

// after is told how many bytes have been worked through so far.
func (s *sweeper) after(done int64) {
	if done < s.looked+sweepEvery {
		return
	}
	s.looked = done
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(heap)
	live, all := heap[0].Value.Uint64(), heap[1].Value.Uint64()
	if uint64(done) > live/minJobShare && all > live+max(max(live, uint64(done))/garbageShare, minGarbage) {
		runtime.GC()
	}
}

// sweepingReader tells a sweeper how much has been read.
type sweepingReader struct {
	io.Reader
	sweeper sweeper
	read    int64
}

func (r *sweepingReader) Read(into []byte) (int, error) {
	r.sweeper.after(r.read)
	n, err := r.Reader.Read(into)
	r.read += int64(n)
	return n, err
}
