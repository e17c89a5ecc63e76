package shield_test

import (
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/service/shield"
	"github.com/aws/aws-sdk-go-v2/service/shield/types"

	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func TestNoAccountHasShieldAdvanced(t *testing.T) {
	out := testkit.OK(sdk.NewFromConfig(testkit.New(t).Config()).GetSubscriptionState(t.Context(), nil))(t)
	assert.Equal(t, out.SubscriptionState, types.SubscriptionStateInactive)
}
