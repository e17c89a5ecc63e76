package wire

import (
	"reflect"

	awserr "github.com/fakelb/fakelb/internal/errors"
)

// EC2 is EC2's dialect of the query protocol: flat lists, no result element, and errors of its own.
type EC2 struct {
	Namespace string
}

// Decode implements Protocol. EC2 reports one violation at a time.
func (EC2) Decode(r Request, input any) error {
	violations, err := bind(formValue{params: r.Form, flat: true}, input)
	if len(violations) == 0 {
		return err
	}
	first := violations[0]
	if first.missing {
		return &InputError{Missing, "The request must contain the parameter " + first.param}
	}
	return &InputError{Invalid, "Value " + first.value + "for parameter " + first.param + " is invalid. " + first.requirement}
}

// AppendResult implements Protocol.
func (e EC2) AppendResult(b []byte, operation, requestID string, output any) []byte {
	b = appendAll(b, "<", operation, `Response xmlns="`, e.Namespace, `"><requestId>`, requestID, "</requestId>")
	if reflect.TypeOf(output).Elem().NumField() == 0 {
		b = appendElement(b, "return", "true")
	}
	b = xmlEncoder{item: "item"}.output(b, output)
	return appendAll(b, "</", operation, "Response>")
}

// AppendError implements Protocol.
func (EC2) AppendError(b []byte, e *awserr.Error, _ int, requestID string) []byte {
	b = append(b, "<Response><Errors><Error>"...)
	b = appendElement(b, "Code", string(e.Code))
	b = appendElement(b, "Message", e.Message)
	return appendAll(b, "</Error></Errors><RequestID>", requestID, "</RequestID></Response>")
}

// ContentType implements Protocol.
func (EC2) ContentType() string {
	return "text/xml;charset=UTF-8"
}

// Codes implements Protocol.
func (EC2) Codes() Codes {
	return Codes{
		Invalid:          awserr.InvalidParameterValue,
		Missing:          awserr.MissingParameter,
		Malformed:        awserr.InvalidParameterValue,
		UnknownOperation: awserr.InvalidAction,
		Throttled:        awserr.RequestLimitExceeded,
	}
}
