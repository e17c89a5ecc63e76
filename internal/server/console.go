package server

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/gorilla/mux"

	"github.com/fakelb/fakelb/internal/aws/regions"
	"github.com/fakelb/fakelb/internal/server/console"
)

// routeConsole adds the console's routes to those under /_fakelb.
func (s *Server) routeConsole(admin *mux.Router) {
	admin.MatcherFunc(func(r *http.Request, match *mux.RouteMatch) (ok bool) {
		switch path := strings.TrimPrefix(r.URL.Path, adminPrefix); {
		case r.Method != http.MethodGet && r.Method != http.MethodHead:
			return false
		case path == "/console/picture":
			match.Handler, ok = adminHandler(s.getPicture), true
		default:
			match.Handler, ok = console.File(path)
		}
		return ok
	})
}

func (s *Server) getPicture(r *http.Request, account string) (any, error) {
	query := r.URL.Query()
	q := console.Query{Account: account, Region: query.Get("region"), Find: query.Get("find")}
	if q.Region != "" && !regions.IsName(q.Region) {
		return nil, fmt.Errorf("%.40q is not a region", q.Region)
	}
	var err error
	if q.Page, err = strconv.Atoi(cmp.Or(query.Get("page"), "1")); err != nil {
		return nil, fmt.Errorf("page must be a number, not %.40q", query.Get("page"))
	}
	picture, err := console.Draw(r.Context(), s.dataPlane.plane.Config, q)
	if err != nil {
		return nil, statusError{err, http.StatusInternalServerError}
	}
	return picture, nil
}
