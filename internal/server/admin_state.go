package server

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/fakelb/fakelb/internal/store"
)

// Limits on an import.
const (
	MaxImportBytes = 256 << 20 // room for nearly 200,000 target groups
	// ImportTimeout takes the place of RequestTimeout, within which a slow link could not carry that much.
	ImportTimeout = 5 * time.Minute
)

// Clock is the reply of /_fakelb/clock.
type Clock struct {
	Now time.Time `json:"now"`
	// Offset is how far Now is ahead of the wall clock.
	Offset string `json:"offset"`
}

// Replaced is the reply to a reset or an import.
type Replaced struct {
	Status string `json:"status"`
	// Account is the one that was acted on, or empty for all.
	Account string `json:"account,omitzero"`
	// Removed counts the resources that there were, and no longer are.
	Removed int `json:"removed"`
}

func (s *Server) getState(_ *http.Request, account string) (any, error) {
	export, err := s.engine.Store.Export(account)
	return export, storeError(err)
}

// awaitImport gives the body of a request to next ImportTimeout to arrive.
func awaitImport(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// It fails only where there is no connection, and so no deadline either.
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(ImportTimeout))
		next.ServeHTTP(w, r)
	})
}

func (s *Server) putState(r *http.Request, account string) (any, error) {
	body, err := readAdminBody(r, MaxImportBytes)
	if err != nil {
		return nil, err
	}
	export, err := store.ParseExport(body)
	if err != nil {
		return nil, err
	}
	removed, err := s.engine.Store.Import(account, export)
	if err != nil {
		return nil, storeError(err)
	}
	account = cmp.Or(account, export.Account)
	s.dataPlane.reset(account)
	return Replaced{Status: "imported", Account: account, Removed: removed}, nil
}

func (s *Server) deleteState(r *http.Request, account string) (any, error) {
	reload, err := switchOf(r, "fixtures")
	if err != nil {
		return nil, err
	}
	reset := s.Reset
	if reload {
		reset = s.resetToFixtures
	}
	removed, err := reset(account)
	return Replaced{Status: "reset", Account: account, Removed: removed}, err
}

// Reset deletes the resources of one account, or of all if account is empty. Faults, journal and clocks stay.
func (s *Server) Reset(account string) (removed int, err error) {
	if removed, err = s.engine.Store.Reset(account); err != nil {
		return 0, storeError(err)
	}
	s.dataPlane.reset(account)
	return removed, nil
}

func (s *Server) getClock(_ *http.Request, account string) (any, error) {
	clocks := s.engine.Store.Clocks()
	return Clock{Now: clocks.Now(account), Offset: clocks.Of(account).String()}, nil
}

func (s *Server) postClock(r *http.Request, account string) (any, error) {
	var body struct {
		Advance string `json:"advance"`
	}
	if err := readJSON(r, &body); err != nil {
		return nil, err
	}
	by, err := time.ParseDuration(body.Advance)
	if err != nil {
		return nil, fmt.Errorf("advance must be a duration such as 5m, not %.40q", body.Advance)
	}
	if err := s.engine.Store.AdvanceClock(account, by); err != nil {
		return nil, storeError(err)
	}
	return s.getClock(r, account)
}

// storeError blames the server for an error of the store, unless it is about the user's input.
func storeError(err error) error {
	if err == nil || errors.Is(err, store.ErrBadExport) || errors.Is(err, store.ErrClockRange) {
		return err
	}
	return statusError{err, http.StatusInternalServerError}
}
