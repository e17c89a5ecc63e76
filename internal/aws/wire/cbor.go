package wire

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/aws/smithy-go/encoding/cbor"

	"github.com/fakelb/fakelb/internal/base/list"
	awserr "github.com/fakelb/fakelb/internal/errors"
)

const (
	// CBORHeader is in each request and reply of the protocol.
	CBORHeader = "Smithy-Protocol"
	// CBORName is its value.
	CBORName = "rpc-v2-cbor"

	epochSecondsTag = 1
)

// CBOR is Smithy's RPC v2 protocol, to which the SDKs are moving JSON services one by one. A path names the operation.
type CBOR struct {
	// JSON is the service's other protocol, whose members and errors this one shares.
	JSON
}

// Decode implements Protocol.
func (CBOR) Decode(r Request, input any) error {
	var document cbor.Value = cbor.Map{}
	if len(r.Body) > 0 {
		var err error
		switch document, err = cbor.Decode(r.Body); {
		case err != nil && strings.Contains(err.Error(), "max nesting depth exceeded"): // the library's limit, and its only sign
			return &InputError{TooLarge, "A request in CBOR may be nested at most 128 levels deep"}
		case err != nil:
			return &InputError{Malformed, fmt.Sprintf("The body is not valid CBOR: %.200s", err)}
		}
	}
	return check(jsonValue{asParsedJSON(document)}, input)
}

// asParsedJSON returns what parseJSON would for the same value in the JSON protocol.
func asParsedJSON(v cbor.Value) any {
	switch v := v.(type) {
	case cbor.String:
		return string([]rune(string(v))) // which replaces bytes that are not UTF-8
	case cbor.Bool:
		return bool(v)
	case cbor.Uint, cbor.Float32, cbor.Float64:
		return json.Number(fmt.Sprint(v))
	case cbor.NegInt:
		if v == 0 { // the library's way of writing -2⁶⁴
			return json.Number("-18446744073709551616")
		}
		return json.Number(fmt.Sprint("-", uint64(v)))
	case cbor.Slice:
		return base64.StdEncoding.EncodeToString(v)
	case *cbor.Tag:
		return asParsedJSON(v.Value)
	case cbor.List:
		return list.Map(v, asParsedJSON)
	case cbor.Map:
		members := make(map[string]any, len(v))
		for name, value := range v {
			members[name] = asParsedJSON(value)
		}
		return members
	default:
		return nil
	}
}

// AppendResult implements Protocol.
func (CBOR) AppendResult(b []byte, _, _ string, output any) []byte {
	v := reflect.ValueOf(output).Elem()
	return append(b, cbor.Encode(asCBOR(&shape{kind: structKind, structure: structureOf(v.Type())}, v))...)
}

func asCBOR(s *shape, v reflect.Value) cbor.Value {
	switch s.kind {
	case stringKind:
		return cbor.String(v.String())
	case boolKind:
		return cbor.Bool(v.Bool())
	case intKind:
		if v.Int() < 0 {
			return cbor.NegInt(-v.Int())
		}
		return cbor.Uint(v.Int())
	case floatKind:
		return cbor.Float64(v.Float())
	case timeKind:
		t, _ := reflect.TypeAssert[time.Time](v)
		return &cbor.Tag{ID: epochSecondsTag, Value: cbor.Float64(float64(t.UnixMilli()) / 1000)}
	case blobKind:
		return cbor.Slice(v.Bytes())
	case listKind:
		items := make(cbor.List, v.Len())
		for i := range items {
			items[i] = asCBOR(s.item, v.Index(i))
		}
		return items
	case mapKind:
		entries := cbor.Map{}
		for key, value := range v.Seq2() {
			entries[key.String()] = asCBOR(s.item, value)
		}
		return entries
	default:
		members := cbor.Map{}
		for m, value := range s.structure.present(v) {
			members[m.name] = asCBOR(&m.shape, value)
		}
		return members
	}
}

// AppendError implements Protocol.
func (c CBOR) AppendError(b []byte, e *awserr.Error, _ int, _ string) []byte {
	members := cbor.Map{"__type": cbor.String(e.Code), c.messageMember(e.Code): cbor.String(e.Message)}
	for _, detail := range e.Details {
		members[detail.Name] = cbor.String(detail.Value)
	}
	return append(b, cbor.Encode(members)...)
}

// ContentType implements Protocol.
func (CBOR) ContentType() string {
	return "application/cbor"
}
