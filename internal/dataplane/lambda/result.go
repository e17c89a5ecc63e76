package lambda

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/fakelb/fakelb/internal/dataplane/http1"
)

// result is what a function returns. Only its status is required.
type result struct {
	status      int
	description string
	header      map[string]string
	multiValue  map[string][]string
	body        string
	isBase64    bool
}

// parseResult reads member by member, since json.Unmarshal would take a name in any case.
func parseResult(text []byte, multiValue bool) (r result, _ error) {
	var members map[string]json.RawMessage
	if json.Unmarshal(text, &members) != nil {
		return r, errors.New("is not a JSON object")
	}
	if members["statusCode"] == nil && members["errorMessage"] != nil { // how the emulator reports an exception
		return r, errors.New("is an error, which its log has")
	}
	var err error
	read := func(name, form string, into any) {
		if members[name] != nil && json.Unmarshal(members[name], into) != nil && err == nil {
			err = fmt.Errorf("has a member %s that is not %s", name, form)
		}
	}
	read("statusCode", "a number", &r.status)
	read("statusDescription", "a string", &r.description)
	read("body", "a string", &r.body)
	read("isBase64Encoded", "true or false", &r.isBase64)
	if multiValue {
		read("multiValueHeaders", "an object of lists of strings", &r.multiValue)
	} else {
		read("headers", "an object of strings", &r.header)
	}
	if err == nil && (r.status < http.StatusOK || r.status > 599) {
		err = errors.New("has no statusCode from 200 to 599")
	}
	return r, err
}

func newResponse(text []byte, multiValue bool) (*http.Response, error) {
	r, err := parseResult(text, multiValue)
	if err != nil {
		return nil, err
	}
	header, err := r.httpHeader()
	if err != nil {
		return nil, err
	}
	body := []byte(r.body)
	if r.isBase64 {
		if body, err = base64.StdEncoding.DecodeString(r.body); err != nil {
			return nil, errors.New("has a body that is not in base64")
		}
	}
	if r.status == http.StatusNoContent || r.status == http.StatusNotModified {
		body = nil
	}
	header.Set("Content-Length", strconv.Itoa(len(body)))
	code := strconv.Itoa(r.status) + " "
	if !strings.HasPrefix(r.description, code) || strings.ContainsFunc(r.description, http1.IsControl) {
		r.description = code + http.StatusText(r.status)
	}
	return &http.Response{
		StatusCode: r.status, Status: r.description, Header: header,
		ContentLength: int64(len(body)), Body: io.NopCloser(bytes.NewReader(body)),
	}, nil
}

func (r result) httpHeader() (http.Header, error) {
	header := http.Header{}
	for name, value := range r.header {
		header.Add(name, value)
	}
	for name, values := range r.multiValue {
		for _, value := range values {
			header.Add(name, value)
		}
	}
	for name, values := range header {
		if !(http1.Field{Name: name, Value: strings.Join(values, "")}).Valid() {
			return nil, fmt.Errorf("has the header %.60q, which HTTP cannot carry", name)
		}
	}
	if header["Content-Type"] == nil {
		header.Set("Content-Type", "application/octet-stream")
	}
	return header, nil
}
