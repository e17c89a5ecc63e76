package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"

	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/script/fixture"
	"github.com/fakelb/fakelb/internal/server/admin"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/engine"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

// fixtureFiles are the files of --fixtures, with the APIs that they may call.
type fixtureFiles struct {
	files []File
	apis  []*call.API
	rules *rule.Catalog
	log   *slog.Logger
}

// loadedFile is one of them that was loaded.
type loadedFile struct {
	name string
	*fixture.Report
}

// loadAtStart loads the files on top of the stored state, and returns their homes.
func (f fixtureFiles) loadAtStart(into *engine.Engine, database string) ([]admin.Home, error) {
	loaded, err := f.load(into, "")
	if err == nil || database == "" || errors.Is(err, store.ErrNotSaved) {
		f.report(loaded)
		return list.Map(loaded, func(l loadedFile) admin.Home { return admin.Home{Account: l.Account, Region: l.Region} }), err
	}
	if _, alone := f.load(into.Scratch(), ""); alone != nil {
		return nil, alone
	}
	return nil, fmt.Errorf("%w\nThe fixtures are valid, but no longer fit the state that is stored in %s. To start afresh, delete that "+
		"file or pass --memory. To keep its other accounts, start without --fixtures and run `fakelb state reset --account ID`", err, database)
}

// reload is load for the files as they are now.
func (f fixtureFiles) reload(into *engine.Engine, account string) (_ []admin.Waived, err error) {
	f.files = slices.Clone(f.files)
	for i, file := range f.files {
		if file.Path != "" {
			if f.files[i].Data, err = os.ReadFile(file.Path); err != nil {
				return nil, err
			}
		}
	}
	loaded, err := f.load(into, account)
	return f.report(loaded), err
}

// load loads the files of one account, or all if account is empty.
func (f fixtureFiles) load(into *engine.Engine, account string) (loaded []loadedFile, err error) {
	ctx, sources := context.Background(), list.Map(f.files, func(file File) fixture.Source { return fixture.NewSource(file.Data) })
	for i, file := range f.files {
		if report, held := sources[i].Recall(ctx, into); held {
			loaded = append(loaded, loadedFile{file.Name, report})
			continue
		}
		parsed, err := fixture.Parse(sources[i], f.apis, f.rules)
		if err == nil && (account == "" || account == parsed.Account()) {
			var report *fixture.Report
			if report, err = parsed.Load(ctx, into, sources); errors.Is(err, store.ErrDamaged) { // the other accounts must still start
				report, err = &fixture.Report{Account: parsed.Account(), Region: parsed.Region}, nil
			}
			loaded = append(loaded, loadedFile{file.Name, report})
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Name, err)
		}
	}
	return loaded, nil
}
