package main

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// route is what tells the requests of one REST operation from the others'. It becomes a wire.Route.
type route struct {
	operation, method, path string
	query, headers          []string
}

var (
	label = regexp.MustCompile(`\{[^{}/+]+(\+?)}`)
	// supportedPath has each label as a whole segment, and no label after a greedy one.
	supportedPath = regexp.MustCompile(`^(/(\{}|[^{}/]+))*(/\{\+}(/[^{}/]+)*)?$`)
)

// pattern returns the path without the names of its labels.
func (r *route) pattern() string {
	return label.ReplaceAllString(r.path, "{$1}")
}

// key is the same for routes that match the same requests.
func (r *route) key() string {
	return fmt.Sprint(r.method, " ", r.pattern(), r.query, r.headers)
}

// routes returns the expression of the API's wire.Routes. It has the operations that are not kept too. Without them,
// a request to delete a bucket's CORS rules would pass for one to delete the bucket.
func (g *generator) routes() string {
	var all []*route
	sharing := map[string]int{}
	for _, name := range sortedKeys(g.model.Operations) {
		binding := g.model.Operations[name].HTTP
		path, query, _ := strings.Cut(binding.RequestURI, "?")
		r := &route{operation: name, method: binding.Method, path: strings.TrimSuffix(path, "/")}
		r.query = strings.FieldsFunc(query, func(c rune) bool { return c == '&' })
		if !supportedPath.MatchString(r.pattern()) {
			g.reportf(name, "the URI %s is not supported", binding.RequestURI)
		}
		all = append(all, r)
		sharing[r.key()]++
	}
	distinct := map[string]*route{}
	for _, r := range all {
		if sharing[r.key()] > 1 {
			g.addRequiredMembers(r)
		}
		// S3's model has some operations twice, under an old name and a new one.
		switch other := distinct[r.key()]; {
		case other == nil || !g.config.keepsOperation(other.operation):
			distinct[r.key()] = r
		case g.config.keepsOperation(r.operation):
			g.reportf(r.operation, "its requests cannot be told from those of %s", other.operation)
		}
	}
	all = slices.DeleteFunc(all, func(r *route) bool { return distinct[r.key()] != r })
	slices.SortStableFunc(all, moreSpecificFirst)

	var b strings.Builder
	for _, r := range all {
		b.WriteString(g.routeLiteral(r))
	}
	return "wire.Routes{\n" + b.String() + "}"
}

// addRequiredMembers tells r from the routes of the same method and URI, as CopyObject is told from PutObject.
func (g *generator) addRequiredMembers(r *route) {
	input := g.model.message(g.model.Operations[r.operation].Input)
	for _, name := range input.Required {
		switch member := input.Members[name]; member.Location {
		case "querystring":
			r.query = append(r.query, member.LocationName)
		case "header":
			r.headers = append(r.headers, member.LocationName)
		}
	}
}

// moreSpecificFirst orders by path: a literal segment, then a label, then a greedy label, then the end of the path.
// Of routes with the same path, that which asks the most of the query and the headers comes first.
func moreSpecificFirst(a, b *route) int {
	rank := strings.NewReplacer("{}", "\xfd", "{+}", "\xfe")
	return cmp.Or(
		strings.Compare(rank.Replace(a.pattern())+"\xff", rank.Replace(b.pattern())+"\xff"),
		cmp.Compare(len(b.query)+len(b.headers), len(a.query)+len(a.headers)),
	)
}

func (g *generator) routeLiteral(r *route) string {
	fields := fmt.Sprintf("Operation: %q, Method: %q, Path: %q", r.operation, r.method, r.path)
	if len(r.query) > 0 {
		fields += fmt.Sprintf(", Query: %#v", r.query)
	}
	if len(r.headers) > 0 {
		fields += fmt.Sprintf(", Headers: %#v", r.headers)
	}
	if op := g.model.Operations[r.operation]; g.config.keepsOperation(r.operation) {
		fields += fmt.Sprintf(", Status: %d", cmp.Or(op.HTTP.ResponseCode, http.StatusOK))
		if op.Output != nil && !g.model.isJSON() {
			fields += fmt.Sprintf(", Root: %q", cmp.Or(g.model.syntaxOf(*op.Output).LocationName, op.Output.Shape))
		}
	}
	return "{" + fields + "},\n"
}
