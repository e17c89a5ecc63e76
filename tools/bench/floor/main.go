// Command floor is the least that a Go server can cost. It answers a request for /N with N bytes or, if it is given a
// second address, passes every request on to that.
package main

import (
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"strconv"
)

var zeros [1 << 20]byte

func main() {
	var handler http.Handler = http.HandlerFunc(answer)
	if len(os.Args) > 2 {
		proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: os.Args[2]})
		proxy.Transport = &http.Transport{MaxIdleConnsPerHost: 100}
		handler = proxy
	}
	log.Fatal(http.ListenAndServe(os.Args[1], handler))
}

func answer(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	size, _ := strconv.Atoi(r.URL.Path[1:])
	w.Header().Set("Content-Type", "text/xml")
	w.Header().Set("Content-Length", strconv.Itoa(size))
	_, _ = w.Write(zeros[:size])
}
