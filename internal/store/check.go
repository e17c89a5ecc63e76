package store

import (
	"fmt"
	"slices"
	"strings"
)

// Check judges the records of an account, for an import. A service says in its Schema.Check what each record's key
// must be and what it refers to:
//
//	case *listener:
//		c.KeyedByARN(r.ARN)
//		c.BelongsTo(loadBalancers, r.LoadBalancerARN)
//
// It must not name what may be taken on trust, or what AWS lets a user delete while it is still referred to.
type Check struct {
	// Account and Region are where the record is. Region is empty for a global table.
	Account, Region string

	at   place
	name string // by which others refer to the record
	err  error

	held map[referent]struct{}
	// open are the references to what had not been seen when they were made.
	open []reference
}

// place is where a record stands in an export.
type place struct {
	recordKey
	line int
}

func (p place) blame(account string, err error) error {
	return fmt.Errorf("line %d: record %.300q of %s, in account %s: %w", p.line, p.key, p.table, account, err)
}

// AnyTable is a Table of any type of record, or what embeds one.
type AnyTable interface {
	untyped() *table
}

func (t *table) untyped() *table {
	return t
}

type referent struct {
	table        *table
	region, name string
}

type reference struct {
	from place
	to   referent
	// firm is set for one that no sequence of calls can break.
	firm bool
}

func newCheck(account string) *Check {
	return &Check{Account: account, held: map[referent]struct{}{}}
}

// Require refuses the record unless it has something that the code which reads it counts on.
func (c *Check) Require(has bool, what string) {
	if !has && c.err == nil {
		c.err = fmt.Errorf("it lacks %s", what)
	}
}

// Key requires that the record stands under the key that its own fields make.
func (c *Check) Key(key string) {
	if key != c.at.key && c.err == nil {
		c.err = fmt.Errorf("its key disagrees with its fields, which make it %.300q", key)
	}
}

// IsOwn reports whether an ARN names the account and region that the record is in.
func (c *Check) IsOwn(arn string) bool {
	var parts [5]string // "arn", the partition, the service, the region and the account
	for i := range parts {
		parts[i], arn, _ = strings.Cut(arn, ":")
	}
	return parts[0] == "arn" && parts[3] == c.Region && parts[4] == c.Account
}

// OwnARN requires that of the record's own ARN.
func (c *Check) OwnARN(arn string) {
	if !c.IsOwn(arn) && c.err == nil {
		c.err = fmt.Errorf("its ARN %.300q is not one of the account and region that it stands in", arn)
	}
}

// KeyedByARN is Key and OwnARN.
func (c *Check) KeyedByARN(arn string) {
	c.Key(arn)
	c.OwnARN(arn)
}

// KnownAs says by what others refer to the record, if not by its key.
func (c *Check) KnownAs(name string) {
	c.name = name
}

// BelongsTo requires a record that no sequence of calls can part this one from, such as its parent.
func (c *Check) BelongsTo(t AnyTable, name string) {
	c.refer(t.untyped(), name, true)
}

// Uses requires a record that can be missing only with a rule switched off. An empty name refers to nothing.
func (c *Check) Uses(t AnyTable, name string) {
	if name != "" {
		c.refer(t.untyped(), name, false)
	}
}

func (c *Check) refer(t *table, name string, firm bool) {
	to := referent{t, c.at.region, name}
	if t.global {
		to.region = globalRegion
	}
	if !c.holds(to) {
		c.open = append(c.open, reference{c.at, to, firm})
	}
}

func (c *Check) holds(r referent) bool {
	_, held := c.held[r]
	return held
}

// add judges a record by itself, and notes its references.
func (c *Check) add(at place, t *table, record any) error {
	if t.schema.Check == nil {
		return nil
	}
	c.Region, c.at, c.name, c.err = at.region, at, at.key, nil
	if t.global {
		c.Region = ""
	}
	t.schema.Check(c, record)
	c.held[referent{t, at.region, c.name}] = struct{}{}
	return c.err
}

// dangling returns the references to what was never added.
func (c *Check) dangling() []reference {
	c.open = slices.DeleteFunc(c.open, func(r reference) bool { return c.holds(r.to) })
	return c.open
}

// missing returns what the dangling references name, in order.
func (c *Check) missing() (names []string) {
	for _, r := range c.dangling() {
		names = append(names, r.to.name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// finish refuses the first dangling reference that the export's header does not own up to.
func (c *Check) finish(h *ExportHeader) error {
	excused := slices.Sorted(slices.Values(h.Missing[c.Account]))
	for _, r := range c.dangling() {
		// Version 1 had no list of the missing, so any reference that calls can break may have been broken by them.
		if _, listed := slices.BinarySearch(excused, r.to.name); !listed && (r.firm || h.Version > 1) {
			return r.from.blame(c.Account, fmt.Errorf("it refers to %.300q, which is missing from %s", r.to.name, r.to.table.name))
		}
	}
	return nil
}
