package pull

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/fakelb/fakelb/internal/pull/remote"
	"github.com/fakelb/fakelb/internal/script/fixture"
)

// section is a part of the file. They are in the order of loading: a resource comes after those that it names.
type section int

const (
	networks section = iota
	// neighbours are certificates, buckets, functions and the like.
	neighbours
	targetGroups
	// permissions are what a neighbour must have before it can be a target.
	permissions
	balancers
	firewalls
	// dependents name load balancers, as DNS records and endpoint services do.
	dependents
	sections
)

// placeholder stands for a secret that AWS does not return, or that must not be written down.
const placeholder = "placeholder-for-a-secret"

// copier is one run. Its first error sticks, and every later read then gives nothing.
type copier struct {
	Options
	ctx             context.Context
	client          *remote.Client
	account, region string
	err             error

	named           named
	calls           [sections][]fixture.Call
	leftOut, denied set
	// incomplete says that a read was denied or has failed.
	incomplete bool
	// absent says that the last read failed because its subject does not exist.
	absent bool
	quotas map[string]int

	reads        int
	lastProgress time.Time
}

// named holds what the resources copied so far refer to.
type named struct {
	// These hold IDs. An address goes by its allocation.
	vpcs, subnets, securityGroups, instances, addresses set
	// These hold ARNs.
	certificates, functions, userPools, webACLs, logDestinations, stages set
	// buckets holds names.
	buckets set
	// balancers holds the ARNs of the ELBv2 load balancers that are copied, and dnsNames the names of those of both APIs.
	balancers, dnsNames set
}

// add puts a call at the end of a section.
func (c *copier) add(to section, call fixture.Call) {
	c.calls[to] = append(c.calls[to], call)
}

// addUnder adds calls, if there are any, as a paragraph.
func (c *copier) addUnder(to section, heading string, calls []fixture.Call) {
	for _, call := range calls {
		call.Heading, heading = heading, ""
		c.add(to, call)
	}
}

// leaveOut tells the user of something that the copy lacks.
func (c *copier) leaveOut(format string, args ...any) {
	c.leftOut.add(fmt.Sprintf(format, args...))
}

func (c *copier) progress(format string, args ...any) {
	if c.err == nil {
		c.Progress(fmt.Sprintf(format, args...))
		c.lastProgress = time.Now()
	}
}

// fail ends the run with err, unless that is nil or the run has ended.
func (c *copier) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

// alike fills to, a pointer, with the members of from that have the same names, as a description has for its creation.
func (c *copier) alike(from, to any) {
	text, err := json.Marshal(from)
	if err == nil {
		err = json.Unmarshal(text, to)
	}
	if err != nil {
		c.fail(fmt.Errorf("fakelb has a bug: a %T does not fit a %T: %w", from, to, err))
	}
}

// set holds no empty text. Its zero value is empty.
type set map[string]bool

func (s *set) add(texts ...string) {
	if *s == nil {
		*s = set{}
	}
	for _, text := range texts {
		if text != "" {
			(*s)[text] = true
		}
	}
}

func (s *set) sorted() []string {
	return slices.Sorted(maps.Keys(*s))
}
