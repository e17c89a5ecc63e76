package modeltest

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/pull"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func TestWhatRandomSequencesReachIsPulledAndReadsBackTheSame(t *testing.T) {
	t.Parallel()
	q := &sequence{account: newAccount(t, func(operation, object, reply) {}), random: newRandom(t)}
	q.inventorySteps = matching(readSteps(t, "inventory"), func(s step) bool { return strings.HasPrefix(s.Call, "elb") })
	q.state = q.server.Export()
	resources, changes := readSteps(t, "resources"), readSteps(t, "changes")
	for turn := 0; turn < turns/16**effort && !t.Failed(); turn++ {
		q.run(resources)
		q.run(changes)

		pulled := testkit.OK(pull.Run(t.Context(), pull.Options{Config: q.server.Config(), APIs: app.APIs(), Progress: func(string) {}}))(t)
		copied := &sequence{inventorySteps: q.inventorySteps, account: &account{client: newClient(t, func(_ testing.TB, c *app.Config) {
			c.Fixtures = []app.File{{Name: "pulled.yaml", Data: pulled.File}}
		})}}
		assert.Equal(t, copied.unorderedInventory(), q.unorderedInventory())
	}
}

// unorderedInventory returns the values of each reply, since a pull sorts what AWS lists in no order.
func (q *sequence) unorderedInventory() map[string]memberValues {
	all := map[string]memberValues{}
	for call, reply := range q.inventory().replies {
		all[call] = testkit.OK(readXML([]byte(strings.Replace(reply, "</RequestId>", "", 1))))(q.t)
		delete(all[call], normalize("DecreaseRequestsRemaining")) // which is of the day
		for values := range maps.Values(all[call]) {
			slices.Sort(values)
		}
	}
	return all
}
