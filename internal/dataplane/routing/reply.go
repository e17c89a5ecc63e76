package routing

import (
	"fmt"
	"net/http"
	"strings"
)

// Statuses whose meaning is the load balancer's own.
const (
	StatusTooManyForwards  = 463
	StatusProtocolMismatch = 464
	StatusNoTargets        = http.StatusServiceUnavailable
)

// The limits of a request's head.
const (
	maxLine         = 16 << 10
	maxHeaders      = 64 << 10
	maxForwardedFor = 30
)

// Reply is an answer that a load balancer gives itself.
type Reply struct {
	Status int
	// Phrase follows the status in the status line, if it is not the usual one.
	Phrase string
	Header http.Header
	Body   string
	// Reason is fakelb's account of an error. It is no part of what AWS sends.
	Reason string
}

// Error returns an Application Load Balancer's page for a status.
func Error(status int, reason string) *Reply {
	reply := page(status)
	reply.Reason = reason
	return reply
}

func page(status int) *Reply {
	reply := &Reply{Status: status, Phrase: phrase(status), Header: http.Header{}}
	if reply.Phrase != "" {
		title := fmt.Sprint(status, " ", reply.Phrase)
		reply.Header.Set("Content-Type", "text/html")
		reply.Body = "<html>\r\n<head><title>" + title + "</title></head>\r\n" +
			"<body>\r\n<center><h1>" + title + "</h1></center>\r\n</body>\r\n</html>\r\n"
	}
	if status == http.StatusFound {
		reply.Phrase = "Moved Temporarily" // although its page says Found
	}
	return reply
}

func phrase(status int) string {
	switch status {
	case http.StatusServiceUnavailable:
		return "Service Temporarily Unavailable"
	case http.StatusGatewayTimeout:
		return "Gateway Time-out"
	default:
		return http.StatusText(status)
	}
}

// Screen returns the reply to a request that an Application Load Balancer refuses before any rule sees it, or nil.
func Screen(r *Request) *Reply {
	longest, total := r.headerSizes()
	switch {
	case len(r.Method)+len(r.URI())+len("  HTTP/1.1") > maxLine:
		return Error(http.StatusBadRequest, "the request line is longer than 16 KiB")
	case longest > maxLine:
		return Error(http.StatusBadRequest, "a header is longer than 16 KiB")
	case total > maxHeaders:
		return Error(http.StatusBadRequest, "the headers are longer than 64 KiB")
	case r.Method == http.MethodConnect:
		return Error(http.StatusBadRequest, "a load balancer does not take CONNECT")
	case r.Method == http.MethodTrace:
		return Error(http.StatusMethodNotAllowed, "a load balancer does not take TRACE")
	case strings.Count(forwardedFor(r.Header), ",") >= maxForwardedFor:
		return Error(StatusTooManyForwards, "X-Forwarded-For has more than 30 addresses")
	}
	return nil
}

func (r *Request) headerSizes() (longest, total int) {
	for name, values := range r.Header {
		for _, value := range values {
			size := len(name) + len(": ") + len(value)
			longest, total = max(longest, size), total+size
		}
	}
	return longest, total
}

// ScreenClassic is Screen for the HTTP listeners of a Classic Load Balancer.
func ScreenClassic(r *Request) *Reply {
	switch {
	case r.Method == http.MethodConnect:
		return &Reply{Status: http.StatusBadRequest, Reason: "a load balancer does not take CONNECT"}
	case len(r.Method) > 127:
		return &Reply{Status: http.StatusMethodNotAllowed, Reason: "the method is longer than 127 characters"}
	}
	return nil
}
