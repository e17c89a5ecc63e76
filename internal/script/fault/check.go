package fault

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fakelb/fakelb/internal/aws/accounts"
	"github.com/fakelb/fakelb/internal/aws/member"
	"github.com/fakelb/fakelb/internal/aws/regions"
	"github.com/fakelb/fakelb/internal/base/suggest"
	"github.com/fakelb/fakelb/internal/script/yamlfile"
	"github.com/fakelb/fakelb/internal/service/call"
)

// Limits on a script.
const (
	// MaxFaults can be armed for each account, and as many by scripts for all.
	MaxFaults      = 10_000
	maxFaultsInAll = 10 * MaxFaults
	maxName        = 200
)

var errTooMany = fmt.Errorf("at most %d faults can be armed", MaxFaults)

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
		return cmp.Or(err, f.checkGiven(reached, false))
	}
	err = cmp.Or(
		require(len(f.given()) == 0, "sequence", "cannot have an effect beside it; put the effect in its steps"),
		require(f.Times == nil, "times", "cannot go with a sequence, which is used up after its last step"),
	)
	for i, step := range f.Sequence {
		err = cmp.Or(err, yamlfile.At(step.checkGiven(reached, true), "sequence", i))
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
