package routing

import (
	"strconv"
	"time"
)

// Attributes are those of a load balancer, a listener or a target group, defaults included.
type Attributes map[string]string

// On reports whether a boolean attribute is true.
func (a Attributes) On(key string) bool {
	on, _ := strconv.ParseBool(a[key])
	return on
}

// Int returns a number, or fallback if the attribute is absent, empty or "off".
func (a Attributes) Int(key string, fallback int) int {
	if n, err := strconv.Atoi(a[key]); err == nil {
		return n
	}
	return fallback
}

// Seconds is Int for a duration.
func (a Attributes) Seconds(key string, fallback int) time.Duration {
	return time.Duration(a.Int(key, fallback)) * time.Second
}
