package wire

import (
	"encoding/base64"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"time"

	awserr "github.com/fakelb/fakelb/internal/errors"
)

// JSON is AWS's JSON 1.1 protocol, in which a header names the operation.
type JSON struct {
	// CapitalMessage lists the codes whose bodies have the member "Message" in place of "message".
	CapitalMessage []awserr.Code
}

// Decode implements Protocol.
func (JSON) Decode(r Request, input any) error {
	document, err := parseJSON(r.Body)
	if err != nil {
		return err
	}
	return check(document, input)
}

// AppendResult implements Protocol.
func (JSON) AppendResult(b []byte, _, _ string, output any) []byte {
	v := reflect.ValueOf(output).Elem()
	return appendObject(b, structureOf(v.Type()), v)
}

// AppendError implements Protocol.
func (j JSON) AppendError(b []byte, e *awserr.Error, _ int, _ string) []byte {
	b = appendJSONString(append(b, `{"__type":`...), string(e.Code))
	b = appendJSONString(appendAll(b, `,"`, j.messageMember(e.Code), `":`), e.Message)
	for _, detail := range e.Details {
		b = appendJSONString(appendAll(b, `,"`, detail.Name, `":`), detail.Value)
	}
	return append(b, '}')
}

func (j JSON) messageMember(code awserr.Code) string {
	if slices.Contains(j.CapitalMessage, code) {
		return "Message"
	}
	return "message"
}

// ContentType implements Protocol.
func (JSON) ContentType() string {
	return "application/x-amz-json-1.1"
}

// Codes implements Protocol.
func (JSON) Codes() Codes {
	return Codes{
		Invalid:          awserr.ValidationException,
		Missing:          awserr.ValidationException,
		Malformed:        awserr.SerializationException,
		UnknownOperation: awserr.UnknownOperation,
		Throttled:        awserr.ThrottlingException,
	}
}

// appendObject stands in for encoding/json, which has other timestamps and is several times slower on sparse structs.
func appendObject(b []byte, s *structure, parent reflect.Value) []byte {
	b = append(b, '{')
	for m, v := range s.present(parent) {
		switch b = append(b, m.jsonKey...); m.kind { // the commonest kinds are spared a call
		case stringKind:
			b = appendJSONString(b, v.String())
		case structKind:
			b = appendObject(b, m.structure, v)
		default:
			b = appendJSON(b, &m.shape, v)
		}
		b = append(b, ',')
	}
	return closeJSON(b, '}')
}

func appendJSON(b []byte, s *shape, v reflect.Value) []byte {
	switch s.kind {
	case stringKind:
		return appendJSONString(b, v.String())
	case timeKind:
		t, _ := reflect.TypeAssert[time.Time](v)
		return strconv.AppendFloat(b, float64(t.UnixMilli())/1000, 'f', -1, 64)
	case blobKind:
		return append(base64.StdEncoding.AppendEncode(append(b, '"'), v.Bytes()), '"')
	case structKind:
		return appendObject(b, s.structure, v)
	case listKind:
		b = append(b, '[')
		for i := range v.Len() {
			b = append(appendJSON(b, s.item, v.Index(i)), ',')
		}
		return closeJSON(b, ']')
	case mapKind:
		b = append(b, '{')
		for _, key := range sortedKeys(v) {
			b = append(appendJSONString(b, key.String()), ':')
			b = append(appendJSON(b, s.item, v.MapIndex(key)), ',')
		}
		return closeJSON(b, '}')
	default:
		return appendLiteral(b, s.kind, v)
	}
}

// closeJSON ends an object or a list, in place of the comma after its last value.
func closeJSON(b []byte, bracket byte) []byte {
	if b[len(b)-1] == ',' {
		b = b[:len(b)-1]
	}
	return append(b, bracket)
}

func appendJSONString(b []byte, text string) []byte {
	if isPlain(text) {
		return append(append(append(b, '"'), text...), '"')
	}
	quoted, _ := json.Marshal(text) // a string always marshals
	return append(b, quoted...)
}
