// Package health carries verdicts on targets from outside the control plane: from a user, or from real probes.
package health

// Target is one registration of a target.
type Target struct {
	// Group is the ARN of its target group, or of its Classic Load Balancer.
	Group string
	ID    string
	// Port is 0 for a Lambda function and for an instance of a Classic Load Balancer.
	Port int32
}

// State is the outcome of health checks.
type State string

// The states that checks can lead to. Others, such as draining, follow from the configuration.
const (
	Initial   State = "initial"
	Healthy   State = "healthy"
	Unhealthy State = "unhealthy"
)

// Verdict is a target's health.
type Verdict struct {
	State State `json:"state"`
	// Reason and Description are ELBv2's, such as "Target.Timeout". If empty, a service uses its usual ones for State.
	Reason      string `json:"reason,omitzero"`
	Description string `json:"description,omitzero"`
}

// Source has verdicts on some targets. A service asks it about a target that is registered, in use and running;
// without a verdict, such a target is healthy once its first checks are over.
type Source interface {
	Verdict(Target) (Verdict, bool)
}

// Sources is a Source that gives the verdict of the first of them to have one.
type Sources []Source

// Verdict implements Source.
func (all Sources) Verdict(t Target) (Verdict, bool) {
	for _, source := range all {
		if verdict, ok := source.Verdict(t); ok {
			return verdict, true
		}
	}
	return Verdict{}, false
}
