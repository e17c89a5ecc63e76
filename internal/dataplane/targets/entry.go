package targets

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/aws/accounts"
	"github.com/fakelb/fakelb/internal/service/health"
)

// Entries are what a user has said about targets. It is the JSON of the admin route.
type Entries struct {
	Mappings []Mapping  `json:"mappings"`
	Health   []Override `json:"health"`
}

// Selector says which registered targets an entry is about. An empty Account or Port stands for any.
type Selector struct {
	Account string `json:"account,omitzero"`
	ID      string `json:"id"`
	Port    int32  `json:"port,omitzero"`
}

// Mapping says where a target really listens.
type Mapping struct {
	Selector
	Address string `json:"address"`
}

// Override is health set by hand.
type Override struct {
	Selector
	// Group is the name or ARN of a target group or Classic Load Balancer, or empty for any.
	Group string `json:"group,omitzero"`
	health.Verdict
}

// ParseSelector reads ID[:PORT]. An IPv6 address needs brackets only if it has a port.
func ParseSelector(s string) (Selector, error) {
	if _, err := netip.ParseAddr(s); err == nil || !strings.Contains(s, ":") || strings.HasPrefix(s, "arn:") {
		return Selector{ID: s}, nil
	}
	id, port, err := splitPort(s)
	if err != nil {
		return Selector{}, fmt.Errorf("%q is not ID or ID:PORT", s)
	}
	return Selector{ID: id, Port: port}, nil
}

// ParseMapping reads ID[:PORT]=HOST:PORT.
func ParseMapping(s string) (Mapping, error) {
	target, address, _ := strings.Cut(s, "=")
	selector, err := ParseSelector(target)
	if err != nil || address == "" {
		return Mapping{}, fmt.Errorf("%q is not ID[:PORT]=HOST:PORT", s)
	}
	return Mapping{selector, address}, nil
}

func splitPort(address string) (host string, port int32, err error) {
	host, digits, err := net.SplitHostPort(address)
	n, _ := strconv.ParseUint(digits, 10, 32)
	if err != nil || host == "" || strings.ContainsAny(host, "/ ") || n < 1 || n > 65535 {
		return "", 0, fmt.Errorf("%.100q is not HOST:PORT", address)
	}
	return host, int32(n), nil
}

func (s Selector) String() string {
	if s.Port == 0 {
		return s.ID
	}
	return net.JoinHostPort(s.ID, strconv.Itoa(int(s.Port)))
}

// within returns s as it is kept, for a request that acts on one account, or on all if account is empty.
func (s Selector) within(account string) (Selector, error) {
	switch {
	case s.ID == "":
		return s, errors.New("an entry has no id")
	case s.Port < 0 || s.Port > 65535:
		return s, fmt.Errorf("%.100s: port %d is not between 1 and 65535", s.ID, s.Port)
	case s.Account != "" && !accounts.IsID(s.Account):
		return s, fmt.Errorf("%.100s: account %.40q is not 12 digits", s.ID, s.Account)
	case s.Account != "" && account != "" && s.Account != account:
		return s, fmt.Errorf("%.100s is of account %s, but the request acts on %s", s.ID, s.Account, account)
	case account != "":
		s.Account = account
	}
	s.ID = canonicalID(s.ID)
	return s, nil
}

// canonicalID makes the spellings of one IPv6 address equal.
func canonicalID(id string) string {
	if strings.Contains(id, ":") {
		if address, err := netip.ParseAddr(id); err == nil {
			return address.String()
		}
	}
	return id
}

func checkVerdict(v health.Verdict) error {
	reasons := elbv2api.TargetHealthReasonEnum("").Values()
	switch {
	case v.State != health.Healthy && v.State != health.Unhealthy && v.State != health.Initial:
		return fmt.Errorf("state %.40q is not healthy, unhealthy or initial", v.State)
	case v.State == health.Healthy && v != health.Verdict{State: health.Healthy}:
		return errors.New("a healthy target has no reason or description")
	case v.Reason != "" && !slices.Contains(reasons, v.Reason):
		return fmt.Errorf("reason %.40q is not one of %s", v.Reason, strings.Join(reasons, ", "))
	}
	return nil
}
