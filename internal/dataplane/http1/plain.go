package http1

import (
	"net/http"
	"strconv"
	"strings"
)

// appendPlain writes the head that stands in for h before net/http, and returns the length of the body that follows.
// It has one Host, one way to tell the body's length, and no path. That of a flawed request ends the connection.
func (h *Head) appendPlain(b []byte) (_ []byte, length int64) {
	write := func(parts ...string) {
		for _, part := range parts {
			b = append(b, part...)
		}
		b = append(b, "\r\n"...)
	}
	target, host := h.URI().Origin, Field{"Host", h.Get("Host")}
	if strings.ContainsFunc(target, IsControl) || target == "" {
		target = "/"
	}
	if h.Flaw() != nil {
		method := http.MethodGet
		if h.Method == http.MethodHead || h.Method == http.MethodConnect {
			method = h.Method
		}
		if write(method, " ", target, " HTTP/1.1"); host.Valid() {
			write("Host: ", host.Value)
		}
		write("Connection: close\r\n")
		return b, unstated
	}

	write(h.Method, " ", target, " HTTP/1.", strconv.Itoa(min(h.MinorVersion(), 1)))
	hasHost := false
	for _, f := range h.Fields {
		if f.Valid() && !f.Is("Content-Length") && !f.Is("Transfer-Encoding") && (!f.Is("Host") || !hasHost) {
			write(f.Name, ": ", f.Value)
			hasHost = hasHost || f.Is("Host")
		}
	}
	if length, _ = h.bodyLength(); length == chunked {
		write("Transfer-Encoding: chunked")
	} else if length != unstated {
		write("Content-Length: ", strconv.FormatInt(length, 10))
	}
	write()
	return b, length
}
