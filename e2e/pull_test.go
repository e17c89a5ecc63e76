//go:build e2e

package e2e

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// pulledTypes matches Terraform's types for what pull copies whether or not anything names it: ELB, WAF and networks.
var pulledTypes = regexp.MustCompile(`^aws_(a?lb|elb|load_balancer|app_cookie|proxy_protocol|wafv2|` +
	`vpc|subnet|security_group|default|internet|egress|nat|network|eip|ec2_managed|route$|route_table)`)

// rehearsal pulls the server of w and the state of its configuration, and returns a workspace that runs on those copies.
func (w *workspace) rehearsal(serverFlags ...string) *workspace {
	w.t.Helper()
	state := w.terraform("state", "pull")
	w.write("prod.tfstate", state)
	account := regexp.MustCompile(`"arn": ?"arn:aws:(?:ec2|wafv2):[\w-]+:(\d{12})`).FindStringSubmatch(state)[1]
	owner := w.client // which may be the account of a role that the provider assumes
	owner.env = []string{"AWS_ACCESS_KEY_ID=" + account}
	owner.run(binary, "pull", "prod.yaml")
	copied := *w
	copied.execFlags = append([]string{"--memory", "--fixtures", "prod.yaml", "--terraform-state", "prod.tfstate"}, serverFlags...)
	return &copied
}

// requireCopyToPlanEmpty fails if a plan on a pulled copy would change anything that pull promises to copy.
func (w *workspace) requireCopyToPlanEmpty(serverFlags []string, args ...string) {
	w.t.Helper()
	copied := w.rehearsal(serverFlags...)
	copied.dir = w.t.TempDir() // since --terraform-state replaces the sandbox's state
	w.run("cp", "-R", ".", copied.dir)
	planned := false
	for line := range strings.Lines(copied.terraform(append([]string{"plan", "-json", "-parallelism=30"}, args...)...)) {
		var event struct {
			Type    string
			Message string `json:"@message"`
			Change  struct {
				Action   string
				Resource struct {
					Type string `json:"resource_type"`
				}
			}
		}
		assert.NoError(w.t, json.Unmarshal([]byte(line), &event))
		if event.Type == "planned_change" && event.Change.Action != "read" && pulledTypes.MatchString(event.Change.Resource.Type) {
			w.t.Errorf("on the copy: %s", event.Message)
		}
		planned = planned || event.Type == "change_summary"
	}
	assert.Equal(w.t, planned, true)
}

func TestARehearsedChangeIsRefusedAndLeavesProductionAlone(t *testing.T) {
	t.Parallel()
	production := serve(t)
	w := newWorkspace(t, "../examples/nlb", production.URL)
	w.apply()
	copied := w.rehearsal()
	state, resources := w.read("prod.tfstate"), w.run(binary, "state", "export")

	w.write("health_check_override.tf", `resource "aws_lb_target_group" "app" {
  health_check {
    protocol = "HTTPS"
    path     = "/healthz"
  }
}`)
	copied.refused("You cannot change the health check protocol", "apply", "-auto-approve")
	assert.Equal(t, w.read("prod.tfstate"), state)
	assert.Equal(t, w.run(binary, "state", "export"), resources)
}

func TestMotoIsPulled(t *testing.T) {
	t.Parallel()
	c := &client{t: t, dir: t.TempDir(), endpoint: startMoto(t)}
	dnsName := strings.TrimSpace(c.run("python", testkit.OK(filepath.Abs("testdata/fill_account.py"))(t)))
	c.run(binary, "pull", "moto.yaml")

	c.endpoint = serve(t, "--fixtures", filepath.Join(c.dir, "moto.yaml")).URL
	explain := func(url string) string { return strings.Join(strings.Fields(c.run(binary, "explain", url)), " ") }
	assert.Contains(t, explain(dnsName+"/api/users"), "Rule 10 matches", "Target group api", "10.0.1.10:8080")
	assert.Contains(t, explain(dnsName+"/admin"), "BLOCK by rule no-admin")
	assert.Contains(t, explain("old.localhost"), "old (classic)")
}
