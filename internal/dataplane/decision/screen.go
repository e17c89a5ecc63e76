package decision

import (
	"errors"
	"fmt"
	"net/http"
	"net/netip"

	"github.com/fakelb/fakelb/internal/dataplane/desync"
	"github.com/fakelb/fakelb/internal/dataplane/doubt"
	"github.com/fakelb/fakelb/internal/dataplane/http1"
	"github.com/fakelb/fakelb/internal/dataplane/lookup"
	"github.com/fakelb/fakelb/internal/dataplane/routing"
	"github.com/fakelb/fakelb/internal/service/view"
)

const desyncDoubt = "desync-mitigation"

// screen returns the reply to a request that the load balancer refuses before its web ACL or a rule sees it, or nil.
func screen(d *Decision, l *view.Listener, r *Request) *routing.Reply {
	if r.Head != nil {
		if status, reason := screenHead(d, l, r.Head); status != 0 {
			if d.Closes = true; l.Balancer.Kind == view.Application {
				return routing.Error(status, reason)
			}
			return &routing.Reply{Status: status, Reason: reason}
		}
	}
	switch {
	case l.Protocol.IsTLS() && !r.TLS:
		return routing.Error(http.StatusBadRequest, "the request is not encrypted, and the listener is "+string(l.Protocol))
	case !l.Protocol.IsHTTP():
		return nil
	case l.Balancer.Kind == view.Classic:
		return routing.ScreenClassic(&r.Request)
	default:
		return routing.Screen(&r.Request)
	}
}

// screenHead is desync mitigation. It returns the status of a refusal, or 0.
func screenHead(d *Decision, l *view.Listener, h *http1.Head) (status int, reason string) {
	finding, flaw := desync.Classify(h), h.Flaw()
	if l.Protocol.IsHTTP() && !h.Truncated {
		if finding.Blocks(l.DesyncMode) {
			reason = fmt.Sprintf("desync mitigation mode %s: the request is %s (%s)", l.DesyncMode, finding.Class, finding.Reason)
			return http.StatusBadRequest, reason
		}
		d.Closes = finding.Closes(l.DesyncMode)
	}
	switch {
	case errors.Is(flaw, http1.ErrEncoding):
		return http.StatusNotImplemented, flaw.Error()
	case flaw != nil && finding.Class != desync.Compliant && !h.Truncated:
		d.Doubts.Add(desyncDoubt, "AWS may pass this request (%s), which fakelb cannot carry", finding.Reason)
		fallthrough
	case flaw != nil:
		return http.StatusBadRequest, flaw.Error()
	case finding.Class != desync.Compliant && !l.Headers.DropInvalid:
		for _, f := range h.Fields {
			if !f.Valid() && f != (http1.Field{}) {
				d.Doubts.Add(desyncDoubt, "AWS may pass on the header %.60q, which fakelb drops", f.Name)
				break
			}
		}
	}
	return 0, ""
}

// checkSecurityGroups refuses nothing, since fakelb cannot know from where a client would come on AWS.
func checkSecurityGroups(d *Decision, to *lookup.Destination, client netip.Addr) {
	if client.IsLoopback() {
		client = netip.Addr{}
	}
	if to.IsShutTo(client) {
		d.Doubts.Add("security-groups", "no security group of the load balancer lets this client in on port %d", to.Port)
	}
}

// NoteUnheeded adds the doubts about a target group to which a request may go.
func NoteUnheeded(doubts *doubt.List, g *view.Group) {
	for _, key := range g.Unheeded {
		doubts.Add(key, "fakelb does not act on this attribute of the target group %s", g.Name)
	}
}
