package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/companion/upstream"
	"github.com/fakelb/fakelb/internal/server"
	"github.com/fakelb/fakelb/internal/server/admin"
	"github.com/fakelb/fakelb/internal/server/journal"
)

const (
	summaryTimeout = 30 * time.Second
	// maxListed is how many names a line of the summary shows.
	maxListed = 8
)

// summary is what exec says when its command ends: the ways in which the run may have differed from one against AWS.
type summary struct {
	// fixtures are the homes of the server's fixtures, if some call should have gone to one.
	fixtures []admin.Home
	// dropped counts the command's calls that a running server's journal no longer held.
	dropped int64
	// absent holds the resources of stateFile that the server did not have at the start.
	stateFile string
	absent    map[string]bool

	mu sync.Mutex
	// refusals holds the operations that each rule refused.
	refusals map[string]map[string]bool
	trusted  map[string]bool
	// bypassing holds the upstream's services that were called, and that cannot see what fakelb holds.
	bypassing map[string]bool
	homes     map[admin.Home]bool
}

func newSummary() *summary {
	return &summary{
		refusals: map[string]map[string]bool{}, trusted: map[string]bool{}, bypassing: map[string]bool{}, homes: map[admin.Home]bool{},
	}
}

func (s *summary) add(e journal.Entry) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.homes[admin.Home{Account: e.Account, Region: e.Region}] = true
	for _, id := range e.Trusted {
		s.trusted[id] = true
	}
	if e.Upstream && upstream.Bypasses(e.Service) {
		s.bypassing[e.Service] = true
	}
	if e.Rule != "" {
		if s.refusals[e.Rule] == nil {
			s.refusals[e.Rule] = map[string]bool{}
		}
		s.refusals[e.Rule][e.Service+"."+e.Operation] = true
	}
}

// addJournal adds the calls that some accounts made after the one with an ID, and those made in the roles that they assumed.
func (s *summary) addJournal(ctx context.Context, client admin.Client, accounts []string, after int64) {
	unread, read := map[string]int64{}, map[string]bool{}
	for _, account := range accounts {
		unread[account] = after
	}
	for len(unread) > 0 {
		// The earliest first: no other account can lead to it any earlier.
		client.Account = slices.MinFunc(slices.Collect(maps.Keys(unread)), func(a, b string) int { return cmp.Compare(unread[a], unread[b]) })
		// A server that has gone by now has nothing to add to what the command said of that.
		list, _ := client.Calls(ctx, admin.CallQuery{Since: strconv.FormatInt(unread[client.Account], 10)})
		delete(unread, client.Account)
		read[client.Account] = true
		s.dropped += list.Dropped
		for _, e := range list.Calls {
			s.add(e)
			account := assumedAccount(e)
			if known, ok := unread[account]; account != "" && !read[account] && (!ok || e.ID < known) {
				unread[account] = e.ID
			}
		}
	}
}

// assumedAccount returns the account of the role that a call assumed, or "".
func assumedAccount(e journal.Entry) string {
	var input struct{ RoleArn string }
	if e.Service != "sts" || e.Error != nil || json.Unmarshal(e.Input, &input) != nil {
		return ""
	}
	role, _ := arn.Parse(input.RoleArn)
	return role.AccountID
}

func (s *summary) print(c cli) {
	s.mu.Lock()
	defer s.mu.Unlock()
	lacking, rules := map[string]bool{}, app.Rules()
	for _, id := range slices.Sorted(maps.Keys(s.refusals)) {
		if server.IsGap(id) {
			maps.Copy(lacking, s.refusals[id])
		}
		if set, lifted := rules.LiftedBy(id); lifted {
			c.warn(fmt.Sprintf("today's AWS would accept the %s that the rule %s refused; --rules %s turns it off",
				listOf(s.refusals[id]), id, set))
		}
	}
	if len(lacking) > 0 {
		c.warn("calls that fakelb lacks, and that --upstream URL can pass to another emulator: " + listOf(lacking))
	}
	if len(s.bypassing) > 0 {
		c.warn("answered by the upstream emulator, which neither sees nor makes fakelb's load balancers and web ACLs: " + listOf(s.bypassing))
	}
	if len(s.trusted) > 0 {
		c.warn("taken on trust, so not checked as AWS would: " + listOf(s.trusted))
	}
	if len(s.absent) > 0 && len(s.homes) > 0 {
		c.warn(fmt.Sprintf("%s has %s that fakelb did not have: %s", s.stateFile, countOf(len(s.absent), "resource"), listOf(s.absent)),
			"a refresh takes those for deleted, so that Terraform creates them anew in the sandbox, or it fails where fakelb lacks their "+
				"service; to rehearse your change alone, give terraform -refresh=false")
	}
	if s.dropped > 0 {
		c.warn("this summary may lack something: the server's journal dropped " + countOf(int(s.dropped), "call") + " of the command's")
	}
	if len(s.fixtures) > 0 && len(s.homes) > 0 && !slices.ContainsFunc(s.fixtures, func(home admin.Home) bool { return s.homes[home] }) {
		c.warn(fmt.Sprintf("no call went to the fixtures, which are in account %s and region %s", s.fixtures[0].Account, s.fixtures[0].Region))
	}
}

func listOf(set map[string]bool) string {
	names := slices.Sorted(maps.Keys(set))
	shown := make([]string, min(len(names), maxListed))
	for i := range shown {
		shown[i] = quoteControls(names[i])
	}
	if more := len(names) - len(shown); more > 0 {
		shown = append(shown, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(shown, ", ")
}
