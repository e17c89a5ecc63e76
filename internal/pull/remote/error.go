package remote

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"

	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
)

// Error is AWS's refusal of a call. Its methods are those that the SDK's retry policy looks for.
type Error struct {
	Refusal awserr.Error
	// Action is the one that IAM must allow.
	Action string
}

func (e *Error) Error() string {
	if e.Refusal.Code == "" {
		return fmt.Sprintf("the reply has status %d, and is not one of AWS's", e.Refusal.Status)
	}
	return fmt.Sprintf("%s: %.500s", e.Refusal.Code, e.Refusal.Message)
}

// ErrorCode returns AWS's code.
func (e *Error) ErrorCode() string { return string(e.Refusal.Code) }

// HTTPStatusCode returns the reply's.
func (e *Error) HTTPStatusCode() int { return e.Refusal.Status }

// Denied reports whether the caller lacks the permission.
func (e *Error) Denied() bool {
	return containsAny(e.ErrorCode(), "AccessDenied", "UnauthorizedOperation", "NotAuthorized")
}

// Absent reports whether what was asked for does not exist, or no longer does.
func (e *Error) Absent() bool {
	return containsAny(e.ErrorCode(), "NotFound", "NoSuch", "Nonexistent") || e.Refusal.Code != "" && e.Refusal.Status == http.StatusNotFound
}

// AsError returns the refusal in err, or nil.
func AsError(err error) *Error {
	refusal, _ := errors.AsType[*Error](err)
	return refusal
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

// transient is a failure of the network.
type transient struct{ error }

func (t transient) Unwrap() error { return t.error }

// ConnectionError tells the SDK's retry policy to try again.
func (transient) ConnectionError() bool { return true }

// otherActions holds the IAM actions that are not named after their operation.
var otherActions = map[string]string{}

// IAMAction returns the action that a policy must allow for an operation.
func IAMAction(api *call.API, operation string) string {
	return cmp.Or(otherActions[api.Name+"."+operation], api.SigningName+":"+operation)
}
