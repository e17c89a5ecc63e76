package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/ec2rolecreds"
	"github.com/aws/aws-sdk-go-v2/credentials/processcreds"
	"github.com/aws/aws-sdk-go-v2/credentials/ssocreds"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"

	"github.com/fakelb/fakelb/internal/aws/regions"
)

const dialTimeout = 5 * time.Second

// Configure finds credentials, region and endpoints as the AWS CLI does. profile and region may be empty.
// askCode asks the user for the code of an MFA device, once a role needs one.
func Configure(ctx context.Context, profile, region string, askCode func(device string) (string, error)) (aws.Config, error) {
	var loaded aws.Config
	loaded, err := config.LoadDefaultConfig(ctx,
		config.WithSharedConfigProfile(profile), config.WithRegion(region), withSignInEndpoints(ctx, &loaded),
		config.WithHTTPClient(awshttp.NewBuildableClient().WithDialerOptions(func(d *net.Dialer) { d.Timeout = dialTimeout })),
		config.WithCredentialsCacheOptions(func(o *aws.CredentialsCacheOptions) { o.ExpiryWindow = replyTimeout }),
		config.WithAssumeRoleCredentialOptions(func(o *stscreds.AssumeRoleOptions) {
			o.Duration = cmp.Or(o.Duration, time.Hour) // the AWS CLI's default; the SDK's would ask for a new code in a long pull
			o.TokenProvider = func() (string, error) { return askCode(*o.SerialNumber) }
		}))
	switch {
	case err != nil:
		return aws.Config{}, fmt.Errorf("reading the AWS configuration: %w", err)
	case loaded.Region == "":
		return aws.Config{}, errors.New("no region is set: give --region, set AWS_REGION, or use a profile that has one")
	case !regions.IsName(loaded.Region):
		return aws.Config{}, fmt.Errorf("%.100q is not a region", loaded.Region)
	}
	loaded.HTTPClient = &http.Client{
		Transport: loaded.HTTPClient.(*awshttp.BuildableClient).GetTransport(), // with the CA bundle and the proxies
		// A redirect would take a signed request, and its session token, to a host that the user has not chosen.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	return loaded, nil
}

// withSignInEndpoints sends the SDK's own calls, for a role or for SSO, to the endpoints that loaded will have.
// The SDK makes those clients before it reads AWS_ENDPOINT_URL and endpoint_url, so they would go to AWS regardless.
//
//nolint:staticcheck // no newer option reaches those clients
func withSignInEndpoints(ctx context.Context, loaded *aws.Config) config.LoadOptionsFunc {
	resolve := func(service, region string, _ ...any) (aws.Endpoint, error) {
		if url := configuredURL(ctx, *loaded, service); url != "" {
			return aws.Endpoint{URL: url, SigningRegion: region, HostnameImmutable: true, Source: aws.EndpointSourceCustom}, nil
		}
		return aws.Endpoint{}, new(aws.EndpointNotFoundError)
	}
	return config.WithEndpointResolverWithOptions(aws.EndpointResolverWithOptionsFunc(resolve))
}

func (c *Client) credentials(ctx context.Context) (aws.Credentials, error) {
	provider := c.config.Credentials
	found, err := provider.Retrieve(ctx)
	switch {
	case err == nil:
		return found, nil
	case aws.IsCredentialsProvider(provider, (*ec2rolecreds.Provider)(nil)): // the last of the chain
		return found, errors.New("no AWS credentials were found: give --profile, or set AWS_PROFILE or AWS_ACCESS_KEY_ID and its secret")
	case aws.IsCredentialsProvider(provider, (*ssocreds.Provider)(nil)):
		return found, fmt.Errorf("the SSO session gives no credentials, so run `aws sso login`: %w", err)
	}
	if _, ok := errors.AsType[*processcreds.ProviderError](err); ok && strings.Contains(err.Error(), "parse failed") {
		return found, errors.New("the output of the profile's credential_process is not valid") // the SDK's error quotes it, keys and all
	}
	return found, fmt.Errorf("getting AWS credentials: %w", err)
}
