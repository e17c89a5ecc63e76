package wire

import (
	"bytes"
	"encoding/base64"
	"net/http"
	"strings"
	"time"
)

// decodeREST reads a body of the given shape with parse, which returns what parseJSON would.
func decodeREST(r Request, input any, parse func(body []byte, s *shape) (any, error)) (err error) {
	if r, err = withoutChunks(r); err != nil {
		return err
	}
	document, err := gather(r, input, parse)
	if err != nil {
		return err
	}
	return check(jsonValue{document}, input)
}

// gather puts the members of an input or an output, from all over a message, into one document.
func gather(r Request, into any, parse func(body []byte, s *shape) (any, error)) (_ any, err error) {
	msg, v := messageOf(into)
	var body any
	switch s, _, _ := msg.document(v); {
	case msg.isBytes() && s.kind == blobKind:
		body = base64.StdEncoding.EncodeToString(r.Body)
	case msg.isBytes():
		body = validText(string(r.Body))
	case len(bytes.TrimSpace(r.Body)) > 0 && (msg.payload != nil || len(msg.body.members) > 0):
		if body, err = parse(r.Body, s); err != nil {
			return nil, err
		}
	}

	document := map[string]any{}
	switch members, isObject := body.(map[string]any); {
	case len(r.Body) == 0 || body == nil:
	case msg.payload != nil:
		document[msg.payload.name] = body
	case isObject:
		document = members
	default:
		return body, nil // of which the binder says what it should have been
	}
	for _, m := range msg.outside {
		document[m.name] = r.valueOf(m)
	}
	return document, nil
}

// valueOf returns a member that stands outside the body, or nil.
func (r Request) valueOf(m *member) any {
	if m.kind == mapKind {
		return r.entriesOf(m)
	}
	texts := r.textsOf(m)
	switch {
	case len(texts) == 0:
		return nil
	case m.kind == listKind:
		items := make([]any, len(texts))
		for i, text := range texts {
			items[i] = text
		}
		return items
	case m.kind == timeKind:
		if t, err := http.ParseTime(texts[0]); err == nil {
			return t.Format(time.RFC3339)
		}
	}
	return texts[0]
}

func (r Request) textsOf(m *member) (texts []string) {
	switch m.location {
	case InPath:
		if label, ok := r.Labels[m.param]; ok {
			return []string{label}
		}
	case InQuery:
		for _, p := range r.Form.all(m.param) {
			texts = append(texts, p.value)
		}
	case InHeader:
		if values := r.Header.Values(m.param); values != nil && m.kind == listKind {
			return strings.FieldsFunc(headerText(values), func(c rune) bool { return c == ',' || c == ' ' || c == '"' })
		} else if values != nil {
			return []string{headerText(values)}
		}
	}
	return texts
}

func (r Request) entriesOf(m *member) any {
	entries := map[string]any{}
	if m.location == InQuery {
		for _, p := range r.Form {
			if p.name != "" {
				entries[validText(p.name)] = p.value
			}
		}
	} else {
		for name, values := range r.Header {
			if key, ok := strings.CutPrefix(strings.ToLower(name), strings.ToLower(m.param)); ok {
				entries[key] = headerText(values)
			}
		}
	}
	if len(entries) == 0 {
		return nil
	}
	return entries
}

func headerText(values []string) string {
	return validText(strings.Join(values, ","))
}

func validText(text string) string {
	return strings.ToValidUTF8(text, "\uFFFD")
}
