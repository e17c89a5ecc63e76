package wafv2

import (
	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// AWS gives the mobile SDK only to accounts that have asked for it.
var noMobileSDK = Rules.AddFixed(rule.Rule{
	ID: "wafv2.mobile-sdk.not-authorized", Code: api.ErrWAFInvalidOperationException, Evidence: rule.Unverified,
	Message: "This account is not authorized to use Mobile-SDK",
})

func (s *Service) ListMobileSdkReleases(c *call.Context, _ *api.ListMobileSdkReleasesInput) (*api.ListMobileSdkReleasesOutput, error) {
	return nil, c.Refuse(noMobileSDK)
}

func (s *Service) GetMobileSdkRelease(c *call.Context, _ *api.GetMobileSdkReleaseInput) (*api.GetMobileSdkReleaseOutput, error) {
	return nil, c.Refuse(noMobileSDK)
}

func (s *Service) GenerateMobileSdkReleaseUrl(
	c *call.Context, _ *api.GenerateMobileSdkReleaseUrlInput,
) (*api.GenerateMobileSdkReleaseUrlOutput, error) {
	return nil, c.Refuse(noMobileSDK)
}
