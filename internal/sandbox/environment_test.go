package sandbox

import (
	"os"
	"strings"
	"testing"
)

var client = Client{Endpoint: "http://127.0.0.1:4566", Key: "test", Region: "eu-west-1"}

// seen returns the variables as a command that is started with Environ finds them.
func seen() map[string]string {
	variables := map[string]string{}
	for _, pair := range client.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		variables[name] = value
	}
	return variables
}

func TestTheUsersOwnSetUpHasNoSay(t *testing.T) {
	const theirs = "the user's own"
	overruled := strings.Fields(`
		AWS_PROFILE AWS_DEFAULT_PROFILE AWS_CONFIG_FILE AWS_SHARED_CREDENTIALS_FILE
		AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY AWS_ACCESS_KEY AWS_SECRET_KEY AWS_SESSION_TOKEN AWS_SECURITY_TOKEN AWS_ACCOUNT_ID
		AWS_ROLE_ARN AWS_WEB_IDENTITY_TOKEN_FILE AWS_CONTAINER_CREDENTIALS_FULL_URI AWS_EC2_METADATA_DISABLED
		AWS_ENDPOINT_URL AWS_ENDPOINT_URL_ELASTIC_LOAD_BALANCING_V2 AWS_ENDPOINT_URL_STS AWS_IGNORE_CONFIGURED_ENDPOINT_URLS
		AWS_STS_ENDPOINT TF_AWS_IAM_ENDPOINT AWS_USE_FIPS_ENDPOINT AWS_USE_DUALSTACK_ENDPOINT AWS_REGION AWS_DEFAULT_REGION`)
	kept := []string{"AWS_PAGER", "AWS_MAX_ATTEMPTS", "TF_VAR_AWS_PROFILE"}
	for _, name := range append(overruled, kept...) {
		t.Setenv(name, theirs)
	}

	variables := seen()
	for _, name := range overruled {
		if variables[name] == theirs {
			t.Errorf("%s is passed on", name)
		}
	}
	for _, name := range kept {
		if variables[name] != theirs {
			t.Errorf("%s is not passed on", name)
		}
	}
	if variables["AWS_ENDPOINT_URL"] != client.Endpoint || variables["AWS_CONFIG_FILE"] != os.DevNull {
		t.Errorf("got the endpoint %q and the profiles of %q", variables["AWS_ENDPOINT_URL"], variables["AWS_CONFIG_FILE"])
	}
}

func TestTheServerIsExemptFromAProxy(t *testing.T) {
	t.Setenv("HTTP_PROXY", "http://127.0.0.1:3128")
	t.Setenv("no_proxy", "")
	for before, want := range map[string]string{"": "127.0.0.1", "intranet": "intranet,127.0.0.1", "a,127.0.0.1": "a,127.0.0.1", "*": "*"} {
		t.Setenv("NO_PROXY", before)
		if variables := seen(); variables["NO_PROXY"] != want || variables["no_proxy"] != want {
			t.Errorf("from %q: got %q and %q, want %q", before, variables["NO_PROXY"], variables["no_proxy"], want)
		}
	}
}
