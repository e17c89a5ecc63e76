package store

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// MaxLag is the oldest state that a Scope.Lag can reach.
const MaxLag = 15 * time.Minute

// maxHistory bounds the memory of past states. A lag that spans more writes than this sees the oldest one kept.
const maxHistory = 256

type account struct {
	current atomic.Pointer[snapshot] // nil until loaded

	queue queue

	mu      sync.Mutex // held to load, to write, and to read history
	history []superseded
}

type superseded struct {
	snapshot snapshot
	at       time.Time
}

func (s *Store) account(id string) *account {
	entry, ok := s.accounts.Load(id)
	if !ok {
		entry, _ = s.accounts.LoadOrStore(id, new(account))
	}
	return entry.(*account)
}

// lock locks an account, which may not be loaded.
func (s *Store) lock(id string) (a *account, unlock func()) {
	s.replacingAll.RLock()
	a = s.account(id)
	a.mu.Lock()
	return a, func() {
		a.mu.Unlock()
		s.replacingAll.RUnlock()
	}
}

// loaded runs fn with the account locked and loaded.
func (s *Store) loaded(id string, fn func(*account) error) error {
	a, unlock := s.lock(id)
	defer unlock()
	if err := s.load(id, a); err != nil {
		return err
	}
	return fn(a)
}

// load reads an account on its first use, whole or not at all. The caller holds a.mu.
func (s *Store) load(id string, a *account) error {
	if a.snapshot() != nil {
		return nil
	}
	if err := s.damageOf(id); err != nil {
		return err
	}
	b := s.newBuilder()
	if s.file != nil {
		err := s.file.scan(id, b.addStored)
		if damage, ok := errors.AsType[*damageError](err); ok {
			damage.account = id
			s.damage.Store(id, damage)
			return damage
		}
		if err != nil {
			return fmt.Errorf("reading account %s: %w", id, err)
		}
	}
	a.restart(b.snapshot())
	return nil
}

// restart gives the account a state with no past. The caller holds a.mu, or all accounts.
func (a *account) restart(regions snapshot) {
	if regions == nil {
		regions = snapshot{}
	}
	a.history = nil
	a.current.Store(&regions)
}

func (a *account) snapshot() snapshot {
	if s := a.current.Load(); s != nil {
		return *s
	}
	return nil
}

// publish makes next visible to readers. The caller holds a.mu.
func (a *account) publish(next snapshot, now time.Time) {
	expired := 0
	for expired < len(a.history) && (len(a.history)-expired >= maxHistory || now.Sub(a.history[expired].at) > MaxLag) {
		expired++
	}
	clear(a.history[:expired])
	a.history = append(a.history[expired:], superseded{a.snapshot(), now})
	a.current.Store(&next)
}

// ForgetPast makes an account's present state the oldest that a Scope.Lag can reach.
func (s *Store) ForgetPast(id string) error {
	return s.loaded(id, func(a *account) error {
		a.history = nil
		return nil
	})
}

// asOf returns the snapshot that was current at moment. The caller holds a.mu.
func (a *account) asOf(moment time.Time) snapshot {
	if i := slices.IndexFunc(a.history, func(s superseded) bool { return s.at.After(moment) }); i >= 0 {
		return a.history[i].snapshot
	}
	return a.snapshot()
}
