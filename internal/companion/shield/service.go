// Package shield answers the one question that the Kubernetes load balancer controller asks of Shield.
package shield

import (
	api "github.com/fakelb/fakelb/internal/api/shieldapi"
	"github.com/fakelb/fakelb/internal/service"
	"github.com/fakelb/fakelb/internal/service/call"
)

// Service implements api.Handler.
type Service struct{}

// Define returns the service.
func Define() service.Definition {
	return service.Definition{API: api.Bind(&Service{}), Companion: true}
}

// GetSubscriptionState answers as for an account that has not bought Shield Advanced.
func (*Service) GetSubscriptionState(*call.Context, *api.GetSubscriptionStateInput) (*api.GetSubscriptionStateOutput, error) {
	return &api.GetSubscriptionStateOutput{SubscriptionState: api.SubscriptionStateInactive}, nil
}
