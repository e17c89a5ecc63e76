package wire

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/xml"
	"reflect"
	"strconv"
	"time"
)

// xmlEncoder appends generated types as XML. item is the protocol's element for a list's items.
type xmlEncoder struct {
	item string
}

func (e xmlEncoder) output(b []byte, output any) []byte {
	v := reflect.ValueOf(output).Elem()
	return e.members(b, structureOf(v.Type()), v)
}

func (e xmlEncoder) members(b []byte, s *structure, parent reflect.Value) []byte {
	for i := range s.members {
		m := &s.members[i]
		if v, ok := m.in(parent); ok {
			b = append(b, m.xmlOpen...)
			b = e.value(b, &m.shape, v)
			b = append(b, m.xmlClose...)
		}
	}
	return b
}

func (e xmlEncoder) value(b []byte, s *shape, v reflect.Value) []byte {
	switch s.kind {
	case stringKind:
		return appendXMLText(b, v.String())
	case timeKind:
		t, _ := reflect.TypeAssert[time.Time](v)
		return t.UTC().AppendFormat(b, "2006-01-02T15:04:05.000Z")
	case blobKind:
		return base64.StdEncoding.AppendEncode(b, v.Bytes())
	case structKind:
		return e.members(b, s.structure, v)
	case listKind:
		name := cmp.Or(s.itemName, e.item)
		for i := range v.Len() {
			b = closeTag(e.value(openTag(b, name), s.item, v.Index(i)), name)
		}
		return b
	case mapKind:
		for _, key := range sortedKeys(v) {
			b = appendElement(openTag(b, "entry"), "key", key.String())
			b = append(e.value(openTag(b, "value"), s.item, v.MapIndex(key)), "</value></entry>"...)
		}
		return b
	default:
		return appendLiteral(b, s.kind, v)
	}
}

// appendLiteral appends a boolean or a number, which XML and JSON spell alike.
func appendLiteral(b []byte, k kind, v reflect.Value) []byte {
	switch k {
	case boolKind:
		return strconv.AppendBool(b, v.Bool())
	case intKind:
		return strconv.AppendInt(b, v.Int(), 10)
	default:
		return strconv.AppendFloat(b, v.Float(), 'f', -1, 64)
	}
}

func openTag(b []byte, name string) []byte {
	return append(append(append(b, '<'), name...), '>')
}

func closeTag(b []byte, name string) []byte {
	return append(append(append(b, "</"...), name...), '>')
}

func appendElement(b []byte, name, text string) []byte {
	return closeTag(appendXMLText(openTag(b, name), text), name)
}

func appendXMLText(b []byte, text string) []byte {
	if isPlain(text) {
		return append(b, text...)
	}
	buffer := bytes.NewBuffer(b)
	_ = xml.EscapeText(buffer, []byte(text)) // a bytes.Buffer never fails
	return buffer.Bytes()
}

// plain marks the bytes that need no escape in XML text or in a JSON string.
var plain = func() (table [256]bool) {
	for c := byte(' '); c <= '~'; c++ {
		table[c] = c != '<' && c != '>' && c != '&' && c != '"' && c != '\\'
	}
	return table
}()

func isPlain(text string) bool {
	for i := range len(text) {
		if !plain[text[i]] {
			return false
		}
	}
	return true
}
