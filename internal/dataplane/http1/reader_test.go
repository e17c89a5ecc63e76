package http1_test

import (
	"bufio"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/dataplane/http1"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// FuzzReader checks that net/http agrees with a Reader on where each request ends, since the bytes of a body could
// otherwise pass for a request whose head nobody judged.
func FuzzReader(f *testing.F) {
	f.Add("POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 2\r\n\r\nhiGET /a b HTTP/1.1\nHost: a\n\n")
	f.Add("POST / HTTP/1.1\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n2;a\r\nhi\r\n0\r\nA: b\r\n\r\nGET / HTTP/1.0\r\n\r\n")
	f.Add("\r\nPUT http://a:1/b#c HTTP/1.1\r\nContent-Length : 9\r\nA: b\r\n Transfer-Encoding: chunked\r\n\r\nCONNECT a:1 HTTP/1.1\r\n\r\n")
	f.Add("GET / HTTP/1.1\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\nGET / HTTP/1.1\r\n\r\n")
	f.Fuzz(func(t *testing.T, stream string) {
		reader := http1.NewReader(strings.NewReader(stream))
		for server := bufio.NewReader(reader); ; reader.Next() {
			r, err := http.ReadRequest(server)
			if err != nil {
				return
			}
			head := reader.Head()
			if head.Flaw() != nil {
				if !r.Close || r.ContentLength != 0 {
					t.Fatalf("the connection goes on after %v", head.Flaw())
				}
				return
			}
			if _, err := io.Copy(io.Discard, r.Body); err != nil {
				return
			}
			if r.Method != head.Method {
				t.Fatalf("the method %q became %q", head.Method, r.Method)
			}
			if n, _ := server.Read(make([]byte, 1)); n > 0 {
				t.Fatal("the server could read past the end of a request")
			}
		}
	})
}

func TestTheRestOfABodyIsNeverARequest(t *testing.T) {
	reader := http1.NewReader(strings.NewReader("POST / HTTP/1.1\r\nContent-Length: 18\r\n\r\nGET / HTTP/1.1\r\n\r\n"))
	server := bufio.NewReader(reader)
	_, err := http.ReadRequest(server)
	assert.NoError(t, err)
	reader.Next()
	_, err = http.ReadRequest(server)
	assert.Equal(t, errors.Is(err, io.EOF), true)
}
