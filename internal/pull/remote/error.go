package remote

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/retry"

	awserr "github.com/fakelb/fakelb/internal/errors"
)

// Kind is what a failed read means for the others.
type Kind int

const (
	// Failed is a refusal that a repeat would meet again, or a fault that has lasted.
	Failed Kind = iota
	// Denied says that the caller lacks the permission.
	Denied
	// Absent says that what was asked for does not exist, or no longer does.
	Absent
	// Lacking says that the source has no such service or operation, or not in this region.
	Lacking
)

// Error is the failure of one read, after which others may still succeed. Any other error of Read holds for them all.
type Error struct {
	Kind Kind
	// Operation is a name such as "elbv2.DescribeRules", and Action is what IAM must allow for it.
	Operation, Action string
	// Code is AWS's, if it gave one.
	Code string
	// Reason is the same in each run, and so has no message of AWS's, which may hold a request's ID.
	Reason string

	detail string
	cause  cause
}

// cause is why an attempt has failed, as far as that bears on another attempt.
type cause int

const (
	lasting cause = iota
	throttling
	// fault is an error of the service's own.
	fault
	// garbling is a reply that cannot be read.
	garbling
	// crash is a server's error that is not in AWS's form, as an emulator gives for what it lacks.
	crash
	// lostReply is a failure of the network, and noConnection one before anything was sent.
	lostReply
	noConnection
)

func (e *Error) Error() string {
	if e.detail == "" {
		return e.Operation + ": " + e.Reason
	}
	return fmt.Sprintf("%s: %s: %.500s", e.Operation, e.Reason, e.detail)
}

func (op operation) failure(why cause, reason, detail string) *Error {
	return &Error{Operation: op.String(), Action: op.action(), Reason: reason, detail: detail, cause: why}
}

// networkFailure is the error of an attempt that got no whole reply.
func (op operation) networkFailure(at endpoint, err error) *Error {
	if whole, ok := errors.AsType[*url.Error](err); ok {
		err = whole.Err
	}
	e := op.failure(lostReply, "no answer from "+at.url.String(), err.Error())
	if failed, ok := errors.AsType[*net.OpError](err); ok && (failed.Op == "dial" || failed.Op == "proxyconnect") {
		e.cause = noConnection
		if lookup, ok := errors.AsType[*net.DNSError](err); ok && lookup.IsNotFound && failed.Op == "dial" && !at.configured {
			e.Kind = Lacking
		}
	}
	return e
}

// refusal is the error for a reply whose status is not one of success.
func (op operation) refusal(refused *awserr.Error) error {
	code, status := string(refused.Code), refused.Status
	if problem := credentialsProblem(code); problem != "" {
		return fmt.Errorf("%s (%s from %s)", problem, code, op) // AWS's message may quote the request, with its session token
	}
	e := op.failure(lasting, code, refused.Message)
	if e.Code = code; code == "" {
		e.Reason = fmt.Sprintf("a reply with status %d that is not one of AWS's", status)
	}
	switch _, throttled := retry.DefaultThrottleErrorCodes[code]; {
	case throttled || strings.Contains(code, "Throttl") || status == http.StatusTooManyRequests:
		e.cause = throttling
	case containsAny(code, "AccessDenied", "Unauthorized", "NotAuthorized", "Forbidden"):
		e.Kind = Denied
		if named := regexp.MustCompile(`not authorized to perform: ([a-z0-9-]+:\w+)`).FindStringSubmatch(refused.Message); named != nil {
			e.Action = named[1]
		}
	case status == http.StatusNotImplemented || slices.Contains(lackingCodes, code):
		e.Kind = Lacking
	case code == "" && status == http.StatusInternalServerError:
		e.Kind, e.cause = Lacking, crash
	case status >= http.StatusInternalServerError || containsAny(code, "RequestTimeout", "Unavailable", "InternalError"):
		e.cause = fault
	case containsAny(code, "NotFound", "NoSuch", "Nonexistent") || code != "" && status == http.StatusNotFound:
		e.Kind = Absent
	case status/100 == 3:
		e.Reason = fmt.Sprintf("a redirect with status %d, which fakelb does not follow", status)
	}
	return e
}

var lackingCodes = []string{
	"InvalidAction", "NotImplemented", "OptInRequired", "SubscriptionRequiredException", "UnknownOperationException",
	"UnsupportedOperation", "UnsupportedOperationException",
	"PermanentRedirect", // for a bucket of another region
}

func credentialsProblem(code string) string {
	switch code {
	case "ExpiredToken", "ExpiredTokenException", "TokenRefreshRequired":
		return "the AWS credentials have expired: renew them, as with `aws sso login`"
	case "RequestExpired", "RequestTimeTooSkewed":
		return "the AWS credentials have expired, or this machine's clock is wrong"
	case "AuthFailure", "InvalidAccessKeyId", "InvalidClientTokenId", "InvalidToken", "UnrecognizedClientException":
		return "the AWS credentials are not valid, or the account has not enabled the region"
	case "InvalidSignatureException", "SignatureDoesNotMatch":
		return "the secret of the AWS credentials is wrong, or this machine's clock is"
	default:
		return ""
	}
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
