// Package targets holds what a user says about targets: where they really listen, and health set by hand.
// It is also the only place where the data plane dials, so nothing but a mapped address is ever contacted.
package targets

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/fakelb/fakelb/internal/service/health"
)

// Table is safe for concurrent use. Its exported fields must be set before that.
type Table struct {
	// Dialer opens connections. If nil, the network is used.
	Dialer func(ctx context.Context, network, address string) (net.Conn, error)
	// Own is the address of the traffic port, which no target may be mapped to, or nil.
	Own net.Addr

	mu        sync.RWMutex
	addresses map[Selector]string
	verdicts  map[overrideKey]health.Verdict
}

type overrideKey struct {
	Selector
	group string
}

// Entries lists the entries of one account, or all if account is empty.
func (t *Table) Entries(account string) Entries {
	t.mu.RLock()
	defer t.mu.RUnlock()
	e := Entries{Mappings: []Mapping{}, Health: []Override{}}
	for s, address := range t.addresses {
		if s.isOf(account) {
			e.Mappings = append(e.Mappings, Mapping{s, address})
		}
	}
	for key, verdict := range t.verdicts {
		if key.isOf(account) {
			e.Health = append(e.Health, Override{key.Selector, key.group, verdict})
		}
	}
	slices.SortStableFunc(e.Mappings, func(a, b Mapping) int { return a.compare(b.Selector) })
	slices.SortStableFunc(e.Health, func(a, b Override) int { return cmp.Or(a.compare(b.Selector), cmp.Compare(a.Group, b.Group)) })
	return e
}

func (s Selector) isOf(account string) bool {
	return account == "" || s.Account == account
}

func (s Selector) compare(other Selector) int {
	return cmp.Or(cmp.Compare(s.Account, other.Account), cmp.Compare(s.ID, other.ID), cmp.Compare(s.Port, other.Port))
}

// Replace puts each list of e that is not nil in the place of an account's, or of all accounts' if account is empty.
func (t *Table) Replace(account string, e Entries) error {
	return t.change(account, e, true)
}

// Merge sets the entries of e and keeps all others. An entry without an address, or without a state, is removed.
func (t *Table) Merge(account string, e Entries) error {
	return t.change(account, e, false)
}

// ClearHealth removes the health that was set by hand for one account, or for all if account is empty.
func (t *Table) ClearHealth(account string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.verdicts = copyWithout(t.verdicts, account, true)
}

// change works on copies, so that a refused entry changes nothing.
func (t *Table) change(account string, e Entries, replace bool) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	addresses := copyWithout(t.addresses, account, replace && e.Mappings != nil)
	verdicts := copyWithout(t.verdicts, account, replace && e.Health != nil)
	for _, m := range e.Mappings {
		s, err := m.within(account)
		if err != nil {
			return err
		}
		if err := set(addresses, s, m.Address, !replace, t.checkAddress); err != nil {
			return fmt.Errorf("%.100s: %w", s, err)
		}
	}
	for _, o := range e.Health {
		s, err := o.within(account)
		if err != nil {
			return err
		}
		if err := set(verdicts, overrideKey{s, o.Group}, o.Verdict, !replace, checkVerdict); err != nil {
			return fmt.Errorf("%.100s: %w", s, err)
		}
	}
	t.addresses, t.verdicts = addresses, verdicts
	return nil
}

type key interface {
	comparable
	isOf(account string) bool
}

// copyWithout copies m, leaving out an account's entries if drop is set.
func copyWithout[K key, V any](m map[K]V, account string, drop bool) map[K]V {
	copied := make(map[K]V, len(m))
	maps.Copy(copied, m)
	maps.DeleteFunc(copied, func(k K, _ V) bool { return drop && k.isOf(account) })
	return copied
}

func set[K, V comparable](m map[K]V, k K, value V, zeroRemoves bool, check func(V) error) error {
	var zero V
	if zeroRemoves && value == zero {
		delete(m, k)
		return nil
	}
	m[k] = value
	return check(value)
}

// HasMappings reports whether any target is mapped.
func (t *Table) HasMappings() bool {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return len(t.addresses) > 0
}

// Address returns where a port of a target really listens. The entry that says most wins, the account before the port.
func (t *Table) Address(target Selector) (address string, mapped bool) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	for _, s := range target.widening() {
		if address, ok := t.addresses[s]; ok {
			return address, true
		}
	}
	return "", false
}

// MapsAnyPort reports whether any port of a target is mapped.
func (t *Table) MapsAnyPort(target health.Target) bool {
	t.mu.RLock()
	defer t.mu.RUnlock()
	for s := range t.addresses {
		if s.ID == canonicalID(target.ID) && (s.Account == "" || s.Account == AccountOf(target.Group)) {
			return true
		}
	}
	return false
}

// Verdict implements health.Source with the health that was set by hand.
func (t *Table) Verdict(target health.Target) (health.Verdict, bool) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	if len(t.verdicts) == 0 {
		return health.Verdict{}, false
	}
	_, name, _ := strings.Cut(target.Group, "/")
	name, _, _ = strings.Cut(name, "/")
	for _, group := range [...]string{target.Group, name, ""} {
		for _, s := range (Selector{AccountOf(target.Group), target.ID, target.Port}).widening() {
			if verdict, ok := t.verdicts[overrideKey{s, group}]; ok {
				return verdict, true
			}
		}
	}
	return health.Verdict{}, false
}

// widening returns the selectors that cover one target, narrowest first.
func (s Selector) widening() [4]Selector {
	id := canonicalID(s.ID)
	return [...]Selector{{s.Account, id, s.Port}, {s.Account, id, 0}, {"", id, s.Port}, {"", id, 0}}
}

// AccountOf returns the account in an ARN.
func AccountOf(resource string) string {
	parsed, _ := arn.Parse(resource)
	return parsed.AccountID
}
