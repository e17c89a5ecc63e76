package main

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/smithy-go"

	"github.com/fakelb/fakelb/internal/store"
	"github.com/fakelb/fakelb/internal/testkit"
)

var kills = flag.Int("kills", 5, "how often to kill the server in the middle of writes")

// targetsInAGroup are registered by one call and deleted by one, and each is a record of its own.
const targetsInAGroup = 5

// writer fills an account by steps: create a target group, register its targets, delete the group before it.
// So the number of steps that it has taken says just what the account must hold.
type writer struct {
	t       *testing.T
	account string
	client  *elbv2.Client
	steps   int // that the server acknowledged
	arns    map[string]*string
}

func groupName(n int) string {
	return fmt.Sprintf("g%08d", n)
}

func (w *writer) step() error {
	ctx, n := w.t.Context(), w.steps/3
	switch w.steps % 3 {
	case 0:
		out, err := w.client.CreateTargetGroup(ctx, groupInput(groupName(n)))
		if err == nil {
			w.arns[groupName(n)] = out.TargetGroups[0].TargetGroupArn
		}
		return err
	case 1:
		in := &elbv2.RegisterTargetsInput{TargetGroupArn: w.arns[groupName(n)]}
		for i := range targetsInAGroup {
			in.Targets = append(in.Targets, types.TargetDescription{Id: new(fmt.Sprint("10.0.0.", 10+i))})
		}
		return testkit.Err(w.client.RegisterTargets(ctx, in))
	default:
		if n == 0 {
			return nil
		}
		return testkit.Err(w.client.DeleteTargetGroup(ctx, &elbv2.DeleteTargetGroupInput{TargetGroupArn: w.arns[groupName(n-1)]}))
	}
}

// expected returns each group with its number of targets, after so many steps.
func expected(steps int) (groups []string) {
	n := steps / 3
	if n > 0 {
		groups = append(groups, fmt.Sprint(groupName(n-1), ":", targetsInAGroup))
	}
	if steps%3 > 0 {
		groups = append(groups, fmt.Sprint(groupName(n), ":", (steps%3-1)*targetsInAGroup))
	}
	return groups
}

// resume checks a restarted server. It has every acknowledged step, and the one in flight whole or not at all.
func (w *writer) resume(endpoint string) (landedUnanswered bool) {
	t := w.t
	w.client, w.arns = sdkFor(endpoint, w.account), map[string]*string{}
	var found []string
	targets := 0
	for _, g := range testkit.OK(w.client.DescribeTargetGroups(t.Context(), nil))(t).TargetGroups {
		health := testkit.OK(w.client.DescribeTargetHealth(t.Context(), &elbv2.DescribeTargetHealthInput{TargetGroupArn: g.TargetGroupArn}))(t)
		found = append(found, fmt.Sprint(*g.TargetGroupName, ":", len(health.TargetHealthDescriptions)))
		targets += len(health.TargetHealthDescriptions)
		w.arns[*g.TargetGroupName] = g.TargetGroupArn
	}
	slices.Sort(found)
	export := decode[store.Export](t, fakelb(t, "state", "export", "--endpoint", endpoint, "--account", w.account).prints())
	if stored := len(export.Accounts[w.account][testkit.Region]["elbv2/targets"]); stored != targets {
		t.Fatalf("%d targets are stored, and %d of them in a group", stored, targets)
	}
	switch {
	case slices.Equal(found, expected(w.steps)):
		return false
	case !slices.Equal(found, expected(w.steps+1)):
		t.Fatalf("after %d steps, found %v, want %v or %v", w.steps, found, expected(w.steps), expected(w.steps+1))
	}
	w.steps++
	return true
}

// writeUntilKilled lets all write at once, and kills the server on the acknowledgement of so many steps.
func writeUntilKilled(t *testing.T, p *testkit.Process, writers []*writer, steps int32) {
	var acknowledged atomic.Int32
	var writing sync.WaitGroup
	writing.Go(func() { resetUntilKilled(t, p.URL) })
	for _, w := range writers {
		writing.Go(func() {
			err := w.step()
			for ; err == nil; err = w.step() {
				if w.steps++; acknowledged.Add(1) == steps {
					_ = p.Stop(os.Kill)
				}
			}
			if _, refused := errors.AsType[smithy.APIError](err); refused || acknowledged.Load() < steps {
				t.Errorf("step %d: %v", w.steps, err)
			}
		})
	}
	writing.Wait()
}

// resetUntilKilled fills and resets an account of its own, with so much in turn that the file is wiped or rewritten.
func resetUntilKilled(t *testing.T, endpoint string) {
	const account = "999999999999"
	route := endpoint + "/_fakelb/state?account=" + account
	for round := 0; ; round++ {
		records := make([]string, 1+round%2*100)
		for i := range records {
			records[i] = fmt.Sprintf(`"vpc-%03000d": {}`, i)
		}
		export := fmt.Sprintf(`{"format": "fakelb-state", "version": 2, "account": %q, "clock_offset": "0s", "accounts": {%[1]q:
			{"us-east-1": {"ec2/tombstones": {%s}}}}}`, account, strings.Join(records, ","))
		for _, method := range []string{http.MethodPut, http.MethodDelete} {
			request := testkit.OK(http.NewRequestWithContext(t.Context(), method, route, strings.NewReader(export)))(t)
			reply, err := http.DefaultClient.Do(request)
			if err != nil {
				return
			}
			if _ = reply.Body.Close(); reply.StatusCode != http.StatusOK {
				t.Errorf("%s: %s", method, reply.Status)
				return
			}
		}
	}
}

func TestAKilledServerLosesNoWriteAndKeepsNoHalfOfOne(t *testing.T) {
	data, random := filepath.Join(t.TempDir(), "state.db"), rand.New(rand.NewPCG(1, 1))
	writers := make([]*writer, 6)
	for i := range writers {
		writers[i] = &writer{t: t, account: fmt.Sprintf("%012d", i)}
	}
	unanswered := 0
	for round := 0; !t.Failed(); round++ {
		p := testkit.Start(t, testkit.OK(binary())(t), "--data", data)
		for _, w := range writers {
			if w.resume(p.URL) {
				unanswered++
			}
		}
		if round == *kills {
			break
		}
		writeUntilKilled(t, p, writers, 1+random.Int32N(60))
	}
	steps := 0
	for _, w := range writers {
		steps += w.steps
	}
	t.Logf("%d kills, %d steps, of which %d were written but never answered", *kills, steps, unanswered)
}
