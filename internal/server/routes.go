package server

import (
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/gorilla/mux"

	"github.com/fakelb/fakelb/internal/server/admin"
)

// route declares fakelb's own routes. Whatever they leave is an AWS call.
func (s *Server) route() *mux.Router {
	router := mux.NewRouter().SkipClean(true) // an S3 key for the upstream may hold "//"

	aws := s.guardAWSCall(http.HandlerFunc(s.serveAWS))
	router.MatcherFunc(isPostToRoot).Handler(aws) // first, since nearly every request is one

	own := router.NewRoute().Subrouter()
	own.Use(s.guardOwnRoute)
	own.Path("/").Methods(http.MethodGet, http.MethodHead).MatcherFunc(isBrowsersVisit).HandlerFunc(toConsole)
	own.Path("/metrics").MatcherFunc(isUnsigned).Handler(s.metrics)
	own.Path("/favicon.ico").MatcherFunc(isUnsigned).HandlerFunc(admin.NotFound)
	own.Path(admin.Prefix).HandlerFunc(toConsole)
	adminRouter := sync.OnceValue(s.routeAdmin) // compiling its routes would add to every start
	own.PathPrefix(admin.Prefix).HandlerFunc(func(w http.ResponseWriter, r *http.Request) { adminRouter().ServeHTTP(w, r) })

	router.NewRoute().Handler(aws)
	return router
}

func (s *Server) routeAdmin() *mux.Router {
	router := mux.NewRouter().SkipClean(true)
	s.Admin.Route(router.PathPrefix(admin.Prefix).Subrouter())
	return router
}

// isPostToRoot spares a call the regular expression that Path would run twice.
func isPostToRoot(r *http.Request, _ *mux.RouteMatch) bool {
	return r.Method == http.MethodPost && r.URL.Path == "/"
}

// toConsole keeps the query, which says what the console is to show.
func toConsole(w http.ResponseWriter, r *http.Request) {
	http.Redirect(w, r, (&url.URL{Path: admin.Prefix + "/", RawQuery: r.URL.RawQuery}).String(), http.StatusFound)
}

// isBrowsersVisit leaves a query that is not the console's to AWS's query protocol.
func isBrowsersVisit(r *http.Request, _ *mux.RouteMatch) bool {
	return (r.URL.RawQuery == "" || r.URL.Query().Has("account")) && strings.Contains(r.Header.Get("Accept"), "text/html")
}

// isUnsigned tells fakelb's own paths from S3 buckets of the same names.
func isUnsigned(r *http.Request, _ *mux.RouteMatch) bool {
	return !strings.HasPrefix(r.Header.Get("Authorization"), "AWS")
}
