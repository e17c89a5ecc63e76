package pull

import (
	"fmt"

	"github.com/fakelb/fakelb/internal/api/elbapi"
	"github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/script/fixture"
)

// Result is a fixture file, with all that it lacks.
type Result struct {
	File            []byte
	Account, Region string
	Counts          Counts
	// LeftOut holds a sentence for each thing that was not copied, or was copied with a stand-in.
	LeftOut []string
	// Denied holds the IAM actions that the caller was not allowed.
	Denied []string
	// Incomplete says that a read was denied or has failed, so that another pull could copy more.
	Incomplete bool
	// Sensitive holds a sentence for each value in the file that may be a secret.
	Sensitive []string
}

// Counts says how much a file holds.
type Counts struct {
	LoadBalancers, Listeners, Rules, TargetGroups, WebACLs int
	// Calls counts all calls, those for the above among them.
	Calls int
}

func count(calls []fixture.Call) Counts {
	n := Counts{Calls: len(calls)}
	for _, call := range calls {
		switch input := call.Input.(type) {
		case *elbv2api.CreateLoadBalancerInput:
			n.LoadBalancers++
		case *elbapi.CreateLoadBalancerInput:
			n.LoadBalancers, n.Listeners = n.LoadBalancers+1, n.Listeners+len(input.Listeners)
		case *elbv2api.CreateListenerInput:
			n.Listeners++
		case *elbv2api.CreateRuleInput:
			n.Rules++
		case *elbv2api.CreateTargetGroupInput:
			n.TargetGroups++
		case *wafv2api.CreateWebACLInput:
			n.WebACLs++
		}
	}
	return n
}

// Remarks returns the lines that both the user and a reader of the file must see.
func (r *Result) Remarks() (lines []string) {
	for _, action := range r.Denied {
		lines = append(lines, "Denied: "+action)
	}
	for _, sentence := range r.LeftOut {
		lines = append(lines, "Left out: "+sentence)
	}
	for _, sentence := range r.Sensitive {
		lines = append(lines, "Review before you commit: "+sentence)
	}
	return lines
}

func (r *Result) comments() []string {
	lines := []string{fmt.Sprintf("A copy of account %s in %s, written by fakelb pull.", r.Account, r.Region)}
	if r.Incomplete {
		lines = append(lines, "It is INCOMPLETE, since some reads were denied or failed.")
	}
	return append(lines, r.Remarks()...)
}
