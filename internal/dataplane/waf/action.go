package waf

import (
	"net/http"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
)

const (
	insertedPrefix = "x-amzn-waf-"

	blockedPage = "<html>\r\n<head><title>403 Forbidden</title></head>\r\n<body>\r\n" +
		"<center><h1>403 Forbidden</h1></center>\r\n</body>\r\n</html>\r\n"
	puzzlePage = "<!DOCTYPE html>\n<title>Human Verification</title>\n" +
		"<p>AWS WAF would run a CAPTCHA or a challenge here. fakelb has none to solve.</p>\n"
)

var contentTypes = map[api.ResponseContentType]string{
	api.ResponseContentTypeTextPlain:       "text/plain",
	api.ResponseContentTypeTextHtml:        "text/html",
	api.ResponseContentTypeApplicationJson: "application/json",
}

// effect is an action with its settings.
type effect struct {
	action   Action
	insert   *api.CustomRequestHandling
	response *api.CustomResponse
}

func effectOf(action *api.RuleAction) effect {
	switch a := opt.Value(action); {
	case a.Block != nil:
		return effect{action: Block, response: a.Block.CustomResponse}
	case a.Count != nil:
		return effect{action: Count, insert: a.Count.CustomRequestHandling}
	case a.Captcha != nil:
		return effect{action: Captcha, insert: a.Captcha.CustomRequestHandling}
	case a.Challenge != nil:
		return effect{action: Challenge, insert: a.Challenge.CustomRequestHandling}
	case a.Monetize != nil:
		return effect{action: Monetize}
	default:
		return effect{action: Allow, insert: opt.Value(a.Allow).CustomRequestHandling}
	}
}

func (e effect) wantsToken() bool { return e.action == Captcha || e.action == Challenge }

// apply carries out an action. bodies are those of the web ACL or group in which it is written.
func (ev *evaluation) apply(e effect, bodies map[string]api.CustomResponseBody) {
	v := &ev.verdict
	for _, h := range opt.Value(e.insert).InsertHeaders {
		v.InsertHeaders = append(v.InsertHeaders, Header{insertedPrefix + h.Name, h.Value})
	}
	switch e.action {
	case Count:
		return
	case Block:
		v.Response = blockResponse(e.response, bodies)
	case Captcha:
		v.Response = ev.puzzleResponse(http.StatusMethodNotAllowed, "captcha")
	case Challenge:
		v.Response = ev.puzzleResponse(http.StatusAccepted, "challenge")
	case Monetize:
		v.Response = &Response{Status: http.StatusPaymentRequired}
	}
	v.Action = e.action
}

// lastOfEachName drops the headers that a later one replaces.
func lastOfEachName(headers []Header) (kept []Header) {
	seen := map[string]bool{}
	for _, h := range slices.Backward(headers) {
		if name := lowercase(h.Name); !seen[name] {
			kept, seen[name] = append(kept, h), true
		}
	}
	slices.Reverse(kept)
	return kept
}

func blockResponse(custom *api.CustomResponse, bodies map[string]api.CustomResponseBody) *Response {
	if custom == nil {
		return (&Response{Status: http.StatusForbidden}).withBody("text/html", blockedPage)
	}
	r := &Response{Status: int(custom.ResponseCode)}
	for _, h := range custom.ResponseHeaders {
		r.Headers = append(r.Headers, Header(h))
	}
	if body, ok := bodies[opt.Value(custom.CustomResponseBodyKey)]; ok {
		return r.withBody(contentTypes[body.ContentType], body.Content)
	}
	return r
}

func (ev *evaluation) puzzleResponse(status int, kind string) *Response {
	r := &Response{Status: status, Headers: []Header{{insertedPrefix + "action", kind}}}
	if strings.Contains(strings.Join(ev.req.header("Accept"), ","), "text/html") {
		return r.withBody("text/html", puzzlePage)
	}
	return r
}

func (r *Response) withBody(contentType, body string) *Response {
	r.Headers, r.Body = append(r.Headers, Header{"Content-Type", contentType}), body
	return r
}
