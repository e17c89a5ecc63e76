package server

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var (
	foreignHost = requestRules.AddFixed(rule.Rule{
		ID: "request.foreign-host", Code: awserr.AccessDenied, Evidence: rule.Unverified,
		Message: "fakelb does not answer to the name %.260q, since a web page could be behind it; start it with --allow-host NAME to admit it",
	})
	foreignPage = requestRules.AddFixed(rule.Rule{
		ID: "request.foreign-page", Code: awserr.AccessDenied, Evidence: rule.Unverified,
		Message: "fakelb does not answer a browser on behalf of a page of another origin",
	})
)

// checkSender keeps any web page that the user happens to visit from reading or changing the server.
func (s *Server) checkSender(r *http.Request) error {
	// A client that uses fakelb as its proxy names other hosts. No page can choose its browser's proxy.
	throughProxy := r.URL.IsAbs() && isAWSCall(r, nil)
	switch {
	case !throughProxy && !s.hosts.admits(r.Context(), r.Host):
		return foreignHost.Err(hostName(r.Host))
	case isFromForeignPage(r) && !opensConsole(r):
		return foreignPage.Err()
	default:
		return nil
	}
}

// isFromForeignPage goes by the best sign that the browser gives. Unlike http.CrossOriginProtection it spares no
// method, since AWS's query protocol deletes with GET too.
func isFromForeignPage(r *http.Request) bool {
	if site := r.Header.Get("Sec-Fetch-Site"); site != "" {
		return site != "same-origin" && site != "none"
	}
	if page := cmp.Or(r.Header.Get("Origin"), r.Referer()); page != "" {
		u, err := url.Parse(page)
		return err != nil || u.Host != r.Host
	}
	// Over plain HTTP to another machine, a page's image is fetched with none of those. But every browser's name
	// holds this word, and a page can neither change that nor add a signature without its origin being sent.
	return strings.Contains(r.UserAgent(), "Gecko") && r.Header.Get("Authorization") == "" && isAWSCall(r, nil)
}

// opensConsole reports whether r only follows a link to the console, whose page holds no state.
func opensConsole(r *http.Request) bool {
	return r.Method == http.MethodGet && !isAWSCall(r, nil) && slices.Contains([]string{"/", adminPrefix, adminPrefix + "/"}, r.URL.Path)
}

// refuseSender answers in the shape that the route's clients read. The journal does not hear of it, lest a page flood it.
func (s *Server) refuseSender(w http.ResponseWriter, r *http.Request, reason error) {
	x := exchange{signature: signatureOf(r), err: reason}
	x.api = foreignAPI(r, &x)
	x.settle()
	s.log.Warn("request refused", "rule", x.refusal.Rule, "error", x.refusal.Message)
	if isAWSCall(r, nil) {
		x.reply(w)
	} else {
		writeAdminError(w, statusError{errors.New(x.refusal.Message), http.StatusForbidden})
	}
}
