// Package server puts the services behind HTTP: AWS's protocols at the root, and fakelb's own routes beside them.
package server

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"

	"github.com/gorilla/mux"

	"github.com/fakelb/fakelb/internal/companion/ec2"
	"github.com/fakelb/fakelb/internal/companion/upstream"
	"github.com/fakelb/fakelb/internal/script/fault"
	"github.com/fakelb/fakelb/internal/server/journal"
	"github.com/fakelb/fakelb/internal/server/metrics"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/certificate"
	"github.com/fakelb/fakelb/internal/service/engine"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

// Config sets up a Server. The zero value keeps nothing on disk, has the standard rules and logs nothing.
type Config struct {
	// Data is the path of the database, or empty for none.
	Data     string
	Settings call.Settings
	// Fixtures are loaded, and then Faults armed, in order.
	Fixtures, Faults []File
	// Upstream, if set, gets the calls for services other than ELB and WAF.
	Upstream *url.URL
	Traffic  TrafficConfig
	// AllowedHosts are public names by which the server may be addressed all the same.
	AllowedHosts []string
	Logger       *slog.Logger
	// OnCall, if set, is given each call as it enters the journal, without its ID and changes. Calls may come at once.
	OnCall func(journal.Entry)
}

// File is a user's file, with the name that errors call it by.
type File struct {
	Name string
	Data []byte
	// Path, if set, is where Data can be read again.
	Path string
}

// Server is one fakelb. Many can run in a process, and they share nothing.
type Server struct {
	engine   *engine.Engine
	services services
	apis     []*call.API
	rules    *rule.Catalog
	fixtures []File
	homes    []Home
	hosts    hostPolicy

	faults    fault.Injector
	journal   journal.Journal
	metrics   *metrics.Metrics
	dataPlane *dataPlane
	upstream  *upstream.Emulator // nil without one

	log    *slog.Logger
	onCall func(journal.Entry)
	router *mux.Router
}

// New opens the state and returns a server that is ready for requests. If it fails, it closes the traffic listener.
func New(cfg Config) (*Server, error) {
	s, err := open(cfg)
	if err != nil {
		if cfg.Traffic.Listener != nil {
			err = errors.Join(err, cfg.Traffic.Listener.Close())
		}
		return nil, err
	}
	s.metrics = metrics.New(s.engine.Store.Counts)
	s.connect(cfg.Upstream)
	s.dataPlane.start(s.services, s.route())
	if err := s.loadFixturesAtStart(cfg.Data); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// open checks cfg and opens the state. It starts nothing.
func open(cfg Config) (*Server, error) {
	s := &Server{rules: Rules(), fixtures: cfg.Fixtures, log: cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler)), onCall: cfg.OnCall}
	if s.hosts.allowed = cfg.AllowedHosts; os.Getenv("KUBERNETES_SERVICE_HOST") != "" {
		s.hosts.lookUp = net.DefaultResolver.LookupHost
	}
	cfg.Settings.Policy.Set = cmp.Or(cfg.Settings.Policy.Set, rule.Standard)
	if err := cfg.Settings.Policy.Check(s.rules); err != nil {
		return nil, err
	}
	s.engine = &engine.Engine{Settings: cfg.Settings}
	for _, script := range cfg.Faults {
		if err := s.armAtStart(script); err != nil {
			return nil, fmt.Errorf("%s: %w", script.Name, err)
		}
	}

	var err error
	if s.engine.Store, err = openStore(cfg.Data); err != nil {
		return nil, err
	}
	if s.dataPlane, err = newDataPlane(cfg.Traffic, s.engine, s.log); err != nil {
		return nil, errors.Join(err, s.engine.Store.Close())
	}
	return s, nil
}

func (s *Server) armAtStart(file File) error {
	script, err := fault.Parse(file.Data, APIs())
	if err != nil {
		return err
	}
	_, err = s.appendFaults("", script)
	return err
}

func openStore(path string) (*store.Store, error) {
	if path == "" {
		return store.InMemory(schemas()...), nil
	}
	return store.Open(path, schemas()...)
}

// connect makes the services, with fakelb's own companions around them or else the upstream emulator.
func (s *Server) connect(upstreamURL *url.URL) {
	around := surroundings{
		network: ec2.Directory{}, certificates: certificate.Local{}, health: s.dataPlane.health, wafTraffic: s.dataPlane.wafTraffic,
	}
	if upstreamURL != nil {
		s.upstream = upstream.New(upstreamURL)
		around.network, around.certificates = s.upstream, s.upstream
	}
	s.services = newServices(around)
	s.apis = s.services.apis()
	if upstreamURL == nil {
		s.apis = append(s.apis, companionAPIs()...)
	}
}

// ServeHTTP implements http.Handler.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := s.checkSender(r); err != nil {
		s.refuseSender(w, r, err)
		return
	}
	s.router.ServeHTTP(w, r)
}

// Engine returns the way into the server's state.
func (s *Server) Engine() *engine.Engine {
	return s.engine
}

// APIs returns the services that the server answers itself, bound to their handlers.
func (s *Server) APIs() []*call.API {
	return s.apis
}

// Journal returns the latest calls.
func (s *Server) Journal() *journal.Journal {
	return &s.journal
}

// Close stops the data plane and releases the database. Call it once no request is in progress.
func (s *Server) Close() error {
	if s.upstream != nil {
		defer s.upstream.Close()
	}
	return errors.Join(s.dataPlane.close(), s.engine.Store.Close())
}
