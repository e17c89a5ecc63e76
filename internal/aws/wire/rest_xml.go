package wire

import (
	"encoding/xml"
	"net/http"

	awserr "github.com/fakelb/fakelb/internal/errors"
)

// RESTXML is the protocol of Route 53 and S3 Control. Its errors are those of Query.
type RESTXML struct {
	Namespace string
	Routes
}

// Decode implements Protocol.
func (RESTXML) Decode(r Request, input any) error {
	return decodeREST(r, input, parseXML)
}

// AppendResult implements Protocol.
func (x RESTXML) AppendResult(b []byte, operation, _ string, output any) []byte {
	msg, parent := messageOf(output)
	root := x.of(operation).Root
	switch {
	case msg.isBytes():
		return msg.appendBytes(b, parent)
	case msg.payload != nil:
		root = msg.payload.element()
	case root == "" || len(msg.body.members) == 0 && len(msg.outside) > 0:
		return b
	}
	b = appendAll(b, xml.Header, "<", root, ` xmlns="`, x.Namespace, `">`)
	if s, v, present := msg.document(parent); present {
		b = xmlEncoder{item: "member", attributes: true}.contents(b, s, v)
	}
	return closeTag(b, root)
}

// AppendError implements Protocol.
func (x RESTXML) AppendError(b []byte, e *awserr.Error, status int, requestID string) []byte {
	return Query{x.Namespace}.AppendError(b, e, status, requestID)
}

// SetResultHeaders implements REST.
func (RESTXML) SetResultHeaders(h http.Header, _ string, output any) {
	setMemberHeaders(h, output)
}

// SetErrorHeaders implements REST.
func (RESTXML) SetErrorHeaders(http.Header, string, *awserr.Error) {}

// ContentType implements Protocol.
func (RESTXML) ContentType() string {
	return "text/xml"
}

// Codes implements Protocol.
func (RESTXML) Codes() Codes {
	const invalid = "InvalidInput"
	return Codes{Invalid: invalid, Missing: invalid, Malformed: invalid, UnknownOperation: awserr.InvalidAction, Throttled: awserr.Throttling}
}
