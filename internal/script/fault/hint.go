package fault

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/fakelb/fakelb/internal/base/suggest"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// commonCodes are those that any of AWS's services may send, beyond the ones in messages.
var commonCodes = []string{
	"AccessDenied", "AccessDeniedException", "AuthFailure", "ExpiredToken", "ExpiredTokenException", "IncompleteSignature",
	"InternalError", "InvalidClientTokenId", "InvalidSignatureException", "OptInRequired", "RequestExpired", "RequestThrottled",
	"RequestThrottledException", "RequestTimeout", "RequestTimeoutException", "SignatureDoesNotMatch", "ThrottledException",
	"TooManyRequestsException", "UnauthorizedOperation", "UnrecognizedClientException",
}

// Hints names each error code of s that looks like a misspelling of a known one. Any code is allowed, since AWS has
// more than fakelb knows; but a client retries only the right spelling.
func (s *Script) Hints(apis []*call.API, rules *rule.Catalog) (hints []string) {
	// Listing the known codes takes longer than all the rest of arming a short script, and most scripts need no list.
	known, checked := sync.OnceValue(func() []string { return knownCodes(apis, rules) }), map[string]bool{}
	for _, f := range s.Faults {
		for _, e := range append([]Effect{f.Effect}, f.Sequence...) {
			if e.Error == nil || checked[e.Error.Code] || messages[e.Error.Code] != "" {
				continue
			}
			checked[e.Error.Code] = true
			if meant, ok := suggest.Slip(e.Error.Code, known()); ok {
				hints = append(hints, fmt.Sprintf("the error code %q is not a known one; did you mean %q?", e.Error.Code, meant))
			}
		}
	}
	return hints
}

func knownCodes(apis []*call.API, rules *rule.Catalog) []string {
	codes := slices.AppendSeq(slices.Clone(commonCodes), maps.Keys(messages))
	for _, api := range apis {
		common := api.Protocol.Codes()
		codes = append(codes, string(common.Invalid), string(common.Missing), string(common.Malformed), string(common.UnknownOperation))
		for code := range api.Statuses {
			codes = append(codes, string(code))
		}
	}
	for _, r := range rules.Entries() {
		codes = append(codes, r.Code)
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}
