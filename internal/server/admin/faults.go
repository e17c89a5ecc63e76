package admin

import (
	"net/http"

	"github.com/fakelb/fakelb/internal/script/fault"
	"github.com/fakelb/fakelb/internal/script/yamlfile"
)

// FaultList is the reply of every route of /_fakelb/faults.
type FaultList struct {
	Faults []fault.Status `json:"faults"`
	// Hints name the likely slips in a script that was just armed.
	Hints []string `json:"hints,omitzero"`
}

func (b *Backend) getFaults(_ *http.Request, account string) (any, error) {
	return b.faultList(account), nil
}

func (b *Backend) faultList(account string) FaultList {
	return FaultList{Faults: b.Faults.List(account, b.Engine.Store.Clocks())}
}

// armer is a fault.Injector's Replace or Append.
type armer = func(account string, script *fault.Script) error

// Arm gives the script in text to arm, and logs and returns its hints. A bad script changes nothing.
func (b *Backend) Arm(account string, text []byte, arm armer) (hints []string, err error) {
	script, err := fault.Parse(text, b.APIs)
	if err != nil {
		return nil, err
	}
	hints = script.Hints(b.APIs, b.Rules)
	for _, hint := range hints {
		b.Log.Warn("fault script", "hint", hint)
	}
	return hints, arm(account, script)
}

func (b *Backend) armFaults(arm armer) handler {
	return func(r *http.Request, account string) (any, error) {
		body, err := readBody(r, yamlfile.MaxBytes)
		if err != nil {
			return nil, err
		}
		hints, err := b.Arm(account, body, arm)
		if err != nil {
			return nil, err
		}
		list := b.faultList(account)
		list.Hints = hints
		return list, nil
	}
}

func (b *Backend) deleteFaults(r *http.Request, account string) (any, error) {
	if err := b.Faults.Replace(account, &fault.Script{}); err != nil {
		return nil, err
	}
	return b.getFaults(r, account)
}
