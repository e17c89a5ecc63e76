// Package app wires one fakelb together: the store, the services, the data plane and the server in front of them.
package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"

	"github.com/fakelb/fakelb/internal/companion/upstream"
	"github.com/fakelb/fakelb/internal/dataplane"
	"github.com/fakelb/fakelb/internal/script/fault"
	"github.com/fakelb/fakelb/internal/server"
	"github.com/fakelb/fakelb/internal/server/admin"
	"github.com/fakelb/fakelb/internal/server/journal"
	"github.com/fakelb/fakelb/internal/service"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/engine"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

// Config sets up an App. The zero value keeps nothing on disk, has the standard rules and logs nothing.
type Config struct {
	// Data is the path of the database, or empty for none.
	Data     string
	Settings call.Settings
	// Fixtures are loaded, and Faults armed, in order.
	Fixtures, Faults []File
	// Upstream, if set, gets the calls for the services in UpstreamOnly, or else for all but ELB and WAF.
	Upstream     *url.URL
	UpstreamOnly []string
	Traffic      dataplane.Config
	Logger       *slog.Logger
	// AllowedHosts, DroppedLogLines and OnCall are as in server.Parts.
	AllowedHosts    []string
	DroppedLogLines func() int
	OnCall          func(journal.Entry)
	// OnRefusal is as in engine.Engine.
	OnRefusal func(context.Context, engine.Refusal)
}

// ChooseUpstream returns which services go to the upstream emulator, or what is wrong with UpstreamOnly.
func (cfg *Config) ChooseUpstream() (upstream.Choice, error) {
	switch {
	case cfg.Upstream != nil:
		return upstream.Choose(cfg.UpstreamOnly, withAPI(services(service.Directories{}, nil)))
	case len(cfg.UpstreamOnly) > 0:
		return upstream.Choice{}, errors.New("--upstream-only needs --upstream URL")
	default:
		return upstream.Choice{}, nil
	}
}

// File is a user's file, with the name that errors call it by.
type File struct {
	Name string
	Data []byte
	// Path, if set, is where Data can be read again.
	Path string
}

// App is one fakelb. Many can run in a process, and they share nothing.
type App struct {
	*server.Server

	plane *dataplane.Plane
}

// New opens the state and returns a fakelb that is ready for requests. If it fails, it closes the traffic listener.
func New(cfg Config) (*App, error) {
	a, err := open(cfg)
	if err != nil {
		if cfg.Traffic.Listener != nil {
			err = errors.Join(err, cfg.Traffic.Listener.Close())
		}
		return nil, err
	}
	a.plane.Start()
	files := fixtureFiles{files: cfg.Fixtures, apis: a.APIs()}
	a.Admin.ReloadFixtures = files.reload
	if a.Admin.Homes, err = files.loadAtStart(a.Engine, cfg.Data); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	for _, account := range a.Engine.Store.DamagedAccounts() {
		a.Log.Warn(store.DamageAdvice(account))
	}
	return a, nil
}

// open starts nothing, and opens the database last, so that a mistake in cfg creates no file.
func open(cfg Config) (*App, error) {
	cfg.Settings.Policy.Set = cmp.Or(cfg.Settings.Policy.Set, rule.Standard)
	p := server.Parts{
		Engine: &engine.Engine{Settings: cfg.Settings, OnRefusal: cfg.OnRefusal},
		Faults: new(fault.Injector), Journal: new(journal.Journal),
		AllowedHosts: cfg.AllowedHosts, Log: cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler)), OnCall: cfg.OnCall,
		DroppedLogLines: cfg.DroppedLogLines,
	}
	directories := ownDirectories()
	choice, err := cfg.ChooseUpstream()
	if err != nil {
		return nil, err
	}
	if cfg.Upstream != nil {
		p.Upstream = upstream.New(cfg.Upstream, choice)
		if directories.Certificates = p.Upstream; choice.Serves("ec2") {
			directories.Network = p.Upstream
		}
	}
	plane, err := dataplane.New(cfg.Traffic, p.Engine, directories, p.Log)
	if err != nil {
		return nil, err
	}
	directories.Health = plane.Health()

	all := services(directories, plane.Recorder)
	p.Catalog = rule.Join(collect(all, rulesOf)...)
	p.Services = withAPI(all)
	for _, d := range p.Services {
		if p.Upstream != nil && choice.Serves(d.API.SigningName) {
			p.Engine.Settings.Upstream = append(p.Engine.Settings.Upstream, d.API.Name)
		}
	}
	p.Admin = &admin.Backend{
		Engine: p.Engine, Faults: p.Faults, Journal: p.Journal, Plane: plane, Log: p.Log, APIs: collect(all, apiOf), Rules: p.Catalog,
	}
	if err := cfg.Settings.Policy.Check(p.Catalog); err != nil {
		return nil, err
	}
	for _, script := range cfg.Faults {
		if _, err := p.Admin.Arm("", script.Data, p.Faults.Append); err != nil {
			return nil, fmt.Errorf("%s: %w", script.Name, err)
		}
	}
	if p.Engine.Store, err = openStore(cfg.Data, collect(all, tablesOf)); err != nil {
		return nil, err
	}
	p.Engine.Store.Log = p.Log
	return &App{server.New(p), plane}, nil
}

func openStore(path string, schemas []*store.Schema) (*store.Store, error) {
	if path == "" {
		return store.InMemory(schemas...), nil
	}
	return store.Open(path, schemas...)
}

// APIs returns those that the app answers itself, at least in part, bound to their handlers.
func (a *App) APIs() []*call.API {
	return collect(a.Services, func(d service.Definition) *call.API {
		if a.Engine.Settings.IsUpstream(d.API.Name) && d.KeepsFromUpstream == nil {
			return nil
		}
		return d.API
	})
}

// Close stops the data plane and releases the database. Call it once no request is in progress.
func (a *App) Close() error {
	if a.Upstream != nil {
		defer a.Upstream.Close()
	}
	return errors.Join(a.plane.Close(), a.Engine.Store.Close())
}
