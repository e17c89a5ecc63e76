package fakelbtest

import (
	"bytes"
	"context"
	"time"
)

// Now returns the server's time.
func (s *Server) Now() time.Time {
	client := s.admin
	client.Account = Account
	return must(client.Clock(context.Background())).Now
}

// Advance moves every account's clock forward, past provisioning, draining, lags or throttling.
func (s *Server) Advance(by time.Duration) error {
	_, err := s.admin.AdvanceClock(context.Background(), by)
	return err
}

// Reset deletes every resource. The faults, the journal and the clock stay as they are.
func (s *Server) Reset() error {
	_, err := s.admin.Reset(context.Background(), false)
	return err
}

// Export is `fakelb state export`: the resources of every account as JSON, with whatever secrets they hold.
func (s *Server) Export() ([]byte, error) {
	var export bytes.Buffer
	if _, err := s.admin.Export(context.Background(), &export); err != nil { // it names any damaged accounts itself
		return nil, err
	}
	return export.Bytes(), nil
}

// Import is `fakelb state import`: it replaces the resources with those of an export, all of them or none.
func (s *Server) Import(export []byte) error {
	_, err := s.admin.Import(context.Background(), bytes.NewReader(export))
	return err
}
