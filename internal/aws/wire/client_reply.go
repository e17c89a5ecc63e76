package wire

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"

	awserr "github.com/fakelb/fakelb/internal/errors"
)

// errNoResult keeps a reply that is not the operation's, such as a proxy's page, from being read as an empty list.
var errNoResult = errors.New("the reply has no result")

// DecodeResult fills output from a reply, whatever constraints that breaks. It returns the names of the members that
// the reply has and output's types lack.
func DecodeResult(p Protocol, operation string, header http.Header, body []byte, output any) (unknown []string, err error) {
	seen := map[string]bool{}
	fromJSON := func(body []byte, s *shape) (any, error) {
		document, err := parseJSON(body)
		noteUnknown(document.value, s, seen)
		return document.value, err
	}
	fromXML := xmlParser{item: "member", unknown: seen}
	whole := &shape{kind: structKind, structure: structureOf(reflect.TypeOf(output).Elem())}

	var document any
	switch p.(type) {
	case JSON:
		if document, err = fromJSON(body, whole); len(bytes.TrimSpace(body)) == 0 {
			err = errNoResult
		}
	case RESTJSON:
		document, err = gather(Request{Header: header, Body: body}, output, fromJSON)
	case EC2:
		fromXML.item = "item"
		document, err = fromXML.parse(body, whole)
		if !seen["requestId"] && !bytes.Contains(body, []byte("<"+operation)) {
			err = errNoResult
		}
		delete(seen, "requestId")
	case Query:
		result := member{shape: *whole, name: "result", xmlOpen: "<" + operation + "Result>"}
		document, err = fromXML.parse(body, &shape{kind: structKind, structure: &structure{members: []member{result}}})
		if envelope, ok := document.(map[string]any); ok {
			if document = envelope["result"]; document == nil {
				err = errNoResult
			}
		}
		delete(seen, "ResponseMetadata")
	default:
		document, err = gather(Request{Header: header, Body: body}, output, fromXML.parse)
	}
	if err == nil {
		_, err = bind(jsonValue{document}, output)
	}
	return slices.Sorted(maps.Keys(seen)), err
}

func noteUnknown(value any, s *shape, seen map[string]bool) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			noteUnknown(item, cmp.Or(s.item, s), seen)
		}
	case map[string]any:
		for name, child := range value {
			if s.kind != structKind {
				noteUnknown(child, cmp.Or(s.item, s), seen)
			} else if i := slices.IndexFunc(s.structure.members, func(m member) bool { return m.name == name }); i >= 0 {
				noteUnknown(child, &s.structure.members[i].shape, seen)
			} else if child != nil {
				seen[name] = true
			}
		}
	}
}

// DecodeError reads the error of any protocol. Its code is empty if the reply is not one of AWS's.
func DecodeError(status int, header http.Header, body []byte) *awserr.Error {
	var found struct {
		Type    string `json:"__type" xml:"-"`
		Code    string
		Message string
	}
	if json.Unmarshal(body, &found) != nil {
		if start := bytes.Index(body, []byte("<Error>")); start >= 0 {
			_ = xml.Unmarshal(body[start:], &found) // as much as can be read
		}
	}
	// A code may come as "namespace#Code:address".
	code, _, _ := strings.Cut(cmp.Or(header.Get("X-Amzn-Errortype"), found.Type, found.Code), ":")
	return &awserr.Error{Status: status, Code: awserr.Code(code[strings.IndexByte(code, '#')+1:]), Message: found.Message}
}
