package fault

import (
	"cmp"
	"net/http"
	"regexp"

	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/script/yamlfile"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// ErrorEffect answers with an error, in the service's own protocol. Nothing is written.
type ErrorEffect struct {
	Error *Error `yaml:"error,omitempty"`
}

// Error is an AWS error. Message and Status default to AWS's for the code.
type Error struct {
	Code    string `yaml:"code"`
	Message string `yaml:"message,omitempty"`
	Status  int    `yaml:"status,omitempty"`
}

var codePattern = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9._]*$`)

const maxCodeLength = 100

func (ErrorEffect) name() string { return "error" }

func (e ErrorEffect) check(checking) error {
	status := e.Error.Status
	return yamlfile.At(cmp.Or(
		require(len(e.Error.Code) <= maxCodeLength && codePattern.MatchString(e.Error.Code), "code",
			"must be an AWS error code, such as Throttling"),
		require(status == 0 || status >= http.StatusBadRequest && status <= 599, "status", "must be from 400 to 599"),
	), "error")
}

func (e ErrorEffect) apply(f *Firing) {
	f.Fails, f.skipHandler, f.refusal = true, true, e.Error
}

func (e *Error) answer(f *Firing, rules *rule.Catalog) *awserr.Error {
	message := e.Message
	if message == "" {
		message = defaultMessage(e.Code, f, rules)
	}
	return &awserr.Error{Code: awserr.Code(e.Code), Message: message, Status: e.Status}
}
