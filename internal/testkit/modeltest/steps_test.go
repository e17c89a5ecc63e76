package modeltest

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/fakelb/fakelb/internal/testkit"
)

// step is one call of a file in testdata. A value "$name" in its input stands for what a step has saved as name.
type step struct {
	Call  string
	Input object
	// Save gives names to members of the call or its reply.
	Save map[string]string
	// Each, in the inventory, repeats the call for every value saved under this name.
	Each string
}

// readSteps returns those of a file in testdata, and then those of each companion's testdata/modeltest/ under that name.
func readSteps(t *testing.T, name string) (all []step) {
	t.Helper()
	companions := testkit.OK(filepath.Glob("../../companion/*/testdata/modeltest/" + name + ".yaml"))(t)
	for _, path := range append([]string{"testdata/" + name + ".yaml"}, companions...) {
		var steps []step
		decoder := yaml.NewDecoder(bytes.NewReader(testkit.OK(os.ReadFile(path))(t)))
		decoder.KnownFields(true)
		if err := decoder.Decode(&steps); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		all = append(all, steps...)
	}
	return all
}

// fill returns a copy of a document in which each "$name" has become what valueOf says.
func fill(document any, valueOf func(name string) string) any {
	switch document := document.(type) {
	case object:
		filled := object{}
		for _, member := range sortedKeys(document) { // valueOf may choose at random
			filled[member] = fill(document[member], valueOf)
		}
		return filled
	case []any:
		filled := make([]any, len(document))
		for i, item := range document {
			filled[i] = fill(item, valueOf)
		}
		return filled
	case string:
		if name, ok := strings.CutPrefix(document, "$"); ok {
			return valueOf(name)
		}
	}
	return document
}

// account is a client that remembers what its steps have saved.
type account struct {
	*client
	// latest and members hold, for each saved name, its value and the member that it came from.
	latest, members map[string]string
	// saved holds every value that was ever saved.
	saved memberValues
}

// newAccount makes the calls of setup.yaml and resources.yaml, all of which must succeed, and shows each to observe.
func newAccount(t *testing.T, observe func(operation, object, reply), options ...testkit.Option) *account {
	t.Helper()
	a := emptyAccount(t, options...)
	a.setUp(observe)
	return a
}

func emptyAccount(t *testing.T, options ...testkit.Option) *account {
	certificate, key := selfSigned(t)
	options = append(options, testkit.Quota("reserved-capacity-units-per-region", 1000))
	return &account{
		client: newClient(t, options...), saved: memberValues{}, members: map[string]string{},
		latest: map[string]string{"certificatePEM": certificate, "keyPEM": key},
	}
}

func (a *account) setUp(observe func(operation, object, reply)) {
	for _, s := range slices.Concat(readSteps(a.t, "setup"), readSteps(a.t, "resources")) {
		input := fill(s.Input, a.valueOf).(object)
		r := a.perform(s, input)
		if !r.accepted {
			a.t.Fatalf("%s %v: %s", s.Call, input, r.body)
		}
		observe(a.operation(s.Call), input, r)
	}
}

func (a *account) valueOf(name string) string {
	value, ok := a.latest[name]
	if !ok {
		a.t.Fatalf("no step so far has saved $%s", name)
	}
	return value
}

func (a *account) perform(s step, input object) reply {
	r := a.send(a.operation(s.Call), input)
	if !r.accepted {
		return r
	}
	for _, name := range sortedKeys(s.Save) {
		member := s.Save[name]
		a.latest[name], a.members[name] = r.values.lookUp(member)[0], member
		if normalize(member) != "id" || strings.HasPrefix(s.Call, "wafv2.") { // sequences take any bare Id for one of WAF's
			a.saved.add(member, a.latest[name])
		}
	}
	return r
}

// selfSigned returns a certificate and its private key, in PEM.
func selfSigned(t *testing.T) (certificate, key string) {
	private := testkit.OK(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))(t)
	template := &x509.Certificate{DNSNames: []string{"www.example.com"}, NotBefore: time.Now(), NotAfter: time.Now().Add(24 * time.Hour)}
	encode := func(kind string, der []byte) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
	}
	return encode("CERTIFICATE", testkit.OK(x509.CreateCertificate(rand.Reader, template, template, private.Public(), private))(t)),
		encode("PRIVATE KEY", testkit.OK(x509.MarshalPKCS8PrivateKey(private))(t))
}
