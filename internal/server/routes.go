package server

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/gorilla/mux"
)

const (
	adminPrefix = "/_fakelb"
	metricsPath = "/metrics"
)

// route builds the router, and returns the part of it under /_fakelb for the data plane to add to.
func (s *Server) route() *mux.Router {
	s.router = mux.NewRouter().SkipClean(true) // an S3 key for the upstream may hold "//"
	s.router.MatcherFunc(isAWSCall).HandlerFunc(s.serveAWS)
	s.router.Path(metricsPath).Handler(s.metrics)
	toConsole := http.RedirectHandler(adminPrefix+"/", http.StatusFound)
	s.router.Path("/").Handler(toConsole)
	s.router.Path(adminPrefix).Handler(toConsole)

	admin := s.router.PathPrefix(adminPrefix).Subrouter()
	for _, route := range []struct {
		method, path string
		handler      adminHandler
	}{
		{http.MethodGet, "/health", s.getHealth},
		{http.MethodGet, "/rules", s.getRules},
		{http.MethodGet, "/faults", s.getFaults},
		{http.MethodPut, "/faults", s.armFaults(s.ReplaceFaults)},
		{http.MethodPost, "/faults", s.armFaults(s.appendFaults)},
		{http.MethodDelete, "/faults", s.deleteFaults},
		{http.MethodGet, "/calls", s.getCalls},
		{http.MethodDelete, "/calls", s.deleteCalls},
		{http.MethodGet, "/state", s.getState},
		{http.MethodDelete, "/state", s.deleteState},
		{http.MethodGet, "/clock", s.getClock},
		{http.MethodPost, "/clock", s.postClock},
	} {
		admin.MatcherFunc(isRoute(route.method, route.path)).Handler(route.handler)
	}
	admin.MatcherFunc(isRoute(http.MethodPut, "/state")).Handler(awaitImport(adminHandler(s.putState)))
	s.routeConsole(admin)

	s.router.NotFoundHandler = adminHandler(noSuchRoute)
	s.router.MethodNotAllowedHandler = s.router.NotFoundHandler
	return admin
}

// isRoute stands in for Path and Methods, which would compile a regular expression for each route at every start.
func isRoute(method, path string) mux.MatcherFunc {
	return func(r *http.Request, _ *mux.RouteMatch) bool {
		return r.URL.Path == adminPrefix+path && (r.Method == method || r.Method == http.MethodHead && method == http.MethodGet)
	}
}

// isAWSCall matches all but fakelb's own routes and a browser's visit to the root.
func isAWSCall(r *http.Request, _ *mux.RouteMatch) bool {
	switch r.URL.Path {
	case "/":
		return r.Method != http.MethodGet || r.URL.RawQuery != "" || !strings.Contains(r.Header.Get("Accept"), "text/html")
	case metricsPath, "/favicon.ico": // which are also fine names for an S3 bucket
		return strings.HasPrefix(r.Header.Get("Authorization"), "AWS")
	default:
		return !strings.HasPrefix(r.URL.Path, adminPrefix)
	}
}

func noSuchRoute(r *http.Request, _ string) (any, error) {
	return nil, statusError{fmt.Errorf("there is no route %.20s %.200s", r.Method, r.URL.Path), http.StatusNotFound}
}
