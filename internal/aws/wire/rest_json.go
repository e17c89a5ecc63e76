package wire

import (
	"net/http"

	awserr "github.com/fakelb/fakelb/internal/errors"
)

// RESTJSON is the protocol of Lambda and API Gateway. Its bodies are those of JSON.
type RESTJSON struct {
	JSON
	Routes
}

// Decode implements Protocol.
func (RESTJSON) Decode(r Request, input any) error {
	return decodeREST(r, input, func(body []byte, _ *shape) (any, error) {
		document, err := parseJSON(body)
		return document.value, err
	})
}

// AppendResult implements Protocol.
func (RESTJSON) AppendResult(b []byte, _, _ string, output any) []byte {
	msg, parent := messageOf(output)
	if msg.isBytes() {
		return msg.appendBytes(b, parent)
	}
	if s, v, present := msg.document(parent); present {
		return appendJSON(b, s, v)
	}
	return b
}

// SetResultHeaders implements REST.
func (RESTJSON) SetResultHeaders(h http.Header, _ string, output any) {
	setMemberHeaders(h, output)
}

// SetErrorHeaders implements REST.
func (RESTJSON) SetErrorHeaders(h http.Header, _ string, e *awserr.Error) {
	h.Set("X-Amzn-Errortype", headerValue(string(e.Code)))
}

// ContentType implements Protocol.
func (RESTJSON) ContentType() string {
	return "application/json"
}

// Codes implements Protocol.
func (j RESTJSON) Codes() Codes {
	codes := j.JSON.Codes()
	codes.Throttled = "TooManyRequestsException"
	return codes
}
