package store

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
)

// maxBlankAccounts is how many accounts that hold nothing stay in memory. That spares their next call a look at the
// file, and lets Table.InOtherRegion know the regions whose seeds they have read.
const maxBlankAccounts = 1024

type account struct {
	id      string
	current atomic.Pointer[snapshot] // nil until loaded
	listed  atomic.Bool              // among the blankAccounts

	queue queue

	mu sync.Mutex // held to load, to write, to read the past, and to take the account out of memory
}

func (s *Store) account(id string) *account {
	entry, ok := s.accounts.Load(id)
	if !ok {
		id = strings.Clone(id) // it is cut from a request
		entry, _ = s.accounts.LoadOrStore(id, &account{id: id})
	}
	return entry.(*account)
}

// lock locks an account, which may not be loaded.
func (s *Store) lock(id string) (a *account, unlock func()) {
	s.replacingAll.RLock()
	a = s.acquire(id)
	return a, func() {
		s.release(a)
		s.replacingAll.RUnlock()
	}
}

// acquire is lock for a caller that holds replacingAll.
func (s *Store) acquire(id string) *account {
	for {
		a := s.account(id)
		a.mu.Lock()
		if entry, _ := s.accounts.Load(id); entry == a { // it may have left memory during the wait
			return a
		}
		a.mu.Unlock()
	}
}

// release unlocks an account. If that is blank, it takes the place in memory of the one that has been so for longest.
func (s *Store) release(a *account) {
	a.mu.Unlock()
	if !a.isBlank() || a.listed.Swap(true) {
		return
	}
	oldest := s.blank.add(a)
	if oldest == nil {
		return
	}
	oldest.listed.Store(false)
	if oldest.mu.TryLock() { // or else it is in use, and its release lists it again
		defer oldest.mu.Unlock()
		if oldest.isBlank() {
			s.accounts.CompareAndDelete(oldest.id, oldest)
		}
	}
}

// isBlank reports whether memory holds no record of the account.
func (a *account) isBlank() bool {
	for _, r := range a.snapshot() {
		if r.saved {
			return false
		}
	}
	return true
}

// blankAccounts lists the latest accounts that were found blank, oldest first.
type blankAccounts struct {
	mu     sync.Mutex
	latest []*account
}

// add returns the account that has to make room, if any.
func (b *blankAccounts) add(a *account) (oldest *account) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.latest = append(b.latest, a); len(b.latest) > maxBlankAccounts {
		oldest, b.latest[0] = b.latest[0], nil
		b.latest = b.latest[1:]
	}
	return oldest
}

// loaded runs fn with the account locked and loaded.
func (s *Store) loaded(id string, fn func(*account) error) error {
	a, unlock := s.lock(id)
	defer unlock()
	if err := s.load(a); err != nil {
		return err
	}
	return fn(a)
}

// load reads an account on its first use, whole or not at all. The caller holds a.mu.
func (s *Store) load(a *account) error {
	if a.snapshot() != nil {
		return nil
	}
	if err := s.damageOf(a.id); err != nil {
		return err
	}
	b := s.newBuilder()
	if s.file != nil {
		err := s.file.scan(a.id, b.addStored)
		if damage, ok := errors.AsType[*damageError](err); ok {
			damage.account = a.id
			s.damage.Store(a.id, damage)
			return damage
		}
		if err != nil {
			return fmt.Errorf("reading account %s: %w", a.id, err)
		}
	}
	regions := b.snapshot()
	s.shedSeeds(a.id, regions)
	a.publish(regions)
	return nil
}

func (a *account) snapshot() snapshot {
	if s := a.current.Load(); s != nil {
		return *s
	}
	return nil
}

// publish makes next visible to readers. The caller holds a.mu, or all accounts.
func (a *account) publish(next snapshot) {
	if next == nil {
		next = snapshot{}
	}
	a.current.Store(&next)
}
