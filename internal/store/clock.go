package store

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/fakelb/fakelb/internal/aws/accounts"
)

// maxClockOffset keeps every timestamp within what time.Duration and the wire formats can hold.
const maxClockOffset = 100 * 365 * 24 * time.Hour

// ErrClockRange refuses a move of the clock.
var ErrClockRange = errors.New("the clock only moves forward, by at most 100 years in all")

// Offsets say how far each account's clock is ahead of the wall clock. They are state like any other, because stored
// deadlines are relative to them.
type Offsets struct {
	// Shared is the sum of the advances of all accounts together.
	Shared time.Duration
	// Own is, by account, the sum of its advances alone. It is copied, never changed.
	Own map[string]time.Duration
}

// Of returns the offset of an account, or the shared one if account is empty.
func (o Offsets) Of(account string) time.Duration {
	return o.Shared + o.Own[account]
}

// advance moves the clock of one account, or of all if account is empty.
func (o Offsets) advance(account string, by time.Duration) Offsets {
	if account == "" {
		return Offsets{Shared: o.Shared + by, Own: o.Own}
	}
	return o.catchUp(Offsets{Own: map[string]time.Duration{account: o.Of(account) + by}})
}

// catchUp moves forward each clock that is behind its counterpart in other.
func (o Offsets) catchUp(other Offsets) Offsets {
	next := Offsets{Shared: max(o.Shared, other.Shared), Own: map[string]time.Duration{}}
	for _, own := range []map[string]time.Duration{o.Own, other.Own} {
		for account := range own {
			next.Own[account] = max(o.Of(account), other.Of(account)) - next.Shared
		}
	}
	maps.DeleteFunc(next.Own, func(_ string, offset time.Duration) bool { return offset <= 0 })
	return next
}

func (o Offsets) inRange() bool {
	for account := range o.Own {
		if o.Of(account) > maxClockOffset {
			return false
		}
	}
	return o.Shared <= maxClockOffset
}

// ownTexts returns Own as files and exports hold it.
func (o Offsets) ownTexts() map[string]string {
	texts := make(map[string]string, len(o.Own))
	for id, offset := range o.Own {
		texts[id] = offset.String()
	}
	return texts
}

func parseOffsets(shared string, own map[string]string) (o Offsets, err error) {
	parse := func(text string) (time.Duration, error) {
		offset, err := time.ParseDuration(text)
		if err != nil || offset > maxClockOffset {
			return 0, fmt.Errorf("clock_offset %.40q is not a duration of at most 100 years", text)
		}
		return max(offset, 0), nil
	}
	if o.Shared, err = parse(shared); err != nil {
		return o, err
	}
	o.Own = map[string]time.Duration{}
	for id, text := range own {
		if o.Own[id], err = parse(text); err != nil || !accounts.IsID(id) {
			return o, cmp.Or(err, notAnAccount(id))
		}
	}
	if !o.inRange() {
		return o, ErrClockRange
	}
	return o, nil
}

// Clocks is a reading of every account's clock at one moment.
type Clocks struct {
	Wall time.Time
	Offsets
}

// Now returns the time in an account.
func (c Clocks) Now(account string) time.Time {
	return c.Wall.Add(c.Of(account)).UTC()
}

// Clocks reads the clocks.
func (s *Store) Clocks() Clocks {
	return Clocks{Wall: time.Now(), Offsets: *s.offsets.Load()}
}

// AdvanceClock moves the clock of one account forward, or those of all if account is empty.
func (s *Store) AdvanceClock(account string, by time.Duration) error {
	s.movingClocks.Lock()
	defer s.movingClocks.Unlock()
	next := s.offsets.Load().advance(account, by)
	if by < 0 || by > maxClockOffset || !next.inRange() {
		return ErrClockRange
	}
	if err := s.save(func(w writer) error { return w.setOffsets(next) }); err != nil {
		return err
	}
	s.offsets.Store(&next)
	return nil
}
