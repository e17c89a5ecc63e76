package console_test

import (
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/testkit"
)

// send makes a request of one of fakelb's own routes.
func send(t *testing.T, s *testkit.Server, method, path, body string) (status int, header http.Header, reply string) {
	t.Helper()
	request := testkit.OK(http.NewRequestWithContext(t.Context(), method, s.URL+"/_fakelb"+path, strings.NewReader(body)))(t)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	return response.StatusCode, response.Header, string(testkit.OK(io.ReadAll(response.Body))(t))
}

func TestRoutes(t *testing.T) {
	s := testkit.New(t)
	for _, c := range []struct {
		method, path      string
		status            int
		contentType, body string
	}{
		{"GET", "", 200, "text/html", "<title>fakelb</title>"},
		{"GET", "/", 200, "text/html", "<title>fakelb</title>"},
		{"HEAD", "/", 200, "text/html", ""},
		{"GET", "/console/main.js", 200, "text/javascript", "import"},
		{"GET", "/console/page.css", 200, "text/css", "color-scheme"},
		{"GET", "/console/icon.svg", 200, "image/svg+xml", "<svg"},
		{"GET", "/console/picture", 200, "application/json", `"found": 0`},
		{"GET", "/console/", 404, "application/json", "no route"},
		{"GET", "/console/index.html", 404, "application/json", "no route"},
		{"GET", "/console/../console.go", 404, "application/json", "no route"},
		{"GET", "/main.js", 404, "application/json", "no route"},
		{"POST", "/", 404, "application/json", "no route"},
		{"DELETE", "/console/picture", 404, "application/json", "no route"},
		{"GET", "/console/picture?account=me", 400, "application/json", "not 12 digits"},
		{"GET", "/console/picture?region=the+moon", 400, "application/json", "not a region"},
		{"GET", "/console/picture?page=last", 400, "application/json", "page must be a number"},
	} {
		t.Run(c.method+" "+c.path, func(t *testing.T) {
			status, header, body := send(t, s, c.method, c.path, "")
			if contentType := header.Get("Content-Type"); status != c.status ||
				!strings.HasPrefix(contentType, c.contentType) || !strings.Contains(body, c.body) {
				t.Errorf("got %d %s %.200q, want %d %s with %q", status, contentType, body, c.status, c.contentType, c.body)
			}
		})
	}
}

func TestThePolicyAllowsOnlyTheServerItself(t *testing.T) {
	_, header, _ := send(t, testkit.New(t), http.MethodGet, "/", "")
	policy := header.Get("Content-Security-Policy")
	for _, want := range []string{"default-src 'none'", "require-trusted-types-for 'script'", "trusted-types 'none'"} {
		if !strings.Contains(policy, want) {
			t.Errorf("the policy %q lacks %s", policy, want)
		}
	}
	for directive := range strings.SplitSeq(policy, "; ") {
		if name, sources, _ := strings.Cut(directive, " "); strings.HasSuffix(name, "-src") && sources != "'self'" && sources != "'none'" {
			t.Errorf("%s allows %s", name, sources)
		}
	}
}

func TestThePageLeadsToEveryFileAndNoOther(t *testing.T) {
	s := testkit.New(t)
	reference := regexp.MustCompile(`(?:src=|href=|from )"(?:console/|\./)?([^"#]+)"`)
	reached := map[string]bool{"index.html": true}
	for queue := []string{"/"}; len(queue) > 0; queue = queue[1:] {
		status, _, body := send(t, s, http.MethodGet, queue[0], "")
		if status != http.StatusOK {
			t.Errorf("%s: status %d", queue[0], status)
		}
		for _, match := range reference.FindAllStringSubmatch(body, -1) {
			if name := match[1]; !reached[name] {
				queue, reached[name] = append(queue, "/console/"+name), true
			}
		}
	}
	for _, file := range testkit.OK(os.ReadDir("assets"))(t) {
		if !reached[file.Name()] {
			t.Errorf("nothing refers to %s", file.Name())
		}
	}
}

func TestARedirectToThePageKeepsTheView(t *testing.T) {
	s := testkit.New(t)
	const query = "account=111122223333&find=a%26b"
	for _, path := range []string{"/", "/_fakelb"} {
		request := testkit.OK(http.NewRequestWithContext(t.Context(), http.MethodGet, s.URL+path+"?"+query, nil))(t)
		request.Header.Set("Accept", "text/html")
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		shows(t, path, response.Request.URL.RequestURI(), "/_fakelb/?"+query)
	}
}
