package pull_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/pull"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// withFixture starts a server with the resources of a fixture file.
func withFixture(text string) testkit.Option {
	return func(_ testing.TB, c *app.Config) {
		c.Fixtures = append(c.Fixtures, app.File{Name: "fixture.yaml", Data: []byte(text)})
	}
}

// pullFrom reads testkit.Account in testkit.Region.
func pullFrom(t *testing.T, source *testkit.Server, choice pull.Choice) *pull.Result {
	t.Helper()
	config := source.Config()
	if config.HTTPClient == nil {
		config.HTTPClient = http.DefaultClient
	}
	return testkit.OK(pull.Run(t.Context(), pull.Options{Config: config, APIs: app.APIs(), Choice: choice, Progress: func(string) {}}))(t)
}

// copyOf pulls source into a new server, and checks that a pull of that gives the same calls.
func copyOf(t *testing.T, source *testkit.Server, choice pull.Choice) (*testkit.Server, *pull.Result) {
	t.Helper()
	pulled := pullFrom(t, source, choice)
	copied := testkit.New(t, withFixture(string(pulled.File)))
	assert.Equal(t, callsOf(pullFrom(t, copied, choice)), callsOf(pulled))
	return copied, pulled
}

func callsOf(r *pull.Result) []string {
	_, calls, _ := strings.Cut(string(r.File), "\ncalls:")
	return strings.Split(calls, "\n")
}

func TestAnEmptyAccountIsCopied(t *testing.T) {
	_, pulled := copyOf(t, testkit.New(t), pull.Choice{})
	assert.Contains(t, string(pulled.File), "# A copy of account "+testkit.Account)
}
