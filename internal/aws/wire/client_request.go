package wire

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"time"
)

// Outgoing is a call as a client sends it, before it is signed.
type Outgoing struct {
	Method string
	// Path is escaped.
	Path   string
	Query  url.Values
	Header http.Header
	Body   []byte
}

// NewOutgoing encodes an input. The selector is the API's. Of a REST operation's members, those in a body are not sent,
// since fakelb is a client only to read.
func NewOutgoing(p Protocol, selector, operation string, input any) Outgoing {
	out := Outgoing{Method: http.MethodPost, Path: "/", Query: url.Values{}, Header: http.Header{}}
	v := reflect.ValueOf(input).Elem()
	switch p := p.(type) {
	case JSON:
		out.Header.Set("Content-Type", p.ContentType())
		out.Header.Set("X-Amz-Target", strings.TrimSuffix(selector, ".")+"."+operation)
		out.Body = appendObject(nil, structureOf(v.Type()), v)
	case interface{ of(string) *Route }:
		if _, ok := p.(RESTJSON); ok {
			out.Header.Set("Accept", "application/json") // without which API Gateway answers in HAL
		}
		out.follow(p.of(operation), input)
	default:
		_, flat := p.(EC2)
		form := formEncoder{url.Values{"Action": {operation}, "Version": {selector}}, flat}
		form.members("", structureOf(v.Type()), v)
		out.Header.Set("Content-Type", "application/x-www-form-urlencoded; charset=utf-8")
		out.Body = []byte(form.Encode())
	}
	return out
}

func (out *Outgoing) follow(route *Route, input any) {
	out.Method, out.Path = route.Method, cmp.Or(route.Path, "/")
	for _, wanted := range route.Query {
		name, value, _ := strings.Cut(wanted, "=")
		out.Query.Set(name, value)
	}
	msg, parent := messageOf(input)
	for _, m := range msg.outside {
		v, ok := m.in(parent)
		if !ok {
			continue
		}
		switch m.location {
		case InPath:
			label := strings.ReplaceAll(url.QueryEscape(v.String()), "+", "%20")
			out.Path = strings.NewReplacer("{"+m.param+"}", label, "{"+m.param+"+}", strings.ReplaceAll(label, "%2F", "/")).Replace(out.Path)
		case InHeader:
			out.Header.Set(m.param, m.formatHeader(v))
		case InQuery:
			if out.Query.Del(m.param); m.kind != listKind {
				out.Query.Add(m.param, scalarText(m.kind, v))
				continue
			}
			for _, item := range v.Seq2() {
				out.Query.Add(m.param, scalarText(m.item.kind, item))
			}
		}
	}
}

// formEncoder is the reverse of formValue.
type formEncoder struct {
	url.Values
	flat bool
}

func (f formEncoder) members(prefix string, s *structure, parent reflect.Value) {
	for m, v := range s.present(parent) {
		f.value(prefix+m.param, &m.shape, v)
	}
}

func (f formEncoder) value(name string, s *shape, v reflect.Value) {
	switch s.kind {
	case structKind:
		f.members(name+".", s.structure, v)
	case listKind:
		if !f.flat {
			name += ".member"
		}
		for i := range v.Len() {
			f.value(name+"."+strconv.Itoa(i+1), s.item, v.Index(i))
		}
	case mapKind:
		for i, key := range sortedKeys(v) {
			entry := fmt.Sprint(name, ".entry.", i+1)
			f.Set(entry+".key", key.String())
			f.value(entry+".value", s.item, v.MapIndex(key))
		}
	default:
		f.Set(name, scalarText(s.kind, v))
	}
}

func scalarText(k kind, v reflect.Value) string {
	switch k {
	case stringKind:
		return v.String()
	case blobKind:
		return base64.StdEncoding.EncodeToString(v.Bytes())
	case timeKind:
		t, _ := reflect.TypeAssert[time.Time](v)
		return t.UTC().Format(iso8601)
	default:
		return string(appendLiteral(nil, k, v))
	}
}
