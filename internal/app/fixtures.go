package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/fakelb/fakelb/internal/script/fixture"
	"github.com/fakelb/fakelb/internal/server/admin"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/engine"
	"github.com/fakelb/fakelb/internal/store"
)

// fixtureFiles are the files of --fixtures, with the APIs that they may call.
type fixtureFiles struct {
	files []File
	apis  []*call.API
}

// loadAtStart loads the files on top of the stored state.
func (f fixtureFiles) loadAtStart(into *engine.Engine, database string) ([]admin.Home, error) {
	homes, err := f.load(into, "")
	if err == nil || database == "" || errors.Is(err, store.ErrNotSaved) {
		return homes, err
	}
	if _, alone := f.load(into.Scratch(), ""); alone != nil {
		return nil, alone
	}
	return nil, fmt.Errorf("%w\nThe fixtures are valid, but no longer fit the state that is stored in %s. To start afresh, delete that "+
		"file or pass --memory. To keep its other accounts, start without --fixtures and run `fakelb state reset --account ID`", err, database)
}

// reload is load for the files as they are now.
func (f fixtureFiles) reload(into *engine.Engine, account string) (err error) {
	f.files = slices.Clone(f.files)
	for i, file := range f.files {
		if file.Path != "" {
			if f.files[i].Data, err = os.ReadFile(file.Path); err != nil {
				return err
			}
		}
	}
	_, err = f.load(into, account)
	return err
}

// load loads the files of one account, or all if account is empty, and returns their homes.
func (f fixtureFiles) load(into *engine.Engine, account string) (homes []admin.Home, err error) {
	for _, file := range f.files {
		parsed, err := fixture.Parse(file.Data, f.apis)
		if err == nil && (account == "" || account == parsed.Account()) {
			err = parsed.Load(context.Background(), into)
			homes = append(homes, admin.Home{Account: parsed.Account(), Region: parsed.Region})
		}
		if err != nil && !errors.Is(err, store.ErrDamaged) { // which must not keep the other accounts from starting
			return nil, fmt.Errorf("%s: %w", file.Name, err)
		}
	}
	return homes, nil
}
