package server

import (
	"context"
	"fmt"
	"os"

	"github.com/fakelb/fakelb/internal/script/fixture"
	"github.com/fakelb/fakelb/internal/service/engine"
)

// Home is the account and region that a fixture file fills.
type Home struct {
	Account string `json:"account"`
	Region  string `json:"region"`
}

// loadFixturesAtStart loads the fixtures on top of the stored state.
func (s *Server) loadFixturesAtStart(database string) error {
	homes, err := s.loadFixtures(s.engine, s.fixtures, "")
	if s.homes = homes; err == nil || database == "" {
		return err
	}
	if _, alone := s.loadFixtures(s.scratchEngine(), s.fixtures, ""); alone != nil {
		return alone
	}
	return fmt.Errorf("%w\nThe fixtures are valid, but no longer fit the state that is stored in %s. To start afresh, delete that "+
		"file or pass --memory. To keep its other accounts, start without --fixtures and run `fakelb state reset --account ID`", err, database)
}

// resetToFixtures reads the fixture files again, and makes them the whole state of one account, or of all if account
// is empty. They are loaded on the side, so no reader sees them half done and a mistake changes nothing.
func (s *Server) resetToFixtures(account string) (removed int, err error) {
	files := make([]File, len(s.fixtures))
	for i, file := range s.fixtures {
		if files[i] = file; file.Path != "" {
			if files[i].Data, err = os.ReadFile(file.Path); err != nil {
				return 0, err
			}
		}
	}
	scratch := s.scratchEngine()
	if _, err := s.loadFixtures(scratch, files, account); err != nil {
		return 0, err
	}
	if removed, err = s.engine.Store.Adopt(account, scratch.Store); err != nil {
		return 0, storeError(err)
	}
	s.dataPlane.reset(account)
	return removed, nil
}

func (s *Server) scratchEngine() *engine.Engine {
	return &engine.Engine{Store: s.engine.Store.Scratch(), Settings: s.engine.Settings}
}

// loadFixtures loads the files of one account, or all if account is empty, and returns their homes.
func (s *Server) loadFixtures(into *engine.Engine, files []File, account string) (homes []Home, err error) {
	for _, file := range files {
		f, err := fixture.Parse(file.Data, s.apis)
		if err == nil && (account == "" || account == f.Account()) {
			err = f.Load(context.Background(), into)
			homes = append(homes, Home{f.Account(), f.Region})
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Name, err)
		}
	}
	return homes, nil
}
