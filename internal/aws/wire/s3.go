package wire

import (
	"net/http"

	awserr "github.com/fakelb/fakelb/internal/errors"
)

// The codes of S3's that have a status of their own.
const (
	MethodNotAllowed awserr.Code = "MethodNotAllowed"
	SlowDown         awserr.Code = "SlowDown"
)

// S3 is S3's dialect of REST-XML, with errors and a request ID of its own. Its routes have the bucket in the path.
type S3 struct {
	RESTXML
}

// AppendError implements Protocol.
func (S3) AppendError(b []byte, e *awserr.Error, _ int, requestID string) []byte {
	b = appendElement(openTag(b, "Error"), "Code", string(e.Code))
	b = appendElement(b, "Message", e.Message)
	for _, detail := range e.Details {
		b = appendElement(b, detail.Name, detail.Value)
	}
	return closeTag(appendElement(b, "RequestId", requestID), "Error")
}

// SetResultHeaders implements REST.
func (S3) SetResultHeaders(h http.Header, requestID string, output any) {
	h.Set("X-Amz-Request-Id", requestID)
	setMemberHeaders(h, output)
}

// SetErrorHeaders implements REST.
func (S3) SetErrorHeaders(h http.Header, requestID string, _ *awserr.Error) {
	h.Set("X-Amz-Request-Id", requestID)
}

// Codes implements Protocol.
func (S3) Codes() Codes {
	const invalid = "InvalidArgument"
	return Codes{Invalid: invalid, Missing: invalid, Malformed: "MalformedXML", UnknownOperation: MethodNotAllowed, Throttled: SlowDown}
}
