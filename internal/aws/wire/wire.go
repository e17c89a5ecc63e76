// Package wire speaks AWS's query, EC2 query, JSON 1.1, CBOR, REST-XML and REST-JSON protocols for any generated API type.
//
// It learns each type once, by reflection, from these struct tags:
//
//	json      the member's name in JSON, which is nearly always its name in the model
//	secret    "true" if its value must stay out of messages, whatever its name
//	in        its location in a REST message, unless that is among the members of the body
//	param     its name in a form, a path, a query or the headers, if that differs
//	element   its name in XML, if that differs
//	item      the XML element of each list item, if not the protocol's usual one
//	flat      "true" for a list whose items are each an element of the member's name
//	xmlns     the namespace of an attribute's prefix
//	time      "iso8601" or "unixTimestamp", for a header that is not an HTTP date
//	required, min, max, pattern
//	          the model's constraints; with the prefix "item." or "key.", those of a list's or a map's contents
//
// An optional member is absent when it is a nil pointer, a nil list or map, or an empty enum.
package wire

import (
	"net/http"

	awserr "github.com/fakelb/fakelb/internal/errors"
)

// Limits on a request. Each is well above what any AWS quota lets a valid request reach.
const (
	MaxBodyBytes  = 4 << 20
	MaxParameters = 50_000 // of a query request
	MaxListLength = 20_000
	MaxDepth      = 500 // of structures and lists within one another
)

// Request is an AWS call before it is decoded. Query protocols read Form, JSON reads Body, and REST reads it all.
type Request struct {
	Form   Form
	Body   []byte
	Header http.Header
	// Labels are the values in the path, by the names that the route gives them.
	Labels map[string]string
}

// Protocol encodes and decodes the calls of one service.
type Protocol interface {
	// Decode fills input, a pointer to a generated type, and checks the model's constraints.
	// Its error is an *InputError.
	Decode(r Request, input any) error
	AppendResult(b []byte, operation, requestID string, output any) []byte
	AppendError(b []byte, e *awserr.Error, status int, requestID string) []byte
	ContentType() string
	Codes() Codes
}

// Codes are the error codes that a protocol has for refusals that precede any handler.
type Codes struct {
	Invalid, Missing, Malformed, UnknownOperation, Throttled awserr.Code
}

// Problem is a way in which an input can be wrong.
type Problem int

const (
	// Invalid input breaks constraints of the model.
	Invalid Problem = iota
	// Missing is Invalid where the first constraint broken is that a member be present.
	Missing
	// Malformed input cannot be parsed, or has a value of the wrong type.
	Malformed
	// TooLarge input is past one of this package's limits.
	TooLarge
)

// InputError says why an input was refused.
type InputError struct {
	Problem Problem
	Message string
}

func (e *InputError) Error() string {
	return e.Message
}
