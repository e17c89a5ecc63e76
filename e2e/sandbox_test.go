//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// httpBackend keeps one state, as the server behind Terraform's http backend does.
type httpBackend struct {
	url string

	mu       sync.Mutex
	state    []byte
	requests int
}

func newHTTPBackend(t *testing.T) *httpBackend {
	b := new(httpBackend)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.requests++; r.Method == http.MethodPost {
			b.state, _ = io.ReadAll(r.Body)
		} else {
			_, _ = w.Write(b.state)
		}
	}))
	t.Cleanup(server.Close)
	b.url = server.URL
	return b
}

// String tells the state, and whether anyone has so much as read it.
func (b *httpBackend) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return fmt.Sprintf("%d requests: %s", b.requests, b.state)
}

// usersFiles returns every file of the workspace but the sandbox's own.
func (w *workspace) usersFiles() map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(w.dir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == ".fakelb":
			return fs.SkipDir
		case entry.Type().IsRegular() && entry.Name() != "fakelb.db":
			files[path] = w.read(path)
		}
		return nil
	})
	return testkit.OK(files, err)(w.t)
}

// freeze returns the check that the user's files are byte for byte what they are now, and so is what others return.
func (w *workspace) freeze(others ...func() string) (check func()) {
	capture := func() map[string]string {
		all := w.usersFiles()
		for i, other := range others {
			all[fmt.Sprint("other ", i)] = other()
		}
		return all
	}
	before := capture()
	return func() {
		w.t.Helper()
		if diff := cmp.Diff(before, capture()); diff != "" {
			w.t.Errorf("the sandbox touched what is real (-before +after):\n%s", diff)
		}
	}
}

// wholeLife applies, plans empty and destroys.
func (w *workspace) wholeLife(resources int) (applied string) {
	w.t.Helper()
	applied = w.apply()
	assert.Contains(w.t, applied, fmt.Sprintf("Resources: %d added, 0 changed, 0 destroyed", resources))
	w.requireEmptyPlan()
	assert.Contains(w.t, w.terraform("destroy", "-auto-approve"), fmt.Sprintf("Resources: %d destroyed", resources))
	return applied
}

// A second fakelb stands for real AWS. The user's environment leads to it, and so does their proxy.
func TestACompanysConfigurationTouchesNothingReal(t *testing.T) {
	t.Parallel()
	if !offline(t) {
		return
	}
	aws, backend := serve(t), newHTTPBackend(t)
	w := copyWorkspace(t, "testdata/company", aws.URL)
	w.pinProvider(os.Getenv("PROVIDER_VERSION"))
	w.write("config", "[profile prod]\nregion = eu-west-1\n")
	w.write("credentials", "[prod]\naws_access_key_id = 111122223333\naws_secret_access_key = real\n")
	w.env = []string{
		"AWS_CONFIG_FILE=" + filepath.Join(w.dir, "config"), "AWS_SHARED_CREDENTIALS_FILE=" + filepath.Join(w.dir, "credentials"),
		"AWS_REGION=", "AWS_DEFAULT_REGION=", "TF_HTTP_ADDRESS=" + backend.url,
	}
	w.run(terraformProgram(), "init")
	w.run(terraformProgram(), "apply", "-auto-approve")
	assert.Contains(t, backend.String(), "targetgroup/web/")
	defer w.freeze(backend.String, func() string { return aws.Log(t) })()

	w.execFlags = []string{"--profile", "prod=111122223333"}
	assert.Contains(t, w.wholeLife(3), `group = "arn:aws:elasticloadbalancing:eu-west-1:444455556666:targetgroup/web/`)
}

func TestAnOldProviderTouchesNothingReal(t *testing.T) {
	t.Parallel()
	if !offline(t) {
		return
	}
	aws := serve(t)
	w := copyWorkspace(t, "testdata/old-provider", aws.URL)
	w.pinProvider(os.Getenv("OLD_PROVIDER_VERSION"))
	w.write("real_override.tf", strings.ReplaceAll(`provider "aws" {
  endpoints {
    ec2   = URL
    elb   = URL
    elbv2 = URL
    iam   = URL
    sts   = URL
    wafv2 = URL
  }
}`, "URL", `"`+aws.URL+`"`))
	assert.Contains(t, w.run(terraformProgram(), "init"), "hashicorp/aws v4.")
	w.run(terraformProgram(), "apply", "-auto-approve")
	assert.Contains(t, w.read("terraform.tfstate"), "targetgroup/web/")
	w.write("real_override.tf", "")
	defer w.freeze(func() string { return aws.Log(t) })()

	w.terraform("init")
	w.wholeLife(5)
}

func TestTheAWSCLIUsesProfilesAndRolesUnderExec(t *testing.T) {
	t.Parallel()
	if !offline(t) {
		return
	}
	w := copyWorkspace(t, "", serve(t).URL)
	w.write("config", "[profile admin]\nregion = cn-north-1\nrole_arn = arn:aws-cn:iam::444455556666:role/admin\nsource_profile = default\n")
	w.env = []string{"AWS_CONFIG_FILE=" + filepath.Join(w.dir, "config"), "AWS_REGION=", "AWS_DEFAULT_REGION="}
	// Without the variable, the CLI asks for AWS's own host.
	got := w.run(binary, w.sandboxed("env", strings.Fields("-u AWS_ENDPOINT_URL aws --profile admin sts get-caller-identity")...)...)
	assert.Contains(t, got, "arn:aws-cn:iam::444455556666:user/fakelb")
}

func TestTheDocumentedEvalStopsAScriptThatCannotHaveFakelb(t *testing.T) {
	t.Parallel()
	c := client{t: t, endpoint: serve(t).URL}
	for _, recipe := range []string{`eval "$("$0" env --account 12)"`, `eval "$(no-such-fakelb env || echo false)"`} {
		if stdout, _, err := c.try("sh", "-ec", recipe+"; echo went on", binary); err == nil || stdout != "" {
			t.Errorf("%s: got %v and %q", recipe, err, stdout)
		}
	}
}
