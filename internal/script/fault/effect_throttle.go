package fault

import (
	"cmp"
	"slices"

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

type bucket struct {
	region, operation string
	tokens            *rate.Limiter
}

func (e ThrottleEffect) newGate() func(Call) bool {
	var buckets []bucket // an account has few, and a map would take several times their room
	return func(c Call) bool {
		now, operation := c.Clocks.Now(c.Account), ""
		if e.Throttle.PerOperation {
			operation = c.Operation.Name
		}
		i := slices.IndexFunc(buckets, func(b bucket) bool { return b.region == c.Region && b.operation == operation })
		if i < 0 {
			// A full bucket is as good as none.
			buckets = slices.DeleteFunc(buckets, func(b bucket) bool { return b.tokens.TokensAt(now) >= float64(e.Throttle.Burst) })
			buckets = append(buckets, bucket{c.Region, operation, rate.NewLimiter(rate.Limit(e.Throttle.PerSecond), e.Throttle.Burst)})
			i = len(buckets) - 1
		}
		return !buckets[i].tokens.AllowN(now, 1)
	}
}
