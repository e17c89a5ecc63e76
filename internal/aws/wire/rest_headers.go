package wire

import (
	"encoding/base64"
	"mime"
	"net/http"
	"reflect"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
)

// setMemberHeaders writes the members of an output that stand in headers.
func setMemberHeaders(h http.Header, output any) {
	msg, parent := messageOf(output)
	if msg.isBytes() {
		// The bytes and their type are a user's, and the origin is the console's: no browser may run them as a page.
		h.Set("Content-Type", "application/octet-stream")
		h.Set("Content-Security-Policy", "sandbox")
		h.Set("X-Content-Type-Options", "nosniff")
	}
	for _, m := range msg.outside {
		switch v, ok := m.in(parent); {
		case !ok || m.location != InHeader:
		case m.kind == mapKind:
			for key, value := range v.Seq2() {
				// Not in canonical case, since clients make keys of these names. net/http leaves out a name that is none.
				h[strings.ToLower(m.param+key.String())] = []string{headerValue(value.String())}
			}
		default:
			h.Set(m.param, m.formatHeader(v))
		}
	}
}

func (m *member) formatHeader(v reflect.Value) string {
	switch m.kind {
	case stringKind:
		return headerValue(v.String())
	case blobKind:
		return base64.StdEncoding.EncodeToString(v.Bytes())
	case timeKind:
		switch t, _ := reflect.TypeAssert[time.Time](v); m.tag.Get("time") {
		case "iso8601":
			return t.UTC().Format(iso8601)
		case "unixTimestamp":
			return strconv.FormatInt(t.Unix(), 10)
		default:
			return t.UTC().Format(http.TimeFormat)
		}
	default:
		return string(appendLiteral(nil, m.kind, v))
	}
}

// headerValue returns text, in the encoding of RFC 2047 if a header cannot hold it as it is.
func headerValue(text string) string {
	if httpguts.ValidHeaderFieldValue(text) {
		return text
	}
	return mime.QEncoding.Encode("UTF-8", text)
}
