package upstream

import (
	"context"
	"time"

	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/engine"
)

const (
	// lookUpTimeout bounds all the look-ups of one call together.
	lookUpTimeout = 10 * time.Second
	// firstQuestions is how many questions the first run of a writer may ask.
	firstQuestions = 16
)

// lookUps is what one call has asked the emulator. Nothing is kept for longer, so facts are never stale.
type lookUps struct {
	deadline time.Time
	// replies has an empty reply for a question that is postponed.
	replies  map[question]*reply
	byAction map[string]int
	answered int
	// failure ends the look-ups. It fails the call at its first question that has no answer.
	failure error
}

type lookUpsKey struct{}

func lookUpsOf(c *call.Context) *lookUps {
	l, ok := c.Ctx.Value(lookUpsKey{}).(*lookUps)
	if !ok {
		l = &lookUps{deadline: time.Now().Add(lookUpTimeout), replies: map[question]*reply{}, byAction: map[string]int{}}
		c.Ctx = context.WithValue(c.Ctx, lookUpsKey{}, l)
	}
	return l
}

// ask returns the answer to a question, or an empty one if the call has failed or is postponed.
//
// A reader holds no lock, and waits for the answer. A writer goes on without it and is run again, so that one run
// gathers many questions. Each run may double their number: a long request then takes few runs, and one that an early
// answer refuses takes few look-ups.
func (e *Emulator) ask(c *call.Context, about question) *reply {
	l := lookUpsOf(c)
	if answer := l.replies[about]; answer != nil {
		return answer
	}
	answer := new(reply)
	c.Fail(l.failure)
	if c.Err() != nil || len(l.replies) >= firstQuestions+2*l.answered {
		return answer
	}
	l.replies[about] = answer
	l.byAction[about.action]++
	if c.Tx.Writable() {
		engine.Postpone(c, func() { e.fetch(c, l, about) })
	} else {
		e.fetch(c, l, about)
		c.Fail(l.failure)
	}
	return answer
}

func (e *Emulator) fetch(c *call.Context, l *lookUps, about question) {
	if l.failure == nil {
		ctx, cancel := context.WithDeadline(c.Ctx, l.deadline)
		defer cancel()
		l.failure = e.exchange(ctx, c, about, l.replies[about])
	}
	if l.answered++; l.failure != nil {
		delete(l.replies, about)
	}
}
