//go:build e2e

package e2e

import (
	"log"
	"os"
	"testing"

	"github.com/fakelb/fakelb/internal/testkit"
)

// binary is the fakelb under test. A test that runs itself again passes it on in binaryVariable.
var binary string

const binaryVariable = "FAKELB_E2E_BINARY"

func TestMain(m *testing.M) {
	if binary = os.Getenv(binaryVariable); binary != "" {
		m.Run()
		return
	}
	dir, err := os.MkdirTemp("", "fakelb-e2e")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	if binary, err = testkit.Build(dir); err != nil {
		log.Panic(err)
	}
	m.Run()
}

// serve starts a server that keeps nothing on disk.
func serve(t *testing.T, flags ...string) *testkit.Process {
	t.Helper()
	return testkit.Start(t, binary, append([]string{"--memory"}, flags...)...)
}
