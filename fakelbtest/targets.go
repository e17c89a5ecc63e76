package fakelbtest

import (
	"context"

	"github.com/fakelb/fakelb/internal/dataplane/targets"
	"github.com/fakelb/fakelb/internal/service/health"
)

// TargetHealth is a target's health, set by hand. The zero value hands the target back to its health checks.
type TargetHealth struct {
	// State is "healthy", "unhealthy" or "initial".
	State string
	// Reason is ELBv2's, such as "Target.Timeout". It and Description default to the usual ones for State.
	Reason, Description string
	// Group, if set, confines this to the target group or Classic Load Balancer with that name or ARN.
	Group string
}

// SetTargetHealth is `fakelb targets health`. The target is "ID[:PORT]".
func (s *Server) SetTargetHealth(target string, h TargetHealth) error {
	selector, err := targets.ParseSelector(target)
	if err != nil {
		return err
	}
	verdict := health.Verdict{State: health.State(h.State), Reason: h.Reason, Description: h.Description}
	_, err = s.admin.MergeTargets(context.Background(), targets.Entries{
		Health: []targets.Override{{Selector: selector, Group: h.Group, Verdict: verdict}},
	})
	return err
}

// MapTarget is `fakelb targets map`: the target "ID[:PORT]" really listens at address, "HOST:PORT".
// An empty address removes the mapping.
func (s *Server) MapTarget(target, address string) error {
	selector, err := targets.ParseSelector(target)
	if err != nil {
		return err
	}
	_, err = s.admin.MergeTargets(context.Background(), targets.Entries{Mappings: []targets.Mapping{{Selector: selector, Address: address}}})
	return err
}
