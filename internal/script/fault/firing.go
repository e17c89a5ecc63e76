package fault

import (
	"context"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/engine"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

// Call is a request that has been decoded, and that a fault may hit.
type Call struct {
	API       *call.API
	Operation *call.Operation
	engine.Caller
	Input  any
	Clocks store.Clocks
}

// Firing is a fault hitting one call. The effects fill it in, and the server goes by it at each stage of the call, without
// knowing them. The zero value holds no reply back and spoils none.
type Firing struct {
	Name string
	// Effects come from a fixed set of names, so they can be metric labels.
	Effects []string
	// Fails says that the client does not get the call's true answer, and NoReply that it gets none at all.
	Fails, NoReply bool
	// Wait is how long the reply is held back.
	Wait time.Duration

	// call is what the handler gets. Effects may change it.
	call Call
	// random is the fault's generator for the account. Only apply may draw from it, so that a seed fixes the draws.
	random *rand.Rand
	// disarmed is closed once the fault is.
	disarmed <-chan struct{}
	// before runs ahead of the handler, and even if that is skipped.
	before      []func(context.Context, *engine.Engine) error
	skipHandler bool
	// refusal, unless it is nil, replaces the handler's answer.
	refusal *Error
	// writers each wrap the writer of the reply.
	writers []func(http.ResponseWriter) http.ResponseWriter
}

// Perform runs the call as the effects have it. The rules supply AWS's words for an error where the script has none.
func (f *Firing) Perform(ctx context.Context, e *engine.Engine, rules *rule.Catalog) (outcome engine.Outcome, err error) {
	for _, act := range f.before {
		if err := act(ctx, e); err != nil {
			return outcome, err
		}
	}
	if !f.skipHandler {
		outcome, err = e.Call(ctx, f.call.Caller, f.call.Operation, f.call.Input)
	}
	if f.refusal != nil {
		err = f.refusal.answer(f, rules)
	}
	return outcome, err
}

// Hold returns once the reply is due, the fault is disarmed, or ctx ends.
func (f *Firing) Hold(ctx context.Context) {
	if f.Wait > 0 {
		select {
		case <-time.After(f.Wait):
		case <-f.disarmed:
		case <-ctx.Done():
		}
	}
}

// Writer returns where the reply is to be written. That may close the connection, by a panic with http.ErrAbortHandler.
func (f *Firing) Writer(w http.ResponseWriter) http.ResponseWriter {
	for _, wrap := range f.writers {
		w = wrap(w)
	}
	return w
}
