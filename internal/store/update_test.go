package store

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"testing"

	bolt "go.etcd.io/bbolt"

	"github.com/fakelb/fakelb/internal/testkit/assert"
)

var errTaken = errors.New("the name is taken")

func adopt(name string) func(*Tx) error {
	return func(tx *Tx) error {
		_, taken := pets.Get(tx, name)
		pets.Put(tx, name, &pet{Name: name})
		if taken {
			pets.Put(tx, "litter", &pet{Name: "litter"})
			return errTaken
		}
		return nil
	}
}

func (q *queue) length() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.open == nil {
		return 0
	}
	return len(q.open.updates)
}

// together holds the home account until all of fns wait for it, in order, and returns their errors or panics.
func together(s *Store, fns ...func(*Tx) error) []error {
	var running sync.WaitGroup
	errs, a := make([]error, len(fns)), s.account(home.Account)
	a.mu.Lock()
	for i, fn := range fns {
		running.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					errs[i] = fmt.Errorf("panic: %v", cause)
				}
			}()
			_, errs[i] = s.Update(home, fn)
		})
		for a.queue.length() <= i {
			runtime.Gosched()
		}
	}
	a.mu.Unlock()
	running.Wait()
	return errs
}

func commits(t *testing.T, s *Store) (n int) {
	t.Helper()
	assert.NoError(t, s.file.read(func(tx *bolt.Tx) error { n = tx.ID(); return nil }))
	return n
}

func TestWaitingUpdatesShareACommitButNotTheirFates(t *testing.T) {
	path := tempPath(t)
	s := open(t, path)
	before := commits(t, s)
	errs := together(s, adopt("rex"), adopt("rex"), adopt("tom"))
	if errs[0] != nil || !errors.Is(errs[1], errTaken) || errs[2] != nil {
		t.Errorf("got %v, want only the second to be refused", errs)
	}
	if n := commits(t, s) - before; n != 1 {
		t.Errorf("it took %d commits", n)
	}
	wantPets(t, s, home, "rex tom")
	assert.NoError(t, s.Close())
	wantPets(t, open(t, path), home, "rex tom")
}

func TestABusyAccountHoldsUpNoOther(t *testing.T) {
	s := open(t, tempPath(t))
	put(t, s, home, pet{Name: "rex", Owner: "a"})
	wantFound(t, s, "a", home.at("rex"))
	write(t, s, home, func(*Tx) {
		put(t, s, neighbour, pet{Name: "tom", Owner: "a"})
		export, err := s.Export(neighbour.Account)
		assert.NoError(t, err)
		_, err = s.Adopt(neighbour.Account, s.Scratch())
		assert.NoError(t, err)
		_, err = s.Import("", export)
		assert.NoError(t, errors.Join(err, s.AdvanceClock("", 1), s.AdvanceClock(home.Account, 1)))
		wantFound(t, s, "a", home.at("rex"), neighbour.at("tom"))
		wantPets(t, s, home, "rex")
		if scopes := pets.Scopes(s); len(scopes) != 2 {
			t.Errorf("the scopes are %v", scopes)
		}
	})
}

func TestAFailedCommitFailsAllItsUpdates(t *testing.T) {
	s := open(t, tempPath(t))
	put(t, s, home, pet{Name: "before"})
	assert.NoError(t, s.Close())
	for i, err := range together(s, adopt("rex"), adopt("rex"), adopt("tom")) {
		if err == nil || errors.Is(err, errTaken) {
			t.Errorf("update %d: got %v, want the file's error", i, err)
		}
	}
	wantPets(t, s, home, "before")
}

func TestAPanicAcknowledgesNothingAndFreesTheAccount(t *testing.T) {
	s := InMemory(&schema)
	for i, err := range together(s, adopt("rex"), adopt("tom"), func(*Tx) error { panic("bug") }) {
		if err == nil {
			t.Errorf("update %d was acknowledged", i)
		}
	}
	put(t, s, home, pet{Name: "after"})
	wantPets(t, s, home, "after")
}

func TestAnAccountThatCannotBeReadFailsEachUpdate(t *testing.T) {
	s := open(t, tempPath(t))
	assert.NoError(t, s.Close())
	for range 2 {
		if _, err := s.Update(home, adopt("rex")); err == nil {
			t.Error("the update was acknowledged")
		}
	}
	if n := s.account(home.Account).queue.length(); n != 0 {
		t.Errorf("%d updates are left in the queue", n)
	}
}
