package proxy

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/fakelb/fakelb/internal/dataplane/waf"
)

// headRecorder keeps what is read from between requests until the next handler starts. net/http forgets the order of
// headers, which a web ACL can inspect, and drops the Host of a request to a proxy, which rules can.
// The HTTP server's limit on a head bounds it.
type headRecorder struct {
	mu        sync.Mutex
	recording bool
	recorded  []byte
}

func (h *headRecorder) start() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.recording = true
}

func (h *headRecorder) record(p []byte) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.recording {
		h.recorded = append(h.recorded, p...)
	}
}

// take stops recording and returns r's headers as they were sent. It returns none under HTTP/2, or if the
// client sent r before it had the previous reply.
func (h *headRecorder) take(r *http.Request) head {
	h.mu.Lock()
	text := string(h.recorded)
	h.recording, h.recorded = false, nil
	h.mu.Unlock()

	text, _, _ = strings.Cut(text, "\r\n\r\n")
	lines := strings.Split(text, "\r\n")
	if !strings.HasSuffix(lines[0], " "+r.RequestURI+" "+r.Proto) {
		return nil
	}
	var sent head
	for _, line := range lines[1:] {
		name, value, _ := strings.Cut(line, ":")
		sent = append(sent, waf.Header{Name: name, Value: strings.TrimSpace(value)})
	}
	return sent
}

// head is a request's headers in order.
type head []waf.Header

func (h head) host() string {
	for _, header := range h {
		if strings.EqualFold(header.Name, "Host") {
			return header.Value
		}
	}
	return ""
}

// arrange returns every header of r, in the order and spelling of h as far as that has them. The values are
// those that net/http parsed, so a web ACL inspects exactly what is forwarded.
func (h head) arrange(r *http.Request, host string) head {
	rest := maps.Clone(r.Header)
	rest["Host"], rest["Transfer-Encoding"] = []string{host}, r.TransferEncoding
	var arranged head
	for _, header := range h {
		key := http.CanonicalHeaderKey(header.Name)
		if values := rest[key]; len(values) > 0 {
			arranged, rest[key] = append(arranged, waf.Header{Name: header.Name, Value: values[0]}), values[1:]
		}
	}
	for _, name := range slices.Sorted(maps.Keys(rest)) {
		for _, value := range rest[name] {
			arranged = append(arranged, waf.Header{Name: name, Value: value})
		}
	}
	return arranged
}
