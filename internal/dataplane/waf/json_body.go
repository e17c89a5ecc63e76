package waf

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
)

func jsonField(body string, f *api.JsonBody) field {
	if body == "" {
		return field{}
	}
	root, valid := parseJSON(body)
	if !valid {
		switch f.InvalidFallbackBehavior {
		case api.BodyParsingFallbackBehaviorMatch:
			return field{settled: known(true)}
		case api.BodyParsingFallbackBehaviorNoMatch:
			return field{}
		case api.BodyParsingFallbackBehaviorEvaluateAsString:
			return text(body)
		}
	}
	pointers := f.MatchPattern.IncludedPaths
	if len(pointers) == 0 {
		pointers = []string{""}
	}
	var values []string
	for _, pointer := range pointers {
		if n := root.find(pointer); n != nil {
			values = n.collect(values, f.MatchScope)
		}
	}
	return field{values: values}
}

// jsonNode is a value in a JSON body.
type jsonNode struct {
	name     string // its key or index
	opener   byte   // '{', '[', or 0 for a scalar
	scalar   string
	children []*jsonNode
}

// find follows a JSON pointer. It returns nil if that leads nowhere.
func (n *jsonNode) find(pointer string) *jsonNode {
	for _, step := range strings.Split(pointer, "/")[1:] {
		name := strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")
		i := slices.IndexFunc(n.children, func(c *jsonNode) bool { return c.name == name })
		if i < 0 {
			return nil
		}
		n = n.children[i]
	}
	return n
}

// collect appends the keys and values within n, which do not include its own key.
func (n *jsonNode) collect(found []string, scope api.JsonMatchScope) []string {
	if n.opener == 0 && scope != api.JsonMatchScopeKey {
		return append(found, n.scalar)
	}
	for _, c := range n.children {
		if n.opener == '{' && scope != api.JsonMatchScopeValue {
			found = append(found, c.name)
		}
		found = c.collect(found, scope)
	}
	return found
}

// jsonParser reads JSON as leniently as WAF does, which encoding/json cannot: commas and colons count as white space.
// Its depth is bounded by MaxBody.
type jsonParser struct{ rest string }

var jsonScalar = regexp.MustCompile(`^(?:"(?:[^"\\]|\\.)*"|[\w.+-]+)`)

// parseJSON returns what it could read before the first error.
func parseJSON(body string) (root *jsonNode, valid bool) {
	p, root := &jsonParser{body}, &jsonNode{opener: '{'}
	if c := p.peek(); c != '{' && c != '[' {
		return root, false
	}
	valid = p.value(root)
	p.peek()
	return root, valid && p.rest == ""
}

// peek returns the first byte of the next token, or 0 at the end.
func (p *jsonParser) peek() byte {
	if p.rest = strings.TrimLeft(p.rest, " \t\r\n,:"); p.rest == "" {
		return 0
	}
	return p.rest[0]
}

func (p *jsonParser) value(n *jsonNode) (ok bool) {
	switch c := p.peek(); c {
	case '{':
		n.opener = c
		return p.members(n, '}')
	case '[':
		n.opener = c
		return p.members(n, ']')
	default:
		if n.scalar, ok = p.scalar(); !ok {
			n.opener = '[' // an empty list, so that the key is inspected but no value
		}
		return ok
	}
}

func (p *jsonParser) members(n *jsonNode, closer byte) bool {
	p.rest = p.rest[1:]
	seen := map[string]bool{}
	for p.peek() != closer {
		child := &jsonNode{name: strconv.Itoa(len(n.children))}
		if n.opener == '{' {
			quoted := p.peek() == '"'
			key, ok := p.scalar()
			if !quoted || !ok || seen[key] {
				return false
			}
			child.name, seen[key] = key, true
		}
		n.children = append(n.children, child)
		if !p.value(child) {
			return false
		}
	}
	p.rest = p.rest[1:]
	return true
}

// scalar reads a string, which it decodes, or a number, true, false or null.
func (p *jsonParser) scalar() (value string, ok bool) {
	token := jsonScalar.FindString(p.rest)
	p.rest = p.rest[len(token):]
	if strings.HasPrefix(token, `"`) {
		err := json.Unmarshal([]byte(token), &value)
		return value, err == nil
	}
	return token, json.Valid([]byte(token))
}
