package admin

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/fakelb/fakelb/internal/aws/accounts"
	"github.com/fakelb/fakelb/internal/base/suggest"
)

// MaxBodyBytes bounds the body of every admin route but those that take a fault script or an export.
const MaxBodyBytes = 1 << 20

// handler answers one of fakelb's own routes. account is the ?account= parameter: empty, or a valid ID.
// The result goes out as JSON. An error goes out as {"error": "..."}, with 400 unless it is a statusError.
type handler func(r *http.Request, account string) (any, error)

// statusError gives an admin route's error a status other than 400.
type statusError struct {
	error
	status int
}

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	account, err := accountOf(r)
	if err != nil {
		writeError(w, err)
		return
	}
	result, err := h(r, account)
	if err != nil {
		writeError(w, err)
		return
	}
	writeJSON(w, http.StatusOK, result)
}

// accountOf returns the account that a request acts on, or "" for all. It is strict with a request that changes
// something: were a misspelt or empty parameter ignored, a reset of one account would reset them all.
func accountOf(r *http.Request) (string, error) {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return "", fmt.Errorf("the query is malformed: %w", err)
	}
	account, changes := query.Get("account"), r.Method != http.MethodGet && r.Method != http.MethodHead
	if !accounts.IsID(account) && (account != "" || changes && query.Has("account")) {
		return "", fmt.Errorf("account %.40q is not 12 digits", account)
	}
	known := []string{"account", "fixtures"}
	for name := range query {
		if changes && !slices.Contains(known, name) {
			return "", suggest.Unknown("parameter", name, known)
		}
	}
	return account, nil
}

func writeError(w http.ResponseWriter, err error) {
	status := http.StatusBadRequest
	if e, ok := errors.AsType[statusError](err); ok {
		status = e.status
	}
	Refuse(w, status, err)
}

// refusal is the body of every reply that is not a success.
type refusal struct {
	Error string `json:"error"`
}

// Refuse answers with an error in the shape that the routes' clients read. It states its length, so that a client has
// all of it even if the handler goes on.
func Refuse(w http.ResponseWriter, status int, err error) {
	body, _ := json.MarshalIndent(refusal{err.Error()}, "", "  ") // any string can be encoded
	w.Header().Set("Content-Length", strconv.Itoa(len(body)+1))
	startJSON(w, status)
	_, _ = w.Write(append(body, '\n')) // it fails only if the client has gone
}

const jsonType = "application/json"

func startJSON(w http.ResponseWriter, status int) {
	w.Header().Set("Content-Type", jsonType)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	startJSON(w, status)
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(body) // it fails only if the client has gone
}

func tooLong(limit int64) error {
	return statusError{fmt.Errorf("the body is larger than %d bytes", limit), http.StatusRequestEntityTooLarge}
}

// readBody reads a request's body, unless it is longer than limit.
func readBody(r *http.Request, limit int64) ([]byte, error) {
	if r.ContentLength > limit {
		return nil, tooLong(limit)
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, limit+1))
	if int64(len(body)) > limit {
		return nil, tooLong(limit)
	}
	return body, err
}

// readJSON decodes a request's body into v, which must have a field for every member.
func readJSON(r *http.Request, v any) error {
	body, err := readBody(r, MaxBodyBytes)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(v); err != nil {
		return fmt.Errorf("the body is not the JSON that this route takes: %w", err)
	}
	if decoder.More() {
		return errors.New("text follows the body's JSON")
	}
	return nil
}
