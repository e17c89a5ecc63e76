package store

import (
	"errors"
	"fmt"
	"slices"
)

// maxKeyLength is far above any AWS identifier and far below bbolt's own limit.
const maxKeyLength = 4096

// ErrKeyTooLong refuses a write whose identifier is too long to store.
var ErrKeyTooLong = fmt.Errorf("an identifier is longer than %d bytes", maxKeyLength)

var errAbandoned = errors.New("another update of the same commit panicked")

// update is one call of Update, with its outcome.
type update struct {
	scope Scope
	fn    func(*Tx) error

	changes []Change
	err     error
}

// Update runs fn in a transaction that is committed if fn returns nil, and returns what it changed.
// An account's updates run one after another, perhaps on another caller's goroutine.
func (s *Store) Update(scope Scope, fn func(*Tx) error) ([]Change, error) {
	u, q := &update{scope: scope, fn: fn}, &s.account(scope.Account).queue
	b, first := q.join(u)
	if first {
		s.lead(scope.Account, q, b)
	}
	<-b.done
	if b.err != nil { // even for a refused update, since what refused it may be among the writes that were lost
		return nil, b.err
	}
	return u.changes, u.err
}

// lead waits for the account, and commits all the updates that have joined b by then.
func (s *Store) lead(id string, q *queue, b *batch) {
	b.err = errAbandoned
	defer close(b.done)
	defer q.seal(b) // the account may fail to load
	b.err = s.loaded(id, func(a *account) error {
		q.seal(b)
		return s.commit(a, b.updates)
	})
}

// commit runs each update on the state that the one before left, writes all their changes, and publishes them.
func (s *Store) commit(a *account, updates []*update) error {
	for _, u := range updates {
		s.ensureRegion(a, u.scope)
	}
	p := pending{next: a.snapshot()}
	for _, u := range updates {
		tx := &Tx{Scope: u.scope, now: viewOf(p.next, u.scope), account: p.next, writable: true}
		if tx.Lag > 0 {
			tx.past = s.pastView(a, u.scope)
		}
		if u.err = u.fn(tx); u.err == nil {
			u.changes, u.err = s.stage(&p, tx)
		}
	}
	if len(p.toSave) == 0 {
		return nil
	}
	if s.file != nil {
		records, err := s.encode(a.id, p.toSave)
		if err != nil {
			return err
		}
		if err := s.file.write(func(w writer) error { return w.apply(records) }); err != nil {
			return err
		}
	}
	s.history.add(a.id, s.newStep(p.changes, updates[len(updates)-1].scope.Now))
	a.publish(p.next)
	s.followChanges(a.id, p.toSave)
	return nil
}

// pending is an account's next state, and the changes that lead to it.
type pending struct {
	next    snapshot
	changes []Change
	// toSave is what the file and the cross indexes need to match it: the changes, and the seeds that come or go.
	toSave []Change
}

// stage adds to p what tx has changed, and returns that.
func (s *Store) stage(p *pending, tx *Tx) ([]Change, error) {
	for i, c := range tx.changes { // even one that changed nothing has made a tree
		if t := s.tables[c.Table]; i == 0 || c.Table != tx.changes[i-1].Table {
			d, _ := tx.draftOf(t)
			d.shed(t)
		}
	}
	changes := slices.DeleteFunc(tx.changes, func(c Change) bool { return c.Before == c.After })
	if len(changes) == 0 {
		return nil, nil
	}
	if slices.ContainsFunc(changes, func(c Change) bool { return len(c.Key) > maxKeyLength }) {
		return nil, ErrKeyTooLong
	}
	p.changes, p.toSave = append(p.changes, changes...), append(p.toSave, changes...)
	s.stageRegion(p, tx.Region, tx.regional)
	s.stageRegion(p, globalRegion, tx.global)
	return changes, nil
}

// stageRegion adds a draft to p. A region is saved, seeds and all, only while it differs from a new one, so an account
// whose resources have been deleted leaves nothing behind.
func (s *Store) stageRegion(p *pending, name string, d *draft) {
	if d == nil {
		return
	}
	switch {
	case len(d.trees) == 0:
		d.trees, d.saved = nil, false
		p.toSave = append(p.toSave, reversed(s.savedContents(name, d.region))...)
	case !d.saved:
		d.saved = true
		p.toSave = append(p.toSave, s.savedContents(name, d.region)...)
	}
	p.next = p.next.with(name, d.region)
}

// savedContents is as much of a region's contents as is kept outside its snapshot.
func (s *Store) savedContents(name string, r *region) []Change {
	if s.file == nil {
		return s.crossIndexed(snapshot{name: r})
	}
	return s.contents(name, r)
}
