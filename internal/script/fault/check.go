package fault

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/fakelb/fakelb/internal/aws/accounts"
	"github.com/fakelb/fakelb/internal/aws/member"
	"github.com/fakelb/fakelb/internal/aws/regions"
	"github.com/fakelb/fakelb/internal/base/suggest"
	"github.com/fakelb/fakelb/internal/script/yamlfile"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/store"
)

// Limits on a script.
const (
	MaxFaults = 10_000 // armed at once
	MaxDelay  = 10 * time.Minute
	maxName   = 200
)

var codePattern = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9._]{0,99}$`)

// Check reports the first thing that is wrong with s, as a *yamlfile.PathError.
func (s *Script) Check(apis []*call.API) error {
	if len(s.Faults) > MaxFaults {
		return yamlfile.At(errTooMany, "faults")
	}
	for i := range s.Faults {
		if err := s.Faults[i].check(apis); err != nil {
			return yamlfile.At(err, "faults", i)
		}
	}
	return nil
}

// require returns an error at key unless ok.
func require(ok bool, key, message string) error {
	if ok {
		return nil
	}
	return yamlfile.At(errors.New(key+" "+message), key)
}

func (f *Fault) check(apis []*call.API) error {
	reached, err := f.Match.check(apis)
	err = cmp.Or(
		yamlfile.At(err, "match"),
		require(len(f.Name) <= maxName, "name", fmt.Sprintf("may have at most %d bytes", maxName)),
		require(f.After >= 0, "after", "cannot be negative"),
		require(f.Times == nil || *f.Times > 0, "times", "must be at least 1; leave it out for no limit"),
		require(f.Probability == nil || *f.Probability >= 0 && *f.Probability <= 1, "probability", "must be from 0 to 1"),
		require(f.For >= 0, "for", "cannot be negative"),
	)
	if err != nil || len(f.Sequence) == 0 {
		return cmp.Or(err, f.Effect.check(reached))
	}
	err = cmp.Or(
		require(f.Effect == Effect{}, "sequence", "cannot have an effect beside it; put the effect in its steps"),
		require(f.Times == nil, "times", "cannot go with a sequence, which is used up after its last step"),
	)
	for i, step := range f.Sequence {
		err = cmp.Or(err, yamlfile.At(cmp.Or(
			require(step.Throttle == nil, "throttle", "cannot be a step; use error: {code: Throttling}"),
			step.check(reached),
		), "sequence", i))
	}
	return err
}

// reach is an operation that a Match can select.
type reach struct {
	api *call.API
	op  *call.Operation
}

// check refuses a Match that no call could meet, which is nearly always a slip, and returns what it can select.
func (m *Match) check(apis []*call.API) ([]reach, error) {
	var services, operations []string
	var reached []reach
	for _, api := range apis {
		services = append(services, api.Name)
		if !m.Service.allow(api.Name) {
			continue
		}
		operations = append(operations, api.OperationNames()...)
		for i := range api.Operations {
			if op := &api.Operations[i]; m.allowsOperation(op.Name) {
				reached = append(reached, reach{api, op})
			}
		}
	}
	err := cmp.Or(
		m.Service.checkGiven("service"), m.Operation.checkGiven("operation"), m.Account.checkGiven("account"), m.Region.checkGiven("region"),
		yamlfile.At(m.Service.checkKnown("service", services), "service"),
		yamlfile.At(m.Operation.checkKnown("operation", operations), "operation"),
		yamlfile.At(m.Except.checkKnown("operation", operations), "except"),
		require(len(reached) > 0, "except", "leaves no operation"),
		require(m.Account.literalsAre(accounts.IsID), "account", "must be 12 digits, or a glob"),
		require(m.Region.literalsAre(regions.IsName), "region", "must be a region's name, or a glob"),
	)
	for _, path := range slices.Sorted(maps.Keys(m.Input)) {
		if err == nil {
			err = yamlfile.At(checkInputPath(path, reached), "input", path)
		}
	}
	return reached, err
}

// checkGiven refuses a list that is there but empty: it would match every call.
func (g Globs) checkGiven(key string) error {
	return require(g == nil || len(g) > 0, key, "is an empty list; name at least one, or leave it out to match any")
}

func (g Globs) checkKnown(kind string, valid []string) error {
	for _, glob := range g {
		if !slices.ContainsFunc(valid, Globs{glob}.allow) {
			return suggest.Unknown(kind, glob, valid)
		}
	}
	return nil
}

func (g Globs) literalsAre(valid func(string) bool) bool {
	return !slices.ContainsFunc(g, func(glob string) bool { return !strings.ContainsAny(glob, "*?") && !valid(glob) })
}

func checkInputPath(path string, reached []reach) (first error) {
	for _, r := range reached {
		err := member.Check(r.op.NewInput(), path)
		if err == nil {
			return nil
		}
		if first == nil {
			first = fmt.Errorf("in the input of %s: %w", r.op.Name, err)
		}
	}
	return first
}

func (e *Effect) check(reached []reach) error {
	if *e == (Effect{}) {
		return errors.New("no effect is given: error, delay, disconnect, truncate, throttle, stale, page_size, conflict, provision or pass")
	}
	reaches := func(want func(reach) bool) bool { return slices.ContainsFunc(reached, want) }
	return cmp.Or(
		require(!e.Pass || *e == Effect{Pass: true, Delay: e.Delay, Jitter: e.Jitter}, "pass", "cannot go with another effect than a delay"),
		require(!e.Disconnect || e.Error == nil && e.Throttle == nil && !e.Truncate, "disconnect",
			"sends no reply, so it cannot go with error, throttle or truncate"),
		require(!e.Commit || e.Error != nil || e.Disconnect || e.Truncate, "commit", "needs error or disconnect beside it"),
		require(e.Delay >= 0 && e.Delay <= MaxDelay, "delay", "must be from 0 to "+MaxDelay.String()),
		require(e.Jitter >= 0 && e.Jitter <= MaxDelay, "jitter", "must be from 0 to "+MaxDelay.String()),
		require(e.Stale >= 0 && e.Stale <= store.MaxLag, "stale", "must be from 0 to "+store.MaxLag.String()),
		require(e.PageSize >= 0, "page_size", "must be at least 1"),
		require(e.PageSize == 0 || reaches(func(r reach) bool { return pageSizeOf(r.op.NewInput()) != nil }),
			"page_size", "has no use here: no matching operation has pages"),
		require(!e.Conflict || reaches(func(r reach) bool { return r.api.Contend != nil }),
			"conflict", "has no use here: only wafv2 has lock tokens"),
		require(e.Provision == nil || reaches(func(r reach) bool { return r.api.Name == "elbv2" && r.op.Name == "CreateLoadBalancer" }),
			"provision", "has no use here: it acts on elbv2's CreateLoadBalancer"),
		yamlfile.At(e.Error.check(), "error"),
		yamlfile.At(e.Throttle.check(), "throttle"),
		yamlfile.At(e.Provision.check(), "provision"),
	)
}

func (e *Error) check() error {
	if e == nil {
		return nil
	}
	return cmp.Or(
		require(codePattern.MatchString(e.Code), "code", "must be an AWS error code, such as Throttling"),
		require(e.Status == 0 || e.Status >= http.StatusBadRequest && e.Status <= 599, "status", "must be from 400 to 599"),
	)
}

func (t *Throttle) check() error {
	if t == nil {
		return nil
	}
	return cmp.Or(
		require(t.Burst >= 1, "burst", "must be at least 1"),
		require(t.PerSecond >= 0 && !math.IsInf(t.PerSecond, 1), "per_second", "must be a number, 0 or more"),
	)
}

func (p *Provision) check() error {
	if p == nil {
		return nil
	}
	return cmp.Or(
		require(p.Takes >= 0, "takes", "cannot be negative"),
		require(slices.Contains([]string{"", "active", "failed"}, p.Ends), "ends", "must be active or failed"),
	)
}
