package admin

import (
	"errors"
	"net/http"

	"github.com/fakelb/fakelb/internal/dataplane"
	"github.com/fakelb/fakelb/internal/dataplane/targets"
	"github.com/fakelb/fakelb/internal/store"
)

func (b *Backend) explain(r *http.Request, account string) (any, error) {
	var question dataplane.Question
	if err := readJSON(r, &question); err != nil {
		return nil, err
	}
	explanation, err := b.Plane.Explain(r.Context(), account, &question)
	switch {
	case dataplane.IsNotFound(err):
		return nil, statusError{err, http.StatusNotFound}
	case errors.Is(err, store.ErrDamaged):
		return nil, storeError(err)
	default:
		return explanation, err
	}
}

func (b *Backend) getTargets(_ *http.Request, account string) (any, error) {
	return b.Plane.Targets.Entries(account), nil
}

func (b *Backend) changeTargets(change func(account string, e targets.Entries) error) handler {
	return func(r *http.Request, account string) (any, error) {
		var entries targets.Entries
		if err := readJSON(r, &entries); err != nil {
			return nil, err
		}
		if err := change(account, entries); err != nil {
			return nil, err
		}
		return b.getTargets(r, account)
	}
}
