package fault

import (
	"cmp"
	"maps"

	"golang.org/x/time/rate"

	"github.com/fakelb/fakelb/internal/script/yamlfile"
)

// ThrottleEffect answers with the service's throttling error, but only when its bucket is empty.
type ThrottleEffect struct {
	Throttle *Throttle `yaml:"throttle,omitempty"`
}

// Throttle is a token bucket for each account and region.
type Throttle struct {
	Burst     int     `yaml:"burst"`
	PerSecond float64 `yaml:"per_second"`
	// PerOperation gives each operation a bucket of its own.
	PerOperation bool `yaml:"per_operation,omitempty"`
}

func (ThrottleEffect) name() string { return "throttle" }

func (ThrottleEffect) ambient() {}

func (e ThrottleEffect) check(in checking) error {
	return cmp.Or(
		require(!in.step, "throttle", "cannot be a step; use error: {code: Throttling}"),
		yamlfile.At(require(e.Throttle.Burst >= 1, "burst", "must be at least 1"), "throttle"),
		yamlfile.At(require(e.Throttle.PerSecond >= 0, "per_second", "must be a number, 0 or more"), "throttle"),
	)
}

func (ThrottleEffect) apply(f *Firing) {
	f.Fails, f.skipHandler = true, true
	f.refusal = cmp.Or(f.refusal, &Error{Code: string(f.call.API.Protocol.Codes().Throttled)})
}

func (e ThrottleEffect) newGate() func(Call) bool {
	const sweepEvery = 1024
	type bucketKey struct{ account, region, operation string }
	buckets := map[bucketKey]*rate.Limiter{}
	return func(c Call) bool {
		key := bucketKey{account: c.Account, region: c.Region}
		if e.Throttle.PerOperation {
			key.operation = c.Operation.Name
		}
		if buckets[key] == nil {
			if len(buckets)%sweepEvery == sweepEvery-1 { // a full bucket is as good as none
				maps.DeleteFunc(buckets, func(k bucketKey, b *rate.Limiter) bool {
					return b.TokensAt(c.Clocks.Now(k.account)) >= float64(b.Burst())
				})
			}
			buckets[key] = rate.NewLimiter(rate.Limit(e.Throttle.PerSecond), e.Throttle.Burst)
		}
		return !buckets[key].AllowN(c.Clocks.Now(c.Account), 1)
	}
}
