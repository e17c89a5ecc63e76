package wire

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Route says which requests are those of one REST operation, and how its result is sent.
type Route struct {
	Operation, Method string
	// Path has no final slash. A segment "{Name}" stands for any one, and "{Name+}" for one or more.
	Path string
	// Query holds what the query must have, each as "name" or "name=value". Headers must be present.
	Query, Headers []string

	// Status is the usual one, and Root the element around the members of an XML body.
	Status int
	Root   string
}

// Routes are those of one API, the most specific first.
type Routes []Route

// Match implements REST.
func (routes Routes) Match(method, path string, r Request) (operation string, labels map[string]string, ok bool) {
	labels = map[string]string{}
	for i := range routes {
		route := &routes[i]
		if route.Method == method && route.isSatisfiedBy(r) && matchPath(route.Path, path, labels) {
			return route.Operation, labels, true
		}
		clear(labels)
	}
	return "", nil, false
}

// Status implements REST.
func (routes Routes) Status(operation string, output any) int {
	msg, parent := messageOf(output)
	for _, m := range msg.outside {
		if v, ok := m.in(parent); ok && m.location == InStatus && v.Int() >= http.StatusOK && http.StatusText(int(v.Int())) != "" {
			return int(v.Int())
		}
	}
	return routes.of(operation).Status
}

func (routes Routes) of(operation string) *Route {
	return &routes[slices.IndexFunc(routes, func(route Route) bool { return route.Operation == operation })]
}

func (route *Route) isSatisfiedBy(r Request) bool {
	for _, wanted := range route.Query {
		name, value, hasValue := strings.Cut(wanted, "=")
		if found := r.Form.all(name); len(found) == 0 || hasValue && found[0].value != value {
			return false
		}
	}
	return !slices.ContainsFunc(route.Headers, func(name string) bool { return r.Header.Values(name) == nil })
}

// matchPath fills labels. It cuts the path before it unescapes, so that a label may hold "%2F". Some clients add a final slash.
func matchPath(template, path string, labels map[string]string) bool {
	for template != "" {
		var wanted, segment string
		wanted, template = cutSegment(template)
		name, isLabel := strings.CutPrefix(strings.TrimRight(wanted, "+}"), "{")
		if strings.HasSuffix(wanted, "+}") {
			rest, ok := strings.CutSuffix(path, template) // only literals follow a greedy label
			if !ok {
				return false
			}
			segment, template, path = strings.TrimPrefix(rest, "/"), "", ""
		} else {
			segment, path = cutSegment(path)
		}
		switch value, err := url.PathUnescape(segment); {
		case err != nil || value == "" || !isLabel && value != wanted:
			return false
		case isLabel:
			labels[name] = validText(value)
		}
	}
	return path == "" || path == "/"
}

// cutSegment cuts "/a/b/c" into "a" and "/b/c".
func cutSegment(path string) (segment, rest string) {
	path = strings.TrimPrefix(path, "/")
	if end := strings.IndexByte(path, '/'); end >= 0 {
		return path[:end], path[end:]
	}
	return path, ""
}
