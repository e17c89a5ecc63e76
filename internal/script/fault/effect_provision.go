package fault

import (
	"cmp"
	"slices"
	"time"

	"github.com/fakelb/fakelb/internal/script/yamlfile"
	"github.com/fakelb/fakelb/internal/service/call"
)

// ProvisionEffect sets the course of the load balancer that the call creates.
type ProvisionEffect struct {
	Provision *Provision `yaml:"provision,omitempty"`
}

// Provision is how long a new load balancer takes, and whether it Ends "active" (the default) or "failed".
type Provision struct {
	Takes time.Duration `yaml:"takes,omitempty"`
	Ends  string        `yaml:"ends,omitempty"`
}

func (ProvisionEffect) name() string { return "provision" }

func (e ProvisionEffect) check(in checking) error {
	creates := func(r reach) bool { return r.api.Name == "elbv2" && r.op.Name == "CreateLoadBalancer" }
	knownEnd := slices.Contains([]string{"", "active", "failed"}, e.Provision.Ends)
	return cmp.Or(
		require(in.reaches(creates), "provision", "has no use here: it acts on elbv2's CreateLoadBalancer"),
		yamlfile.At(require(e.Provision.Takes >= 0, "takes", "cannot be negative"), "provision"),
		yamlfile.At(require(knownEnd, "ends", "must be active or failed"), "provision"),
	)
}

func (e ProvisionEffect) apply(f *Firing) {
	f.call.Provisioning = &call.Provisioning{Takes: e.Provision.Takes, Fails: e.Provision.Ends == "failed"}
}
