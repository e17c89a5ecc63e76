package upstream

import (
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/store"
)

// seen holds the IDs and ARNs that a write has found in the emulator. Once gone from there, they are not taken on trust.
var seen = store.Global[struct{}](&Tables, "upstream/seen").Bookkeeping()

// settled reports whether the outcome of looking for an ID in the emulator is final, and remembers one that was found.
func settled(c *call.Context, id string, found bool) bool {
	_, before := seen.Get(c.Tx, id)
	if found && !before && c.Tx.Writable() {
		seen.Put(c.Tx, id, &struct{}{})
	}
	return found || before
}
