package admin

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/fakelb/fakelb/internal/store"
)

// Clock is the reply of /_fakelb/clock.
type Clock struct {
	Now time.Time `json:"now"`
	// Offset is how far Now is ahead of the wall clock.
	Offset string `json:"offset"`
}

// clockMove is the body of a POST to it.
type clockMove struct {
	Advance string `json:"advance"`
}

// Replaced is the reply to a reset or an import.
type Replaced struct {
	Status string `json:"status"`
	// Account is the one that was acted on, or empty for all.
	Account string `json:"account,omitzero"`
	// Removed counts the resources that there were, and no longer are.
	Removed int `json:"removed"`
	// Skipped names the accounts that an import of all left as they were, because the export lacks them as damaged.
	Skipped []string `json:"skipped_accounts,omitzero"`
}

func (b *Backend) deleteState(r *http.Request, account string) (any, error) {
	reload, err := switchOf(r, "fixtures")
	if err != nil {
		return nil, err
	}
	// Fixtures are loaded on the side, so no reader sees them half done and a mistake changes nothing.
	next := b.Engine.Scratch()
	if reload {
		if err := b.ReloadFixtures(next, account); err != nil {
			return nil, err
		}
	}
	removed, err := b.Engine.Store.Adopt(account, next.Store)
	if err != nil {
		return nil, storeError(err)
	}
	b.Plane.Reset(account)
	if account != "" {
		b.Faults.Forget(account)
	}
	return Replaced{Status: "reset", Account: account, Removed: removed}, nil
}

func (b *Backend) getClock(_ *http.Request, account string) (any, error) {
	clocks := b.Engine.Store.Clocks()
	return Clock{Now: clocks.Now(account), Offset: clocks.Of(account).String()}, nil
}

func (b *Backend) postClock(r *http.Request, account string) (any, error) {
	var body clockMove
	if err := readJSON(r, &body); err != nil {
		return nil, err
	}
	by, err := time.ParseDuration(body.Advance)
	if err != nil {
		return nil, fmt.Errorf("advance must be a duration such as 5m, not %.40q", body.Advance)
	}
	if err := b.Engine.Store.AdvanceClock(account, by); err != nil {
		return nil, storeError(err)
	}
	return b.getClock(r, account)
}

// storeError blames the server for an error of the store, unless it is about the user's input or the file's contents.
func storeError(err error) error {
	switch {
	case err == nil, errors.Is(err, store.ErrBadExport), errors.Is(err, store.ErrClockRange):
		return err
	case errors.Is(err, store.ErrDamaged), errors.Is(err, store.ErrNewer), errors.Is(err, store.ErrTooLarge):
		return statusError{err, http.StatusConflict}
	default:
		return statusError{err, http.StatusInternalServerError}
	}
}
