package server

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"strings"
	"time"

	"github.com/fakelb/fakelb/internal/aws/secret"
	"github.com/fakelb/fakelb/internal/server/journal"
	"github.com/fakelb/fakelb/internal/server/metrics"
	"github.com/fakelb/fakelb/internal/service/engine"
)

// How much of a client's own text the log and the journal keep. The journal has a refusal whole, as it has the input.
const (
	maxRecordedName    = 100
	maxRecordedMessage = 2000
)

// record tells the journal, the metrics and the log of a call that has been settled, and returns once its reply is due.
// The journal hears before a fault's delay, since others can already see what the call wrote.
func (s *Server) record(ctx context.Context, x *exchange) {
	took := time.Since(x.clocks.Wall)
	entry := x.entry(took)
	id := s.Journal.Add(entry, x.Changes)
	if s.OnCall != nil {
		s.OnCall(entry)
	}
	if entry.Held {
		x.fault.Hold(ctx)
		took = time.Since(x.clocks.Wall)
		s.Journal.Release(x.account, id, milliseconds(took))
	}

	observed := metrics.Call{
		Service: cmp.Or(x.api.Name, metrics.Unknown), Operation: metrics.Unknown, Result: x.result(), Duration: took,
		Rule: entry.Rule, Effects: x.fault.Effects,
	}
	if x.op != nil {
		observed.Operation = x.op.Name
	}
	s.metrics.Observe(observed)
	s.logCall(ctx, x, &entry, took)
}

func (x *exchange) entry(took time.Duration) journal.Entry {
	entry := journal.Entry{
		Time: x.clocks.Now(x.account), Account: x.account, Region: x.region, Service: x.api.Name, Input: x.input,
		Status: x.status, DurationMS: milliseconds(took), Held: x.fault.Wait > 0, Fault: x.fault.Name, Upstream: x.forwarded,
	}
	if x.op != nil {
		entry.Operation = x.op.Name
	} else {
		entry.Service = cmp.Or(x.api.Name, clip(x.signingName, maxRecordedName), metrics.Unknown)
		entry.Operation, entry.Input = clip(x.operation, maxRecordedName), []byte("{}")
	}
	if x.refusal != nil {
		message := strings.Clone(secret.Scrub(x.refusal.Message, x.secrets))
		entry.Error, entry.Rule = &journal.Error{Code: string(x.refusal.Code), Message: message}, x.refusal.Rule
	}
	for _, id := range x.Trusted {
		entry.Trusted = append(entry.Trusted, clip(id, maxRecordedMessage))
	}
	return entry
}

func milliseconds(d time.Duration) float64 {
	return float64(d.Microseconds()) / 1000
}

func (x *exchange) result() metrics.Result {
	switch {
	case x.fault.Fails:
		return metrics.Faulted
	case x.refusal == nil:
		return metrics.OK
	case x.refusal.Rule != "":
		return metrics.Refused
	default:
		return metrics.Failed
	}
}

// logCall writes the call's one line. Refusals are routine, since clients probe for what exists; only one that
// today's AWS would not make is a warning.
func (s *Server) logCall(ctx context.Context, x *exchange, e *journal.Entry, took time.Duration) {
	level := slog.LevelInfo
	var extra []slog.Attr
	if e.Fault != "" {
		extra = append(extra, slog.String("fault", e.Fault))
	}
	if e.Upstream {
		extra = append(extra, slog.Bool("upstream", true))
	}
	if e.Trusted != nil {
		extra = append(extra, slog.String("trusted", clip(strings.Join(e.Trusted, ","), maxRecordedMessage)))
	}
	if e.Error != nil {
		extra = append(extra, slog.String("code", e.Error.Code), slog.String("error", clip(e.Error.Message, maxRecordedMessage)))
	}
	if e.Rule != "" {
		extra = append(extra, slog.String("rule", e.Rule))
		if set, lifted := s.Catalog.LiftedBy(e.Rule); lifted {
			hint := "AWS lifted this rule in November 2022; --rules " + string(set) + " accepts the call"
			level, extra = slog.LevelWarn, append(extra, slog.String("hint", hint))
		}
	}
	if x.result() == metrics.Failed {
		level = slog.LevelError
	}
	if bug, ok := errors.AsType[*engine.Panic](x.err); ok {
		extra = append(extra, slog.String("stack", string(bug.Stack)))
	}
	if !s.Log.Enabled(ctx, level) {
		return
	}
	// Straight to the handler: Logger would also look up the caller, which the line does not show.
	line := slog.NewRecord(x.clocks.Wall, level, "call", 0)
	line.AddAttrs(
		slog.String("operation", e.Service+"."+e.Operation), slog.String("account", e.Account), slog.String("region", e.Region),
		slog.Int("status", e.Status), slog.Duration("took", took.Round(time.Microsecond)),
	)
	line.AddAttrs(extra...)
	_ = s.Log.Handler().Handle(ctx, line) // a log that cannot be written must not fail the call
}

// clip returns a copy of the start of text, so that keeping it does not keep the request.
func clip(text string, limit int) string {
	if len(text) > limit {
		return strings.ToValidUTF8(text[:limit], "") + "…"
	}
	return strings.Clone(text)
}
