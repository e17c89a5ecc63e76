// Package dataplane explains what a load balancer would do with a request, and does it.
//
// It reads the configuration only through the services' views, one snapshot for each request. They know it only as
// a health.Source and as the record of what web ACLs have seen.
package dataplane

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"

	"github.com/fakelb/fakelb/internal/dataplane/decision"
	"github.com/fakelb/fakelb/internal/dataplane/lookup"
	"github.com/fakelb/fakelb/internal/dataplane/probe"
	"github.com/fakelb/fakelb/internal/dataplane/proxy"
	"github.com/fakelb/fakelb/internal/dataplane/targets"
	"github.com/fakelb/fakelb/internal/dataplane/token"
	"github.com/fakelb/fakelb/internal/dataplane/waf"
	"github.com/fakelb/fakelb/internal/service"
	"github.com/fakelb/fakelb/internal/service/engine"
	"github.com/fakelb/fakelb/internal/service/health"
)

// Config sets up the data plane.
type Config struct {
	// Listener takes the traffic of every load balancer. With none, no traffic is carried. Close closes it.
	Listener net.Listener
	// Targets say where registered targets really listen, each as "ID[:PORT]=HOST:PORT".
	Targets []string
	// Dialer, if set, opens every connection to a target in place of the network.
	Dialer func(ctx context.Context, network, address string) (net.Conn, error)
}

// Plane holds what explanations and real traffic share.
type Plane struct {
	Reader   *lookup.Reader
	Targets  *targets.Table
	Recorder *waf.Recorder

	decisions *decision.Maker
	prober    *probe.Prober
	port      *proxy.Port // nil unless there is a listener
}

// New returns a data plane that does nothing before Start. Until then, e needs no store.
func New(cfg Config, e *engine.Engine, directories service.Directories, log *slog.Logger) (*Plane, error) {
	table, err := newTargetTable(cfg)
	if err != nil {
		return nil, fmt.Errorf("--target: %w", err)
	}
	p := &Plane{
		Reader: &lookup.Reader{Engine: e, Directories: directories}, Targets: table, Recorder: new(waf.Recorder),
		decisions: &decision.Maker{Keyring: token.Keyring{Targets: table}},
	}
	p.prober = probe.New(p.Reader, table, log)
	p.Reader.Directories.Health = p.Health()
	if cfg.Listener != nil {
		p.port = &proxy.Port{Listener: cfg.Listener, Reader: p.Reader, Decisions: p.decisions, Targets: table, Recorder: p.Recorder, Log: log}
	}
	return p, nil
}

func newTargetTable(cfg Config) (*targets.Table, error) {
	table := &targets.Table{Dialer: cfg.Dialer}
	if cfg.Listener != nil {
		table.Own = cfg.Listener.Addr()
	}
	var entries targets.Entries
	for _, text := range cfg.Targets {
		mapping, err := targets.ParseMapping(text)
		if err != nil {
			return nil, err
		}
		entries.Mappings = append(entries.Mappings, mapping)
	}
	return table, table.Replace("", entries)
}

// Start begins to probe targets and to carry traffic.
func (p *Plane) Start() {
	p.prober.Start()
	if p.port != nil {
		p.port.Start()
	}
}

// Close undoes Start.
func (p *Plane) Close() error {
	defer p.prober.Close()
	if p.port == nil {
		return nil
	}
	return p.port.Close()
}

// Health returns what users and probes have found out about targets.
func (p *Plane) Health() health.Source {
	return health.Sources{p.Targets, p.prober}
}

// Reset forgets the traffic and the hand-set health of one account, or of all if account is empty.
// The mappings stay, since they describe the user's machine rather than the account.
func (p *Plane) Reset(account string) {
	p.Targets.ClearHealth(account)
	p.Recorder.Reset(account)
	p.prober.Reset(account)
	p.decisions.Keyring.Reset(account)
	if p.port != nil {
		p.port.Reset(account)
	}
}

// ReplaceTargets puts entries in the place of those of one account, or of all if account is empty.
func (p *Plane) ReplaceTargets(account string, entries targets.Entries) error {
	defer p.prober.Refresh()
	return p.Targets.Replace(account, entries)
}

// MergeTargets is ReplaceTargets, but keeps the entries for other targets.
func (p *Plane) MergeTargets(account string, entries targets.Entries) error {
	defer p.prober.Refresh()
	return p.Targets.Merge(account, entries)
}

// IsNotFound reports whether an error of Explain says that there is no such load balancer or listener.
func IsNotFound(err error) bool {
	_, ok := errors.AsType[lookup.NotFoundError](err)
	return ok
}
