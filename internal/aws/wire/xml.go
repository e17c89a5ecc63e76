package wire

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/xml"
	"reflect"
	"strconv"
	"strings"
	"time"
)

const iso8601 = "2006-01-02T15:04:05.000Z"

// xmlEncoder appends generated types as XML. item is the protocol's element for a list's items.
type xmlEncoder struct {
	item string
	// attributes is set where the protocol has them, to spare the others the search.
	attributes bool
}

func (e xmlEncoder) output(b []byte, output any) []byte {
	v := reflect.ValueOf(output).Elem()
	return e.members(b, structureOf(v.Type()), v)
}

func (e xmlEncoder) members(b []byte, s *structure, parent reflect.Value) []byte {
	for m, v := range s.present(parent) {
		switch {
		case m.attribute:
		case m.kind == stringKind: // as most are, which are spared a call
			b = append(appendXMLText(append(b, m.xmlOpen...), v.String()), m.xmlClose...)
		case m.flat:
			for i := range v.Len() {
				b = append(e.contents(append(b, m.xmlOpen...), m.item, v.Index(i)), m.xmlClose...)
			}
		default:
			b = append(e.contents(append(b, m.xmlOpen...), &m.shape, v), m.xmlClose...)
		}
	}
	return b
}

// contents appends what follows an opening tag, with which b ends.
func (e xmlEncoder) contents(b []byte, s *shape, v reflect.Value) []byte {
	switch s.kind {
	case stringKind:
		return appendXMLText(b, v.String())
	case timeKind:
		t, _ := reflect.TypeAssert[time.Time](v)
		return t.UTC().AppendFormat(b, iso8601)
	case blobKind:
		return base64.StdEncoding.AppendEncode(b, v.Bytes())
	case structKind:
		if e.attributes {
			b = e.addAttributes(b, s.structure, v)
		}
		return e.members(b, s.structure, v)
	case listKind:
		name := cmp.Or(s.itemName, e.item)
		for i := range v.Len() {
			b = closeTag(e.contents(openTag(b, name), s.item, v.Index(i)), name)
		}
		return b
	case mapKind:
		for _, key := range sortedKeys(v) {
			b = appendElement(openTag(b, "entry"), "key", key.String())
			b = append(e.contents(openTag(b, "value"), s.item, v.MapIndex(key)), "</value></entry>"...)
		}
		return b
	default:
		return appendLiteral(b, s.kind, v)
	}
}

// addAttributes writes into the opening tag with which b ends.
func (e xmlEncoder) addAttributes(b []byte, s *structure, parent reflect.Value) []byte {
	b = b[:len(b)-len(">")]
	for m, v := range s.present(parent) {
		if m.attribute {
			if prefix, _, ok := strings.Cut(m.element(), ":"); ok {
				b = appendAll(b, " xmlns:", prefix, `="`, m.tag.Get("xmlns"), `"`)
			}
			b = append(e.contents(appendAll(b, " ", m.element(), `="`), &m.shape, v), '"')
		}
	}
	return append(b, '>')
}

// element returns the member's name in XML.
func (m *member) element() string {
	return m.xmlOpen[1 : len(m.xmlOpen)-1]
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

// special is 1 for the bytes that may need an escape in XML text or in a JSON string.
var special = func() (table [256]byte) {
	for c := range table {
		if c < ' ' || c > '~' || c == '<' || c == '>' || c == '&' || c == '"' || c == '\\' {
			table[c] = 1
		}
	}
	return table
}()

// isPlain sees every byte of a reply's text, so it takes four at a time and tests once, at the end.
func isPlain(text string) bool {
	var found byte
	for ; len(text) >= 4; text = text[4:] {
		found |= special[text[0]] | special[text[1]] | special[text[2]] | special[text[3]]
	}
	for i := range len(text) {
		found |= special[text[i]]
	}
	return found == 0
}
