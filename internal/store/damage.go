package store

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
)

// Reasons for which a file, an account in it or an export is refused.
var (
	ErrLocked  = errors.New("the file is in use by another process; stop that one, or pass another --data file or --memory")
	ErrForeign = errors.New("not a fakelb database; pass another --data file")
	ErrDamaged = errors.New("the database is damaged; restore it from a copy, or delete it to start afresh")
	ErrNewer   = errors.New("written by a newer fakelb; upgrade to read it")
)

// ErrNotSaved is wrapped by the error of a write that the disk has refused.
var ErrNotSaved = errors.New("writing the database")

// damageError is ErrDamaged with what was found, and with the advice that fits its extent.
type damageError struct {
	account string // empty if it is not confined to one
	detail  string
}

func damaged(format string, args ...any) error {
	return &damageError{detail: fmt.Sprintf(format, args...)}
}

func (d *damageError) Error() string {
	if d.account == "" {
		return fmt.Sprintf("%v (%s)", ErrDamaged, d.detail)
	}
	return fmt.Sprintf("%s (%s)", DamageAdvice(d.account), d.detail)
}

// DamageAdvice tells a user that an account is damaged, and what to do.
func DamageAdvice(account string) string {
	return fmt.Sprintf("account %s is damaged in the database; run `fakelb state reset --account %[1]s` to empty it, "+
		"or import an export of it", account)
}

func (*damageError) Unwrap() error {
	return ErrDamaged
}

// newer is ErrNewer with what this release does not know.
func newer(format string, args ...any) error {
	return fmt.Errorf("%w (%s)", ErrNewer, fmt.Sprintf(format, args...))
}

// guard turns the panics and memory faults with which bbolt meets a damaged page into an error.
func guard(fn func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = damaged("%.200v", cause)
		}
	}()
	return fn()
}

// DamagedAccounts returns the IDs of the accounts that have been found damaged, in order. It reads nothing.
func (s *Store) DamagedAccounts() (ids []string) {
	for id := range s.damage.Range {
		ids = append(ids, id.(string))
	}
	slices.Sort(ids)
	return ids
}

// damageOf returns the error of an account that has been found damaged.
func (s *Store) damageOf(id string) error {
	found, _ := s.damage.Load(id)
	err, _ := found.(error)
	return err
}
