package journal

import (
	"container/heap"
	"container/list"
	"slices"
	"sort"
	"time"
)

// When the room is full, these decide which account gives up its oldest call.
const (
	// An account that holds more than largeShare pays before any other.
	largeShare = MaxBytes / 4
	// After those, one that has made no call for idleAfter pays. Tests that are over would otherwise crowd out the running.
	idleAfter = 5 * time.Minute
	// After those the largest pays, but only down to smallShare. If none has more, the one that has been idle longest does.
	smallShare = MaxBytes / 64
)

// shareOverhead is what a share takes beside its records, in bytes.
const shareOverhead = 256

// room holds the records of each account, and knows which is to make way.
type room struct {
	shares    map[string]*share
	bySize    largestFirst
	byRecency list.List // of *share, the latest caller first
	bytes     int
}

// share is one account's part of the room.
type share struct {
	account  string
	records  []*record // oldest first, and never none
	bytes    int
	lastCall time.Time

	inBySize    int
	inByRecency *list.Element
}

func (m *room) add(r *record) *share {
	s, ok := m.shares[r.Account]
	if !ok {
		if m.shares == nil {
			m.shares = map[string]*share{}
		}
		s = &share{account: r.Account}
		m.shares[r.Account], s.inByRecency = s, m.byRecency.PushFront(s)
		heap.Push(&m.bySize, s)
		m.resize(s, shareOverhead)
	}
	s.records, s.lastCall = append(s.records, r), time.Now()
	m.byRecency.MoveToFront(s.inByRecency)
	m.resize(s, r.size)
	return s
}

func (m *room) resize(s *share, by int) {
	s.bytes, m.bytes = s.bytes+by, m.bytes+by
	heap.Fix(&m.bySize, s.inBySize)
}

// payer returns the share that is to give up a record.
func (m *room) payer() *share {
	largest, idlest := m.bySize[0], m.byRecency.Back().Value.(*share)
	if largest.bytes > largeShare || largest.bytes > smallShare && time.Since(idlest.lastCall) < idleAfter {
		return largest
	}
	return idlest
}

func (m *room) removeOldest(s *share) {
	if len(s.records) == 1 {
		m.remove(s)
		return
	}
	m.resize(s, -s.records[0].size)
	s.records[0], s.records = nil, s.records[1:]
}

func (m *room) remove(s *share) {
	m.bytes -= s.bytes
	delete(m.shares, s.account)
	heap.Remove(&m.bySize, s.inBySize)
	m.byRecency.Remove(s.inByRecency)
}

// after returns a new slice of the records past an ID, in no order: those of one account, or of all if account is empty.
func (m *room) after(account string, id int64) (records []*record) {
	if account != "" {
		return slices.Clone(m.shares[account].after(id))
	}
	for e := m.byRecency.Front(); e != nil; e = e.Next() {
		later := e.Value.(*share).after(id)
		if len(later) == 0 {
			break
		}
		records = append(records, later...)
	}
	return records
}

// after returns the records past an ID. A nil share has none.
func (s *share) after(id int64) []*record {
	if s == nil {
		return nil
	}
	return s.records[sort.Search(len(s.records), func(i int) bool { return s.records[i].ID > id }):]
}

// largestFirst implements heap.Interface.
type largestFirst []*share

func (h largestFirst) Len() int           { return len(h) }
func (h largestFirst) Less(i, j int) bool { return h[i].bytes > h[j].bytes }

func (h largestFirst) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].inBySize, h[j].inBySize = i, j
}

func (h *largestFirst) Push(s any) {
	s.(*share).inBySize = len(*h)
	*h = append(*h, s.(*share))
}

func (h *largestFirst) Pop() any {
	last := len(*h) - 1
	s := (*h)[last]
	*h = slices.Delete(*h, last, last+1)
	return s
}
