// Package admin is fakelb's own API under /_fakelb: its routes, their JSON types, and a Client for them.
package admin

import (
	"fmt"
	"log/slog"
	"net/http"

	"github.com/gorilla/mux"

	"github.com/fakelb/fakelb/internal/dataplane"
	"github.com/fakelb/fakelb/internal/script/fault"
	"github.com/fakelb/fakelb/internal/server/journal"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/engine"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// Prefix starts the path of every route.
const Prefix = "/_fakelb"

// The routes, below Prefix.
const (
	healthPath  = "/health"
	rulesPath   = "/rules"
	faultsPath  = "/faults"
	callsPath   = "/calls"
	statePath   = "/state"
	clockPath   = "/clock"
	explainPath = "/explain"
	targetsPath = "/targets"
)

// Backend is the parts of a server that the routes act on.
type Backend struct {
	Engine  *engine.Engine
	Faults  *fault.Injector
	Journal *journal.Journal
	Plane   *dataplane.Plane
	Log     *slog.Logger

	// APIs and Rules are those of every service, even of one whose calls go upstream.
	APIs  []*call.API
	Rules *rule.Catalog

	// Homes holds the home of each fixture file, as it was at the start.
	Homes []Home
	// ReloadFixtures reads the fixture files again, and loads those of one account, or all if account is empty.
	ReloadFixtures func(into *engine.Engine, account string) error
}

// Route declares the routes on a router for the paths below Prefix.
func (b *Backend) Route(router *mux.Router) {
	const put, post, patch, del = http.MethodPut, http.MethodPost, http.MethodPatch, http.MethodDelete
	get := []string{http.MethodGet, http.MethodHead}

	router.Path(healthPath).Methods(get...).Handler(handler(b.getHealth))
	router.Path(rulesPath).Methods(get...).Handler(handler(b.getRules))

	router.Path(faultsPath).Methods(get...).Handler(handler(b.getFaults))
	router.Path(faultsPath).Methods(put).Handler(b.armFaults(b.Faults.Replace))
	router.Path(faultsPath).Methods(post).Handler(b.armFaults(b.Faults.Append))
	router.Path(faultsPath).Methods(del).Handler(handler(b.deleteFaults))

	router.Path(callsPath).Methods(get...).Handler(handler(b.getCalls))
	router.Path(callsPath).Methods(del).Handler(handler(b.deleteCalls))

	router.Path(statePath).Methods(get...).HandlerFunc(b.getState)
	router.Path(statePath).Methods(put).HandlerFunc(b.putState)
	router.Path(statePath).Methods(del).Handler(handler(b.deleteState))

	router.Path(clockPath).Methods(get...).Handler(handler(b.getClock))
	router.Path(clockPath).Methods(post).Handler(handler(b.postClock))

	router.Path(explainPath).Methods(post).Handler(handler(b.explain))
	router.Path(targetsPath).Methods(get...).Handler(handler(b.getTargets))
	router.Path(targetsPath).Methods(put).Handler(b.changeTargets(b.Plane.ReplaceTargets))
	router.Path(targetsPath).Methods(patch).Handler(b.changeTargets(b.Plane.MergeTargets))

	router.Path("/").Methods(get...).HandlerFunc(serveConsole)
	router.Path("/console/picture").Methods(get...).Handler(handler(b.getPicture))
	router.PathPrefix("/console/").Methods(get...).HandlerFunc(serveConsole)

	router.NewRoute().HandlerFunc(NotFound)
}

// NotFound answers a request that no route takes.
func NotFound(w http.ResponseWriter, r *http.Request) {
	Refuse(w, http.StatusNotFound, fmt.Errorf("there is no route %.20s %.200s", r.Method, r.URL.Path))
}
