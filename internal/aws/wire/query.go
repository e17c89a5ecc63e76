package wire

import (
	"net/http"

	awserr "github.com/fakelb/fakelb/internal/errors"
)

// Query is the protocol of both ELB APIs, and of others of their age: form parameters in, XML out.
type Query struct {
	Namespace string
}

// Decode implements Protocol.
func (Query) Decode(r Request, input any) error {
	return check(formValue{params: r.Form}, input)
}

// AppendResult implements Protocol.
func (q Query) AppendResult(b []byte, operation, requestID string, output any) []byte {
	b = appendAll(b, "<", operation, `Response xmlns="`, q.Namespace, `"><`, operation, "Result>")
	b = xmlEncoder{item: "member"}.output(b, output)
	return appendAll(b, "</", operation, "Result><ResponseMetadata><RequestId>", requestID,
		"</RequestId></ResponseMetadata></", operation, "Response>")
}

// AppendError implements Protocol.
func (q Query) AppendError(b []byte, e *awserr.Error, status int, requestID string) []byte {
	blame := "Sender"
	if status >= http.StatusInternalServerError {
		blame = "Receiver"
	}
	b = appendAll(b, `<ErrorResponse xmlns="`, q.Namespace, `"><Error><Type>`, blame, "</Type>")
	b = appendElement(b, "Code", string(e.Code))
	b = appendElement(b, "Message", e.Message)
	return appendAll(b, "</Error><RequestId>", requestID, "</RequestId></ErrorResponse>")
}

// ContentType implements Protocol.
func (Query) ContentType() string {
	return "text/xml"
}

// Codes implements Protocol.
func (Query) Codes() Codes {
	return Codes{
		Invalid:          awserr.ValidationError,
		Missing:          awserr.ValidationError,
		Malformed:        awserr.MalformedInput,
		UnknownOperation: awserr.InvalidAction,
		Throttled:        awserr.Throttling,
	}
}

func appendAll(b []byte, parts ...string) []byte {
	for _, part := range parts {
		b = append(b, part...)
	}
	return b
}
