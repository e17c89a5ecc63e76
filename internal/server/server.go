// Package server puts the services behind HTTP: AWS's protocols at the root, and fakelb's own routes beside them.
package server

import (
	"log/slog"
	"net"
	"net/http"
	"os"

	"github.com/gorilla/mux"

	"github.com/fakelb/fakelb/internal/companion/upstream"
	"github.com/fakelb/fakelb/internal/script/fault"
	"github.com/fakelb/fakelb/internal/server/admin"
	"github.com/fakelb/fakelb/internal/server/journal"
	"github.com/fakelb/fakelb/internal/server/metrics"
	"github.com/fakelb/fakelb/internal/service"
	"github.com/fakelb/fakelb/internal/service/engine"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// Parts are what a Server is made of. Package app puts them together.
type Parts struct {
	Engine *engine.Engine
	// Services each have an API.
	Services []service.Definition
	// Upstream, unless it is nil, gets the calls for the services that it serves.
	Upstream *upstream.Emulator
	// Catalog holds the rules of every service.
	Catalog *rule.Catalog

	Faults  *fault.Injector
	Journal *journal.Journal
	Admin   *admin.Backend

	// AllowedHosts are public names by which the server may be addressed all the same.
	AllowedHosts []string
	Log          *slog.Logger
	// DroppedLogLines, if set, counts the lines that Log could not write.
	DroppedLogLines func() int
	// OnCall, if set, is given each call as it enters the journal, without its ID and changes. Calls may come at once.
	OnCall func(journal.Entry)
}

// Server is an http.Handler for all that fakelb's API port answers.
type Server struct {
	Parts

	hosts   hostPolicy
	metrics *metrics.Metrics
	router  *mux.Router
}

// New returns a server that is ready for requests.
func New(parts Parts) *Server {
	s := &Server{Parts: parts, metrics: metrics.New(parts.Engine.Store.Counts, parts.DroppedLogLines)}
	if s.hosts.allowed = parts.AllowedHosts; os.Getenv("KUBERNETES_SERVICE_HOST") != "" {
		s.hosts.lookUp = net.DefaultResolver.LookupHost
	}
	s.router = s.route()
	return s
}

// ServeHTTP implements http.Handler.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.router.ServeHTTP(w, r)
}
