package wire

import (
	"net/http"
	"reflect"
	"sync"

	awserr "github.com/fakelb/fakelb/internal/errors"
)

// The locations of a member in a REST message, as the tag "in" has them.
const (
	InPath   = "path"
	InQuery  = "query"  // a map there holds the whole query
	InHeader = "header" // a map there holds the headers that start with its name
	InStatus = "status"
	// AsDocument and AsBytes are each the whole body: in the protocol's syntax, or as it is.
	AsDocument  = "document"
	AsBytes     = "bytes"
	AsAttribute = "attribute"
)

// REST is a Protocol in which the method and the URI select an operation, and members stand outside the body too.
type REST interface {
	Protocol
	// Match returns the operation that a request is for, and the values in its path, which is given still escaped.
	Match(method, path string, r Request) (operation string, labels map[string]string, ok bool)
	// Status returns that of a result.
	Status(operation string, output any) int
	// SetResultHeaders and SetErrorHeaders add what a reply has besides the body and its type.
	SetResultHeaders(h http.Header, requestID string, output any)
	SetErrorHeaders(h http.Header, requestID string, e *awserr.Error)
}

// message is a REST operation's input or output, with its members sorted by location.
type message struct {
	// outside are the members in the path, the query, the headers and the status.
	outside []*member
	// payload is the member that is the whole body. If it is nil, the body has the members of body.
	payload *member
	body    structure
}

// messages caches, as structures does.
var messages sync.Map // reflect.Type → *message

// messageOf takes a pointer to an input or an output, and returns the struct too.
func messageOf(pointer any) (*message, reflect.Value) {
	v := reflect.ValueOf(pointer).Elem()
	if known, ok := messages.Load(v.Type()); ok {
		return known.(*message), v
	}
	msg, members := new(message), structureOf(v.Type()).members
	for i := range members {
		switch m := &members[i]; m.location {
		case InPath, InQuery, InHeader, InStatus:
			msg.outside = append(msg.outside, m)
		case AsDocument, AsBytes:
			msg.payload = m
		default:
			msg.body.members = append(msg.body.members, *m)
		}
	}
	messages.Store(v.Type(), msg)
	return msg, v
}

// document returns the shape of the body, and its value unless that is absent.
func (msg *message) document(parent reflect.Value) (s *shape, v reflect.Value, present bool) {
	if msg.payload == nil {
		return &shape{kind: structKind, structure: &msg.body}, parent, true
	}
	v, present = msg.payload.in(parent)
	return &msg.payload.shape, v, present
}

func (msg *message) isBytes() bool {
	return msg.payload != nil && msg.payload.location == AsBytes
}

// appendBytes appends a body that is a blob or a string.
func (msg *message) appendBytes(b []byte, parent reflect.Value) []byte {
	switch v, present := msg.payload.in(parent); {
	case !present:
		return b
	case msg.payload.kind == blobKind:
		return append(b, v.Bytes()...)
	default:
		return append(b, v.String()...)
	}
}
