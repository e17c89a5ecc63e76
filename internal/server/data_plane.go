package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"

	"github.com/gorilla/mux"

	"github.com/fakelb/fakelb/internal/dataplane"
	"github.com/fakelb/fakelb/internal/dataplane/probe"
	"github.com/fakelb/fakelb/internal/dataplane/targets"
	"github.com/fakelb/fakelb/internal/dataplane/topology"
	"github.com/fakelb/fakelb/internal/dataplane/waf"
	"github.com/fakelb/fakelb/internal/service/engine"
	"github.com/fakelb/fakelb/internal/service/health"
	"github.com/fakelb/fakelb/internal/wafv2"
)

// TrafficConfig sets up the data plane.
type TrafficConfig struct {
	// Listener takes the traffic of every load balancer. With none, no traffic is carried. The server closes it.
	Listener net.Listener
	// Targets say where registered targets really listen, each as "ID[:PORT]=HOST:PORT".
	Targets []string
	// Dialer, if set, opens every connection to a target in place of the network.
	Dialer func(ctx context.Context, network, address string) (net.Conn, error)
}

// dataPlane is all that acts on a configuration, as opposed to keeping it.
type dataPlane struct {
	health     health.Source
	wafTraffic wafv2.Traffic

	plane    *dataplane.Plane
	prober   *probe.Prober
	listener net.Listener
	port     *dataplane.Port // nil unless there is a listener
}

func newDataPlane(cfg TrafficConfig, e *engine.Engine, log *slog.Logger) (*dataPlane, error) {
	table, err := newTargetTable(cfg)
	if err != nil {
		return nil, fmt.Errorf("--target: %w", err)
	}
	plane := &dataplane.Plane{Config: &topology.Reader{Engine: e}, Targets: table, Recorder: new(waf.Recorder), Log: log}
	prober := probe.New(plane.Config, table, log)
	return &dataPlane{
		health: health.Sources{table, prober}, wafTraffic: plane.Recorder,
		plane: plane, prober: prober, listener: cfg.Listener,
	}, nil
}

func newTargetTable(cfg TrafficConfig) (*targets.Table, error) {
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

// start begins to serve, once the services exist. admin is the router of /_fakelb.
func (d *dataPlane) start(s services, admin *mux.Router) {
	config := d.plane.Config
	config.ELBv2, config.ELB, config.WAFv2 = s.elbv2, s.elb, s.wafv2

	admin.Handle("/explain", adminHandler(d.explain)).Methods(http.MethodPost)
	admin.Handle("/targets", adminHandler(d.listTargets)).Methods(http.MethodGet)
	admin.Handle("/targets", d.changeTargets(d.plane.Targets.Replace)).Methods(http.MethodPut)
	admin.Handle("/targets", d.changeTargets(d.plane.Targets.Merge)).Methods(http.MethodPatch)

	d.prober.Start()
	if d.listener != nil {
		d.port = d.plane.Serve(d.listener)
	}
}

// reset forgets what was learnt from the traffic of one account, or of all if account is empty, and health set by hand.
// The mappings stay, since they describe the user's machine rather than the account.
func (d *dataPlane) reset(account string) {
	d.plane.Reset(account)
	d.prober.Reset(account)
}

func (d *dataPlane) close() error {
	defer d.prober.Close()
	if d.port == nil {
		return nil
	}
	return d.port.Close()
}

func (d *dataPlane) explain(r *http.Request, account string) (any, error) {
	var question dataplane.Question
	if err := readJSON(r, &question); err != nil {
		return nil, err
	}
	explanation, err := d.plane.Explain(r.Context(), account, &question)
	if _, ok := errors.AsType[topology.NotFoundError](err); ok {
		return nil, statusError{err, http.StatusNotFound}
	}
	return explanation, err
}

func (d *dataPlane) listTargets(_ *http.Request, account string) (any, error) {
	return d.plane.Targets.Entries(account), nil
}

func (d *dataPlane) changeTargets(change func(account string, e targets.Entries) error) adminHandler {
	return func(r *http.Request, account string) (any, error) {
		var entries targets.Entries
		if err := readJSON(r, &entries); err != nil {
			return nil, err
		}
		if err := change(account, entries); err != nil {
			return nil, err
		}
		d.prober.Refresh()
		return d.listTargets(r, account)
	}
}
