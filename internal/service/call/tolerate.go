package call

import (
	"slices"

	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// tolerance holds the refusals that one call is spared. A fixture's calls share a Context, and step tells them apart.
type tolerance struct {
	step     *FixtureStep
	refusals []*awserr.Error
}

// Tolerate keeps the rest of the call from being refused for what is wrong with its resource already, as it may be with one
// that a fixture says exists. Check runs the call's checks on the resource as it stands, and must change nothing.
func (c *Context) Tolerate(check func(*Context)) {
	trial := *c
	trial.Fixture = &FixtureStep{Existing: true}
	check(&trial)
	c.Ctx = trial.Ctx // or work that check has postponed would be asked for again, without end
	c.tolerance = tolerance{c.Fixture, trial.Fixture.Waived}
}

func (c *Context) tolerates(r *rule.Rule, args []any) bool {
	return c.tolerance.step == c.Fixture && slices.ContainsFunc(c.tolerance.refusals, func(had *awserr.Error) bool {
		return had.Rule == r.ID && had.Message == r.Refusal(args...).Message
	})
}
