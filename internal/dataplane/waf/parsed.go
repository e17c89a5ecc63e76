package waf

import "strings"

// parsed holds the parts of a request that have been read so far. Each is read once, however many rules ask for it.
type parsed struct {
	body        string
	cookies     []Header
	haveCookies bool
	token       *bool
	json        map[bool]*jsonDocument // by whether it was read strictly
	arguments   map[string][]Header    // by the query string, as pre-parse transformations left it
	forwarded   map[string][]hop       // by the name of the header
	transformed map[transformInput]string
}

func (ev *evaluation) inspectedBody() string {
	if ev.parsed.body == "" {
		ev.parsed.body = string(ev.req.Body[:min(len(ev.req.Body), MaxBody)])
	}
	return ev.parsed.body
}

func (ev *evaluation) cookies() []Header {
	if p := &ev.parsed; !p.haveCookies {
		p.cookies, p.haveCookies = splitPairs(strings.Join(ev.req.header("Cookie"), ";"), ";"), true
	}
	return ev.parsed.cookies
}

// hasToken reports whether the request claims to have passed a CAPTCHA or a challenge.
func (ev *evaluation) hasToken() bool {
	if ev.parsed.token == nil {
		ev.parsed.token = new(ev.req.header("X-Aws-Waf-Token") != nil || valuesOf(ev.cookies(), "aws-waf-token", sameCase) != nil)
	}
	return *ev.parsed.token
}

// remember stores a value in a map, which it makes if need be.
func remember[K comparable, V any](m *map[K]V, key K, value V) V {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
	return value
}
