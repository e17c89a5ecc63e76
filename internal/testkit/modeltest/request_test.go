package modeltest

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/fakelb/fakelb/internal/aws/wire"
	"github.com/fakelb/fakelb/internal/base/list"
)

// request is a call as HTTP. This file writes it as a client would, and shares no code with package wire's encoders.
type request struct {
	method, target string
	header         http.Header
	body           []byte
}

func (r request) String() string {
	return fmt.Sprintf("%s %s %v %s", r.method, r.target, r.header, r.body)
}

// decode reads a request as the server does. Its input is nil, with no error, if the request is another operation's.
func (op operation) decode(r request) (input any, err error) {
	path, query, _ := strings.Cut(r.target, "?")
	if !op.isREST() && !op.isJSON() {
		query = string(r.body)
	}
	parsed := wire.Request{Body: r.body, Header: r.header}
	if parsed.Form, err = wire.ParseForm(query); err != nil {
		return nil, err
	}
	if rest, ok := op.api.Protocol.(wire.REST); ok {
		var name string
		if name, parsed.Labels, _ = rest.Match(r.method, path, parsed); name != op.Name {
			return nil, nil
		}
	}
	input = op.NewInput()
	return input, op.api.Protocol.Decode(parsed, input)
}

func (op operation) encode(input object) request {
	r := request{method: http.MethodPost, target: "/", header: http.Header{}}
	f := form{Values: url.Values{"Action": {op.Name}, "Version": {op.api.Selector}}}
	switch protocol := op.api.Protocol.(type) {
	case wire.RESTJSON:
		return op.encodeREST(protocol.Routes, input)
	case wire.RESTXML:
		return op.encodeREST(protocol.Routes, input)
	case wire.S3:
		return op.encodeREST(protocol.Routes, input)
	case wire.JSON:
		r.header.Set("X-Amz-Target", op.api.Selector+"."+op.Name)
		r.body, _ = json.Marshal(input) // it holds only plain values
		return r
	case wire.Query:
		f.item = ".member"
	}
	for name, value := range input {
		f.put(name, value)
	}
	r.body = []byte(f.Encode())
	return r
}

type form struct {
	url.Values
	// item comes between the name of a list and the number of an item.
	item string
}

func (f form) put(name string, document any) {
	before := len(f.Values)
	switch document := document.(type) {
	case object:
		for member, value := range document {
			f.put(name+"."+member, value)
		}
	case dictionary:
		for i, key := range sortedKeys(document) {
			f.put(name+".entry."+strconv.Itoa(i+1), object{"key": key, "value": document[key]})
		}
	case []any:
		for i, item := range document {
			f.put(name+f.item+"."+strconv.Itoa(i+1), item)
		}
	default:
		f.Set(name, fmt.Sprint(document))
	}
	if len(f.Values) == before { // an empty list or structure is a bare name
		f.Set(name, "")
	}
}

func (op operation) encodeREST(routes wire.Routes, input object) request {
	route := routes[slices.IndexFunc(routes, func(r wire.Route) bool { return r.Operation == op.Name })]
	r, inBody := request{method: route.Method, target: route.Path, header: http.Header{}}, object{}
	query, _ := url.ParseQuery(strings.Join(route.Query, "&"))
	for _, f := range op.input.members() {
		value, present := input[f.name]
		switch name := cmp.Or(f.tag.Get("param"), f.name); {
		case !present:
		case f.location() == wire.InPath:
			label := url.PathEscape(fmt.Sprint(value))
			r.target = strings.NewReplacer("{"+name+"}", label, "{"+name+"+}", label).Replace(r.target)
		case f.location() == wire.InQuery:
			spread(name, "", value, func(name string, texts []string) { query[name] = texts })
		case f.location() == wire.InHeader:
			spread(name, name, value, func(name string, texts []string) { r.header.Set(name, strings.Join(texts, ", ")) })
		case f.location() == wire.AsBytes && f.isBlob():
			r.body, _ = base64.StdEncoding.DecodeString(fmt.Sprint(value))
		case f.location() == wire.AsBytes:
			r.body = fmt.Append(nil, value)
		case f.location() == wire.AsDocument:
			r.body = op.encodeBody(f, value)
		default:
			inBody[f.name] = value
		}
	}
	if len(inBody) > 0 {
		r.body = op.encodeBody(op.input, inBody)
	}
	r.target = cmp.Or(r.target, "/") + "?" + query.Encode()
	return r
}

// spread sets the parameters or headers that hold a value. Those of a dictionary have its keys, after a prefix, as names.
func spread(name, prefix string, value any, set func(name string, texts []string)) {
	switch value := value.(type) {
	case dictionary:
		for key, item := range value {
			spread(prefix+key, "", item, set)
		}
	case []any:
		set(name, list.Map(value, func(item any) string { return fmt.Sprint(item) }))
	default:
		set(name, []string{fmt.Sprint(value)})
	}
}

func (op operation) encodeBody(f field, document any) []byte {
	if op.isJSON() {
		body, _ := json.Marshal(document)
		return body
	}
	var body bytes.Buffer
	encoder := xml.NewEncoder(&body)
	for _, token := range xmlTokens("Request", f, document) {
		_ = encoder.EncodeToken(token) // what it refuses, the decoder will miss
	}
	_ = encoder.Close()
	return body.Bytes()
}

func xmlTokens(name string, f field, document any) []xml.Token {
	start := xml.StartElement{Name: xml.Name{Local: name}}
	var inner []xml.Token
	switch document := document.(type) {
	case object:
		for _, m := range f.members() {
			value, present := document[m.name]
			switch element := cmp.Or(m.tag.Get("element"), m.name); {
			case !present:
			case m.location() == wire.AsAttribute:
				start.Attr = append(start.Attr, xml.Attr{Name: xml.Name{Local: element}, Value: fmt.Sprint(value)})
			case m.isFlat():
				for _, item := range value.([]any) {
					inner = append(inner, xmlTokens(element, m.item(), item)...)
				}
			default:
				inner = append(inner, xmlTokens(element, m, value)...)
			}
		}
	case []any:
		for _, item := range document {
			inner = append(inner, xmlTokens(cmp.Or(f.tag.Get("item"), "member"), f.item(), item)...)
		}
	default:
		inner = append(inner, xml.CharData(fmt.Sprint(document)))
	}
	return slices.Concat([]xml.Token{start}, inner, []xml.Token{start.End()})
}
