package lambda

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/fakelb/fakelb/internal/service/view"
)

// The reasons for which a request cannot become an event.
var (
	ErrTooLarge = errors.New("a body for a Lambda function can have at most 1 MB")
	ErrUpgrade  = errors.New("a Lambda function takes no WebSocket")
	ErrNotUTF8  = errors.New("a Lambda function takes headers and text only in UTF-8")
)

// event has either the multi-value members or the others.
type event struct {
	RequestContext struct {
		ELB struct {
			TargetGroupARN string `json:"targetGroupArn"`
		} `json:"elb"`
	} `json:"requestContext"`
	Method          string              `json:"httpMethod"`
	Path            string              `json:"path"`
	Query           map[string]string   `json:"queryStringParameters,omitzero"`
	MultiValueQuery map[string][]string `json:"multiValueQueryStringParameters,omitzero"`
	Headers         map[string]string   `json:"headers,omitzero"`
	MultiValue      map[string][]string `json:"multiValueHeaders,omitzero"`
	Body            string              `json:"body"`
	IsBase64        bool                `json:"isBase64Encoded"`
}

func newEvent(f view.Function, r *http.Request) ([]byte, error) {
	if r.Header.Get("Upgrade") != "" {
		return nil, ErrUpgrade
	}
	e := event{Method: r.Method}
	e.RequestContext.ELB.TargetGroupARN = f.GroupARN
	if err := e.readBody(r); err != nil {
		return nil, err
	}
	path, query, _ := strings.Cut(r.URL.RequestURI(), "?")
	e.Path, e.MultiValueQuery, e.MultiValue = path, map[string][]string{}, map[string][]string{}
	isText := utf8.ValidString(path) && utf8.ValidString(query) && utf8.ValidString(e.Body)
	for argument := range strings.SplitSeq(query, "&") { // which stays encoded
		if key, value, _ := strings.Cut(argument, "="); argument != "" {
			e.MultiValueQuery[key] = append(e.MultiValueQuery[key], value)
		}
	}
	for name, values := range r.Header {
		if name != "User-Agent" || values[0] != "" { // an empty one tells net/http to send none
			e.MultiValue[strings.ToLower(name)] = values
			isText = isText && utf8.ValidString(strings.Join(values, " "))
		}
	}
	if r.Host != "" {
		e.MultiValue["host"] = []string{r.Host}
	}
	if !isText {
		return nil, ErrNotUTF8
	}
	if !f.MultiValue {
		e.Query, e.Headers = lastValues(e.MultiValueQuery), lastValues(e.MultiValue)
		e.MultiValueQuery, e.MultiValue = nil, nil
	}
	return json.Marshal(e)
}

func (e *event) readBody(r *http.Request) error {
	if r.Body == nil {
		return nil
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, maxPayload+1))
	if len(body) > maxPayload {
		return ErrTooLarge
	}
	if e.IsBase64 = len(body) > 0 && !hasText(r.Header); e.IsBase64 {
		e.Body = base64.StdEncoding.EncodeToString(body)
	} else {
		e.Body = string(body)
	}
	return err
}

func hasText(h http.Header) bool {
	if h["Content-Encoding"] != nil {
		return false
	}
	mediaType, _, _ := strings.Cut(strings.ToLower(h.Get("Content-Type")), ";")
	switch mediaType = strings.TrimSpace(mediaType); mediaType {
	case "application/json", "application/javascript", "application/xml":
		return true
	default:
		return strings.HasPrefix(mediaType, "text/")
	}
}

func lastValues(all map[string][]string) map[string]string {
	last := make(map[string]string, len(all))
	for key, values := range all {
		last[key] = values[len(values)-1]
	}
	return last
}
