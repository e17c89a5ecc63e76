package fakelbtest

import (
	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/script/fault"
)

// The parts of a fault script. Each field is the script's key of the same name: page_size is PageSize.
type (
	// Script has the fields Seed and Faults.
	Script = fault.Script
	// Fault has Name, Match, After, Times, Probability, For, and either Effect or Sequence.
	Fault = fault.Fault
	// Match has Service, Operation, Except, Account and Region, which are lists of globs, and Input.
	Match = fault.Match
	// Effect has Error, Disconnect, Commit, Truncate, Delay, Jitter, Throttle, Stale, PageSize, Conflict, Provision and Pass.
	Effect = fault.Effect
	// Error has Code, and optionally Message and Status.
	Error = fault.Error
	// Throttle has Burst, PerSecond and PerOperation.
	Throttle = fault.Throttle
	// Provision has Takes and Ends.
	Provision = fault.Provision
	// FaultStatus is an armed [Fault] with Matched, Hits, Pending, UsedUp and Unmet.
	FaultStatus = fault.Status
)

// SetFaults arms faults in place of the present ones. With none, it clears them.
func (s *Server) SetFaults(faults ...Fault) error {
	return s.SetScript(Script{Faults: faults})
}

// SetScript is [Server.SetFaults] with a seed. A script that is refused leaves the old one armed.
func (s *Server) SetScript(script Script) error {
	if err := script.Check(app.APIs()); err != nil {
		return err
	}
	return s.server.Faults.Replace("", &script)
}

// Faults returns the armed faults, with what each has done so far.
func (s *Server) Faults() []FaultStatus {
	return s.server.Faults.List("", s.server.Engine.Store.Clocks())
}

// VerifyFaults is `fakelb faults verify`: its error names each scripted fault that never fired or was not used up.
// It also fails if none is armed.
func (s *Server) VerifyFaults() error {
	return fault.Verify(s.Faults())
}
