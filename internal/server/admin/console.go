package admin

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/fakelb/fakelb/internal/aws/regions"
	"github.com/fakelb/fakelb/internal/server/console"
)

func serveConsole(w http.ResponseWriter, r *http.Request) {
	if file, ok := console.File(strings.TrimPrefix(r.URL.Path, Prefix)); ok {
		file.ServeHTTP(w, r)
	} else {
		NotFound(w, r)
	}
}

func (b *Backend) getPicture(r *http.Request, account string) (any, error) {
	query := r.URL.Query()
	q := console.Query{Account: account, Region: query.Get("region"), Find: query.Get("find"), Balancer: query.Get("balancer")}
	if q.Region != "" && !regions.IsName(q.Region) {
		return nil, fmt.Errorf("%.40q is not a region", q.Region)
	}
	var err error
	if q.Page, err = strconv.Atoi(cmp.Or(query.Get("page"), "1")); err != nil {
		return nil, fmt.Errorf("page must be a number, not %.40q", query.Get("page"))
	}
	picture, err := console.Draw(r.Context(), b.Plane.Reader, q)
	return picture, storeError(err)
}
