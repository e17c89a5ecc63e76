package fakelbtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
)

// inProcess takes the admin client's requests straight to the server. With no network between them, the routes that
// only read memory cannot fail, and still answer after Close.
type inProcess struct {
	server http.Handler
}

func (p inProcess) RoundTrip(r *http.Request) (*http.Response, error) {
	reply := httptest.NewRecorder()
	p.server.ServeHTTP(reply, r)
	return reply.Result(), nil
}

// must is for the results of those routes.
func must[T any](result T, err error) T {
	if err != nil {
		panic(fmt.Sprintf("fakelbtest has a bug: %v", err))
	}
	return result
}

// convert returns a route's reply in this package's own types, which have the same JSON.
func convert[T any](reply any) (own T) {
	err := json.Unmarshal(must(json.Marshal(reply)), &own)
	return must(own, err)
}
