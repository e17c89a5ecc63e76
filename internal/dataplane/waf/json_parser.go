package waf

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// jsonDocument is what could be read of a body before the first error.
type jsonDocument struct {
	root  *jsonNode
	nodes int
	valid bool
	// forgiven says that the parser read past a fault that AWS is not known to forgive.
	forgiven bool
}

// jsonParser reads JSON as leniently as WAF does, which encoding/json cannot. Its depth is bounded by MaxBody.
type jsonParser struct {
	jsonDocument
	rest string
	// strict makes it forgive only what AWS documents: missing commas, and missing or doubled colons.
	strict bool
}

var jsonEscapes = regexp.MustCompile(`(?:\\u[[:xdigit:]]{4}|\\.)+`)

func parseJSON(body string, strict bool) *jsonDocument {
	p := &jsonParser{rest: body, strict: strict}
	p.root = &jsonNode{opener: '{'}
	if p.separator("") && (p.next() == '{' || p.next() == '[') {
		p.valid = p.value(p.root) && p.separator("") && p.rest == ""
	}
	return &p.jsonDocument
}

// next returns the next byte, or 0 at the end.
func (p *jsonParser) next() byte {
	if p.rest == "" {
		return 0
	}
	return p.rest[0]
}

// forgive reports whether to read on past a fault.
func (p *jsonParser) forgive() bool {
	p.forgiven = true
	return !p.strict
}

// separator reads the commas, colons and white space before a token. Apart from white space, they should start longest.
func (p *jsonParser) separator(longest string) (ok bool) {
	for ; strings.IndexByte(" \t\r\n,:", p.next()) >= 0; p.rest = p.rest[1:] {
		if c := p.rest[:1]; c == "," || c == ":" {
			if longest, ok = strings.CutPrefix(longest, c); !ok && !p.forgive() {
				return false
			}
		}
	}
	return true
}

func (p *jsonParser) value(n *jsonNode) (ok bool) {
	p.nodes++
	switch c := p.next(); c {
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
	for comma := ""; ; comma = "," {
		before := p.rest
		if !p.separator(comma) {
			return false
		}
		if p.next() == closer {
			trailingComma := strings.Contains(before[:len(before)-len(p.rest)], ",")
			p.rest = p.rest[1:]
			return !trailingComma || p.forgive()
		}
		child := new(jsonNode)
		if n.opener == '{' {
			quoted := p.next() == '"'
			key, ok := p.scalar()
			if !quoted || !ok || seen[key] || !p.separator("::") {
				return false
			}
			child.name, seen[key] = key, true
		} else {
			child.name = strconv.Itoa(len(n.children))
		}
		n.children = append(n.children, child)
		if !p.value(child) {
			return false
		}
	}
}

// scalar reads a string, which it decodes, or a number, true, false or null.
func (p *jsonParser) scalar() (value string, ok bool) {
	token := p.rest[:scalarLength(p.rest)]
	p.rest = p.rest[len(token):]
	switch {
	case !json.Valid([]byte(token)):
		return "", false
	case token[0] != '"':
		return token, true
	case !utf8.ValidString(token) && !p.forgive():
		return "", false
	}
	if value = token[1 : len(token)-1]; !strings.Contains(value, `\`) {
		return value, true
	}
	// Only the escapes are decoded, since encoding/json would replace bytes that are not UTF-8.
	return jsonEscapes.ReplaceAllStringFunc(value, func(escapes string) (decoded string) {
		_ = json.Unmarshal([]byte(`"`+escapes+`"`), &decoded) // the token is valid
		return decoded
	}), true
}

// scalarLength returns where the string or the word that s starts with ends.
func scalarLength(s string) (n int) {
	if !strings.HasPrefix(s, `"`) {
		for n < len(s) && (isAlphanumeric(s[n]) || strings.IndexByte("_.+-", s[n]) >= 0) {
			n++
		}
		return n
	}
	for n = 1; n < len(s) && s[n] != '"'; n++ {
		if s[n] == '\\' {
			n++
		}
	}
	return min(n+1, len(s))
}
