package fakelbtest

import (
	"log/slog"
	"net/url"
	"os"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/script/fault"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// Option sets a server up as one of the command's flags does. Without any, it is `fakelb serve --memory`.
type Option func(*settings) error

type settings struct {
	app.Config
	traffic bool
}

// change is an Option that cannot fail.
func change(apply func(*settings)) Option {
	return func(s *settings) error {
		apply(s)
		return nil
	}
}

// WithCurrentRules is --rules current: AWS as it is today, without the health check limits that it lifted in 2022.
func WithCurrentRules() Option {
	return change(func(s *settings) { s.Settings.Policy.Set = rule.Current })
}

// WithStrictRules is --rules strict: all the health check limits and defaults that Network Load Balancers had until 2022.
func WithStrictRules() Option {
	return change(func(s *settings) { s.Settings.Policy.Set = rule.Strict })
}

// WithoutRules is --disable-rule for each ID.
func WithoutRules(ids ...string) Option {
	return change(func(s *settings) { s.Settings.Policy.Disabled = append(s.Settings.Policy.Disabled, ids...) })
}

// WithKnownReferences is --references known: subnets, groups and certificates must exist.
func WithKnownReferences() Option {
	return change(func(s *settings) { s.Settings.KnownReferences = true })
}

// WithAWSTiming is --timing aws: provisioning, first health checks and draining take time. See [Server.Advance].
func WithAWSTiming() Option {
	return change(func(s *settings) { s.Settings.AWSTiming = true })
}

// WithQuota is --quota name=limit.
func WithQuota(name string, limit int) Option {
	return change(func(s *settings) {
		if s.Settings.Policy.Quotas == nil {
			s.Settings.Policy.Quotas = map[string]int{}
		}
		s.Settings.Policy.Quotas[name] = limit
	})
}

// WithData is --data path: state is kept in that database, where a later server finds it.
func WithData(path string) Option {
	return change(func(s *settings) { s.Data = path })
}

// WithFixtures is --fixtures path.
func WithFixtures(path string) Option {
	return func(s *settings) error {
		data, err := os.ReadFile(path)
		s.Fixtures = append(s.Fixtures, app.File{Name: path, Data: data, Path: path})
		return err
	}
}

// WithFaults is --faults script: a file's path, or "aws-throttling", "eventual-consistency" or "flaky-network".
func WithFaults(script string) Option {
	return func(s *settings) (err error) {
		data, builtIn := fault.BuiltIn(script)
		if !builtIn {
			data, err = os.ReadFile(script)
		}
		s.Faults = append(s.Faults, app.File{Name: script, Data: data})
		return err
	}
}

// WithUpstream is --upstream: another emulator gets the calls for services other than ELB and WAF.
func WithUpstream(endpoint *url.URL) Option {
	return change(func(s *settings) { s.Upstream = endpoint })
}

// WithUpstreamOnly is --upstream-only: of all services, [WithUpstream] sends away only these.
func WithUpstreamOnly(services ...string) Option {
	return change(func(s *settings) { s.UpstreamOnly = append(s.UpstreamOnly, services...) })
}

// WithTraffic is --traffic on a free port, [Server.TrafficURL]. Each target is a --target: "ID[:PORT]=HOST:PORT".
func WithTraffic(targets ...string) Option {
	return change(func(s *settings) { s.traffic, s.Traffic.Targets = true, append(s.Traffic.Targets, targets...) })
}

// WithLogger sends the server's log, with one line for each call at the level Info, to log.
func WithLogger(log *slog.Logger) Option {
	return change(func(s *settings) { s.Logger = log })
}
