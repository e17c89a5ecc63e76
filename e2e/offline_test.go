//go:build e2e && linux

package e2e

import (
	"net"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/fakelb/fakelb/internal/testkit"
)

// offline is for a test whose client would call AWS if fakelb failed it. It runs the test again in a network namespace
// that has only loopback, and returns false. There it returns true, and the test goes on.
func offline(t *testing.T) bool {
	t.Helper()
	if os.Getenv(binaryVariable) != "" {
		raiseLoopback(t)
		return true
	}
	only := "^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"
	again := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run", only)
	again.Env = append(os.Environ(), binaryVariable+"="+binary)
	again.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	if os.Geteuid() != 0 { // only root may make one, which anyone is in a user namespace of their own
		again.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		again.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		again.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	output, err := again.CombinedOutput()
	t.Logf("in the namespace:\n%s", output)
	if err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()+" ") {
		t.Fatalf("the test did not pass there: %v", err)
	}
	return false
}

func raiseLoopback(t *testing.T) {
	socket := testkit.OK(unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0))(t)
	defer unix.Close(socket)
	request := testkit.OK(unix.NewIfreq("lo"))(t)
	request.SetUint16(unix.IFF_UP)
	if err := unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request); err != nil {
		t.Fatal(err)
	}
	for _, device := range testkit.OK(net.Interfaces())(t) {
		if device.Flags&net.FlagUp != 0 && device.Flags&net.FlagLoopback == 0 {
			t.Fatalf("the namespace also has %s", device.Name)
		}
	}
}
