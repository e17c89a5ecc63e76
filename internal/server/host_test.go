package server

import (
	"context"
	"errors"
	"testing"
)

func TestInKubernetesAServiceMayBeInANamespaceThatIsATopLevelDomain(t *testing.T) {
	policy := hostPolicy{lookUp: func(_ context.Context, name string) ([]string, error) {
		if name != "fakelb.ci.svc" {
			return nil, errors.New("no such host")
		}
		return []string{"10.96.0.7"}, nil
	}}
	for host, want := range map[string]bool{"fakelb.ci:4566": true, "other.ci": false, "fakelb.ci.example.com": false} {
		if got := policy.admits(t.Context(), host); got != want {
			t.Errorf("%s: got %t", host, got)
		}
	}
}
