package store

import (
	"container/list"
	"slices"
	"sync"
	"time"
)

// What the history of one account holds at most.
const (
	maxSteps        = 256
	maxAccountBytes = 4 << 20
)

// The accounts' histories share their room by weight, so that a few which rewrite large records do not cost all others theirs.
const (
	// A spent history has no step left. It only knows that it has lost some.
	spent = iota
	light
	heavy
	weights
)

// The room for all histories of each weight, and the line between light and heavy.
const (
	spentRoom, lightRoom, heavyRoom = 1 << 20, 4 << 20, 8 << 20

	maxLightBytes = 128 << 10
	// historyOverhead is what an account's history takes without its steps, roughly.
	historyOverhead = 256
)

// history holds the latest steps of every account, within a fixed size. When a room is full, the account that has been
// idle for longest loses its oldest step.
type history struct {
	mu       sync.Mutex
	accounts map[string]*accountHistory
	rooms    [weights]room
}

type room struct {
	byUse list.List // of *accountHistory, the longest idle first
	bytes int
}

type accountHistory struct {
	id    string
	steps []*step // oldest first
	bytes int
	// lost is the time of the latest step that was dropped, and reported whether since has told of a loss.
	lost     time.Time
	reported bool

	used  time.Time // by the wall clock
	room  *room
	place *list.Element
}

// add appends a step to the history of an account.
func (h *history) add(id string, latest *step) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.accounts == nil {
		h.accounts = map[string]*accountHistory{}
	}
	a := h.accounts[id]
	if a == nil {
		a = &accountHistory{id: id, bytes: historyOverhead}
		h.accounts[id] = a
	}
	a.leaveRoom()
	a.steps, a.bytes, a.used = append(a.steps, latest), a.bytes+latest.bytes, time.Now()
	for len(a.steps) > 0 && (len(a.steps) > maxSteps || a.bytes > maxAccountBytes || latest.at.Sub(a.steps[0].at) > MaxLag) {
		a.dropOldest()
	}
	h.enterRoom(a)
	h.trim(heavy, heavyRoom, a.used)
	h.trim(light, lightRoom, a.used)
	h.trim(spent, spentRoom, a.used)
}

// trim brings the histories of one weight within their room, and forgets those that no lag can reach any more.
func (h *history) trim(weight, limit int, now time.Time) {
	for r := &h.rooms[weight]; r.byUse.Len() > 0; {
		a := r.byUse.Front().Value.(*accountHistory)
		switch {
		case now.Sub(a.used) > MaxLag, r.bytes > limit && weight == spent:
			h.remove(a)
		case r.bytes > limit:
			r.bytes -= a.dropOldest()
			if a.weight() != weight {
				a.leaveRoom()
				h.enterRoom(a)
			}
		default:
			return
		}
	}
}

// since returns the steps that an account has taken after moment. The first time that some of them have been dropped, it says so.
func (h *history) since(id string, moment time.Time) (steps []*step, cutShort bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	a := h.accounts[id]
	if a == nil {
		return nil, false
	}
	a.used = time.Now()
	a.room.byUse.MoveToBack(a.place)
	if a.lost.After(moment) && !a.reported {
		cutShort, a.reported = true, true
	}
	if i := slices.IndexFunc(a.steps, func(s *step) bool { return s.at.After(moment) }); i >= 0 {
		steps = slices.Clone(a.steps[i:])
	}
	return steps, cutShort
}

func (h *history) forget(id string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if a := h.accounts[id]; a != nil {
		h.remove(a)
	}
}

// forgetAll forgets each account that covers reports.
func (h *history) forgetAll(covers func(id string) bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for id, a := range h.accounts {
		if covers(id) {
			h.remove(a)
		}
	}
}

func (h *history) remove(a *accountHistory) {
	a.leaveRoom()
	delete(h.accounts, a.id)
}

func (h *history) enterRoom(a *accountHistory) {
	a.room = &h.rooms[a.weight()]
	a.room.bytes += a.bytes
	a.place = a.room.byUse.PushBack(a)
}

func (a *accountHistory) leaveRoom() {
	if a.room != nil {
		a.room.bytes -= a.bytes
		a.room.byUse.Remove(a.place)
		a.room = nil
	}
}

func (a *accountHistory) weight() int {
	switch {
	case len(a.steps) == 0:
		return spent
	case a.bytes <= maxLightBytes:
		return light
	default:
		return heavy
	}
}

// dropOldest returns the bytes that it frees.
func (a *accountHistory) dropOldest() int {
	oldest := a.steps[0]
	a.steps[0] = nil
	if a.steps = a.steps[1:]; len(a.steps) == 0 {
		a.steps = nil
	}
	a.bytes, a.lost = a.bytes-oldest.bytes, oldest.at
	return oldest.bytes
}
