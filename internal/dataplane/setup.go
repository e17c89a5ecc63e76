package dataplane

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"

	"github.com/fakelb/fakelb/internal/dataplane/probe"
	"github.com/fakelb/fakelb/internal/dataplane/targets"
	"github.com/fakelb/fakelb/internal/dataplane/topology"
	"github.com/fakelb/fakelb/internal/dataplane/waf"
	"github.com/fakelb/fakelb/internal/elb"
	"github.com/fakelb/fakelb/internal/elbv2"
	"github.com/fakelb/fakelb/internal/service"
	"github.com/fakelb/fakelb/internal/service/engine"
	"github.com/fakelb/fakelb/internal/service/health"
	"github.com/fakelb/fakelb/internal/service/network"
	"github.com/fakelb/fakelb/internal/wafv2"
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

// New returns a data plane that does nothing before Start. Until then, e needs no store.
func New(cfg Config, e *engine.Engine, instances network.Directory, log *slog.Logger) (*Plane, error) {
	table, err := newTargetTable(cfg)
	if err != nil {
		return nil, fmt.Errorf("--target: %w", err)
	}
	p := &Plane{Config: &topology.Reader{Engine: e}, Targets: table, Recorder: new(waf.Recorder), Log: log, listener: cfg.Listener}
	p.prober = probe.New(p.Config, table, log)
	d := service.Directories{Network: instances, Health: p.Health()}
	p.Config.ELBv2, p.Config.ELB, p.Config.WAFv2 = &elbv2.Service{Directories: d}, &elb.Service{Directories: d}, &wafv2.Service{}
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
	if p.listener != nil {
		p.port = p.Serve(p.listener)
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
	_, ok := errors.AsType[topology.NotFoundError](err)
	return ok
}
