// Command floor is the least that a Go server can cost. It answers a request for /N with N bytes.
package main

import (
	"io"
	"log"
	"net/http"
	"os"
	"strconv"
)

var zeros [1 << 20]byte

func main() {
	log.Fatal(http.ListenAndServe(os.Args[1], http.HandlerFunc(answer)))
}

func answer(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	size, _ := strconv.Atoi(r.URL.Path[1:])
	w.Header().Set("Content-Type", "text/xml")
	w.Header().Set("Content-Length", strconv.Itoa(size))
	_, _ = w.Write(zeros[:size])
}
