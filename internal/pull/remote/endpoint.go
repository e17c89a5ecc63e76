package remote

import (
	"context"

	"github.com/fakelb/fakelb/internal/aws/regions"
	"github.com/fakelb/fakelb/internal/service/call"
)

type endpoint struct {
	url, signingRegion string
}

func (c *Client) endpointOf(_ context.Context, api *call.API) (endpoint, error) {
	region := c.config.Region
	if c.config.BaseEndpoint != nil {
		return endpoint{*c.config.BaseEndpoint, region}, nil
	}
	return endpoint{"https://" + api.SigningName + "." + region + "." + regions.DNSSuffix(region), region}, nil
}
